"""New words in the place of old ones on one line, in the page's own coordinates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ownhand.engines.words import WrittenWord
from ownhand.errors import TextError
from ownhand.fixing.paper import Paper
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample
from ownhand.letters.extraction import sides_of
from ownhand.letters.line import LabelledLine

_TIGHTEST = 0.45  # of their width that a line's spaces may shrink to, to keep it on the page
_NARROWEST = 0.8  # of their width that new words may shrink to, as a writer's do near the edge
_SQUEEZES = 8  # widths of the spaces that are tried, from their own to the tightest
_NEIGHBOURHOOD = 4  # x-heights from a word over which the ink's say in its baseline falls by e; chosen by trial
_LEAST_STILL_SHARE = 0.15  # of the moves in x or y that are exactly 0, on a tablet whose grid shows; chosen by trial

Mapping2D = Callable[[Array], Array]


class NewWord(NamedTuple):
    """What replaces a word. `written` is in normalised coordinates, and is None if the word is deleted."""

    text: str
    written: WrittenWord | None


@dataclass(frozen=True, eq=False)
class Edit:
    """A line's `ink` on its page, and the `texts` that its words are to have.

    A word is either replaced by its `new` ink, or moved by its row of `shifts` (words, 2).
    """

    ink: Ink
    word_of_stroke: Array
    texts: list[str]
    shifts: Array
    new: dict[int, Ink]

    def old(self, word: int) -> Ink:
        return self.ink.only(self.word_of_stroke[self.ink.stroke_of_point] == word)

    def fixed(self, word: int) -> Ink:
        if word in self.new:
            return self.new[word]
        old = self.old(word)
        return old.at(old.points + self.shifts[word])

    @property
    def changed(self) -> list[int]:
        """The words that are new or moved."""
        return [word for word, shift in enumerate(self.shifts) if shift.any() or word in self.new]

    @property
    def fixed_line(self) -> Ink:
        return Ink.chain([self.fixed(word) for word in range(len(self.texts))])


def rewritten(
    page: Ink | Picture, on_page: Ink, line: LabelledLine, normalised: Ink, new_words: dict[int, NewWord]
) -> Edit:
    """The edit that puts `new_words` in the place of the words with those indices.

    `on_page` is the line's ink on the page, stroke for stroke, and `normalised` its ink in the units of the engines.
    In a picture, no ink may leave the paper.
    """
    word_of_stroke = _word_of_each_stroke(line)
    sides = _sides_of_words(normalised, word_of_stroke, len(line.words))
    if np.isnan(sides[list(new_words)]).any():
        raise TextError(f"in “{line.text}”, the word to replace is joined to its neighbour and cannot be told from it")
    scale = page.scale if isinstance(page, Picture) else 1.0
    to_page = {word: _to_page_near(sides[word].mean(), normalised, line, scale) for word in new_words}
    first = min(new_words)
    along_line = _step_along_line(to_page[first], sides[first].mean())

    texts = [new_words[word].text if word in new_words else text for word, text in enumerate(line.words)]
    spaces_before = np.nan_to_num(np.r_[0, sides[1:, 0] - sides[:-1, 1]]).clip(0)
    paper = Paper.under(page.pixels, on_page, float(np.hypot(*along_line))) if isinstance(page, Picture) else None
    for effort in np.linspace(0, 1, _SQUEEZES):
        narrowing = 1 - effort**2 * (1 - _NARROWEST)  # the spaces give way first
        growth = _growth_of_words(new_words, narrowing, sides, spaces_before)
        moves = np.cumsum(growth - effort * (1 - _TIGHTEST) * spaces_before) - growth
        new_inks = dict.fromkeys(new_words, Ink.of([]))
        for word, (_, written) in new_words.items():
            if written:
                in_line = written.ink.points * np.array([narrowing, 1]) + np.array([sides[word, 0], 0])
                placed = written.ink.at(to_page[word](in_line) + moves[word] * along_line)
                new_inks[word] = _on_tablet_grid(placed, on_page)
        edit = Edit(on_page, word_of_stroke, texts, np.outer(moves, along_line), new_inks)
        if paper is None or paper.holds(Ink.chain([edit.fixed(word) for word in edit.changed]).points):
            return edit
    raise TextError(f"“{' '.join(filter(None, texts))}” would run off the page; use a shorter replacement")


def _word_of_each_stroke(line: LabelledLine) -> Array:
    """A stroke belongs to the word that has most of its points."""
    word_of_letter = np.repeat(np.arange(len(line.words)), [len(word) for word in line.words])
    word_of_point = word_of_letter[line.ink.letters]
    return np.array([np.bincount(words).argmax() for words in line.ink.split(word_of_point)])


def _sides_of_words(normalised: Ink, word_of_stroke: Array, count: int) -> Array:
    """Each word's left and right (words, 2). They are NaN for a word with no stroke to itself."""
    word_of_point = word_of_stroke[normalised.stroke_of_point]
    inks = [normalised.points[word_of_point == word] for word in range(count)]
    return np.array([sides_of(points) if len(points) else (np.nan, np.nan) for points in inks])


def _growth_of_words(new_words: dict[int, NewWord], narrowing: float, sides: Array, spaces_before: Array) -> Array:
    """How much wider each word becomes, in x-heights. A deleted word takes one of its spaces with it."""
    growth = np.zeros(len(sides))
    for word, (_, written) in new_words.items():
        left, right = sides[word]
        width = narrowing * written.width if written else -spaces_before[min(word + 1, len(sides) - 1)]
        growth[word] = width - (right - left)
    return growth


def _to_page_near(x: float, normalised: Ink, line: LabelledLine, scale: float) -> Mapping2D:
    """From normalised coordinates to the page's, around `x`. `scale` is that of a `Picture`, or 1.

    Normalising straightens a wandering baseline. That is undone by a local fit, so that a new word stays straight.
    """
    weights = np.exp(-np.abs(normalised.points[:, 0] - x) / _NEIGHBOURHOOD)
    to_levelled = _fit_affine(normalised.points, line.ink.points, weights)
    transform = line.transform
    assert transform is not None  # a line that was just taken from a page has one
    return lambda points: transform.to_page(to_levelled(points)) / scale


def _step_along_line(to_page: Mapping2D, x: float) -> Array:
    """The vector on the page of one x-height along the baseline, averaged around `x`."""
    before, after = to_page(np.array([[x - _NEIGHBOURHOOD, 0], [x + _NEIGHBOURHOOD, 0]]))
    return (after - before) / (2 * _NEIGHBOURHOOD)


def _fit_affine(sources: Array, targets: Array, weights: Array) -> Mapping2D:
    """The affine map that best takes `sources` (n, 2) to `targets`, by weighted least squares."""
    homogeneous = np.c_[sources, np.ones(len(sources))]
    matrix, *_ = np.linalg.lstsq(homogeneous * weights[:, None], targets * weights[:, None], rcond=None)
    return lambda points: points @ matrix[:2] + matrix[2]


def _on_tablet_grid(new: Ink, old: Ink) -> Ink:
    """`new` on the grid of the tablet that recorded `old`, if it had one coarse enough to show."""
    moves = np.abs(np.diff(old.points, axis=0))
    if not len(new) or (moves == 0).mean() < _LEAST_STILL_SHARE:
        return new
    grid = np.percentile(moves[moves > 0], 10)
    resampled = resample(new, max(float(np.median(old.steps)), grid))
    return resampled.at(np.rint(resampled.points / grid) * grid)
