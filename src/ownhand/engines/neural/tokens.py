"""Letters as the network reads and writes them: a few knots each, with what the pen does at every knot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import counting
from ownhand.ink.knots import knots_of
from ownhand.letters.extraction import Letter, floating
from ownhand.letters.line import LEAST_CONFIDENCE
from ownhand.scripts import LATIN
from ownhand.scripts.text import word_spans

ROWS = 36  # of one letter: where the pen was, and then its knots
REST_Y = -0.5  # x-heights: where a lifted pen waits for the next letter
PADDING = -1  # in place of the pen state, in a row that is not used
MOST_REFERENCES = 400  # letters that the network is shown; more only slow it
WORD_EDGE = 0  # the code for what lies beyond a word's ends
CODES = len(LATIN.plain) + 2  # with WORD_EDGE, and a last code for all that has no plain shape

_CODE_OF = {char: index + 1 for index, char in enumerate(LATIN.plain)}
_FURTHEST = 7  # x-heights from its origin; a letter that reaches further was cut wrongly


class PenState(IntEnum):
    """What the pen does at a knot."""

    DOWN = 0  # it draws on
    LIFT = 1  # it lifts, for another stroke of this letter
    HOLD = 2  # the next letter will be joined from here, after this one's dots and bars
    END = 3  # the letter ends with a lift; in row 0, it begins after one
    JOIN = 4  # the next letter goes on from here; in row 0, this one does


@dataclass(frozen=True, eq=False)
class LetterTokens:
    """`rows` (letters, ROWS, 3) holds x, y and a PenState, in x-heights.

    A letter's x counts from where it was joined, or else from the right of the letter before. `codes` (letters, 4)
    names the letter before, itself and the two after it. `confidence` is 0 for a letter that is no good example.
    """

    rows: Array
    codes: Array
    confidence: Array

    @classmethod
    def chain(cls, parts: Sequence[LetterTokens]) -> LetterTokens:
        parts = [cls(np.zeros((0, ROWS, 3), np.float16), codes_of([]), np.zeros(0, np.float32)), *parts]
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.codes for part in parts]),
            np.concatenate([part.confidence for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.confidence)

    @property
    def is_sure(self) -> Array:
        return self.confidence > LEAST_CONFIDENCE

    @property
    def is_valid(self) -> bool:
        """Whether the network can take it as references. One from a file may be anything."""
        if self.rows.shape != (len(self), ROWS, 3) or self.codes.shape != (len(self), 4):
            return False
        has_known_codes = self.codes.dtype == np.uint8 and (self.codes < CODES).all()
        has_knots = (self.rows[:, 1, 2] != PADDING).all()
        return bool(0 < len(self) <= MOST_REFERENCES and has_known_codes and has_knots)

    def only(self, index: Array) -> LetterTokens:
        return LetterTokens(self.rows[index], self.codes[index], self.confidence[index])


def _code_of(char: str) -> int:
    return _CODE_OF.get(char) or _CODE_OF.get(LATIN.base_of(char) or "", CODES - 1)


def codes_of(words: Sequence[str]) -> Array:
    """The `codes` of all the letters of `words`."""
    sequence = [WORD_EDGE]
    for word in words:
        sequence += [*map(_code_of, word), WORD_EDGE, WORD_EDGE]
    codes = np.array(sequence, np.uint8)
    letter_positions = np.flatnonzero(codes != WORD_EDGE)
    return codes[letter_positions[:, None] + np.arange(-1, 3)]


def tokens_of(letters: list[Letter], text: str) -> LetterTokens:
    """The letters of one normalised line, less the words of which a letter has no ink."""
    by_index = {letter.place[1]: letter for letter in letters}
    spans = [range(*span) for span in word_spans(text.split())]
    words = [[by_index[index] for index in span] for span in spans if all(index in by_index for index in span)]
    if not words:
        return LetterTokens.chain([])
    letters = [letter for word in words for letter in word]
    codes = codes_of(["".join(letter.char for letter in word) for word in words])
    rows = _rows_of(letters, starts_word=codes[:, 0] == WORD_EDGE)

    fits = (rows[:, ROWS, 2] == PADDING) & (np.abs(rows[..., :2]).max((1, 2)) < _FURTHEST)
    confidence = np.array([letter.confidence for letter in letters], np.float32)
    return LetterTokens(rows[:, :ROWS], codes, confidence * [_is_plain(letter) for letter in letters] * fits)


def _is_plain(letter: Letter) -> bool:
    """Whether it is just what its code says: it has no accent, and has its dot if it needs one."""
    if letter.char in LATIN.dotted:
        return bool(floating(letter.ink).sum() == 1)
    return letter.char in LATIN.plain


def _rows_of(letters: list[Letter], starts_word: Array) -> Array:
    """(letters, over ROWS, 3): as many rows as the longest letter needs."""
    knots = knots_of(Ink.chain([letter.ink for letter in letters]))
    x, y = knots.points.T
    stroke_counts = np.array([len(letter.ink) for letter in letters])
    first_strokes = np.cumsum(stroke_counts) - stroke_counts
    starts = knots.starts[first_strokes]
    ends = knots.ends[first_strokes + stroke_counts - 1]
    exit_knots = knots.ends[first_strokes + [letter.exit for letter in letters]] - 1

    are_joined = np.array([*(first.left and second.entered for first, second in pairwise(letters)), False])
    opens_with_a_line = knots.ends[first_strokes] - starts > 1  # a dot cannot carry a join
    joins_next = are_joined & np.roll(opens_with_a_line, -1)
    is_entered = np.roll(joins_next, 1)

    states = np.full(len(x), PenState.DOWN)
    states[knots.ends - 1] = PenState.LIFT
    states[ends - 1] = PenState.END
    states[exit_knots[joins_next]] = np.where(exit_knots == ends - 1, PenState.JOIN, PenState.HOLD)[joins_next]

    left_edges = np.minimum.reduceat(x, starts)
    previous_right_edges = np.roll(np.maximum.reduceat(x, starts), 1)
    lifted_origins = np.where(starts_word, left_edges, previous_right_edges)
    origins = np.where(is_entered, np.roll(x[exit_knots], 1), lifted_origins)

    knot_counts = ends - starts
    letter_of_knot = np.repeat(np.arange(len(letters)), knot_counts)
    row_of_knot = counting(knot_counts) + ~is_entered[letter_of_knot]  # a joined letter's first knot is its row 0
    rows = np.zeros((len(letters), max(row_of_knot.max(), ROWS) + 1, 3), np.float16)
    rows[..., 2] = PADDING
    rows[letter_of_knot, row_of_knot] = np.c_[x - origins[letter_of_knot], y, states]
    rows[:, 0, 0] = 0
    rows[:, 0, 1] = np.where(is_entered, np.roll(y[exit_knots], 1), REST_Y)
    rows[:, 0, 2] = np.where(is_entered, PenState.JOIN, PenState.END)
    return rows


def best_references(tokens: LetterTokens) -> LetterTokens:
    """Up to MOST_REFERENCES sure letters: the best of each character, then the second best, and so on."""
    sure = np.flatnonzero(tokens.is_sure)
    by_character = sure[np.lexsort((-tokens.confidence[sure], tokens.codes[sure, 1]))]
    ranks = counting(np.bincount(tokens.codes[by_character, 1]))
    chosen = by_character[np.argsort(ranks, kind="stable")[:MOST_REFERENCES]]
    return tokens.only(np.sort(chosen))
