"""Reading every word back before it reaches the page, and writing again those that cannot be read."""

import string
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ownhand.cutting.readback import part_starts, read_back
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions, WrittenWord, in_a_row, is_code
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import core_height_of, extents
from ownhand.scripts import LATIN
from ownhand.scripts.text import first_letters

WordWriter = Callable[[HandModel, list[str], WordOptions], list[WrittenWord]]

_ROW = 70  # characters read at a time
_MIDDLE = 0.55  # x-heights above the baseline at which the labeller expects the middle of the ink
_SPACE = 1.4  # x-heights between the words of a row
_MISSHAPEN = 0.2  # the factor on the confidence in a letter that is too short, floats, collides or has lost its dot
_BODY_BAND = -0.8, -0.15  # the y, in x-heights, between which letters have their bodies and few of their joins
_LEAST_SEPARATION = 1.2  # of two bodies' mean x, over the sum of their deviations; two rings touch at about this
_OF_SOURCE = 0.4  # of the legibility of its source, that a letter of the writer's needs; chosen by trial
_OF_SOURCE_IN_CODE = 0.8
_OF_SOURCE_FOR_CAPITAL = 0.1  # a hand has few of each, and the odder one is, the more it is the writer's
_WORTH_A_CHANGE = 0.3  # nats by which a failed attempt must beat an earlier one, which is more like the writer
# The confidence that any other character needs. No word helps the reader with a digit or a capital.
# Rare signs need none: they are always drawn from forms, and the labeller hardly knows them.
_NEEDED_CONFIDENCE = (
    dict.fromkeys(LATIN.common, 0.25)
    | dict.fromkeys(LATIN.small_letters, 0.55)
    | dict.fromkeys(LATIN.small_letters.upper(), 0.72)
    | dict.fromkeys(string.digits, 0.82)
)


class _Shape(NamedTuple):
    """The y, in x-heights downward, that a character's foot and its top must pass, and its fewest strokes."""

    foot: float = -np.inf
    top: float = np.inf
    strokes: int = 0


def _shape_of(char: str) -> _Shape:
    is_tall = LATIN.zones[char].top > 1.65
    has_dot = char in LATIN.dotted + LATIN.dotted_below
    return _Shape(foot=-0.45, top=-1.05 if is_tall else -0.3, strokes=1 + has_dot)


_ANY_SHAPE = _Shape()
_SHAPES = {char: _shape_of(char) for char in LATIN.common if char.isalnum() or char in LATIN.dotted_below}


def _is_well_shaped(row: Ink, letters: str) -> Array:
    """Whether each letter reaches the baseline, is tall enough and has its dot. The labeller guesses such things."""
    letter_of_point = np.asarray(row.letters)
    tops, feet = extents(letter_of_point, row.points[:, 1], len(letters))
    strokes = np.bincount(letter_of_point[part_starts(row)], minlength=len(letters))
    least_foot, least_top, least_strokes = zip(*(_SHAPES.get(char, _ANY_SHAPE) for char in letters))
    return (feet > least_foot) & (tops < least_top) & (strokes >= least_strokes)


def _stands_clear(row: Ink, letters: str) -> Array:
    """Whether each letter keeps off the one before, as a bowl that swings back from a join may not."""
    x, y = row.points.T
    in_band = (y > _BODY_BAND[0]) & (y < _BODY_BAND[1])
    x, letter_of_point = x[in_band].astype(float), np.asarray(row.letters)[in_band]
    counts = np.bincount(letter_of_point, minlength=len(letters))
    means, squares = (np.bincount(letter_of_point, values, len(letters)) / counts.clip(1) for values in (x, x**2))
    deviations = np.sqrt(np.maximum(squares - means**2, 0))
    has_body = (counts > 0) & [char.isalpha() for char in letters]
    is_close = np.diff(means) < _LEAST_SEPARATION * (deviations[:-1] + deviations[1:])
    return np.append(True, ~(is_close & has_body[:-1] & has_body[1:]))


def _letter_confidence(words: list[str], written: list[WrittenWord]) -> Array:
    """For each letter of some words, which are read as one line."""
    row = in_a_row(written, [len(word) for word in words], _SPACE).ink
    core_height = max(core_height_of(row.points[:, 1]), 1)
    levelled = row.at((row.points + np.array([0, _MIDDLE])) / core_height)
    letters = "".join(words)
    confidence = read_back(levelled, letters, len(" ".join(words)))
    return confidence * np.where(_is_well_shaped(row, letters) & _stands_clear(row, letters), 1, _MISSHAPEN)


def _needed_in(word: str, written: WrittenWord) -> list[float]:
    """The confidence that each letter needs. A form need be only about as legible as where it was cut."""
    usual = [_NEEDED_CONFIDENCE.get(LATIN.base_of(char) or "", 0) for char in word]
    if written.sources is None:
        return usual
    in_code = is_code(word)
    return [
        min(need, _share_of_source(char, in_code) * (1 if source is None else source))
        for char, need, source in zip(word, usual, written.sources)
    ]


def _share_of_source(char: str, in_code: bool) -> float:
    if not char.isalnum():  # a sign's form was measured when it was fitted, and is set clear of its neighbours
        return 0
    if in_code:
        return _OF_SOURCE_IN_CODE
    return _OF_SOURCE_FOR_CAPITAL if char.isupper() else _OF_SOURCE


def shortfalls(words: list[str], written: list[WrittenWord]) -> list[Array]:
    """For each letter of each word, the nats by which its confidence is less than it needs. At 0, it passes."""
    lengths = np.array([len(word) for word in words])
    row_of_word = np.cumsum(lengths + 1) // _ROW
    row_starts = [0, *(np.flatnonzero(np.diff(row_of_word)) + 1).tolist(), len(words)]
    rows = [slice(start, end) for start, end in pairwise(row_starts)]
    confidence = np.concatenate([_letter_confidence(words[row], written[row]) for row in rows])
    needed = np.array([need for word, ink in zip(words, written) for need in _needed_in(word, ink)])
    return np.split(np.log(np.maximum(needed / (confidence + 1e-6), 1)), first_letters(lengths)[1:])


def passes(words: list[str], written: list[WrittenWord]) -> Array:
    return np.array([not of_letters.any() for of_letters in shortfalls(words, written)])


@dataclass(frozen=True)
class Checked:
    """Gives a word to each of `attempts` in turn, until it passes. Failing that, it keeps the best.

    Each attempt shuns the samples that were misread in the one before.
    """

    attempts: tuple[WordWriter, ...]

    def __call__(self, model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
        kept: dict[int, WrittenWord] = {}
        least_shortfalls = np.full(len(words), np.inf)
        for attempt in self.attempts:
            failed = np.flatnonzero(least_shortfalls).tolist()
            if not failed:
                break
            texts = [words[index] for index in failed]
            written = attempt(model, texts, options)
            misread = set()
            for index, word, of_letters in zip(failed, written, shortfalls(texts, written)):
                if of_letters.sum() <= max(least_shortfalls[index] - _WORTH_A_CHANGE, 0):
                    kept[index] = word
                    least_shortfalls[index] = of_letters.sum()
                misread |= {sample for sample, shortfall in zip(word.samples or (), of_letters) if sample and shortfall}
            options = replace(options, shunned=frozenset(misread))
        return [kept[index] for index in range(len(words))]
