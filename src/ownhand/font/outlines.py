"""From a centre line to a smooth outline with no overlaps. Lengths are in font units, with y upward."""

import numpy as np
import pathops
import shapely

from ownhand.ink import Array, Ink

_FIRST_TRY = 20  # between a curve's chord and the true outline
_TOLERANCE = 3.8  # and between the curve itself and the outline
_CORNER = 0.8  # cosine of the sharpest turn that is still a curve
_PINHOLE = 60  # square units: a smaller counter is filled
_STRAIGHT = 0.3  # by which a centre line may be simplified
_ARC_STEPS = 5  # in a quarter of a circle
_DOT_RADIUS = 0.75  # pen widths, since a dot that is only as wide as the line looks too faint
_ROUNDS = 6  # of splitting curves
_LONGEST_HANDLE = 1.2  # chords from a curve's start to its control point; beyond that the curve is made straight
_ALONG = np.linspace(0, 1, 7)  # the parameters at which a curve is compared with the outline


def outline_of(ink: Ink, width: float) -> pathops.Path:
    """The mark of a round pen, in quadratic curves that run clockwise around the ink."""
    dots = [stroke for stroke in ink.strokes if np.ptp(stroke, axis=0).max() < width]
    lines = [stroke for stroke in ink.strokes if len(stroke) > 1]
    shape = shapely.MultiLineString(lines).simplify(_STRAIGHT).buffer(width / 2, quad_segs=_ARC_STEPS)
    if dots:
        centres = shapely.MultiPoint([dot.mean(0) for dot in dots])
        shape = shape.union(centres.buffer(_DOT_RADIUS * width, quad_segs=_ARC_STEPS))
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


def _curves(ring: shapely.LinearRing) -> Array:
    """Control point and end of each curve (n, 4). A curve that strays from the ring is split where it strays most.

    From here on, points and directions are complex numbers.
    """
    points = _as_complex(ring)[:-1]
    arriving, leaving, is_corner = _tangents(points)
    is_knot = is_corner | np.isin(points, _as_complex(ring.simplify(_FIRST_TRY)))
    for _ in range(_ROUNDS):
        firsts = np.flatnonzero(is_knot)
        lasts = np.roll(firsts, -1)
        starts = points[firsts]
        ends = points[lasts]
        controls = _control_points(starts, leaving[firsts], ends, arriving[lasts])

        curve_of_point = np.cumsum(is_knot) - 1
        errors = _distances(points, _polylines(starts, controls, ends)[curve_of_point])
        worst = np.zeros(len(firsts))
        np.maximum.at(worst, curve_of_point, errors)
        if worst.max() < _TOLERANCE:
            break
        is_knot |= (errors >= _TOLERANCE) & (errors == worst[curve_of_point])
    return np.rint(np.c_[controls, ends].view(float))


def _as_complex(ring: shapely.LinearRing) -> Array:
    return shapely.get_coordinates(ring) @ [1, 1j]


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.abs(vectors), 1e-9)


def _dot(first: Array, second: Array) -> Array:
    return (first * second.conj()).real


def _cross(first: Array, second: Array) -> Array:
    return (first.conj() * second).imag


def _tangents(points: Array) -> tuple[Array, Array, Array]:
    """The directions in which a ring arrives at each point and leaves it, which differ only at corners; and those."""
    onward = _unit(np.roll(points, -1) - points)
    inward = np.roll(onward, 1)
    is_corner = _dot(onward, inward) < _CORNER
    smooth = _unit(np.roll(points, -1) - np.roll(points, 1))
    return np.where(is_corner, inward, smooth), np.where(is_corner, onward, smooth), is_corner


def _control_points(starts: Array, leaving: Array, ends: Array, arriving: Array) -> Array:
    """Where the tangents at each curve's ends cross; or the middle of its chord, if they cross too far off."""
    chords = ends - starts
    turns = _cross(leaving, arriving)
    handles = _cross(chords, arriving) / np.where(np.abs(turns) > 1e-6, turns, 1e-6)
    is_usable = (handles > 0) & (handles < _LONGEST_HANDLE * np.abs(chords))
    return np.where(is_usable, starts + leaving * handles, starts + chords / 2)


def _polylines(starts: Array, controls: Array, ends: Array) -> Array:
    """(curves, points) Points along each quadratic Bézier curve."""
    t = _ALONG
    return np.outer(starts, (1 - t) ** 2) + np.outer(controls, 2 * t * (1 - t)) + np.outer(ends, t**2)


def _distances(points: Array, polylines: Array) -> Array:
    """From each point to its polyline."""
    segments = np.diff(polylines)
    offsets = points[:, None] - polylines[:, :-1]
    shares = np.clip(_dot(offsets, segments) / (np.abs(segments) ** 2 + 1e-9), 0, 1)
    return np.abs(offsets - shares * segments).min(1)
