"""The path of a line across a page, and the straightened strip along it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, resample

_LONGEST_REMAP = 32_000  # pixels; OpenCV counts them in 16 bits
_KERNEL_REACH = 4  # pixels around a place that interpolation may read
_PROJECTIONS = 3  # rounds of finding the foot of a point on a curved path, which is nearly straight
COLUMNS_PER_HEIGHT = 4  # in each line height of length; enough to follow a curled page


@dataclass(frozen=True, eq=False)
class LinePath:
    """The middle of a line of writing as (n, 2) page pixels in reading order, and its height with all its loops."""

    middle: Array
    height: float

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.middle, axis=0).T).sum())

    @cached_property
    def frame(self) -> Array:
        """(n, 4) Evenly spaced points along it, each with the unit vector down the page there."""
        return np.hstack(_frame(self, self.height / COLUMNS_PER_HEIGHT))

    def reversed(self) -> "LinePath":
        return LinePath(self.middle[::-1], self.height)


def direction_of(line_paths: Sequence[LinePath]) -> Array:
    """The unit vector that lines run along, with the longer ones counting for more. Zero if they cancel out."""
    chord = sum((line_path.middle[-1] - line_path.middle[0] for line_path in line_paths), np.zeros(2))
    return chord / max(np.hypot(*chord), 1e-9)


def _frame(line_path: LinePath, step: float) -> tuple[Array, Array]:
    """Points about `step` apart along `line_path`, and the unit vector down the page at each."""
    path = resample(Ink.of([line_path.middle]), step)
    tangents = headings(path, max(int(line_path.height / step), 1))
    return path.points, tangents[:, ::-1] * np.array([-1, 1], np.float32)


def on_page(line_path: LinePath, along: Array, down: Array) -> Array:
    """The page pixels (n, 2) that lie a share `along` the path, and `down` pixels below it. It runs straight on."""
    middles, normals = _frame_at(line_path, along)
    overruns = (along - np.clip(along, 0, 1)) * line_path.length
    return middles + down[:, None] * normals + overruns[:, None] * _tangents_of(normals)


def beside(line_path: LinePath, points: Array) -> Array:
    """(2, n) The share along the path and the pixels below it of page `points`: the inverse of `on_page`."""
    chord = line_path.middle[-1] - line_path.middle[0]
    along = (points - line_path.middle[0]) @ chord / (chord @ chord)
    for _ in range(_PROJECTIONS):
        along = np.clip(along, 0, 1)
        middles, normals = _frame_at(line_path, along)
        along = along + ((points - middles) * _tangents_of(normals)).sum(1) / line_path.length
    return np.stack([along, ((points - middles) * normals).sum(1)])


def _frame_at(line_path: LinePath, along: Array) -> list[Array]:
    """The points at shares `along` the path, or at its nearer end, and the unit vector down the page at each."""
    shares = np.linspace(0, 1, len(line_path.frame))
    return np.hsplit(np.stack([np.interp(along, shares, column) for column in line_path.frame.T], 1), 2)


def _tangents_of(normals: Array) -> Array:
    return normals[:, ::-1] * [1, -1]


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
