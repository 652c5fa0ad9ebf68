"""Stacking bands down the pages. Lengths are in millimetres."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array
from ownhand.layout.blocks.bands import CELL_MARGIN, Band
from ownhand.layout.page_setup import EDGE, PageSetup
from ownhand.layout.text import Kind

_LEAST_LINE_SPACING = 3.2  # x-heights; at the usual size this is 8 mm, as on ruled paper
_MOST_LINE_SPACING = 7.0  # x-heights; a sample with more was written on every other line
_FITTED_GAP = 0.4  # lines between blocks on a card, where whole ones would make the writing smaller
_CLEARANCE = 0.4  # x-heights between a tall band and its neighbour, on plain paper, where both drift
_BLOCK_CLEARANCE = 0.8  # x-heights above and below a table or a formula on a line of its own, on plain paper
_RULED_CLEARANCE = 0.1  # x-heights; on ruled paper each further rule costs a whole line
_LOOP_OVERLAP = 0.5  # x-heights by which a heading's loops may pass its neighbour's before it skips a rule
_OUTLINE_STEP = 1.0  # x-heights; the width of the strips in which the outlines of two bands are compared
_ROUNDING = 1e-6  # mm; ink that is this far past a limit still counts as inside it


class PlacedBand(NamedTuple):
    """`number` is the band's place among all. `baseline` is the lower edge of a band that has a frame."""

    number: int
    band: Band
    baseline: float


def line_spacing(setup: PageSetup) -> float:
    """The chosen spacing, or else the writer's own or the usual one, widened until it has room for their loops."""
    writers_pitch = min(setup.metrics.page.pitch, _MOST_LINE_SPACING) if setup.follows_habits else 0
    natural_spacing = max(writers_pitch or _LEAST_LINE_SPACING, sum(setup.reach)) * setup.x_height
    return setup.options.line_spacing or round(natural_spacing * 2) / 2  # to half a millimetre


