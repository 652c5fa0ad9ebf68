"""New words in the place of old ones on one line, in the page's own coordinates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ownhand.engines.words import WrittenWord
from ownhand.errors import TextError
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level, resample
from ownhand.letters.extraction import sides_of
from ownhand.letters.line import LabelledLine

_TIGHTEST = 0.45  # of their width that a line's spaces may shrink to, to keep it on the page


@dataclass(frozen=True, eq=False)
class Edit:
    """A line's `ink`, with each stroke's word in `owner`.

    A word is moved by its row of `shifts`, or replaced by `new` ink.
    """

    ink: Ink
    owner: Array
    texts: list[str]
    shifts: Array
    new: dict[int, Ink]

    def old(self, word: int) -> Ink:
        return self.ink.only(self.owner[self.ink.stroke_of_point] == word)

    def fixed(self, word: int) -> Ink:
        old = self.old(word)
        return self.new[word] if word in self.new else old.at(old.points + self.shifts[word])


def _mapping(sources: Array, targets: Array, weights: Array | float = 1.0) -> Callable[[Array], Array]:
    """The affine map that best takes `sources` to `targets`."""
    scale = np.reshape(weights, (-1, 1))
    matrix = np.linalg.lstsq(np.c_[sources, np.ones(len(sources))] * scale, targets * scale, rcond=None)[0]
    return lambda points: points @ matrix[:2] + matrix[2]


def _as_recorded(new: Ink, old: Ink) -> Ink:
    """`new` on the grid of the tablet that recorded `old`, if it had one coarse enough to show."""
    moves = np.abs(np.diff(old.points, axis=0))
    if not len(new) or (moves == 0).mean() < 0.15:
        return new
    grid = np.percentile(moves[moves > 0], 10)
    fine = resample(new, max(float(np.median(old.steps)), grid))
    return fine.at(np.rint(fine.points / grid) * grid)


def rewritten(
    traced: Ink,
    on_page: Ink,
    sample: LabelledLine,
    normalised: Ink,
    written: dict[int, tuple[str, WrittenWord | None]],
    extent: Array | None,
) -> Edit:
    """The edit that puts the `written` text and ink in the place of some words.

    `traced` is the ink that `sample` was cut from, `on_page` the same on the page, and `normalised` the sample upright.
    Nothing may leave the page's `extent`, if it has one.
    """
    texts = sample.text.split()
    word = np.repeat(np.arange(len(texts)), list(map(len, texts)))[sample.ink.letters]
    owner = np.array([np.bincount(own).argmax() for own in sample.ink.split(word)])
    word, levelled = owner[sample.ink.stroke_of_point], level(traced).points
    sides = np.array(
        [sides_of(normalised.points[word == at]) if (word == at).any() else (np.nan,) * 2 for at in range(len(texts))]
    )
    if np.isnan(sides[list(written)]).any():
        raise TextError(
            f"in “{sample.text}”, the word to replace is joined to its neighbour and cannot be told from it"
        )

    def near(at: int) -> Callable[[Array], Array]:
        """From the standing line to the page, about one word."""
        weights = np.exp(-np.abs(normalised.points[:, 0] - sides[at].mean()) / 4)
        to_sample = _mapping(normalised.points, sample.ink.points, weights)
        middle = to_sample(np.array([sides[at].mean(), 0]))[0]
        to_page = _mapping(levelled, on_page.points, np.exp(-np.abs(levelled[:, 0] - middle) / 6))
        return lambda points: to_page(to_sample(points))

    spaces = np.nan_to_num(np.r_[0, sides[1:, 0] - sides[:-1, 1]]).clip(0)
    growth = np.zeros(len(texts))
    for at, (text, new) in written.items():
        texts[at] = text
        growth[at] = (new.width if new else -spaces[min(at + 1, len(texts) - 1)]) - (sides[at, 1] - sides[at, 0])
    first = near(min(written))
    along = first(np.array([1.0, 0])) - first(np.zeros(2))
    for squeeze in np.linspace(0, 1 - _TIGHTEST, 8):
        moves = np.cumsum(growth - squeeze * spaces) - growth
        inks = {
            at: new.ink.at(near(at)(new.ink.points + np.array([sides[at, 0], 0])) + moves[at] * along)
            if new
            else Ink.of([])
            for at, (_, new) in written.items()
        }
        edit = Edit(
            on_page, owner, texts, np.outer(moves, along), {at: _as_recorded(ink, on_page) for at, ink in inks.items()}
        )
        points = Ink.chain([edit.fixed(at) for at in np.flatnonzero(moves).tolist() + list(written)]).points
        if extent is None or ((points >= extent[0]) & (points <= extent[1])).all():
            return edit
    raise TextError(f"“{' '.join(texts)}” would run off the page; use a shorter replacement")
