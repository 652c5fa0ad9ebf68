"""How far the paper reaches around a line of a photo. The numbers were chosen by trial."""

from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array, Ink

_CELLS_IN_X_HEIGHT = 3  # the photo is reduced until its writing is this small
_INK_WINDOW = 7  # cells; the median of so many is the paper, however dense the writing
# An edge of the paper is a sudden step in the logarithm of brightness or of hue. A shadow's edge is softer, and grey.
_BRIGHTNESS_STEP = 0.3
_HUE_STEP = 0.1
_LEAST_SHARE = 0.03  # of a line's ink that must lie on a patch for that to be its paper


@dataclass(frozen=True, eq=False)
class Paper:
    """`is_paper` has a cell for every `cell` pixels of a picture of that `size`, across and down."""

    is_paper: Array
    cell: Array
    size: Array

    @classmethod
    def under(cls, pixels: Array, line: Ink, x_height: float) -> "Paper":
        """The patch of even colour that a `line` lies on, such as a sheet or a sticky note. Lengths are in pixels."""
        size = np.array(pixels.shape[1::-1])
        cells = np.clip(size * _CELLS_IN_X_HEIGHT / x_height, 1, size).astype(int)
        small = cv2.resize(pixels, cells.tolist(), interpolation=cv2.INTER_AREA)
        levels = np.log(cv2.medianBlur(small, _INK_WINDOW).astype(np.float32) + 16)  # the noise of black is no edge
        brightness = levels.mean(2)
        is_edge = _steps(brightness) > _BRIGHTNESS_STEP
        is_edge |= _steps(levels - brightness[..., None]).max(2) > _HUE_STEP
        count, patches = cv2.connectedComponents((~is_edge).astype(np.uint8), connectivity=4)

        cell = size / cells
        x, y = np.clip(line.points / cell, 0, cells - 1).astype(int).T
        is_written_on = np.bincount(patches[y, x], minlength=count) >= _LEAST_SHARE * len(x)
        is_written_on[0] = False  # the edges
        is_paper = is_written_on.take(patches.astype(int)).astype(np.uint8)
        is_paper[y, x] = 1
        # A blot, a punched hole or the edge of a highlight is no end of the paper.
        closed = cv2.morphologyEx(is_paper, cv2.MORPH_CLOSE, np.ones((2 * _INK_WINDOW + 1,) * 2, np.uint8))
        up_to_edge = cv2.dilate(closed, np.ones((3, 3), np.uint8))
        return cls(up_to_edge > 0, cell, size)

    def holds(self, points: Array) -> bool:
        if not ((points >= 0) & (points < self.size)).all():
            return False
        x, y = np.minimum(points / self.cell, np.array(self.is_paper.shape[::-1]) - 1).astype(int).T
        return bool(self.is_paper[y, x].all())


def _steps(levels: Array) -> Array:
    """The range of the values around each cell."""
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
