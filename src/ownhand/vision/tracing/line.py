"""Tracing one line of a page."""

from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import core_height_of
from ownhand.vision.strips import COLUMNS_PER_HEIGHT, LinePath, on_page, strip_of
from ownhand.vision.tracing import tracer

# Fitting a strip to the tracer. The numbers were chosen by trial.
_CORES_IN_LINE = 3.4  # a line's height, in core heights
_CENTRE_LINE = 0.5  # the probability above which a pixel is measured as part of the writing
_FEWEST_PIXELS = 50  # of centre line; so few do not tell the size of the writing
_CORE_ALLOWANCE = 1.15  # times the tracer's core height that the writing is scaled to
_LOOP_REACH = 0.42  # of the strip's height from its middle, within which long loops must lie
_RESCALING_RANGE = (0.5, 2)  # beyond this, the measurement is more likely wrong than the line's height


@dataclass(frozen=True, eq=False)
class Tracing:
    """The strokes of a line in the pixels of its strip, and the same strokes where they lie on the page."""

    ink: Ink
    strip: Array
    on_page: Ink
    line_path: LinePath
    span: float  # the strip's height, in page pixels

    def columns(self) -> Array:
        """Evenly spaced columns of the strip (n, 5): x, then its top and one pixel's step down it on the page."""
        along = np.linspace(0, 1, max(round(COLUMNS_PER_HEIGHT * self.line_path.length / self.line_path.height), 1) + 1)
        pixel = self.span / tracer.HEIGHT
        first_row, second_row = (
            on_page(self.line_path, along, np.full(len(along), (row + 0.5) * pixel - self.span / 2)) for row in (0, 1)
        )
        return np.c_[along * max(self.strip.shape[1] - 1, 1), first_row, second_row - first_row]


def traced(darkness: Array, line_path: LinePath) -> Tracing:
    """The strokes of the line along `line_path` in a page of `darkness`."""
    line_path, span = _fitted_to_tracer(darkness, line_path)
    strip = strip_of(darkness, line_path, span, tracer.HEIGHT)
    ink = tracer.trace(strip)
    along = ink.points[:, 0] / max(strip.shape[1] - 1, 1)
    down = ((ink.points[:, 1] + 0.5) / tracer.HEIGHT - 0.5) * span
    return Tracing(ink, strip, ink.at(on_page(line_path, along, down)), line_path, span)


def _fitted_to_tracer(darkness: Array, line_path: LinePath) -> tuple[LinePath, float]:
    """The path, and the strip's height in page pixels, that show the writing centred and at the tracer's best size.

    A first run of the tracer, on a strip that is guessed from the line's height, measures the writing.
    """
    span = line_path.height * tracer.HEIGHT / tracer.CORE_HEIGHT / _CORES_IN_LINE
    heatmap = tracer.planes_of(strip_of(darkness, line_path, span, tracer.HEIGHT))[0]
    rows, _ = np.nonzero(heatmap > _CENTRE_LINE)
    if len(rows) <= _FEWEST_PIXELS:
        return line_path, span

    middle_row = np.median(rows)
    chord = line_path.middle[-1] - line_path.middle[0]
    down = np.array([-chord[1], chord[0]]) / np.hypot(*chord)
    shift = down * (middle_row - tracer.HEIGHT / 2) * span / tracer.HEIGHT

    scale_for_core = core_height_of(rows) / tracer.CORE_HEIGHT / _CORE_ALLOWANCE
    scale_for_loops = np.percentile(np.abs(rows - middle_row), 99.5) / (_LOOP_REACH * tracer.HEIGHT)
    scale = float(np.clip(max(scale_for_core, scale_for_loops), *_RESCALING_RANGE))
    return LinePath(line_path.middle + shift, line_path.height), span * scale
