"""From a centre line to a smooth outline with no overlaps. Lengths are in font units, with y upward."""

from itertools import pairwise

import numpy as np
import pathops
import shapely

from ownhand.ink import Array, Ink

_FIRST_TRY = 20  # between a curve's chord and the true outline
_TOLERANCE = 3.8  # and between the curve itself and the outline
_CORNER = 0.8  # cosine of the sharpest turn that is still a curve
_PINHOLE = 60  # square units: a smaller counter is filled
_STRAIGHT = 0.5  # by which a centre line may be simplified
_ARC_STEPS = 5  # in a quarter of a circle
_DOT_RADIUS = 0.75  # pen widths, since a dot that is only as wide as the line looks too faint
_ROUNDS = 6  # of splitting curves
_LONGEST_HANDLE = 1.2  # chords from a curve's start to its control point; beyond that the curve is made straight
_ALONG = np.linspace(0, 1, 7, dtype=np.float32)[:, None]  # the parameters at which a curve is compared with the outline
_BATCH = 200  # glyphs at a time, whose arrays then fit the processor's cache


def outlines_of(inks: list[Ink], width: float) -> list[pathops.Path]:
    """The mark of a round pen along each of `inks`, in quadratic curves that run clockwise around the ink."""
    return [path for start in range(0, len(inks), _BATCH) for path in _outlines_of(inks[start : start + _BATCH], width)]


def _outlines_of(inks: list[Ink], width: float) -> list[pathops.Path]:
    polygons, ink_of_polygon = shapely.get_parts(_marks_of(inks, width), return_index=True)
    rings, polygon_of_ring = shapely.get_rings(polygons, return_index=True)
    is_kept = shapely.area(shapely.polygons(rings)) > _PINHOLE
    curves, ring_of_curve = _curves(rings[is_kept])

    paths = [pathops.Path(fillType=pathops.FillType.EVEN_ODD) for _ in inks]
    segments = curves.tolist()
    bounds = np.searchsorted(ring_of_curve, np.arange(is_kept.sum() + 1)).tolist()
    for index, (first, stop) in zip(ink_of_polygon[polygon_of_ring[is_kept]].tolist(), pairwise(bounds)):
        path = paths[index]
        path.moveTo(*segments[stop - 1][2:])
        for segment in segments[first:stop]:
            path.quadTo(*segment)
        path.close()
    for path in paths:
        path.simplify(clockwise=True)
    return paths


def _marks_of(inks: list[Ink], width: float) -> Array:
    """The shape that the pen covers in each of `inks`."""
    ink = Ink.chain(inks)
    ink_of_stroke = np.repeat(np.arange(len(inks)), [len(part) for part in inks])
    counts = ink.ends - ink.starts
    points = ink.points.repeat(np.where(counts == 1, 2, 1)[ink.stroke_of_point], 0)  # a line needs two
    strokes = shapely.linestrings(points, indices=np.repeat(np.arange(len(ink)), np.maximum(counts, 2)))
    lines = shapely.multilinestrings(strokes, indices=ink_of_stroke)
    marks = shapely.buffer(shapely.simplify(lines, _STRAIGHT, preserve_topology=False), width / 2, quad_segs=_ARC_STEPS)

    boxes = ink.boxes
    is_dot = (boxes[:, 2:] - boxes[:, :2]).max(1) < width
    centres = np.add.reduceat(ink.points, ink.starts) / counts[:, None]
    dots = shapely.buffer(shapely.points(centres[is_dot]), _DOT_RADIUS * width, quad_segs=_ARC_STEPS)
    for index, dot in zip(ink_of_stroke[is_dot], dots):
        marks[index] = marks[index].union(dot)
    return marks


