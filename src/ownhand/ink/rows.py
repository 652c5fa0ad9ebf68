"""Gathering fragments of writing into lines, and lines into reading order. Photos and pen pages share this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ownhand.ink.strokes import Array

_SAME_LINE = 0.55  # line heights by which two fragments' middles may differ
_LEVEL_STRETCH = 3  # line heights: about a word, which is the least that shows a line's level or its slope
_FURTHEST_ROW = 6  # line heights between middles; a row that is further off is not compared, to save time

_GUTTER = 1.0  # line heights of clear paper between columns
_LEAST_COLUMN = 5.0  # line heights: anything narrower is a list's numbers or a line's loose end
_LEAST_SUPPORT = 3  # wide fragments on each side of a gutter; fewer may be spaces that happen to line up
_CROSSING_COST = 3  # the support that a gutter loses for each fragment that crosses it


@dataclass(frozen=True, eq=False)
class Fragment:
    """Points (n, 2) of writing that surely lies on one line, and that line's height from ascender to descender."""

    points: Array
    height: float

    @cached_property
    def left(self) -> float:
        return float(self.points[:, 0].min())

    @cached_property
    def right(self) -> float:
        return float(self.points[:, 0].max())

    @cached_property
    def top(self) -> float:
        return float(self.points[:, 1].min())

    @cached_property
    def bottom(self) -> float:
        return float(self.points[:, 1].max())

    def middle_near(self, x: float) -> float:
        """The median height of the stretch that is nearest to `x`."""
        distance = np.abs(self.points[:, 0] - x)
        return float(np.median(self.points[distance <= distance.min() + _LEVEL_STRETCH * self.height, 1]))


def weighted_quantile(values: ArrayLike, weights: ArrayLike, share: float = 0.5) -> float:
    """The least of `values` that has `share` of the weight at or below it: by default, the weighted median."""
    return float(np.quantile(np.asarray(values), share, weights=np.asarray(weights), method="inverted_cdf"))


def tilt_of(fragments: Sequence[Fragment]) -> float:
    """The page's angle in radians, by its long fragments."""
    long = [fragment for fragment in fragments if fragment.right - fragment.left > _LEVEL_STRETCH * fragment.height]
    if not long:
        return 0.0
    slopes = [np.polyfit(fragment.points[:, 0], fragment.points[:, 1], 1)[0] for fragment in long]
    lengths = [fragment.right - fragment.left for fragment in long]
    return float(np.arctan(weighted_quantile(slopes, lengths)))


def turning(angle: float) -> Array:
    """Multiply points by this to make level a line that runs at `angle`; by its transpose to turn them back."""
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def rows_of(fragments: Sequence[Fragment]) -> list[list[int]]:
    """The indices of each line's fragments from left to right, with the lines in reading order."""
    levelled = _levelled(fragments)
    blocks = _blocks(levelled, list(range(len(fragments))))
    return [row for block in blocks for row in _rows(levelled, block)]


def columns_of(fragments: Sequence[Fragment]) -> list[list[int]]:
    """The indices of the fragments of each wide column, and of each heading that spans some, in reading order."""
    return _blocks(_levelled(fragments), list(range(len(fragments))))


def chains_of(count: int, links: Iterable[tuple[float, int, int]]) -> list[list[int]]:
    """The indices up to `count` in chains. A link is a cost and two indices, and the links must form no loop.

    The cheapest links are made first, and each index takes only one on each side.
    """
    following: dict[int, int] = {}
    followers: set[int] = set()
    for _, first, second in sorted(links):
        if first not in following and second not in followers:
            following[first] = second
            followers.add(second)
    chains = [[index] for index in range(count) if index not in followers]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return chains


def _levelled(fragments: Sequence[Fragment]) -> list[Fragment]:
    turn = turning(tilt_of(fragments))
    return [Fragment(fragment.points @ turn, fragment.height) for fragment in fragments]


