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


def classes_of(letters: str) -> Array:
    """The labeller's class for each letter."""
    return np.array([LATIN.plain.index(base) if (base := LATIN.base_of(char)) else OTHER for char in letters], np.int64)


def view_of(line: Ink, characters: int) -> Ink:
    """A levelled, evenly sampled line in the labeller's pixels, point for point."""
    points = lean(line.points, -slant_of(line))
    natural = max(float(np.ptp(points[:, 0])), 1e-6)
    across = np.clip(PITCH * characters / natural, 0.55 * CORE_HEIGHT, 1.6 * CORE_HEIGHT)
    return line.at((points - [points[:, 0].min(), 0]) * [across, CORE_HEIGHT] + [MARGIN, HEIGHT / 2])


def width_of(view: Ink) -> int:
    """Pixels that hold `view`, in whole columns of the network."""
    return int(view.points[:, 0].max() + MARGIN + 3) // 4 * 4


def inputs_of(view: Ink, width: int) -> tuple[Array, Array]:
    """The image (1, HEIGHT, width), and for each point its place in -1..1 and its undirected heading (n, 4)."""
    dx, dy = headings(view).T
    places = (view.points + 0.5) / [width, HEIGHT] * 2 - 1
    image = rasterise(view, HEIGHT, width)[None].astype(np.float32) / 255
    return image, np.c_[places, dx * dx - dy * dy, 2 * dx * dy].astype(np.float32)
