"""Joining the detector's marks into lines.

A mark is joined to the one that its own direction leads to, so a slanted note keeps its lines, and two things that only
stand at about the same height stay apart. Lengths are in line heights, and the numbers were chosen by trial.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import Fragment, chains_of

_ELONGATED = 2.0  # the length from which a mark shows its own direction
_SHOWS_SLANT = 1.2  # and from which it shows that this is far from the page's
_END_STRETCH = 2.0  # of a mark, whose middle gives the height of its end
_MOST_OVERLAP = 1.0  # along the line; marks that overlap more lie one above the other
_WORD_GAP = 2.5  # up to which a gap may be a space between words
_MISS = 0.5  # across the line, of two marks with such a space between them
_MISS_AFAR = 0.25  # of two that are further apart, which need not be read together
_WIDEST_GAP = 3.0
_SIZE_RATIO_AFAR = 1.4  # of the heights of two such marks
_SIZE_RATIO = 1.8  # of those of any two, unless the smaller is short, as a dash is
_MOST_BEND = np.radians(18)  # between the directions of two marks
_MISS_COST = 4.0  # against that of the gap, in choosing between two neighbours


@dataclass(frozen=True, eq=False)
class Mark(Fragment):
    """The core of some words, as the detector marks it."""

    @cached_property
    def centre(self) -> Array:
        return self.points.mean(0)

    @cached_property
    def axis(self) -> Array:
        """The unit vector along its longer side, which points to the right."""
        offsets = self.points - self.centre
        axis = np.linalg.eigh(offsets.T @ offsets)[1][:, 1]
        return axis if axis[0] >= 0 else -axis

    @cached_property
    def length(self) -> float:
        return float(np.ptp(self.points @ self.axis))

    @property
    def is_elongated(self) -> bool:
        return self.length > _ELONGATED * self.height

    def direction(self, across: Array) -> Array:
        """Its own, if that is plain, or else the page's, which is `across`."""
        is_aslant = self.length > _SHOWS_SLANT * self.height and self.axis @ across < np.cos(_MOST_BEND)
        return self.axis if self.is_elongated or is_aslant else across

    def ends(self, direction: Array) -> Array:
        """(2, 2) The middles of its first and last ends along `direction`."""
        along = self.points @ direction
        ends = []
        for end in (along.min(), along.max()):
            middle = self.points[np.abs(along - end) <= _END_STRETCH * self.height].mean(0)
            ends.append(middle + (end - middle @ direction) * direction)
        return np.array(ends)


def joined(marks: list[Mark], across: Array) -> list[list[Mark]]:
    """The marks of each line of one column, in order. Most lines run along the unit vector `across`."""
    return [[marks[index] for index in chain] for chain in chains_of(len(marks), _links(marks, across))]


def _links(marks: list[Mark], across: Array) -> list[tuple[float, int, int]]:
    """The cost and the indices of each pair of marks of which the second could follow the first."""
    heights = np.array([mark.height for mark in marks])
    centres = np.array([mark.centre for mark in marks])
    is_long = np.array([mark.is_elongated for mark in marks])
    directions = np.array([mark.direction(across) for mark in marks])
    starts, ends = np.array([mark.ends(direction) for mark, direction in zip(marks, directions)]).transpose(1, 0, 2)
    pulls = directions * np.array([mark.length if mark.is_elongated else mark.height for mark in marks])[:, None]

    links = []
    for index in range(len(marks)):
        height = np.sqrt(heights * heights[index])
        ratios = np.maximum(heights, heights[index]) / np.minimum(heights, heights[index])
        is_larger_long = np.where(heights > heights[index], is_long, is_long[index])
        is_small_sign = is_larger_long & ~(is_long & is_long[index])
        way = pulls + pulls[index]  # the longer mark has more say
        way /= np.linalg.norm(way, axis=1, keepdims=True) + 1e-9
        steps = starts - ends[index]
        gaps = (steps * way).sum(1) / height
        misses = np.abs(steps[:, 1] * way[:, 0] - steps[:, 0] * way[:, 1]) / height
        is_near = (gaps < _WORD_GAP) & (misses < _MISS) & ((ratios < _SIZE_RATIO) | is_small_sign)
        is_in_line = (gaps < _WIDEST_GAP) & (misses < _MISS_AFAR) & (ratios < _SIZE_RATIO_AFAR)
        is_onward = (gaps > -_MOST_OVERLAP) & (centres[:, 0] > centres[index, 0])
        fits = (is_near | is_in_line) & is_onward & (directions @ directions[index] > np.cos(_MOST_BEND))
        costs = np.abs(gaps) + _MISS_COST * misses
        links += [(float(costs[other]), index, other) for other in np.flatnonzero(fits).tolist()]
    return links