def _blocks(fragments: list[Fragment], members: list[int]) -> list[list[int]]:
    """The fragments at `members`, divided into columns from left to right between any headings that span them."""
    if len(members) < 2 * _LEAST_SUPPORT:
        return [members]
    left, right = np.array([(fragments[index].left, fragments[index].right) for index in members]).T
    height = float(np.median([fragments[index].height for index in members]))
    gutter = _best_gutter(left, right, height)
    if gutter is None:
        return [members]

    gutter_start, gutter_end = gutter
    is_after = left >= gutter_end
    is_heading = (right > gutter_start) & ~is_after
    middles = np.array([fragments[index].points[:, 1].mean() for index in members])
    headings = np.sort(middles[is_heading])
    # The headings cut the page into bands. An odd band is a heading's line, and an even one has two columns.
    bands = np.searchsorted(headings - height / 2, middles) + np.searchsorted(headings + height / 2, middles)
    in_second_column = is_after & (bands % 2 == 0)
    reading_order = 2 * bands + in_second_column
    parts = [np.array(members)[reading_order == place].tolist() for place in np.unique(reading_order)]
    if len(parts) == 1:
        return parts
    return [block for part in parts for block in _blocks(fragments, part)]


def _best_gutter(left: Array, right: Array, height: float) -> tuple[float, float] | None:
    """The x at which the clearest gutter between columns starts and ends; None if there is none.

    A gutter is tried after each fragment. Wide fragments on both sides support it, and any that cross it oppose it.
    """
    starts = right + 1e-6
    ends = right + _GUTTER * height

    def count_sides(among: Array) -> tuple[Array, Array]:
        """How many of those fragments lie before each gutter, and how many after it."""
        before = np.searchsorted(np.sort(right[among]), starts, "right")
        after = among.sum() - np.searchsorted(np.sort(left[among]), ends)
        return before, after

    before, after = count_sides(np.ones(len(left), bool))
    crossing = len(left) - before - after
    wide_before, wide_after = count_sides(right - left > _LEAST_COLUMN * height)
    support = np.minimum(wide_before, wide_after) - _CROSSING_COST * crossing
    best = int(support.argmax())
    return (starts[best], ends[best]) if support[best] >= _LEAST_SUPPORT else None


def _rows(fragments: list[Fragment], members: list[int]) -> list[list[int]]:
    """The lines of one block. The longest fragments start them, and each other joins the one that it misses least."""
    rows: list[list[int]] = []
    row_spans: list[Array] = []  # the left and right (n, 2) of each row's fragments
    row_middles = np.zeros(0)  # those of the fragments that started them
    longest_first = sorted(members, key=lambda index: fragments[index].left - fragments[index].right)
    for index in longest_first:
        fragment = fragments[index]
        middle = float(fragment.points[:, 1].mean())
        span = np.array([[fragment.left, fragment.right]])
        misses = {}
        for row in np.flatnonzero(np.abs(row_middles - middle) < _FURTHEST_ROW * fragment.height).tolist():
            gaps = np.maximum(row_spans[row][:, 0] - fragment.right, fragment.left - row_spans[row][:, 1])
            nearest = fragments[rows[row][gaps.argmin()]]
            misses[row] = _miss(fragment, nearest)
        best = min(misses, key=lambda row: misses[row], default=None)
        if best is not None and misses[best] < _SAME_LINE:
            rows[best].append(index)
            row_spans[best] = np.vstack([row_spans[best], span])
        else:
            rows.append([index])
            row_spans.append(span)
            row_middles = np.append(row_middles, middle)
    top_first = np.argsort(row_middles, kind="stable")
    return [sorted(rows[row], key=lambda index: fragments[index].left) for row in top_first]


def _miss(first: Fragment, second: Fragment) -> float:
    """How far, in line heights, one lies above the other where they are nearest; infinite if they are plainly apart."""
    height = max(first.height, second.height)
    if max(first.top - second.bottom, second.top - first.bottom) > _SAME_LINE * height:
        return np.inf
    x = (max(first.left, second.left) + min(first.right, second.right)) / 2
    return abs(first.middle_near(x) - second.middle_near(x)) / height
