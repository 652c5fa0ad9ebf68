"""Path data for the vector formats."""

import numpy as np

from ownhand.ink import Array

UNITS = 200  # for each millimetre; whole numbers are short and quick to print


def path_data(starts: Array, controls: Array, needs_move: Array, move: str, curve: str) -> str:
    """Cubic Béziers as text, in whole numbers. All are printed by one `%`, which is far quicker than a loop.

    Each curve's `controls` (n, 3, 2) go through the template `curve`. Where `needs_move` (n,) is true, its point
    in `starts` (n, 2) first goes through the template `move`.
    """
    numbers = np.c_[starts, controls.reshape(-1, 6)]
    is_printed = np.ones(numbers.shape, bool)
    is_printed[:, :2] = needs_move[:, None]
    move_and_curve = move + curve
    template = "".join([move_and_curve if moves else curve for moves in needs_move.tolist()])
    return template % tuple(numbers[is_printed].astype(np.int64).tolist())


def polyline(points: Array, template: str, separator: str) -> str:
    """Each of the (n, 2) `points` through `template`."""
    return separator.join([template] * len(points)) % tuple(points.ravel().tolist())
