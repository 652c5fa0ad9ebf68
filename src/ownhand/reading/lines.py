"""A recognised line of pen ink or of a photo, and where its parts lie on the page."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level
from ownhand.ink.lines import closed_up
from ownhand.reading.ctc import CtcOutput
from ownhand.vision.strips import LinePath, beside, on_page
from ownhand.vision.tracing.line import Tracing
from ownhand.vision.tracing.page import TracedPage

_ABOVE_BASELINE = 85  # the percentage of a line's ink that lies above its baseline
_BASELINE = 0.18  # line heights from the middle of a photographed line down to its baseline
_WORD_REACH = 0.45  # line heights above and below that middle: a word seldom fills its line
_GUIDE_POINTS = 8  # enough to follow a line on a curled page


@dataclass(frozen=True, eq=False)
class PenLine:
    """A line of recorded ink. `indices` are those of its strokes in the page, once that is despiked."""

    ctc: CtcOutput
    ink: Ink
    indices: Array

    def strokes(self) -> Ink:
        """The line's ink, running from left to right."""
        return self.ink

    def ink_on_page(self) -> tuple[Ink, Array]:
        """The ink in the page's units, and how far along the line each point is, from 0 to 1."""
        return self.ink, self._along

    @cached_property
    def _along(self) -> Array:
        x = level(closed_up(self.ink)).points[:, 0]
        return (x - x.min()) / max(float(np.ptp(x)), 1e-9)

    def outline(self, start: float, end: float) -> Array:
        """Points of the page that bound the stretch between two shares of the line."""
        ink, along = self.ink_on_page()
        outside = np.maximum(start - along, along - end)
        return ink.points[outside <= max(outside.min(), 0)]  # the nearest point, if none is inside

    def guides(self) -> tuple[Array, Array, Array]:
        """The line's top, baseline and bottom, each as points of the page from its start to its end."""
        points = self.ink.points.astype(float)
        levelled = level(self.ink).points
        to_page = np.linalg.lstsq(np.c_[levelled, np.ones(len(points))], points)[0]
        start, end = levelled[:, 0].min(), levelled[:, 0].max()
        heights = np.percentile(levelled[:, 1], [0, _ABOVE_BASELINE, 100])
        top, baseline, bottom = (np.array([[start, y, 1], [end, y, 1]]) @ to_page for y in heights)
        return top, baseline, bottom


@dataclass(frozen=True, eq=False)
class PhotoLine:
    """A line of a photo, with the same methods as a `PenLine`.

    It is the line at `index` in its `page`. `scale` turns the pixels of `darkness` into those of the file.
    """

    ctc: CtcOutput
    page: TracedPage
    index: int
    scale: float

    @property
    def darkness(self) -> Array:
        return self.page.darkness

    @property
    def line_path(self) -> LinePath:
        return self.page.line_paths[self.index]

    @cached_property
    def tracing(self) -> Tracing:
        """Made on first use: reading alone never needs it."""
        return self.page.line(self.index)

    def strokes(self) -> Ink:
        return self.tracing.ink

    def ink_on_page(self) -> tuple[Ink, Array]:
        ink = self.tracing.on_page
        along, _ = beside(self.line_path, ink.points)
        return ink.at(ink.points * self.scale), along

    def outline(self, start: float, end: float) -> Array:
        down = np.array([-1, -1, 1, 1]) * _WORD_REACH * self.line_path.height
        return on_page(self.line_path, np.array([start, end, end, start]), down) * self.scale

    def guides(self) -> tuple[Array, Array, Array]:
        along = np.tile(np.linspace(0, 1, _GUIDE_POINTS), 3)
        down = np.repeat([-0.5, _BASELINE, 0.5], _GUIDE_POINTS) * self.line_path.height
        top, baseline, bottom = np.split(on_page(self.line_path, along, down) * self.scale, 3)
        return top, baseline, bottom


RecognisedLine = PenLine | PhotoLine
