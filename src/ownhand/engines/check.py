"""Reading every word back before it reaches the page, and writing again those that cannot be read."""

import string
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ownhand.cutting.readback import read_back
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
_MISSHAPEN = 0.2  # the factor on the confidence in a letter that is too short, floats, or has lost its dot
_OF_SOURCE = 0.4  # of the legibility of its source, that a letter of the writer's needs; chosen by trial
_OF_SOURCE_IN_CODE = 0.8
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


_SHAPES = {char: _shape_of(char) for char in LATIN.common if char.isalnum() or char in LATIN.dotted_below}


def _is_well_shaped(row: Ink, letters: str) -> Array:
    """Whether each letter reaches the baseline, is tall enough and has its dot. The labeller guesses such things."""
    letter_of_point = np.asarray(row.letters)
    tops, feet = extents(letter_of_point, row.points[:, 1], len(letters))
    part_starts = np.union1d(row.starts, np.flatnonzero(np.diff(letter_of_point)) + 1)
    strokes = np.bincount(letter_of_point[part_starts], minlength=len(letters))
    least_foot, least_top, least_strokes = np.array([_SHAPES.get(char, _Shape()) for char in letters]).T
    return (feet > least_foot) & (tops < least_top) & (strokes >= least_strokes)


def _letter_confidence(words: list[str], written: list[WrittenWord]) -> Array:
    """For each letter of some words, which are read as one line."""
    row = in_a_row(written, [len(word) for word in words], _SPACE).ink
    core_height = max(core_height_of(row.points[:, 1]), 1)
    levelled = row.at((row.points + np.array([0, _MIDDLE])) / core_height)
    letters = "".join(words)
    confidence = read_back(levelled, letters, len(" ".join(words)))
    return confidence * np.where(_is_well_shaped(row, letters), 1, _MISSHAPEN)


def _needed_in(word: str, written: WrittenWord) -> list[float]:
    """The confidence that each letter needs. The writer's own need be only about as legible as where they were cut."""
    usual = [_NEEDED_CONFIDENCE.get(LATIN.base_of(char) or "", 0) for char in word]
    if written.sources is None:
        return usual
    if is_code(word):
        shares = [_OF_SOURCE_IN_CODE] * len(word)
    else:  # a capital of the writer's stays, however it reads: another attempt would only change the other letters
        shares = [0 if char.isupper() else _OF_SOURCE for char in word]
    return [
        need if source is None else min(need, share * source)
        for need, source, share in zip(usual, written.sources, shares)
    ]


def margins(words: list[str], written: list[WrittenWord]) -> Array:
    """For each word, its worst letter's confidence as a share of what that needs. From 1 up, it passes."""
    lengths = np.array([len(word) for word in words])
    row_of_word = np.cumsum(lengths + 1) // _ROW
    row_starts = [0, *(np.flatnonzero(np.diff(row_of_word)) + 1).tolist(), len(words)]
    rows = [slice(start, end) for start, end in pairwise(row_starts)]
    confidence = np.concatenate([_letter_confidence(words[row], written[row]) for row in rows])
    needed = np.array([need for word, ink in zip(words, written) for need in _needed_in(word, ink)])
    return np.minimum.reduceat((confidence + 1e-6) / (needed + 1e-9), first_letters(lengths))


@dataclass(frozen=True)
class Checked:
    """Gives a word to each of `attempts` in turn, until it passes. Failing that, it keeps the best."""

    attempts: tuple[WordWriter, ...]

    def __call__(self, model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
        kept: dict[int, WrittenWord] = {}
        best_margins = np.full(len(words), -1.0)
        for attempt in self.attempts:
            if failed := np.flatnonzero(best_margins < 1).tolist():
                texts = [words[index] for index in failed]
                written = attempt(model, texts, options)
                for index, word, margin in zip(failed, written, margins(texts, written)):
                    if margin > best_margins[index]:
                        kept[index] = word
                        best_margins[index] = margin
        return [kept[index] for index in range(len(words))]
