"""From centre lines to the mark that a pen leaves: short round-capped curves, each of one width and colour.

Outlines would tear at cusps, and could not change their tone along a stroke.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ownhand.ink.geometry import neighbours
from ownhand.ink.pens import Colour, Pen, Tip
from ownhand.ink.pressure import STEP, Motion, noise_places, usual_pressure
from ownhand.ink.strokes import Array, Ink

WIDEST = 2.0  # times a pen's usual width
_NARROWEST = 0.4  # times that width
_TONES = 0.3, 1.9  # the least and the most, as multiples of the usual darkness; a paler stroke would be lost
_WIDTH_STEP = 0.12  # of the usual width: too fine to see, and coarse enough that neighbouring curves often share a path
_TONE_STEP = 0.07  # of the usual darkness, likewise
_CORNER = 0.3  # cosine of the turn beyond which a corner stays sharp
_DOT_LENGTH = 0.02  # millimetres; some viewers draw nothing for a stroke of no length
_NIB_ANGLE = np.radians(40)  # of a broad nib's edge above the line of writing, as italic hands are taught

# A tip's accidents. All were chosen for how the line looks.
_CHANCES = 4099  # random numbers that are drawn once, for all strokes to look up
_TIGHT_TURN = 0.35  # as `Motion.turning`
_BLOB = 0.45, 0.4  # the width and the tone that a blob gains
_SKIP = 0.25, 0.5  # the shares of width and tone that a skip loses
_SHADING_LAG = 2  # points by which wet ink trails the nib


@dataclass(frozen=True, eq=False)
class Marks:
    """Quadratic Béziers (n, 3, 2) of one width and colour. `fresh` is false where a curve goes on from the last."""

    width: float
    colour: Colour
    curves: Array
    fresh: Array


@dataclass(frozen=True, eq=False)
class Drawing:
    """All the marks of one pen, palest first.

    They are drawn with a round tip, and then mapped to the page's millimetres by the matrix `nib`, which squeezes
    that tip into a broad nib's ellipse. `bounds` holds them all on the page: left, top, right and bottom.
    The paper's grain takes away the share `tooth` of the ink. The rest darkens the paper, unless it `is_opaque`.
    """

    marks: list[Marks]
    nib: Array
    bounds: tuple[float, float, float, float]
    tooth: float
    is_opaque: bool


def drawing_of(ink: Ink, pen: Pen, is_opaque: bool = False) -> Drawing:
    """`ink` is in millimetres, and has at least one stroke."""
    width, tone = width_and_tone(ink, pen)
    tone = np.ones_like(tone) if is_opaque else _less_spill(tone, ink, pen)
    tooth = 0.0 if is_opaque else pen.tip.tooth
    width_steps = np.rint((width - 1) / _WIDTH_STEP).astype(np.int16)
    tone_steps = np.rint((tone - 1) / _TONE_STEP).astype(np.int16)
    curves, sources, starts_stroke = _curves_of(ink)
    nib = _nib_of(pen.tip)
    if pen.tip.edge != 1:
        curves = curves @ np.linalg.inv(nib).T

    kinds = (tone_steps * 100 + width_steps)[sources]  # they sort by tone, and then by width
    fresh = starts_stroke | (kinds != np.roll(kinds, 1))
    order = np.argsort(kinds, kind="stable")
    marks = []
    for chosen in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1):
        point = sources[chosen[0]]
        mark_width = pen.width * (1 + _WIDTH_STEP * int(width_steps[point]))
        colour = _at_tone(pen.colour, (1 + _TONE_STEP * int(tone_steps[point])) / (1 - tooth))
        marks.append(Marks(mark_width, colour, curves[chosen], fresh[chosen]))

    x, y = ink.points.T
    reach = WIDEST * pen.width
    bounds = float(x.min() - reach), float(y.min() - reach), float(x.max() + reach), float(y.max() + reach)
    return Drawing(marks, nib, bounds, tooth, is_opaque)


def width_and_tone(ink: Ink, pen: Pen) -> tuple[Array, Array]:
    """The mark at each point of `ink`, as multiples of the pen's usual width and darkness."""
    in_x_heights = ink.at(ink.points / pen.x_height)
    motion = Motion.of(in_x_heights)
    width, tone = (pen.pressure or usual_pressure()).width_and_tone(in_x_heights, motion)

    tip = pen.tip
    width = 1 + tip.swelling * (width - 1) + tip.flex * motion.downward
    tone = 1 + tip.fading * (tone - 1)
    if tip.shading:
        earlier, _ = neighbours(ink, _SHADING_LAG)
        tone += tip.shading * motion.downward[earlier]
    if tip.pooling:
        resting = np.minimum(motion.turning**2 + motion.landing**2 / 2 + motion.lifting**2 + motion.dot, 1)
        width += tip.pooling / 2 * resting
        tone += tip.pooling * resting
    if tip.blobs or tip.skips:
        chance = _chances()[noise_places(in_x_heights, motion) % _CHANCES]
        is_blob = (chance < tip.blobs) & (motion.turning > _TIGHT_TURN)
        is_skip = (chance > 1 - tip.skips) & (motion.dot == 0)
        width = (width + _BLOB[0] * is_blob) * (1 - _SKIP[0] * is_skip)
        tone = (tone + _BLOB[1] * is_blob) * (1 - _SKIP[1] * is_skip)
    return width.clip(_NARROWEST, WIDEST), tone.clip(*_TONES)


