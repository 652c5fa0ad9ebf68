"""The path of a line across a page, and the straightened strip along it."""

from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import core_height_of, headings, resample
from ownhand.vision.tracing import tracer

_LONGEST_REMAP = 32_000  # pixels; OpenCV counts them in 16 bits
_KERNEL_REACH = 4  # pixels around a place that interpolation may read

# Fitting a strip to the tracer. The numbers were chosen by trial.
_CORES_IN_LINE = 3.4  # a line's height, in core heights
_CENTRE_LINE = 0.5  # the probability above which a pixel is measured as part of the writing
_FEWEST_PIXELS = 50  # of centre line; so few do not tell the size of the writing
_CORE_ALLOWANCE = 1.15  # times the tracer's core height that the writing is scaled to
_LOOP_REACH = 0.42  # of the strip's height from its middle, within which long loops must lie
_RESCALING_RANGE = (0.5, 2)  # beyond this, the measurement is more likely wrong than the line's height
_COLUMNS_PER_HEIGHT = 4  # in each line height of length; enough to follow a curled page


@dataclass(frozen=True, eq=False)
class LinePath:
    """The middle of a line of writing as (n, 2) page pixels in reading order, and its height with all its loops."""

    middle: Array
    height: float

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.middle, axis=0).T).sum())

    def reversed(self) -> "LinePath":
        return LinePath(self.middle[::-1], self.height)


def _frame(line_path: LinePath, step: float) -> tuple[Array, Array]:
    """Points about `step` apart along `line_path`, and the unit vector down the page at each."""
    path = resample(Ink.of([line_path.middle]), step)
    tangents = headings(path, max(int(line_path.height / step), 1))
    return path.points, tangents[:, ::-1] * np.array([-1, 1], np.float32)


def on_page(line_path: LinePath, along: Array, down: Array) -> Array:
    """The page pixels (n, 2) that lie a share `along` the path, and `down` pixels below it."""
    frame = np.hstack(_frame(line_path, line_path.height / _COLUMNS_PER_HEIGHT))
    found = np.stack([np.interp(along, np.linspace(0, 1, len(frame)), column) for column in frame.T], 1)
    middles, normals = np.hsplit(found, 2)
    return middles + down[:, None] * normals


def sampled(image: Array, x: Array, y: Array, interpolation: int, border: int = cv2.BORDER_CONSTANT) -> Array:
    """The values of `image` at the places in the 2-D maps `x` and `y`: `cv2.remap`, for sides of any length."""
    if max(*image.shape[:2], *x.shape) < _LONGEST_REMAP:
        return cv2.remap(image, x, y, interpolation, borderMode=border)
    if max(*x.shape, np.ptp(x), np.ptp(y)) > _LONGEST_REMAP / 2:
        axis = int(np.argmax(x.shape))
        halves = zip(np.array_split(x, 2, axis), np.array_split(y, 2, axis))
        return np.concatenate([sampled(image, *half, interpolation, border) for half in halves], axis)
    left = int(np.clip(x.min() - _KERNEL_REACH, 0, image.shape[1] - 1))
    top = int(np.clip(y.min() - _KERNEL_REACH, 0, image.shape[0] - 1))
    right = max(int(x.max()), left) + _KERNEL_REACH
    bottom = max(int(y.max()), top) + _KERNEL_REACH
    return cv2.remap(image[top:bottom, left:right], x - left, y - top, interpolation, borderMode=border)


def strip_of(darkness: Array, line_path: LinePath, span: float, height: int) -> Array:
    """The band `span` page pixels high along `line_path`, straightened and scaled to `height` pixels."""
    finer = max(round(span / height), 1)  # sampled finely and then averaged, so that thin strokes survive
    step = span / (height * finer)
    path, normals = _frame(line_path, step)
    down = ((np.arange(height * finer) - (height * finer - 1) / 2) * step)[:, None].astype(np.float32)
    x = path[:, 0] + down * normals[:, 0]
    y = path[:, 1] + down * normals[:, 1]
    band = sampled(darkness, x, y, cv2.INTER_CUBIC)
    width = max(band.shape[1] // finer, 1)
    return np.clip(cv2.resize(band, (width, height), interpolation=cv2.INTER_AREA), 0, 1)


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
        along = np.linspace(
            0, 1, max(round(_COLUMNS_PER_HEIGHT * self.line_path.length / self.line_path.height), 1) + 1
        )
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
