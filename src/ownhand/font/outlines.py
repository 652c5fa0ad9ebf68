"""From a centre line to a smooth outline with no overlaps. Lengths are in font units, with y upward."""

import numpy as np
import pathops
import shapely

from ownhand.ink import Array, Ink

_FIRST_TRY = 20  # between a curve's chord and the true outline
_TOLERANCE = 3.8  # and between the curve itself and the outline
_CORNER = 0.8  # cosine of the sharpest turn that is still a curve
_PINHOLE = 60  # square units: a smaller counter is filled


def outline_of(ink: Ink, width: float) -> pathops.Path:
    """The mark of a round pen, in quadratic curves that run clockwise around the ink."""
    dots = [stroke for stroke in ink.strokes if np.ptp(stroke, axis=0).max() < width]
    lines = [stroke for stroke in ink.strokes if len(stroke) > 1]
    shape = shapely.MultiLineString(lines).simplify(0.3).buffer(width / 2, quad_segs=5)
    if dots:
        shape = shape.union(shapely.MultiPoint([dot.mean(0) for dot in dots]).buffer(0.75 * width, quad_segs=5))
    path = pathops.Path(fillType=pathops.FillType.EVEN_ODD)
    for ring in shapely.get_rings(shapely.get_parts(shape)):
        if shapely.Polygon(ring).area > _PINHOLE:
            segments = _curves(ring).tolist()
            path.moveTo(*segments[-1][2:])
            for segment in segments:
                path.quadTo(*segment)
            path.close()
    path.simplify(clockwise=True)
    return path


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.abs(vectors), 1e-9)


def _curves(ring: shapely.LinearRing) -> Array:
    """Control point and end of each curve (n, 4). A curve that strays from the ring is split where it strays most."""
    points = shapely.get_coordinates(ring)[:-1] @ [1, 1j]
    leaving = _unit(np.roll(points, -1) - points)
    arriving = np.roll(leaving, 1)
    corner = (leaving * arriving.conj()).real < _CORNER
    tangent = _unit(np.roll(points, -1) - np.roll(points, 1))
    out, into = np.where(corner, leaving, tangent), np.where(corner, arriving, tangent)
    knots = corner | np.isin(points, shapely.get_coordinates(ring.simplify(_FIRST_TRY)) @ [1, 1j])
    t = np.linspace(0, 1, 7)
    for _ in range(6):
        at = np.flatnonzero(knots)
        to = np.roll(at, -1)
        start, end, chord = points[at], points[to], points[to] - points[at]
        turn = (out[at].conj() * into[to]).imag
        reach = (chord.conj() * into[to]).imag / np.where(
            np.abs(turn) > 1e-6, turn, 1e-6
        )  # to where the tangents cross
        control = np.where((reach > 0) & (reach < 1.2 * np.abs(chord)), start + out[at] * reach, start + chord / 2)
        owner = np.cumsum(knots) - 1
        near = (np.outer(start, (1 - t) ** 2) + np.outer(control, 2 * t * (1 - t)) + np.outer(end, t**2))[owner]
        along, off = np.diff(near), points[:, None] - near[:, :-1]
        share = np.clip((off * along.conj()).real / (np.abs(along) ** 2 + 1e-9), 0, 1)
        misses, worst = np.abs(off - share * along).min(1), np.zeros(len(at))
        np.maximum.at(worst, owner, misses)
        if worst.max() < _TOLERANCE:
            break
        knots |= (misses >= _TOLERANCE) & (misses == worst[owner])
    return np.rint(np.c_[control, end].view(float))
