"""A stroke as a few points on it, closer together where it bends, and the curve through them again."""

import numpy as np

from ownhand.ink.geometry import counting, headings, neighbours, resample
from ownhand.ink.strokes import Array, Ink

_STRAIGHT = 0.8  # x-heights between the knots of a straight line
_TURN = 1.35  # radians between those of a tight curve
_DOT = 0.09  # x-heights: a stroke no longer than this is one knot
_CUSP = 0.6  # length of the mean of two headings, below which the pen slows to turn
_TANGENT_LENGTH = 1.05  # chords; an arc is a little longer than its chord


def knots_of(ink: Ink) -> Ink:
    """About twelve points for each letter of evenly sampled `ink`, in x-heights."""
    before, after = neighbours(ink)
    heading = headings(ink) @ np.array([1, 1j])
    turns = np.abs(np.angle(heading * heading[before].conj()))
    smoothed_turns = (turns + turns[after] + turns[before]) / 3
    measure = ink.steps / _STRAIGHT + smoothed_turns / _TURN  # a knot is placed at each unit of this
    totals = np.add.reduceat(measure, ink.starts)
    is_dash = np.add.reduceat(ink.steps, ink.starts) > _DOT
    stretch = np.maximum(np.where(is_dash, 1 / (totals + 1e-6), 0), 1)  # to one unit, so that it keeps both ends
    return resample(ink, 1, measure * stretch[ink.stroke_of_point])


def through(knots: Ink, step: float) -> Ink:
    """Points at most about `step` apart on cubic Hermite arcs through `knots`.

    Their uneven spacing causes no overshoot. Each point takes the letter of the knot that its arc leads to.
    """
    before, after = neighbours(knots)
    chords = knots.points[after] - knots.points
    lengths = np.hypot(*chords.T)[:, None] + 1e-6
    directions = chords / lengths
    tangents = _tangents(directions, lengths, before, after)

    counts = (lengths[:, 0] // step + 1).astype(np.int64)
    span = np.repeat(np.arange(len(knots.points)), counts)
    along: Array = (counting(counts) / counts[span])[:, None].astype(np.float32)
    bends = (1 - along) * (tangents - directions)[span] - along * (tangents[after] - directions)[span]
    points = knots.points[span] + along * (chords[span] + (1 - along) * _TANGENT_LENGTH * lengths[span] * bends)
    ends = np.cumsum(counts)[knots.ends - 1]
    return knots.redrawn(points, ends, span + along[:, 0], letter_sources=after[span])


def _tangents(directions: Array, lengths: Array, before: Array, after: Array) -> Array:
    """The tangent (n, 2) at each knot, from the directions (n, 2) and lengths (n, 1) of the chords that leave them."""
    # Of the two chords at a knot, the shorter lies nearer to the tangent, and so weighs more.
    arriving_weight = np.sqrt(lengths) / (np.sqrt(lengths) + np.sqrt(lengths[before]))
    tangents = directions + arriving_weight * (directions[before] - directions)
    tangents /= np.maximum(np.hypot(*tangents.T), _CUSP)[:, None]
    # The natural end condition: the curve has no curvature at the ends of a stroke.
    index = np.arange(len(directions))
    is_first = before == index
    is_last = after == index
    tangents[is_first] = 1.5 * directions[is_first] - 0.5 * tangents[after[is_first]]
    tangents[is_last] = 1.5 * directions[before[is_last]] - 0.5 * tangents[before[is_last]]
    return tangents
