"""Uniform cubic B-splines (Wang et al., eq. 1). An `Ink` of control points stands for the curves that they steer."""

from itertools import pairwise

import numpy as np

from ownhand.ink.gabor import LETTER_STEP, control_sites
from ownhand.ink.geometry import counting, neighbours
from ownhand.ink.strokes import Array, Ink

_BASIS = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
_LONGEST_SPAN = 0.4  # x-heights
_CORNER = -0.2  # cosine of the turn, over two steps either side, beyond which the pen has stopped and turned


def _weights(fractions: Array) -> Array:
    return np.vander(fractions, 4, increasing=True) @ _BASIS


def curves(controls: Ink, step: float) -> Ink:
    """Points at most about `step` apart along each spline, which runs from its first control point to its last."""
    points = controls.points
    before, after = neighbours(controls)
    index = np.arange(len(points))
    behind = np.where((before == index)[:, None], 2 * points - points[after], points[before])
    ahead = np.where((after == index)[:, None], 2 * points - points[before], points[after])
    spans = np.stack([behind, points, ahead, ahead[after]], 1)
    counts = np.where(after == index, 1, np.hypot(*(ahead - points).T) // step + 1).astype(np.int64)
    span = np.repeat(index, counts)
    drawn = np.einsum("nk,nkd->nd", _weights(counting(counts) / counts[span]), spans[span]).astype(np.float32)
    return Ink(
        drawn, np.cumsum(counts)[controls.ends - 1], None if controls.letters is None else controls.letters[span]
    )


def fit(stroke: Array, fixed: list[int] | None = None) -> tuple[Array, Array]:
    """Control points for a stroke whose points are LETTER_STEP apart, and the index in the stroke that each stands at.

    A corner takes three control points, which does what a repeated knot does.
    """
    if len(stroke) < 4:
        ends = np.unique([0, len(stroke) - 1])
        return stroke[ends], ends
    arriving, leaving = stroke[2:-2] - stroke[:-4], stroke[4:] - stroke[2:-2]
    turns = np.r_[1, 1, (arriving * leaving).sum(1) / (np.hypot(*arriving.T) * np.hypot(*leaving.T) + 1e-9), 1, 1]
    corners = np.flatnonzero((turns < _CORNER) & (turns < np.roll(turns, 1)) & (turns <= np.roll(turns, -1))).tolist()
    found = control_sites(stroke, [*corners, *(fixed or [])])
    filled = [
        np.linspace(a, b, int(np.ceil((b - a) * LETTER_STEP / _LONGEST_SPAN)) + 1)[1:] for a, b in pairwise(found)
    ]
    sites = np.sort(np.concatenate([[0], *filled, np.add(corners, -0.7), np.add(corners, 0.7)]))
    count = len(sites)
    along = np.linspace(0, count - 1, 4 * count - 3)
    span = np.minimum(along.astype(int), count - 2)
    design = np.zeros((len(along), count + 2))
    design[np.arange(len(along))[:, None], span[:, None] + np.arange(4)] = _weights(along - span)
    design[:, 1:3] += design[:, :1] * [2, -1]  # the phantom points, mirrored about the ends
    design[:, -3:-1] += design[:, -1:] * [-1, 2]
    design = design[:, 1:-1]
    places = design @ sites  # the spline's own pace along the stroke, so that fitting is not fighting it
    wanted = np.stack([np.interp(places, np.arange(len(stroke)), axis) for axis in stroke.T], 1)
    design[[0, -1]] *= 30  # the ends are where letters join
    wanted[[0, -1]] *= 30
    return np.linalg.solve(design.T @ design, design.T @ wanted).astype(np.float32), sites