@dataclass(frozen=True)
class Stacker:
    """`first` is the first baseline of a page, and `below` the room that ordinary writing needs under its baseline."""

    setup: PageSetup
    first: float
    below: float
    bottom: float

    def pages(self, bands: list[Band]) -> list[list[PlacedBand]]:
        """The bands that have ink. Blank lines at the foot of a page are dropped, and no page is empty."""
        pages: list[list[PlacedBand]] = [[]]
        blanks = 0.0  # lines since the last band with ink
        for group in _groups(bands):
            page = pages[-1]
            if page and len(group) > 1 and not self._holds(page[-1], blanks, group):
                pages.append([])
                blanks = 0
            for number, band in group:
                page = pages[-1]
                if not band.has_ink:
                    blanks = 0 if band.kind is Kind.PAGE_BREAK else blanks + self._blank_lines(band)
                    if band.kind is Kind.PAGE_BREAK and page:
                        pages.append([])
                    continue
                placed = self._next(page[-1] if page else None, blanks, number, band)
                if self.foot(placed) > self.bottom + _ROUNDING:
                    placed = self._next(None, 0, number, band)
                    if page:
                        pages.append([])
                pages[-1].append(placed)
                blanks = 0
        return [page for page in pages if page]

    def foot(self, placed: PlacedBand) -> float:
        """How far down the page a band needs room."""
        band = placed.band
        if band.frame and not self.setup.is_ruled:
            return placed.baseline + CELL_MARGIN * self.setup.x_height
        return placed.baseline + max(self.below, band.reach[1] if band.has_maths else 0)

    def _blank_lines(self, band: Band) -> float:
        is_short_of_room = self.setup.options.fit and not self.setup.is_ruled
        return _FITTED_GAP if band.kind is Kind.GAP and is_short_of_room else 1

    def _holds(self, previous: PlacedBand, blanks: float, group: list[tuple[int, Band]]) -> bool:
        """Whether all of `group` fits on the page after `previous`."""
        for number, band in group:
            if band.has_ink:
                previous = self._next(previous, blanks, number, band)
                if self.foot(previous) > self.bottom + _ROUNDING:
                    return False
            blanks = 0 if band.has_ink else blanks + self._blank_lines(band)
        return True

    def _next(self, previous: PlacedBand | None, blanks: float, number: int, band: Band) -> PlacedBand:
        """`band` on the next line, or as much lower as it needs to be. On ruled paper that is by whole rules."""
        spacing = line_spacing(self.setup)
        usual = (previous.baseline + spacing if previous else self.first) + blanks * spacing
        if previous is None:
            needed = self.setup.top + EDGE + band.reach[0] if band.is_tall else usual
        elif band.frame and previous.band.frame and band.frame.table is previous.band.frame.table:
            return PlacedBand(number, band, previous.baseline + band.frame.height)
        elif band.is_tall or previous.band.is_tall:
            needed = previous.baseline + self._least_distance(previous.band, band)
        else:
            needed = usual
        extra = max(needed - usual, 0)
        if self.setup.is_ruled:
            extra = spacing * math.ceil((extra - _ROUNDING) / spacing)
        return PlacedBand(number, band, usual + extra)

    def _least_distance(self, upper: Band, lower: Band) -> float:
        """Between the baselines of two bands whose ink is to stay apart."""
        x_height = self.setup.x_height
        is_ruled = self.setup.is_ruled
        stands_apart = upper.frame or lower.frame or Kind.FORMULA in (upper.kind, lower.kind)
        if stands_apart or not (upper.rows and lower.rows):
            return upper.reach[1] + lower.reach[0] + (_RULED_CLEARANCE if is_ruled else _BLOCK_CLEARANCE) * x_height
        upper_points, upper_tall = self._points(upper)
        lower_points, lower_tall = self._points(lower)
        step = _OUTLINE_STEP * x_height
        distance = max(
            _interlocked(upper_points[upper_tall], lower_points, step),
            _interlocked(upper_points, lower_points[lower_tall], step),
        )
        if not is_ruled:
            return distance + _CLEARANCE * x_height
        is_heading = max(upper.scale, lower.scale) > 1
        return distance + (-_LOOP_OVERLAP if is_heading else _RULED_CLEARANCE) * x_height

    def _points(self, band: Band) -> tuple[Array, Array]:
        """Its ink, measured from the margin and the baseline, and which of that the line spacing does not allow for.

        That is all of a heading, and what a formula has beyond the reach of the hand's loops.
        """
        rows = [row.points + np.array([row.indent + row.align * row.slack(self.setup), 0]) for row in band.rows]
        points = np.concatenate(rows)
        above, below = (self.setup.x_height * reach for reach in self.setup.reach)
        sticks_out = (points[:, 1] < -above) | (points[:, 1] > below)
        in_maths = np.concatenate([row.in_maths for row in band.rows])
        return points, (in_maths & sticks_out) | (band.scale > 1)


def _interlocked(upper: Array, lower: Array, step: float) -> float:
    """How far `lower` must be moved down to clear `upper`. A fraction may reach up between two descenders."""
    if not (len(upper) and len(lower)):
        return 0.0
    left = min(upper[:, 0].min(), lower[:, 0].min())
    upper_strips, lower_strips = (((points[:, 0] - left) / step).astype(int) + 1 for points in (upper, lower))
    depths = np.zeros(max(upper_strips.max(), lower_strips.max()) + 2)
    np.maximum.at(depths, upper_strips, upper[:, 1])
    nearby = np.maximum.reduce([depths[lower_strips + side] for side in (-1, 0, 1)])  # each row strays sideways
    return float((nearby - lower[:, 1]).max())


def _groups(bands: list[Band]) -> Iterator[list[tuple[int, Band]]]:
    """The numbered bands, in runs that should share a page: a heading and its text, or the lines of a table's row."""
    group: list[tuple[int, Band]] = []
    for number, band in enumerate(bands):
        if band.kind is Kind.PAGE_BREAK and group:
            yield group
            group = []
        group.append((number, band))
        if not band.keeps_with_next and (band.has_ink or len(group) == 1):
            yield group
            group = []
    yield group
