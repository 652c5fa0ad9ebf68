"""Bending heads and tails until they join (Wang et al., eqs. 11 to 13)."""

import numpy as np

from ownhand.ink import Array, Ink

_BODY = 0.025  # x-heights that a control point of the body may move
_UNIT = 0.5  # and one at the tip of a head or tail
_STRETCH = 0.12  # by which neighbouring control points may move differently
_MEETING = 0.002  # by which the two tips may miss each other
_ALPHA = 1.0  # eq. 12's weight of the join against the letters
# The steps between a join's four control points: out of the tail, into the head, and from one tip to the other.
_STEPS = np.array([[-1, 1, 0, 0], [0, 0, -1, 1], [0, -1, 1, 0]])


def deform(controls: Ink, flexibility: Array, tips: Array, means: Array, covariance: Array) -> Array:
    """The control points of least energy. Point `tips[i]` ends a tail, and the next begins the head that it meets.

    `means` (joins, axis, step) and `covariance` (axis, step, step) are the Gaussians of the joins. Every term is
    quadratic and spans at most four neighbouring points, so one banded solve for each axis does all the words.
    """
    from scipy.linalg import solveh_banded

    points = controls.points.astype(float)
    letter_bands = _letter_energy(controls, flexibility)
    join_points = tips[:, None] + np.arange(-1, 3)
    for axis in (0, 1):
        precision = np.diag([0, 0, 1 / _MEETING**2])
        precision[:2, :2] = _ALPHA * np.linalg.inv(covariance[axis])
        join_energy = _STEPS.T @ precision @ _STEPS
        bands = letter_bands.copy()
        for row, column in zip(*np.tril_indices(4)):
            np.add.at(bands[row - column], join_points[:, column], join_energy[row, column])

        wanted_steps = np.c_[means[:, axis], np.zeros(len(tips))]
        residuals = wanted_steps - points[join_points, axis] @ _STEPS.T
        forces = np.zeros(len(points))
        np.add.at(forces, join_points, residuals @ precision @ _STEPS)
        points[:, axis] += solveh_banded(bands, forces, lower=True, check_finite=False)
    return points


def _letter_energy(controls: Ink, flexibility: Array) -> Array:
    """(4, points) The lower bands of the quadratic form that resists moving each point, and stretching each span."""
    has_next = np.ones(len(flexibility))
    has_next[controls.ends - 1] = 0
    neighbours = has_next + np.roll(has_next, 1)
    freedom = _BODY + (_UNIT - _BODY) * flexibility
    bands = np.zeros((4, len(flexibility)))
    bands[0] = 1 / freedom**2 + neighbours / _STRETCH**2
    bands[1] = -has_next / _STRETCH**2
    return bands
