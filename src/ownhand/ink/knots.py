"""A stroke as a few points on it, closer together where it bends, and the curve through them again."""

from dataclasses import replace

import numpy as np

from ownhand.ink.geometry import counting, headings, neighbours, resample
from ownhand.ink.strokes import Array, Ink

_STRAIGHT = 0.8  # x-heights between the knots of a straight line
_TURN = 1.35  # radians between those of a tight curve
_DOT = 0.09  # x-heights: a stroke no longer than this is one knot
_CUSP = 0.6  # length of the mean of two headings, below which the pen slows to turn


def knots_of(ink: Ink) -> Ink:
    """About twelve points for each letter of evenly sampled `ink`, in x-heights."""
    before, after = neighbours(ink)
    heading = headings(ink) @ np.array([1, 1j])
    turns = np.abs(np.angle(heading * heading[before].conj()))
    measure = ink.steps / _STRAIGHT + (turns + turns[after] + turns[before]) / 3 / _TURN
    totals = np.add.reduceat(measure, ink.starts)
    least = np.where(np.add.reduceat(ink.steps, ink.starts) > _DOT, 1 / (totals + 1e-6), 0)  # a dash has two ends
    return resample(ink, 1, measure * np.maximum(least, 1)[ink.stroke_of_point])


def through(knots: Ink, step: float) -> Ink:
    """Points at most about `step` apart on cubic arcs through `knots`. Their uneven spacing causes no overshoot."""
    before, after = neighbours(knots)
    index = np.arange(len(knots.points))
    chords = knots.points[after] - knots.points
    lengths = np.hypot(*chords.T)[:, None] + 1e-6
    ahead = chords / lengths
    shares = np.sqrt(lengths) / (np.sqrt(lengths) + np.sqrt(lengths[before]))  # the shorter chord knows better
    tangents = ahead + shares * (ahead[before] - ahead)
    tangents /= np.maximum(np.hypot(*tangents.T), _CUSP)[:, None]
    first, last = before == index, after == index
    tangents[first] = 1.5 * ahead[first] - 0.5 * tangents[after[first]]
    tangents[last] = 1.5 * ahead[before[last]] - 0.5 * tangents[before[last]]
    counts = (lengths[:, 0] // step + 1).astype(np.int64)
    span = np.repeat(index, counts)
    along: Array = (counting(counts) / counts[span])[:, None].astype(np.float32)
    bends = (1 - along) * (tangents - ahead)[span] - along * (tangents[after] - ahead)[span]
    points = knots.points[span] + along * (chords[span] + (1 - along) * 1.05 * lengths[span] * bends)
    drawn = Ink(points.astype(np.float32), np.cumsum(counts)[knots.ends - 1])
    return drawn if knots.letters is None else replace(drawn, letters=knots.letters[after[span]])
