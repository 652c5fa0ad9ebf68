"""Reading every word back before it reaches the page, and writing again those that cannot be read."""

import string
from dataclasses import dataclass

import numpy as np

from ownhand.engines.model import HandModel
from ownhand.engines.spline.fitting.legibility import read_back
from ownhand.engines.words import Engine, WrittenWord, in_a_row
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import core_height_of, extents
from ownhand.scripts import LATIN

_ROW = 70  # characters read at a time
_MIDDLE = 0.55  # x-heights above the baseline at which the labeller expects the middle of the ink
_SPACE = 1.4  # x-heights
_EVERY = 4  # of the points, which lie far closer than the labeller's pixels
# The belief that a character needs. No word helps the reader with a digit or a capital.
# Rare signs need none: they are always drawn from forms, and the labeller hardly knows them.
_NEEDED = (
    dict.fromkeys(LATIN.common, 0.25)
    | dict.fromkeys(LATIN.small_letters, 0.55)
    | dict.fromkeys(LATIN.small_letters.upper(), 0.72)
)
_NEEDED |= dict.fromkeys(string.digits, 0.82)
# The y that a character's foot must pass and the y that its head must, and the fewest strokes that it has.
_SHAPES = {
    char: (-0.45, -1.05 if LATIN.zones[char].top > 1.65 else -0.3, 1 + (char in LATIN.dotted + LATIN.dotted_below))
    for char in LATIN.common
    if char.isalnum() or char in LATIN.dotted_below
}
_TWO_LETTERS = 0.5  # letter widths of disagreement about its centre, at which a letter may well be two


def _whole(line: Ink, letters: str) -> Array:
    """Whether each letter reaches the baseline, is tall enough and has its dot. The labeller guesses such things."""
    labels = np.asarray(line.letters)
    top, bottom = extents(labels, line.points[:, 1], len(letters))
    pieces = np.bincount(labels[np.union1d(line.starts, np.flatnonzero(np.diff(labels)) + 1)], minlength=len(letters))
    foot, head, parts = np.array([_SHAPES.get(char, (-np.inf, np.inf, 0)) for char in letters]).T
    return (bottom > foot) & (top < head) & (pieces >= parts)


def margins(words: list[str], written: list[WrittenWord]) -> Array:
    """For each word, its worst letter's belief as a share of what that needs. From 1 up, it passes."""
    lengths = np.array([len(word) for word in words])
    rows, beliefs = np.cumsum(lengths + 1) // _ROW, []
    for row in np.split(np.arange(len(words)), np.flatnonzero(np.diff(rows)) + 1):
        line = in_a_row([written[at] for at in row], lengths[row].tolist(), _SPACE).ink
        levelled = line.at((line.points + np.array([0, _MIDDLE])) / max(core_height_of(line.points[:, 1]), 1))
        letters = "".join(words[at] for at in row)
        sure = read_back(levelled, letters, len(letters) + len(row) - 1, _TWO_LETTERS, _EVERY)
        beliefs.append(sure * np.where(_whole(line, letters), 1, 0.2))
    needed = np.array([_NEEDED.get(LATIN.base_of(char) or "", 0) for word in words for char in word])
    return np.minimum.reduceat((np.concatenate(beliefs) + 1e-6) / (needed + 1e-9), np.cumsum(lengths) - lengths)


@dataclass(frozen=True)
class Checked:
    """An engine that gives a word to each of `attempts` in turn, until it passes. Failing that, it keeps the best."""

    attempts: tuple[Engine, ...]

    def __call__(
        self, model: HandModel, words: list[str], rng: np.random.Generator, neatness: float, letter_spacing: float
    ) -> list[WrittenWord]:
        kept: dict[int, WrittenWord] = {}
        best = np.full(len(words), -1.0)
        for engine in self.attempts:
            if failed := np.flatnonzero(best < 1).tolist():
                texts = [words[at] for at in failed]
                written = engine(model, texts, rng, neatness, letter_spacing)
                for at, word, margin in zip(failed, written, margins(texts, written)):
                    if margin > best[at]:
                        kept[at], best[at] = word, margin
        return [kept[at] for at in range(len(words))]
