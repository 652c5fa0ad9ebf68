"""Gathering runs of writing into lines, and lines into reading order. Photos and pen pages share this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ownhand.ink.strokes import Array

_SAME_LINE = 0.55  # line heights by which two runs' middles may differ
_GUTTER = 1.0  # line heights of clear paper between columns
_LEAST_COLUMN = 5.0  # line heights: anything narrower is a list's numbers or a line's loose end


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
        distance = np.abs(self.points[:, 0] - x)
        return float(np.median(self.points[distance <= distance.min() + 3 * self.height, 1]))


def tilt_of(runs: list[Fragment]) -> float:
    """The page's angle in radians, by its long runs."""
    long = [run for run in runs if run.right - run.left > 3 * run.height]
    slopes = [np.polyfit(run.points[:, 0], run.points[:, 1], 1)[0] for run in long]
    lengths = [run.right - run.left for run in long]
    return float(np.arctan(np.quantile(slopes, 0.5, weights=lengths, method="inverted_cdf"))) if long else 0.0


def turning(angle: float) -> Array:
    """Multiply points by this to make level a line that runs at `angle`; by its transpose to turn them back."""
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def rows_of(runs: list[Fragment]) -> list[list[int]]:
    """The indices of each line's runs from left to right, with the lines in reading order."""
    turn = turning(tilt_of(runs))
    level = [Fragment(run.points @ turn, run.height) for run in runs]
    return [row for block in _blocks(level, list(range(len(runs)))) for row in _rows(level, block)]


def _blocks(runs: list[Fragment], members: list[int]) -> list[list[int]]:
    """Columns, left to right, between any headings that span them."""
    if len(members) < 6:
        return [members]
    left, right = np.array([(runs[i].left, runs[i].right) for i in members]).T
    height = float(np.median([runs[i].height for i in members]))
    wide = right - left > _LEAST_COLUMN * height
    # A gutter is tried after each run. It is supported by wide runs on both sides, and opposed by runs that cross it.
    starts, ends = right + 1e-6, right + _GUTTER * height

    def sides(among: Array) -> tuple[Array, Array]:
        """How many of those runs lie before each gutter, and how many after it."""
        before = np.searchsorted(np.sort(right[among]), starts, "right")
        return before, among.sum() - np.searchsorted(np.sort(left[among]), ends)

    crossing = len(members) - np.add(*sides(np.ones(len(members), bool)))
    support = np.minimum(*sides(wide)) - 3 * crossing
    if support[best := int(support.argmax())] < 3:
        return [members]
    after = left >= ends[best]
    across = (right > starts[best]) & ~after
    middles = np.array([runs[i].points[:, 1].mean() for i in members])
    headings = np.sort(middles[across])
    bands = np.searchsorted(headings - height / 2, middles) + np.searchsorted(headings + height / 2, middles)
    keys = 2 * bands + (after & (bands % 2 == 0))
    parts = [np.array(members)[keys == key].tolist() for key in np.unique(keys)]
    return [block for part in parts for block in _blocks(runs, part)] if len(parts) > 1 else parts


def _rows(runs: list[Fragment], members: list[int]) -> list[list[int]]:
    """The longest runs start the rows, and each other run joins the row that it misses by least."""
    rows: list[list[int]] = []
    row_spans: list[Array] = []  # the left and right (n, 2) of each row's runs
    row_middles = np.zeros(0)  # those of the runs that started them
    for index in sorted(members, key=lambda index: runs[index].left - runs[index].right):
        run = runs[index]
        middle, span = float(run.points[:, 1].mean()), np.array([[run.left, run.right]])
        misses = {}
        for row in np.flatnonzero(np.abs(row_middles - middle) < 6 * run.height).tolist():
            gaps = np.maximum(row_spans[row][:, 0] - run.right, run.left - row_spans[row][:, 1])
            misses[row] = _miss(run, runs[rows[row][gaps.argmin()]])
        if misses and misses[row := min(misses, key=misses.__getitem__)] < _SAME_LINE:
            rows[row].append(index)
            row_spans[row] = np.vstack([row_spans[row], span])
        else:
            rows.append([index])
            row_spans.append(span)
            row_middles = np.append(row_middles, middle)
    return [sorted(rows[row], key=lambda index: runs[index].left) for row in np.argsort(row_middles, kind="stable")]


def _miss(run: Fragment, other: Fragment) -> float:
    """How far, in line heights, `run` lies above or below `other` where they are nearest; infinite if plainly apart."""
    height = max(run.height, other.height)
    if max(run.top - other.bottom, other.top - run.bottom) > _SAME_LINE * height:
        return np.inf
    x = (max(run.left, other.left) + min(run.right, other.right)) / 2
    return abs(run.middle_near(x) - other.middle_near(x)) / height
