"""Letters as the neural writer reads and writes them: a few knots each, marked with what the pen does next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from ownhand.engines.spline.forms.accents import floating
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import counting
from ownhand.ink.knots import knots_of
from ownhand.letters.extraction import Letter
from ownhand.letters.line import LEAST_CONFIDENCE
from ownhand.scripts import LATIN

ROWS = 36  # of one letter: where the pen was, then its knots
REST = -0.5  # the y at which a lifted pen waits for the next letter
EDGE, CODES = 0, len(LATIN.plain) + 2  # the code beyond a word's ends; the last code is for all that has no plain shape
MOST_REFERENCES = 400  # letters that the network is shown; more only slow it
PADDING = -1  # the mark of a row that is not used
_CODE = {char: at + 1 for at, char in enumerate(LATIN.plain)}


class PenState(IntEnum):
    """What the pen does at a knot."""

    ON = 0
    LIFT = 1  # for another stroke of this letter
    HOLD = 2  # the next letter will be joined from here, after this one's dots and bars
    DONE = 3  # the letter ends with a lift; in row 0, it begins with one
    JOIN = 4  # the next letter goes on from here; in row 0, this one does


@dataclass(frozen=True, eq=False)
class LetterTokens:
    """`rows` (letters, ROWS, 3) holds x, y and a Mark. A letter's x counts from where it was joined, or else from the
    right of the letter before. `codes` (letters, 4) names the letter before, itself and the two after it.
    `belief` is 0 for a letter that is no good example of its code.
    """

    rows: Array
    codes: Array
    belief: Array

    @classmethod
    def chain(cls, parts: Sequence[LetterTokens]) -> LetterTokens:
        parts = [cls(np.zeros((0, ROWS, 3), np.float16), codes_of([]), np.zeros(0, np.float32)), *parts]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("rows", "codes", "belief")))

    @property
    def is_valid(self) -> bool:
        """Whether the network can read it. One from a file may be anything."""
        count = len(self.belief)
        shaped = (self.rows.shape, self.codes.shape, self.codes.dtype) == ((count, ROWS, 3), (count, 4), np.uint8)
        return bool(
            shaped and count <= MOST_REFERENCES and (self.codes < CODES).all() and (self.rows[:, 1, 2] >= 0).all()
        )

    def only(self, index: Array) -> LetterTokens:
        return LetterTokens(self.rows[index], self.codes[index], self.belief[index])


def codes_of(words: Sequence[str]) -> Array:
    """The `codes` of all the letters of `words`."""
    row = [EDGE]
    for word in words:
        row += [*(_CODE.get(char) or _CODE.get(LATIN.base_of(char) or "", CODES - 1) for char in word), EDGE, EDGE]
    spaced = np.array(row, np.uint8)
    return spaced[np.flatnonzero(spaced)[:, None] + np.arange(-1, 3)]


def tokens_of(letters: list[Letter], text: str) -> LetterTokens:
    """The letters of one standing line, less the words of which one has no ink."""
    found = {letter.place[1]: letter for letter in letters}
    spans = pairwise(np.cumsum([0, *map(len, text.split())]).tolist())
    words = [[found[at] for at in range(*span)] for span in spans if all(at in found for at in range(*span))]
    if not words:
        return LetterTokens.chain([])
    letters = [letter for word in words for letter in word]
    codes = codes_of(["".join(letter.char for letter in word) for word in words])
    knots = knots_of(Ink.chain([letter.ink for letter in letters]))
    strokes = np.array([len(letter.ink) for letter in letters])
    ends = knots.ends[np.cumsum(strokes) - 1]
    starts = np.r_[0, ends[:-1]]
    tips = knots.ends[np.cumsum(strokes) - strokes + [letter.exit for letter in letters]] - 1
    left = np.array([*(a.left and b.entered for a, b in pairwise(letters)), False]) & (
        np.roll(knots.ends[np.cumsum(strokes) - strokes] - starts, -1) > 1
    )
    entered = np.roll(left, 1)
    marks = np.full(len(knots.points), PenState.ON)
    marks[knots.ends - 1], marks[ends - 1] = PenState.LIFT, PenState.DONE
    marks[tips[left]] = np.where(tips == ends - 1, PenState.JOIN, PenState.HOLD)[left]
    x, y = knots.points.T
    lifted = np.where(codes[:, 0] == EDGE, np.minimum.reduceat(x, starts), np.roll(np.maximum.reduceat(x, starts), 1))
    origins = np.where(entered, np.roll(x[tips], 1), lifted)
    counts = ends - starts
    letter = np.repeat(np.arange(len(letters)), counts)
    row = counting(counts) + ~entered[letter]  # a joined letter's first knot is the tip that it starts from
    rows = np.zeros((len(letters), max(row.max() + 1, ROWS + 1), 3), np.float16)
    rows[..., 2] = PADDING
    rows[letter, row] = np.c_[x - origins[letter], y, marks]
    rows[:, 0] = np.c_[0 * origins, np.where(entered, np.roll(y[tips], 1), REST), PenState.DONE + entered]
    whole = (rows[:, ROWS, 2] == PADDING) & (np.abs(rows[..., :2]).max((1, 2)) < 7)
    plain = [
        letter.char in LATIN.plain and (letter.char not in LATIN.dotted or floating(letter.ink).sum() == 1)
        for letter in letters
    ]
    return LetterTokens(
        rows[:, :ROWS], codes, np.array([letter.belief for letter in letters], np.float32) * plain * whole
    )


def best_references(tracks: LetterTokens) -> LetterTokens:
    """Up to REFERENCES letters that were cut well: the best of each character, then the second best, and so on."""
    good = np.flatnonzero(tracks.belief > LEAST_CONFIDENCE)
    good = good[np.lexsort((-tracks.belief[good], tracks.codes[good, 1]))]
    ranks = counting(np.bincount(tracks.codes[good, 1]))
    return tracks.only(np.sort(good[np.argsort(ranks, kind="stable")[:MOST_REFERENCES]]))
