"""A traced line: its strokes on the page, and on a straightened strip of the picture."""

from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import core_height_of
from ownhand.vision.strips import COLUMNS_PER_HEIGHT, LinePath, beside, on_page, strip_of
from ownhand.vision.tracing.blocks import CORES_IN_LINE
from ownhand.vision.tracing.tracer import CORE_HEIGHT, full_contrast

HEIGHT = 96  # pixels of a strip
_LOOP_REACH = 0.46  # of that height from its middle, within which all but the furthest ink must lie
_LEAST_CORE = 0.5  # of the core height that the line's own height suggests; a dash or a dot would have none
_END_MARGIN = 0.3  # core heights of paper beyond any ink that runs past an end of the line's path
_CORE_ROWS = slice(HEIGHT // 2 - 10, HEIGHT // 2 + 10)


@dataclass(frozen=True, eq=False)
class Tracing:
    """The strokes of a line in the pixels of its strip, and the same strokes where they lie on the page.

    The strip is darkness at full contrast.
    """

    ink: Ink
    strip: Array
    on_page: Ink
    line_path: LinePath
    span: float  # the strip's height, in page pixels

    def columns(self) -> Array:
        """Evenly spaced columns of the strip (n, 5): x, then its top and one pixel's step down it on the page."""
        along = np.linspace(0, 1, max(round(COLUMNS_PER_HEIGHT * self.line_path.length / self.line_path.height), 1) + 1)
        pixel = self.span / HEIGHT
        first_row, second_row = (
            on_page(self.line_path, along, np.full(len(along), (row + 0.5) * pixel - self.span / 2)) for row in (0, 1)
        )
        return np.c_[along * max(self.strip.shape[1] - 1, 1), first_row, second_row - first_row]


def tracing_of(ink: Ink, darkness: Array, line_path: LinePath) -> Tracing:
    """`ink`, in the pixels of `darkness`, with a strip along `line_path` that is centred on it and holds it all."""
    line_path, span = _fitted_to(ink, line_path)
    strip = strip_of(darkness, line_path, span, HEIGHT)
    along, down = beside(line_path, ink.points)
    in_strip = np.c_[along * max(strip.shape[1] - 1, 1), (down / span + 0.5) * HEIGHT - 0.5]
    return Tracing(ink.at(in_strip), full_contrast(strip, strip[_CORE_ROWS]), ink, line_path, span)


def _fitted_to(ink: Ink, line_path: LinePath) -> tuple[LinePath, float]:
    """The path of the strip, and its height in page pixels."""
    guessed_core = line_path.height / CORES_IN_LINE
    if not len(ink):
        return line_path, guessed_core * HEIGHT / CORE_HEIGHT
    along, down = beside(line_path, ink.points)
    middle = float(np.median(down))
    core_height = max(core_height_of(down), _LEAST_CORE * guessed_core)
    span = max(core_height * HEIGHT / CORE_HEIGHT, np.percentile(np.abs(down - middle), 99.8) / _LOOP_REACH)

    margin = _END_MARGIN * core_height / line_path.length
    shares = np.linspace(min(along.min() - margin, 0), max(along.max() + margin, 1), len(line_path.middle))
    return LinePath(on_page(line_path, shares, np.full(len(shares), middle)), line_path.height), float(span)
