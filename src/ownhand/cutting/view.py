"""A line as the labeller sees it: level, upright, and with letters of a standard size."""

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, lean, slant_of
from ownhand.ink.raster import rasterise
from ownhand.scripts import LATIN

HEIGHT = 48  # pixels
CORE_HEIGHT = 9.0  # pixels for the middle 60% of the ink, which leaves room for long loops
PITCH = 12.0  # pixels for each character
MARGIN = 8  # pixels at either end
OTHER = len(LATIN.plain)  # the class of a character that has no plain shape
_STRETCH_RANGE = (0.55, 1.6)  # sideways against upward; more would distort letters if the text is too long or short
_COLUMN = 4  # pixels in each column of the network


def classes_of(letters: str) -> Array:
    """The labeller's class for each letter."""
    bases = [LATIN.base_of(char) for char in letters]
    return np.array([LATIN.plain.index(base) if base else OTHER for base in bases], np.int64)


def view_of(line: Ink, characters: int) -> Ink:
    """A levelled, evenly sampled line in the labeller's pixels, point for point."""
    points = lean(line.points, -slant_of(line))
    length = max(float(np.ptp(points[:, 0])), 1e-6)
    least, most = _STRETCH_RANGE
    x_scale = np.clip(PITCH * characters / length, least * CORE_HEIGHT, most * CORE_HEIGHT)
    return line.at((points - [points[:, 0].min(), 0]) * [x_scale, CORE_HEIGHT] + [MARGIN, HEIGHT / 2])


def width_of(view: Ink) -> int:
    """Pixels that hold `view`, in whole columns of the network."""
    return int(view.points[:, 0].max() + MARGIN + (_COLUMN - 1)) // _COLUMN * _COLUMN


def inputs_of(view: Ink, width: int) -> tuple[Array, Array]:
    """The image (1, HEIGHT, width), and for each point its place in -1..1 and its undirected heading (n, 4)."""
    dx, dy = headings(view).T
    places = (view.points + 0.5) / [width, HEIGHT] * 2 - 1
    image = rasterise(view, HEIGHT, width)[None].astype(np.float32) / 255
    doubled_angle = np.c_[dx * dx - dy * dy, 2 * dx * dy]  # its cosine and sine, which are the same either way along
    return image, np.c_[places, doubled_angle].astype(np.float32)