def _less_spill(tone: Array, ink: Ink, pen: Pen) -> Array:
    """`tone`, less the ink that each curve's round ends add to paler neighbours by covering part of them."""
    before, after = neighbours(ink)
    excess = np.maximum(tone - tone[before], 0) + np.maximum(tone - tone[after], 0)
    end_length = np.pi / 8 * pen.width  # a half circle's area over its width
    return tone - excess * min(end_length / (STEP * pen.x_height), 0.5)


@cache
def _chances() -> Array:
    return np.random.default_rng(0).random(_CHANCES)


def _curves_of(ink: Ink) -> tuple[Array, Array, Array]:
    """The curves (n, 3, 2), the point that steers each, and whether each starts a stroke.

    A curve runs between the midpoints on either side of its point. A corner has two straight ones, which meet on it.
    """
    points = ink.points
    before, after = neighbours(ink)
    arriving = points - points.take(before, 0)
    leaving = points.take(after, 0) - points
    lengths = np.sqrt(np.einsum("nd,nd->n", arriving, arriving) * np.einsum("nd,nd->n", leaving, leaving))
    is_corner = np.einsum("nd,nd->n", arriving, leaving) < _CORNER * lengths

    curves = np.stack([points - arriving / 2, points, points + leaving / 2], 1)
    curves[before == after, 2, 0] += _DOT_LENGTH
    sources = np.repeat(np.arange(len(points)), 1 + is_corner)
    curves = curves.take(sources, 0)
    into_corner = np.flatnonzero(sources[1:] == sources[:-1])
    curves[into_corner, 2] = curves[into_corner, 1]
    curves[into_corner + 1, 0] = curves[into_corner, 1]
    return curves, sources, before[sources] == sources


def _nib_of(tip: Tip) -> Array:
    """The matrix that takes a circle to the tip's shape, whose breadth is the circle's."""
    if tip.edge == 1:
        return np.eye(2)
    cos, sin = np.cos(_NIB_ANGLE), np.sin(_NIB_ANGLE)
    return np.array([[cos, sin * tip.edge], [-sin, cos * tip.edge]])


def _at_tone(colour: Colour, tone: float) -> Colour:
    """The colour of ink that absorbs `tone` times as much light as `colour` does."""
    red, green, blue = (max(round(255 - tone * (255 - part)), 0) for part in colour)
    return red, green, blue
