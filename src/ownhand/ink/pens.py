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
    "ballpoint": Pen((24, 42, 122), 0.2, 0.42, 0.3, 0.2, 0.05),
    "fountain": Pen((16, 30, 78), 0.18, 0.68, 0.16, 0.42, 0.0),
    "pencil": Pen((66, 66, 70), 0.28, 0.52, 0.5, 0.15, 0.2),
    "marker": Pen((22, 22, 26), 0.55, 0.82, 0.06, 0.08, 0.0),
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
    before, after = neighbours(ink)
    arriving, leaving = ink.points - ink.points[before], ink.points[after] - ink.points
    corners = (arriving * leaving).sum(1) < _CORNER * np.hypot(*arriving.T) * np.hypot(*leaving.T)
    ends = np.cumsum(1 + corners)  # a corner ends one smooth piece and starts the next
    pieces = Ink(np.repeat(ink.points, 1 + corners, axis=0), np.union1d(ends[ink.ends - 1], ends[corners] - 1))
    before, after = neighbours(pieces)
    first = np.flatnonzero(counting(pieces.ends - pieces.starts) % 2 == 0)
    second, points = after[first], pieces.points
    start, end = (points[before[first]] + points[first]) / 2, (points[second] + points[after[second]]) / 2
    reach = np.where(first == second, 2 / 3, 1.25)[:, None]
    curves = np.stack([start, start + reach * (points[first] - start), end + reach * (points[second] - end), end], 1)
    curves[before[first] == second, 3, 0] += 0.02  # some viewers draw nothing for a stroke of no length
    weights = np.repeat(_weights(ink, pen), 1 + corners)
    weights = (weights[first] + weights[second] + 1) // 2
    fresh = (before[first] == first) | (weights != np.roll(weights, 1))
    marks = []
    for weight in np.unique(weights).tolist():
        share, own = weight / (_WEIGHTS - 1), weights == weight
        red, green, blue = (round(part + (255 - part) * pen.fading * (1 - share) ** 1.5) for part in pen.colour)
        width = pen.thinnest + share * (pen.thickest - pen.thinnest)
        marks.append(Marks(width, (red, green, blue), curves[own], fresh[own]))
    return marks


def _weights(ink: Ink, pen: Pen) -> Array:
    """The pen presses on downstrokes, pools where it lands, and thins as it flicks off."""
    along, stroke = np.cumsum(ink.steps), ink.stroke_of_point
    done, to_go = along - along[ink.starts][stroke], along[ink.ends - 1][stroke] - along
    x, y = ink.points.T
    weight = (
        0.5 + pen.shading * headings(ink, 3)[:, 1] + 0.13 * np.sin(done / 2.3 + x / 1.7 + y) * np.sin(y / 3.1 + x / 9.7)
    )
    weight += 0.2 * np.exp(-done / 0.3) - 0.45 * np.exp(-to_go / 0.5) * np.minimum(done / 1.5, 1)
    weight += pen.grain * np.sin(37.1 * x + 53.7 * y) + 0.3 * (done + to_go < 0.4)
    return np.clip(np.rint(weight * (_WEIGHTS - 1)), 0, _WEIGHTS - 1).astype(int)
