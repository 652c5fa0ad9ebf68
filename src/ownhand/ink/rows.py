"""Gathering runs of writing into lines, and lines into reading order. Photos and pen pages share this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ownhand.ink.strokes import Array

_SAME_LINE = 0.55  # line heights by which two runs' middles may differ
_GUTTER = 1.0  # line heights of clear paper between columns
_LEAST_COLUMN = 5.0  # line heights: anything narrower is a list's numbers or a line's loose end


@dataclass(frozen=True, eq=False)
class Run:
    """Points (n, 2) of writing that surely lies on one line, and that line's height from ascender to descender."""

    points: Array
    height: float

    @cached_property
    def left(self) -> float:
        return float(self.points[:, 0].min())

    @cached_property
    def right(self) -> float:
        return float(self.points[:, 0].max())

    def middle_near(self, x: float) -> float:
        distance = np.abs(self.points[:, 0] - x)
        return float(np.median(self.points[distance <= distance.min() + 3 * self.height, 1]))


def tilt_of(runs: list[Run]) -> float:
    """The page's angle in radians, by its long runs."""
    long = [run for run in runs if run.right - run.left > 3 * run.height]
    slopes = [np.polyfit(run.points[:, 0], run.points[:, 1], 1)[0] for run in long]
    lengths = [run.right - run.left for run in long]
    return float(np.arctan(np.quantile(slopes, 0.5, weights=lengths, method="inverted_cdf"))) if long else 0.0


def turning(angle: float) -> Array:
    """Multiply points by this to make level a line that runs at `angle`; by its transpose to turn them back."""
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def rows_of(runs: list[Run]) -> list[list[int]]:
    """The indices of each line's runs from left to right, with the lines in reading order."""
    turn = turning(tilt_of(runs))
    level = [Run(run.points @ turn, run.height) for run in runs]
    return [row for block in _blocks(level, list(range(len(runs)))) for row in _rows(level, block)]


def _blocks(runs: list[Run], members: list[int]) -> list[list[int]]:
    """Columns, left to right, between any headings that span them."""
    if len(members) < 6:
        return [members]
    left, right = np.array([(runs[i].left, runs[i].right) for i in members]).T
    height = float(np.median([runs[i].height for i in members]))
    wide = right - left > _LEAST_COLUMN * height
    places = right[:, None] + _GUTTER * height / 2
    before, after = right <= places - _GUTTER * height / 2 + 1e-6, left >= places + _GUTTER * height / 2
    across = ~before & ~after
    support = np.minimum((before & wide).sum(1), (after & wide).sum(1)) - 3 * across.sum(1)
    if support[best := int(support.argmax())] < 3:
        return [members]
    middles = np.array([runs[i].points[:, 1].mean() for i in members])
    headings = np.sort(middles[across[best]])
    bands = np.searchsorted(headings - height / 2, middles) + np.searchsorted(headings + height / 2, middles)
    keys = 2 * bands + (after[best] & (bands % 2 == 0))
    parts = [[i for i, own in zip(members, keys) if own == key] for key in np.unique(keys)]
    return [block for part in parts for block in _blocks(runs, part)] if len(parts) > 1 else parts


def _rows(runs: list[Run], members: list[int]) -> list[list[int]]:
    rows: list[list[int]] = []
    middles = {index: float(runs[index].points[:, 1].mean()) for index in members}
    for index in sorted(members, key=lambda index: runs[index].left - runs[index].right):  # the longest lead
        run = runs[index]
        near = [row for row in rows if abs(middles[row[0]] - middles[index]) < 6 * run.height]
        misses = [_miss(run, [runs[other] for other in row]) for row in near]
        if misses and min(misses) < _SAME_LINE:
            near[int(np.argmin(misses))].append(index)
        else:
            rows.append([index])
    rows.sort(key=lambda row: middles[row[0]])
    return [sorted(row, key=lambda index: runs[index].left) for row in rows]


def _miss(run: Run, row: list[Run]) -> float:
    """How far, in line heights, `run` lies above or below the nearest part of `row`."""
    other = min(row, key=lambda other: max(other.left - run.right, run.left - other.right))
    x = (max(run.left, other.left) + min(run.right, other.right)) / 2
    return abs(run.middle_near(x) - other.middle_near(x)) / max(run.height, other.height)
