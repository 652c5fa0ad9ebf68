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
# A hyphen is too short for a minus, and a times sign must be smaller than an x.
_WIDTHS = {"-": 1.0, "=": 1.15, "+": 1.1, "×": 0.75}
_HEIGHTS = {"+": 1.1, "×": 0.75}
_MOST_MINUS_HEIGHT = 0.12
# The least and the greatest height of a character, so that c is not C and a comma is not a 1.
_HEIGHT_RANGES = (
    dict.fromkeys(LATIN.short, (0.9, 1.1))
    | dict.fromkeys(string.digits, (1.55, 1.8))
    | dict.fromkeys(string.ascii_uppercase, (1.65, 2.1))
    | {",": (0.45, 0.7)}
)
_LEAST_F_DESCENT = 0.5  # or an f would pass for an F
_HIGHEST_REACH = 2.1  # longer loops are shortened to this, or fractions and powers would be far apart
_DEEPEST_REACH = 1.0
_BOLD_OFFSET = (0.1, 0.03)  # of the second pass over a bold symbol
_DOUBLED_STEM_GAP = 0.28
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
        wanted_height = min(height, _MOST_MINUS_HEIGHT) if text == "-" else _HEIGHTS.get(text, height)
        return ink.at(points * [_WIDTHS[text] / width, wanted_height / height])
    if text in _HEIGHT_RANGES:
        return ink.at(points * np.clip(height, *_HEIGHT_RANGES[text]) / height)
    if text == "f":
        points[:, 1] += max(_LEAST_F_DESCENT - points[:, 1].max(), 0)
    top = min(points[:, 1].min(), -_HIGHEST_REACH)
    bottom = max(points[:, 1].max(), _DEEPEST_REACH)
    points[:, 1] = np.interp(points[:, 1], [top, -1, 0, bottom], [-_HIGHEST_REACH, -1, 0, _DEEPEST_REACH])
    return ink.at(points)


def _with_added_strokes(ink: Ink, symbol: Written, freehand: Freehand) -> Ink:
    """Bars a z to tell it from a 2, doubles the stem of a blackboard capital, and goes over a bold symbol again."""
    left, top = ink.points.min(0)
    right, bottom = ink.points.max(0)
    if symbol.text in ("z", "Z") and symbol.face is not Face.BLACKBOARD:
        middle = (top + min(bottom, 0)) / 2
        inset = (1 - _Z_BAR_SHARE) / 2 * (right - left)
        ink = Ink.chain([ink, freehand.line((left + inset, middle), (right - inset, middle), unsteadiness=0.4)])
    if symbol.face is Face.BLACKBOARD:
        ink = Ink.chain([ink, freehand.line(*_doubled_stem(symbol.text, ink), unsteadiness=0.4)])
    return _gone_over(ink) if symbol.face is Face.BOLD else ink


def _gone_over(ink: Ink) -> Ink:
    return Ink.chain([ink, moved(ink, *_BOLD_OFFSET)])


def _doubled_stem(letter: str, ink: Ink) -> list[tuple[float, float]]:
    """The ends of the extra stroke: along a Z's diagonal, inside a round letter, and else before the stem."""
    left, top = ink.points.min(0).tolist()
    right, bottom = ink.points.max(0).tolist()
    if letter == "Z":
        return [(right - 2 * _DOUBLED_STEM_GAP, top), (left - _DOUBLED_STEM_GAP, bottom)]
    x = left + 1.5 * _DOUBLED_STEM_GAP if letter in "CGOQ" else left - _DOUBLED_STEM_GAP / 2
    return [(x, top), (x, min(bottom, 0))]


def drawn_box(symbol: Drawn, size: float, display: bool, freehand: Freehand) -> Box:
    """One of the signs that no hand has."""
    scale = size * (1 + freehand.scatter(_SIZE_SCATTER))
    if symbol.role is Role.FUNCTION and not display:
        scale *= _INLINE_OPERATOR
    count = shapes.REPEATED_INTEGRALS.get(symbol.sign, 1)
    shape, width, height = shapes.SIGNS["∫" if count > 1 else symbol.sign]
    copies = [freehand.shape(shape, width * scale, height * scale) for _ in range(count)]
    pitch = _INTEGRAL_PITCH * width * scale
    ink = Ink.chain([moved(copy, index * pitch, 0) for index, copy in enumerate(copies)])
    box = Box.around(_gone_over(ink) if symbol.face is Face.BOLD else ink)
    stands_on_baseline = symbol.sign in ("ℓ", vocabulary.CURLY_X)
    return box.lowered(-box.descent) if stands_on_baseline else box.centred_at(AXIS * size)


def bracket_box(sign: str, ascent: float, descent: float, size: float, freehand: Freehand) -> Box:
    """A bracket that reaches about that far above and below the baseline."""
    shape, usual_width = shapes.BRACKETS[sign]
    height = (ascent + descent) * (1 + abs(freehand.scatter(_SIZE_SCATTER / 2)))
    widening = min((height / size / _ONE_LINE) ** _BRACKET_WIDENING, _MOST_WIDENING)
    ink = freehand.shape(shape, usual_width * widening * size, height)
    return Box.around(ink).centred_at((ascent - descent) / 2)
