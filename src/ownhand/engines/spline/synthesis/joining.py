"""Bending heads and tails until they join (Wang et al., eqs. 11 to 13)."""

import numpy as np

from ownhand.ink import Array, Ink

_BODY = 0.025  # x-heights that a control point of the body may move
_UNIT = 0.5  # and one at the tip of a head or tail
_STRETCH = 0.12  # by which neighbouring control points may move differently
_MEETING = 0.002  # by which the two tips may miss each other
_ALPHA = 1.0  # eq. 12's weight of the join against the letters


def deformed(controls: Ink, flexibility: Array, tips: Array, means: Array, covariance: Array) -> Array:
    """The control points of least energy. Point `tips[i]` ends a tail, and the next begins the head that it meets.

    `means` (joins, axis, step) and `covariance` (axis, step, step) are the Gaussians of the joins. Every term is
    quadratic and spans at most four neighbouring points, so one banded solve for each axis does all the words.
    """
    from scipy.linalg import solveh_banded

    points, count = controls.points.astype(float), len(flexibility)
    linked = np.ones(count)
    linked[controls.ends - 1] = 0
    letter = np.zeros((4, count))  # the lower bands
    letter[0] = 1 / (_BODY + (_UNIT - _BODY) * flexibility) ** 2 + (linked + np.roll(linked, 1)) / _STRETCH**2
    letter[1] = -linked / _STRETCH**2
    steps = np.array([[-1, 1, 0, 0], [0, 0, -1, 1], [0, -1, 1, 0]])  # out of the tail, into the head, and between
    four = tips[:, None] + np.arange(-1, 3)
    for axis in (0, 1):
        precision = np.diag([0, 0, 1 / _MEETING**2])
        precision[:2, :2] = _ALPHA * np.linalg.inv(covariance[axis])
        join, bands, force = steps.T @ precision @ steps, letter.copy(), np.zeros(count)
        for row, column in zip(*np.tril_indices(4)):
            np.add.at(bands[row - column], four[:, column], join[row, column])
        misses = np.c_[means[:, axis], np.zeros(len(tips))] - points[four, axis] @ steps.T
        np.add.at(force, four, misses @ precision @ steps)
        points[:, axis] += solveh_banded(bands, force, lower=True, check_finite=False)
    return points
