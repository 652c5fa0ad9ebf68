"""Uniform cubic B-splines (Wang et al., eq. 1). An `Ink` of control points stands for the curves that they steer."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ownhand.ink.gabor import LETTER_STEP, control_sites
from ownhand.ink.geometry import counting, neighbours
from ownhand.ink.strokes import Array, Ink

_BASIS = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
_LONGEST_SPAN = 0.4  # x-heights between control points, so that a gentle curve is followed too
_CORNER = -0.2  # cosine of the turn, over two steps either side, beyond which the pen has stopped and turned
_CORNER_FLANK = 0.7  # steps from a corner to the extra control point on each side, which keep it sharp
_SAMPLES_PER_SPAN = 4  # at which the spline is compared with the stroke
_END_WEIGHT = 30  # of a stroke's ends against its other samples: letters join there, so they must not move


def _basis_weights(fractions: Array) -> Array:
    """The weights (n, 4) of a span's four control points, at `fractions` of the way along it."""
    return np.vander(fractions, 4, increasing=True) @ _BASIS


def curves(controls: Ink, step: float) -> Ink:
    """Points at most about `step` apart along each spline, which runs from its first control point to its last.

    Each point takes the letter of the control point that begins its span.
    """
    points = controls.points
    before, after = neighbours(controls)
    index = np.arange(len(points))
    is_first = before == index
    is_last = after == index
    # A phantom control point, mirrored about each end, makes the spline reach that end.
    behind, ahead = points.take(before, 0), points.take(after, 0)
    behind[is_first] = 2 * points[is_first] - ahead[is_first]
    ahead[is_last] = 2 * points[is_last] - behind[is_last]
    span_controls = np.stack([behind, points, ahead, ahead.take(after, 0)])

    counts = np.where(is_last, 1, np.hypot(*(ahead - points).T) // step + 1).astype(np.int64)
    span = np.repeat(index, counts)
    fractions = counting(counts) / counts[span]
    constant, linear, square, cube = np.tensordot(_BASIS, span_controls, 1).repeat(counts, 1)
    along = fractions[:, None]
    drawn = constant + along * (linear + along * (square + along * cube))
    ends = np.cumsum(counts)[controls.ends - 1]
    return controls.redrawn(drawn, ends, span + fractions, letter_sources=span)


def fit(stroke: Array, fixed: list[int] | None = None) -> tuple[Array, Array]:
    """Control points for a stroke whose points are LETTER_STEP apart, and the index in the stroke that each stands at.

    The fit is by least squares. There is a control point at each of the `fixed` indices.
    """
    if len(stroke) < 4:
        ends = np.unique([0, len(stroke) - 1])
        return stroke[ends], ends
    sites = _sites_of(stroke, fixed or [])
    design, solver = _least_squares(len(sites))
    places = design @ sites  # the stroke is sampled at the spline's own pace, so only their shapes are compared
    controls = solver @ np.interp(places, np.arange(len(stroke)), stroke @ np.array([1, 1j]))
    return controls.view(float).reshape(-1, 2).astype(np.float32), sites


@lru_cache(64)
def _least_squares(count: int) -> tuple[Array, Array]:
    """The design matrix of `count` control points, and the matrix that takes samples of a stroke back to them."""
    design = _design_matrix(count)
    weighted = design.T.copy()
    weighted[:, [0, -1]] *= _END_WEIGHT**2
    return design, np.linalg.solve(weighted @ design, weighted)


def _corners_of(stroke: Array) -> list[int]:
    """The indices at which the pen turns more sharply than _CORNER, and than at the points beside them."""
    arriving = stroke[2:-2] - stroke[:-4]
    leaving = stroke[4:] - stroke[2:-2]
    inner_cosines = (arriving * leaving).sum(1) / (np.hypot(*arriving.T) * np.hypot(*leaving.T) + 1e-9)
    cosines = [1, 1, *inner_cosines.tolist(), 1, 1]
    sharp = (np.flatnonzero(inner_cosines < _CORNER) + 2).tolist()
    return [index for index in sharp if cosines[index - 1] > cosines[index] <= cosines[index + 1]]


def _sites_of(stroke: Array, fixed: list[int]) -> Array:
    """The fractional indices of the control points. A corner takes three, which does what a repeated knot does."""
    corners = _corners_of(stroke)
    sites = [0.0, *(corner + flank for corner in corners for flank in (-_CORNER_FLANK, _CORNER_FLANK))]
    for start, end in pairwise(control_sites(stroke, [*corners, *fixed])):
        spans = math.ceil((end - start) * LETTER_STEP / _LONGEST_SPAN)
        sites += [start + (end - start) * span / spans for span in range(1, spans + 1)]
    return np.array(sorted(sites))


def _design_matrix(count: int) -> Array:
    """The matrix (samples, count) that turns `count` control points into evenly paced samples of their spline."""
    along = np.linspace(0, count - 1, _SAMPLES_PER_SPAN * (count - 1) + 1)
    span = np.minimum(along.astype(int), count - 2)
    design = np.zeros((len(along), count + 2))  # the outer columns are the phantom points
    design[np.arange(len(along))[:, None], span[:, None] + np.arange(4)] = _basis_weights(along - span)
    # A phantom is twice the end point less its neighbour, so its weight passes to those two.
    design[:, 1:3] += design[:, :1] * [2, -1]
    design[:, -3:-1] += design[:, -1:] * [-1, 2]
    return design[:, 1:-1]
