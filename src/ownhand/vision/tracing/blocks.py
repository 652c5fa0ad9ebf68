"""Blocks of lines that are traced together, and the window on the page through which the tracer sees each."""

from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.vision.strips import LinePath, direction_of, sampled
from ownhand.vision.tracing.tracer import CORE_HEIGHT

CORES_IN_LINE = 3.4  # a line's height, in core heights, as a first guess
_REACH = 4.0, 3.0  # core heights that loops may reach from a line's middle, and tails past its ends
_MOST_PIXELS = 1.5e6  # in a window, which bounds memory
_SIZE_RATIO = 1.6  # between the heights of lines that the tracer can see at one scale
_LEAST_ALIGNMENT = 0.96  # the cosine of the angle between lines that it can see at one angle


@dataclass(frozen=True, eq=False)
class Window:
    """A grid of `shape` laid on the page. `axes` has the page vectors of one step across it and one step down it."""

    origin: Array
    axes: Array
    shape: tuple[int, int]

    @classmethod
    def around(cls, line_paths: list[LinePath], core_height: float) -> "Window":
        """The one that shows lines, whose `core_height` is in page pixels, level and at the tracer's size."""
        across = direction_of(line_paths)
        turn = np.array([across, [-across[1], across[0]]])
        points = np.vstack([line_path.middle for line_path in line_paths]) @ turn.T
        reach = core_height * np.array(_REACH[::-1])
        pixel = core_height / CORE_HEIGHT
        width, height = np.ceil((np.ptp(points, axis=0) + 2 * reach) / pixel).astype(int).tolist()
        return cls((points.min(0) - reach) @ turn, pixel * turn, (height, width))

    @property
    def pixel(self) -> float:
        """The side of one of its pixels, in the page's."""
        return float(np.hypot(*self.axes[0]))

    def to_page(self, points: Array) -> Array:
        return self.origin + points @ self.axes

    def from_page(self, points: Array) -> Array:
        return (points - self.origin) @ np.linalg.inv(self.axes)

    def picture_of(self, darkness: Array) -> Array:
        finer = max(round(self.pixel), 1)  # sampled finely and then averaged, so that thin strokes survive
        rows, columns = ((np.arange(side * finer, dtype=np.float32) + 0.5) / finer - 0.5 for side in self.shape)
        x, y = (
            start + across * columns + down * rows[:, None]
            for start, (across, down) in zip(self.origin.tolist(), self.axes.T.tolist())
        )
        fine = sampled(darkness, x, y, cv2.INTER_CUBIC)
        return np.clip(cv2.resize(fine, self.shape[::-1], interpolation=cv2.INTER_AREA), 0, 1)


def guessed_core_height(line_paths: list[LinePath]) -> float:
    return float(np.median([line_path.height for line_path in line_paths])) / CORES_IN_LINE


def blocks_of(line_paths: list[LinePath]) -> list[range]:
    """Runs of lines, by their indices, that are of one size and direction and fit one window."""
    blocks: list[range] = []
    for index, line_path in enumerate(line_paths):
        if blocks and _can_join(line_paths[blocks[-1].start : index], line_path):
            blocks[-1] = range(blocks[-1].start, index + 1)
        else:
            blocks.append(range(index, index + 1))
    return blocks


def _can_join(block: list[LinePath], line_path: LinePath) -> bool:
    core_height = guessed_core_height(block)
    is_of_its_size = 1 / _SIZE_RATIO < guessed_core_height([line_path]) / core_height < _SIZE_RATIO
    is_aligned = direction_of(block) @ direction_of([line_path]) > _LEAST_ALIGNMENT
    if not (is_of_its_size and is_aligned):
        return False
    return bool(np.prod(Window.around([*block, line_path], core_height).shape) < _MOST_PIXELS)
