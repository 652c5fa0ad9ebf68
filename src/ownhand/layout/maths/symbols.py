"""Single symbols as boxes: those that the hand writes, and those that are drawn. Lengths are in x-heights.

In prose, a word's other letters tell the reader what each one is. In a formula every symbol stands alone, so sizes are
evened out and lookalikes are kept apart, as students learn to do. The amounts were chosen by trial.
"""

import string
from dataclasses import replace

import numpy as np

from ownhand.ink import Ink
from ownhand.ink.geometry import lean
from ownhand.layout.maths import shapes, vocabulary
from ownhand.layout.maths.boxes import AXIS, Box, moved
from ownhand.layout.maths.drawing import Freehand
from ownhand.layout.maths.tree import Drawn, Face, Role, Written
from ownhand.scripts import LATIN

_SIZE_SCATTER = 0.04  # the standard deviation from symbol to symbol, as a share of the size
_SLANT_SCATTER = 0.035  # as a tangent
_BASELINE_SCATTER = 0.05
# Operators have one size whatever the prose that they were learned from. A times sign is smaller than an x.
_WIDTHS = {"−": 1.0, "=": 1.15, "+": 1.1, "×": 0.75}
_HEIGHTS = {"+": 1.1, "×": 0.75}
_MOST_MINUS_HEIGHT = 0.12
# The least and the greatest height of a character, so that c is not C and a comma is not a 1.
_HEIGHT_RANGES = (
    dict.fromkeys(LATIN.short, (0.9, 1.1))
    | dict.fromkeys(string.digits, (1.55, 1.8))
    | dict.fromkeys(string.ascii_uppercase + "ℓ", (1.65, 2.1))
    | {",": (0.45, 0.7), "t": (1.5, 1.9)}
)
_LEAST_F_DESCENT = 0.5  # or an f would pass for an F
_HIGHEST_REACH = 2.1  # longer loops are shortened to this, or fractions and powers would be far apart
_DEEPEST_REACH = 1.0
_BOLD_OFFSET = (0.1, 0.03)  # of the second pass over a bold symbol
_SMALL_STROKE_UNSTEADINESS = 0.4
_FOOT_HEIGHT = 0.3
_LEAST_HOOK = 0.25  # the width of a foot that needs no hook
_HOOK = np.array([(0, 0), (0.05, 0.14), (0.3, 0.14), (0.5, -0.08)])  # control points, from the foot of the stem
_Z_BAR_SHARE = 0.8  # of the letter's width
_INLINE_OPERATOR = 0.72  # of a large operator's size in display maths
_INTEGRAL_PITCH = 0.62  # from one sign of a multiple integral to the next, as a share of its width
_BRACKET_WIDENING = 0.4  # a bracket's width goes by this power of its height
_ONE_LINE = 2.4  # the height of a bracket of the usual width
_MOST_WIDENING = 1.7


def written_box(symbol: Written, ink: Ink, size: float, freehand: Freehand) -> Box:
    """The symbol from `ink`, which is as the engine wrote it."""
    ink = _evened(replace(ink, letters=None), symbol.text)
    ink = _with_added_strokes(ink, symbol, freehand)
    scale = size * (1 + freehand.scatter(_SIZE_SCATTER))
    slant = freehand.slant + freehand.scatter(_SLANT_SCATTER)
    if symbol.text in _HEIGHTS:
        slant /= 2  # or a plus would lean towards a times sign
    box = Box.around(ink.at(lean(ink.points * scale, slant)))
    if symbol.role in (Role.BINARY, Role.RELATION) and not symbol.text.isalpha():
        box = box.centred_at(AXIS * size)
    return box.lowered(freehand.scatter(_BASELINE_SCATTER) * size)