def _curves(rings: Array) -> tuple[Array, Array]:
    """Control point and end of each curve (n, 4), and its ring. One that strays is split where it strays most.

    From here on, points and directions are complex numbers. Each ring's last point repeats its first.
    """
    coordinates, ring_of_point = shapely.get_coordinates(rings, return_index=True)
    points = coordinates.astype(np.float32).view(np.complex64)[:, 0]
    is_last = np.diff(ring_of_point, append=-1) != 0
    arriving, leaving, is_corner = _tangents(points, is_last)
    is_knot = is_corner | is_last | np.roll(is_last, 1)
    # Each point's index rides along as its z, to tell which of them the Douglas-Peucker algorithm keeps.
    numbered = shapely.linestrings(np.c_[coordinates, np.arange(len(points))], indices=ring_of_point)
    simplified = shapely.simplify(numbered, _FIRST_TRY, preserve_topology=False)
    is_knot[shapely.get_coordinates(simplified, include_z=True)[:, 2].astype(int)] = True

    unsettled = np.flatnonzero(~is_knot)
    for _ in range(_ROUNDS):
        knots = np.flatnonzero(is_knot)
        firsts, lasts = knots[:-1], knots[1:]
        controls = _control_points(points[firsts], leaving[firsts], points[lasts], arriving[lasts])

        curve_of_point = np.searchsorted(knots, unsettled) - 1
        polylines = _polylines(points[firsts], controls, points[lasts])
        errors = _distances(points[unsettled], polylines.take(curve_of_point, 1))
        worst = np.zeros(len(firsts), errors.dtype)
        np.maximum.at(worst, curve_of_point, errors)
        strays = worst[curve_of_point] >= _TOLERANCE
        if not strays.any():
            break
        is_knot[unsettled[strays & (errors == worst[curve_of_point])]] = True
        unsettled = unsettled[strays & ~is_knot[unsettled]]
    is_in_a_ring = ~is_last[firsts]
    return np.rint(np.c_[controls, points[lasts]].view(np.float32))[is_in_a_ring], ring_of_point[firsts[is_in_a_ring]]


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.abs(vectors), 1e-9)


def _dot(first: Array, second: Array) -> Array:
    return (first * second.conj()).real


def _cross(first: Array, second: Array) -> Array:
    return (first.conj() * second).imag


def _tangents(points: Array, is_last: Array) -> tuple[Array, Array, Array]:
    """The directions in which rings arrive at each point and leave it, which differ only at corners; and those."""
    is_first = np.roll(is_last, 1)
    before, after = np.roll(points, 1), np.roll(points, -1)
    before[is_first], after[is_last] = before[is_last], after[is_first]
    onward, inward = _unit(after - points), _unit(points - before)
    is_corner = _dot(onward, inward) < _CORNER
    smooth = _unit(after - before)
    return np.where(is_corner, inward, smooth), np.where(is_corner, onward, smooth), is_corner


def _control_points(starts: Array, leaving: Array, ends: Array, arriving: Array) -> Array:
    """Where the tangents at each curve's ends cross; or the middle of its chord, if they cross too far off."""
    chords = ends - starts
    turns = _cross(leaving, arriving)
    handles = _cross(chords, arriving) / np.where(np.abs(turns) > 1e-6, turns, 1e-6)
    is_usable = (handles > 0) & (handles < _LONGEST_HANDLE * np.abs(chords))
    return np.where(is_usable, starts + leaving * handles, starts + chords / 2)


def _polylines(starts: Array, controls: Array, ends: Array) -> Array:
    """(points, curves) Points along each quadratic Bézier curve."""
    t = _ALONG
    return (1 - t) ** 2 * starts + 2 * t * (1 - t) * controls + t**2 * ends


def _distances(points: Array, polylines: Array) -> Array:
    """From each point to its polyline."""
    segments = np.diff(polylines, axis=0)
    offsets = points - polylines[:-1]
    shares = np.clip(_dot(offsets, segments) / (_dot(segments, segments) + 1e-9), 0, 1)
    return np.abs(offsets - shares * segments).min(0)
