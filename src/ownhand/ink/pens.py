"""How a pen turns a centre line into a mark that swells and fades."""

from dataclasses import dataclass

import numpy as np

from ownhand.ink.geometry import counting, headings, neighbours
from ownhand.ink.strokes import Array, Ink

Colour = tuple[int, int, int]
RULE_COLOUR: Colour = (176, 196, 222)
RULE_WIDTH = 0.15  # millimetres
_WEIGHTS = 12  # steps from the lightest touch to the heaviest: too fine to see, few enough to keep files small
_CORNER = 0.3  # cosine of the turn beyond which a corner stays sharp
_ONE_POINT_REACH = 2 / 3  # of the way to the steering point; this makes the cubic a quadratic Bézier
_TWO_POINT_REACH = 1.25  # further, so that one cubic comes close to the two quadratics that it stands for
_DOT_LENGTH = 0.02  # millimetres; some viewers draw nothing for a stroke of no length
_FADING_POWER = 1.5  # above 1, so that only the lightest touches are much paler

# A point's weight runs from 0 to 1. Lengths are in millimetres, and all were chosen for how the line looks.
_USUAL_WEIGHT = 0.5
_WANDER = 0.13  # the weight that slowly comes and goes
_POOLING = 0.2  # gained where the pen lands
_POOLING_LENGTH = 0.3
_FLICK = 0.45  # lost where the pen leaves
_FLICK_LENGTH = 0.5
_FULL_FLICK_AFTER = 1.5  # a shorter stroke has no speed to flick with
_DOT_WEIGHT = 0.3  # gained by a dot, which would otherwise hardly show
_LONGEST_DOT = 0.4


@dataclass(frozen=True)
class Pen:
    """Widths are in millimetres, from the lightest touch to the heaviest. The rest are shares of that range."""

    colour: Colour
    thinnest: float
    thickest: float
    fading: float  # how far a light touch lets the paper through
    shading: float  # weight gained on a downstroke
    grain: float  # weight that comes and goes from point to point

    @property
    def width(self) -> float:
        return (self.thinnest + self.thickest) / 2


PENS = {
    "ballpoint": Pen((24, 42, 122), thinnest=0.2, thickest=0.42, fading=0.3, shading=0.2, grain=0.05),
    "fountain": Pen((16, 30, 78), thinnest=0.18, thickest=0.68, fading=0.16, shading=0.42, grain=0.0),
    "pencil": Pen((66, 66, 70), thinnest=0.28, thickest=0.52, fading=0.5, shading=0.15, grain=0.2),
    "marker": Pen((22, 22, 26), thinnest=0.55, thickest=0.82, fading=0.06, shading=0.08, grain=0.0),
}


@dataclass(frozen=True, eq=False)
class Marks:
    """Cubic curves (n, 4, 2) of one width and colour. `fresh` is false where a curve goes on from the last."""

    width: float
    colour: Colour
    curves: Array
    fresh: Array


def marks_of(ink: Ink, pen: Pen) -> list[Marks]:
    """`ink` in millimetres as round-capped curves, lightest first.

    Each curve runs between midpoints of the ink, and is steered by the one or two points that lie between.
    """
    if not len(ink):
        return []
    pieces, copies = _split_at_corners(ink)
    before, after = neighbours(pieces)
    first = np.flatnonzero(counting(pieces.ends - pieces.starts) % 2 == 0)  # each curve's steering points
    second = after[first]
    curves = _curves(pieces.points, before[first], first, second, after[second])

    point_weights = np.repeat(_weights(ink, pen), copies)
    weights = (point_weights[first] + point_weights[second] + 1) // 2
    fresh = (before[first] == first) | (weights != np.roll(weights, 1))
    marks = []
    for weight in np.unique(weights).tolist():
        share = weight / (_WEIGHTS - 1)
        width = pen.thinnest + share * (pen.thickest - pen.thinnest)
        chosen = weights == weight
        marks.append(Marks(width, _colour_of(pen, share), curves[chosen], fresh[chosen]))
    return marks


def _split_at_corners(ink: Ink) -> tuple[Ink, Array]:
    """The smooth pieces of `ink`, and how often each point is in them: a corner ends one and starts the next."""
    before, after = neighbours(ink)
    arriving = ink.points - ink.points[before]
    leaving = ink.points[after] - ink.points
    is_corner = (arriving * leaving).sum(1) < _CORNER * np.hypot(*arriving.T) * np.hypot(*leaving.T)
    copies = np.where(is_corner, 2, 1)
    past_copies = np.cumsum(copies)
    ends = np.union1d(past_copies[ink.ends - 1], past_copies[is_corner] - 1)
    return Ink(np.repeat(ink.points, copies, axis=0), ends), copies


def _curves(points: Array, previous: Array, first: Array, second: Array, following: Array) -> Array:
    """Cubic Béziers (n, 4, 2) that the points at `first` and `second` steer, given the indices on either side too."""
    start = (points[previous] + points[first]) / 2
    end = (points[second] + points[following]) / 2
    reach = np.where(first == second, _ONE_POINT_REACH, _TWO_POINT_REACH)[:, None]
    curves = np.stack([start, start + reach * (points[first] - start), end + reach * (points[second] - end), end], 1)
    is_dot = previous == second
    curves[is_dot, 3, 0] += _DOT_LENGTH
    return curves


def _colour_of(pen: Pen, weight: float) -> Colour:
    """The pen's colour at a weight from 0 to 1. A light touch lets white paper through."""
    red, green, blue = (round(part + (255 - part) * pen.fading * (1 - weight) ** _FADING_POWER) for part in pen.colour)
    return red, green, blue


def _weights(ink: Ink, pen: Pen) -> Array:
    """Each point's weight, as an integer below _WEIGHTS.

    The pen presses on downstrokes, pools where it lands, and thins as it flicks off.
    """
    along = np.cumsum(ink.steps)
    stroke = ink.stroke_of_point
    from_start = along - along[ink.starts][stroke]
    to_end = along[ink.ends - 1][stroke] - along

    # Sines of unrelated periods stand in for noise, so that the same ink always leaves the same mark.
    x, y = ink.points.T
    wander = _WANDER * np.sin(from_start / 2.3 + x / 1.7 + y) * np.sin(y / 3.1 + x / 9.7)
    grain = pen.grain * np.sin(37.1 * x + 53.7 * y)

    shading = pen.shading * headings(ink, 3)[:, 1]
    pooling = _POOLING * np.exp(-from_start / _POOLING_LENGTH)
    flick = _FLICK * np.exp(-to_end / _FLICK_LENGTH) * np.minimum(from_start / _FULL_FLICK_AFTER, 1)
    dot = np.where(from_start + to_end < _LONGEST_DOT, _DOT_WEIGHT, 0)
    weight = (_USUAL_WEIGHT + shading + wander) + (pooling - flick) + (grain + dot)
    return np.clip(np.rint(weight * (_WEIGHTS - 1)), 0, _WEIGHTS - 1).astype(int)
