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
    quadratic and spans at most four neighbouring points, so one banded solve does both axes of all the words.
    """
    points = controls.points.astype(float)
    join_points = tips[:, None] + np.arange(-1, 3)
    bands = np.stack([_letter_energy(controls, flexibility)] * 2, 1)
    forces = np.zeros((2, len(points)))
    for axis in (0, 1):
        precision = np.diag([0, 0, 1 / _MEETING**2])
        precision[:2, :2] = _ALPHA * np.linalg.inv(covariance[axis])
        join_energy = _STEPS.T @ precision @ _STEPS
        for row, column in zip(*np.tril_indices(4)):
            bands[row - column, axis, join_points[:, column]] += join_energy[row, column]

        wanted_steps = np.c_[means[:, axis], np.zeros(len(tips))]
        residuals = wanted_steps - points[join_points, axis] @ _STEPS.T
        np.add.at(forces[axis], join_points, residuals @ precision @ _STEPS)
    return points + solve_banded(bands.reshape(4, -1), forces.ravel()).reshape(2, -1).T


def solve_banded(bands: Array, right: Array) -> Array:
    """Solves a positive definite system, whose entry (i + k, i) is `bands[k, i]`, by Gaussian elimination.

    Ours falls apart into short blocks, which are all eliminated together, a row at a time. SciPy's solver would take
    longer to import than a page takes to write.
    """
    width, count = bands.shape
    offsets = np.arange(width)[:, None]
    reach = np.maximum.accumulate(np.arange(count) + (offsets * (bands != 0)).max(0))
    block_ends = np.flatnonzero(reach == np.arange(count)) + 1
    sizes = np.diff(block_ends, prepend=0)
    rows_by_step = [(block_ends - sizes)[sizes > step + 1] + step for step in range(sizes.max() - 1)]

    bands = np.pad(bands, ((0, 0), (0, width)))
    solution = np.pad(right, (0, width))
    for rows in rows_by_step:
        column = bands[:, rows]
        factors = column / column[0]
        for offset in range(1, width):
            bands[: width - offset, rows + offset] -= factors[offset] * column[offset:]
            solution[rows + offset] -= factors[offset] * solution[rows]
    solution[:count] /= bands[0, :count]
    for rows in reversed(rows_by_step):
        solution[rows] -= (bands[1:, rows] * solution[rows + offsets[1:]]).sum(0) / bands[0, rows]
    return solution[:count]


def _letter_energy(controls: Ink, flexibility: Array) -> Array:
    """(4, points) The lower bands of the quadratic form that resists moving each point, and stretching each span."""
    has_next = np.maximum(flexibility, np.roll(flexibility, -1)) > 0  # a body is too stiff to pass a pull along
    has_next[controls.ends - 1] = False
    neighbours = has_next.astype(int) + np.roll(has_next, 1)
    freedom = _BODY + (_UNIT - _BODY) * flexibility
    bands = np.zeros((4, len(flexibility)))
    bands[0] = 1 / freedom**2 + neighbours / _STRETCH**2
    bands[1] = has_next / -(_STRETCH**2)
    return bands
