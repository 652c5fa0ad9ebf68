"""Accents, braces, frames and cancelling strokes. Lengths are in x-heights, chosen by trial for a size of 1."""

from ownhand.ink import Ink
from ownhand.layout.maths import shapes, vocabulary
from ownhand.layout.maths.boxes import Box, Placed, gathered, in_place
from ownhand.layout.maths.drawing import Freehand

_CLEARANCE = 0.3
_PLACE_SCATTER = 0.06  # the standard deviation of an accent from the middle of its letter
_MOST_SHIFT = 0.45  # by which an accent follows the slant of its letter
_LEAST_ARROW = 1.05
_ARROW_HEAD = (0.32, 0.22)  # its length, and its reach to each side
_FRAME_MARGIN = 0.65
_CANCEL_OVERHANG = 0.25
_LEAST_CANCEL_HEIGHT = 1.2


def marked(body: Box, mark: str, size: float, freehand: Freehand) -> Box:
    """`body` with the mark that the command `mark` makes."""
    if mark == r"\boxed":
        return gathered([Placed(body), in_place(_frame(body, size, freehand))])
    if mark == r"\cancel":
        return Box.around(Ink.chain([body.ink, _cancelling_stroke(body, size, freehand)]))
    accent = Box.around(_accent(mark, body.width, size, freehand))
    x = (body.width - accent.width) / 2 + freehand.scatter(_PLACE_SCATTER) * size
    if mark in vocabulary.MARKS_BELOW:
        return gathered([Placed(body), Placed(accent, x, body.descent + _CLEARANCE * size + accent.ascent)])
    if mark in shapes.ACCENTS or mark == r"\vec":
        x += min(max(freehand.slant * body.height / 2, -_MOST_SHIFT), _MOST_SHIFT)
    return gathered([Placed(body), Placed(accent, x, -body.ascent - _CLEARANCE * size - accent.descent)])


def _accent(mark: str, body_width: float, size: float, freehand: Freehand) -> Ink:
    if mark in shapes.ACCENTS:
        shape, width, height = shapes.ACCENTS[mark]
        return freehand.shape(shape, width * size, height * size)
    if mark in shapes.STRETCHED_ACCENTS:
        shape, least_width, height = shapes.STRETCHED_ACCENTS[mark]
        return freehand.shape(shape, max(body_width, least_width * size), height * size)
    length = max(0.8 * body_width if mark == r"\vec" else body_width, _LEAST_ARROW * size)
    arrow = _arrow(length, size, freehand)
    return arrow.at(arrow.points * [-1, 1]) if mark == r"\overleftarrow" else arrow


def _arrow(length: float, size: float, freehand: Freehand) -> Ink:
    shaft = freehand.line((0, 0), (length, 0), unsteadiness=size / 2)
    x, y = shaft.points[-1].tolist()
    back, aside = (size * extent for extent in _ARROW_HEAD)
    head = freehand.line((x - back, y - aside), (x, y), (x - back, y + aside), unsteadiness=size / 3)
    return Ink.chain([shaft, head])


def _frame(body: Box, size: float, freehand: Freehand) -> Ink:
    margin = _FRAME_MARGIN * size
    left, right = -margin, body.width + margin
    top, bottom = -body.ascent - margin, body.descent + margin
    return freehand.line((left, top), (left, bottom), (right, bottom), (right, top), (left, top), unsteadiness=size)


def _cancelling_stroke(body: Box, size: float, freehand: Freehand) -> Ink:
    middle = (body.descent - body.ascent) / 2
    reach = max(body.height, _LEAST_CANCEL_HEIGHT * size) / 2 + _CANCEL_OVERHANG * size
    return freehand.line((body.width, middle - reach), (0, middle + reach), unsteadiness=size)
