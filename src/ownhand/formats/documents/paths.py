"""Path data for the vector formats."""

import numpy as np

from ownhand.ink import Array

UNITS = 200  # for each millimetre; whole numbers are short and quick to print


def path_data(moves: Array, curves: Array, fresh: Array, move: str, curve: str) -> str:
    """Each of `curves` (n, 3, 2) through the template `curve`, after its move through `move` where it is `fresh`."""
    printed = np.ones((len(fresh), 8), bool)
    printed[:, :2] = fresh[:, None]
    template = "".join(np.array([curve, move + curve], object)[fresh.astype(int)])
    return template % tuple(np.c_[moves, curves.reshape(-1, 6)][printed].astype(np.int64).tolist())


def polyline(points: Array, template: str, separator: str) -> str:
    """Each of the (n, 2) `points` through `template`."""
    return separator.join([template] * len(points)) % tuple(points.ravel().tolist())
