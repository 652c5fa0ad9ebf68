"""Thinning ink to a line one pixel wide (Guo and Hall 1989, algorithm A1), looking only at the inked pixels."""

import numpy as np

from ownhand.ink import Array

_AROUND = np.array([(1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)])  # x and y, from the right


def _removable() -> Array:
    """(2, 256) Whether a pixel goes in each of the two passes, by its neighbours as the bits of a number."""
    around = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners = around[::2], around[1::2]
    next_sides = np.roll(sides, -1, 0)
    keeps_connected = (~sides & (corners | next_sides)).sum(0) == 1
    thickness = np.minimum((sides | corners).sum(0), (corners | next_sides).sum(0))
    is_on_an_edge = keeps_connected & (thickness >= 2) & (thickness <= 3)  # and so is no end, and no dent
    passes = around, np.roll(around, 4, 0)  # the second is the first, turned half round
    return np.array([is_on_an_edge & ~((seen[1] | seen[2] | ~seen[7]) & seen[0]) for seen in passes])


_REMOVABLE = _removable()


def thinned(pixels: Array, width: int) -> Array:
    """Those of `pixels` that remain. They are ascending indices in a picture of that `width`, and not at its edges."""
    is_inked = np.zeros(pixels.max(initial=0) + width + 2, np.uint8)
    is_inked[pixels] = 1
    steps = (_AROUND @ [1, width]).tolist()
    count = 0
    while count != len(pixels):
        count = len(pixels)
        for removable in _REMOVABLE:
            neighbours = np.zeros(len(pixels), np.uint8)
            above_left = pixels - (width + 1)
            for bit, step in enumerate(steps):
                neighbours |= is_inked[step + width + 1 :].take(above_left) << bit
            goes = removable.take(neighbours)
            is_inked[pixels[goes]] = 0
            pixels = pixels[~goes]
    return pixels