def _evened(ink: Ink, text: str) -> Ink:
    """Gives the commonest operators their usual size, brings heights into range, and shortens long loops."""
    points = ink.points.copy()
    width, height = np.maximum(np.ptp(points, axis=0), 1e-3)
    if text in _WIDTHS:
        wanted_height = min(height, _MOST_MINUS_HEIGHT) if text == "−" else _HEIGHTS.get(text, height)
        return ink.at(points * [_WIDTHS[text] / width, wanted_height / height])
    if text in _HEIGHT_RANGES:
        if text.isalpha():
            height = max(-points[:, 1].min(), height / 2)  # a tail, as on some writers' z, does not count
        points *= np.clip(height, *_HEIGHT_RANGES[text]) / height
    if text == "f":
        points[:, 1] += max(_LEAST_F_DESCENT - points[:, 1].max(), 0)
    top = min(points[:, 1].min(), -_HIGHEST_REACH)
    bottom = max(points[:, 1].max(), _DEEPEST_REACH)
    points[:, 1] = np.interp(points[:, 1], [top, -1, 0, bottom], [-_HIGHEST_REACH, -1, 0, _DEEPEST_REACH])
    return ink.at(points)


def _with_added_strokes(ink: Ink, symbol: Written, freehand: Freehand) -> Ink:
    """Bars a z to tell it from a 2, hooks a t to tell it from a plus, and goes over a point or a bold symbol."""
    if symbol.text in (".", "·"):
        ink = Ink.chain([ink, freehand.dot(ink.points.mean(0))])
    if symbol.text in ("z", "Z"):
        ink = Ink.chain([ink, _bar_across(ink, freehand)])
    if symbol.text == "t":
        ink = Ink.chain([ink, _missing_hook(ink, freehand)])
    return _gone_over(ink) if symbol.face is Face.BOLD else ink


def _bar_across(ink: Ink, freehand: Freehand) -> Ink:
    left, top = ink.points.min(0)
    right, bottom = ink.points.max(0)
    middle = (top + min(bottom, 0)) / 2
    inset = (1 - _Z_BAR_SHARE) / 2 * (right - left)
    return freehand.line((left + inset, middle), (right - inset, middle), unsteadiness=_SMALL_STROKE_UNSTEADINESS)


def _missing_hook(ink: Ink, freehand: Freehand) -> Ink:
    """A turn to the right at the foot of a stem, or no ink if it has one."""
    x, y = ink.points.T
    foot = ink.points[y.argmax()]
    near_foot = x[y > foot[1] - _FOOT_HEIGHT]
    if np.ptp(near_foot) > _LEAST_HOOK:
        return Ink.of([])
    return freehand.strokes([[foot + _HOOK]], unsteadiness=0)


def _gone_over(ink: Ink) -> Ink:
    return Ink.chain([ink, moved(ink, *_BOLD_OFFSET)])


def drawn_box(symbol: Drawn, size: float, display: bool, freehand: Freehand) -> Box:
    """A large operator, a prime or a curly x."""
    scale = size * (1 + freehand.scatter(_SIZE_SCATTER))
    if symbol.role is Role.FUNCTION and not display:
        scale *= _INLINE_OPERATOR
    count = shapes.REPEATED_INTEGRALS.get(symbol.sign, 1)
    shape, width, height = shapes.SIGNS["∫" if count > 1 else symbol.sign]
    copies = [freehand.shape(shape, width * scale, height * scale) for _ in range(count)]
    pitch = _INTEGRAL_PITCH * width * scale
    ink = Ink.chain([moved(copy, index * pitch, 0) for index, copy in enumerate(copies)])
    box = Box.around(_gone_over(ink) if symbol.face is Face.BOLD else ink)
    return box.lowered(-box.descent) if symbol.sign == vocabulary.CURLY_X else box.centred_at(AXIS * size)


def bracket_box(sign: str, ascent: float, descent: float, size: float, freehand: Freehand) -> Box:
    """A bracket that reaches about that far above and below the baseline."""
    shape, usual_width = shapes.BRACKETS[sign]
    height = (ascent + descent) * (1 + abs(freehand.scatter(_SIZE_SCATTER / 2)))
    widening = min((height / size / _ONE_LINE) ** _BRACKET_WIDENING, _MOST_WIDENING)
    ink = freehand.shape(shape, usual_width * widening * size, height)
    return Box.around(ink).centred_at((ascent - descent) / 2)
