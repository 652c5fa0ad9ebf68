"""The choices of `write`, checked and in millimetres."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ownhand.errors import OptionError, one_of, within
from ownhand.hand.manner import Manner
from ownhand.ink.pens import PENS, Pen

Length = str | float
"""Millimetres, or a string with a unit: `2cm`, `0.5in`, `12pt`."""

PAPERS = {
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "a6": (105, 148),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
}
PAPERS |= {"dl": (220, 110), "c5": (229, 162), "c6": (162, 114), "no10": (241.3, 104.8)}  # envelopes
PAPERS |= {"postcard": (148, 105), "greeting-card": (127, 177.8), "index-card": (127, 76.2), "place-card": (85, 55)}
RULINGS = ("none", "lined", "grid")
ALIGNMENTS = {"left": 0.0, "center": 0.5, "centre": 0.5, "right": 1.0}
_UNITS = {"": 1, "mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
_LENGTH = re.compile(r"\s*(\d+(?:[.,]\d*)?|\.\d+)\s*(mm|cm|in|pt|)\s*", re.IGNORECASE)
_PEN_SIZE = 2.5  # the x-height, in millimetres, that the pens' widths suit


@dataclass(frozen=True)
class Sheet:
    """Where and how large to write.

    `box` is the left, top, right and bottom of the writing. `align` runs from 0 for left to 1 for right.
    `reach` is how many x-heights the hand's loops rise above the baseline and fall below it.
    """

    width: float
    height: float
    box: tuple[float, float, float, float]
    ruling: str
    size: float
    reach: tuple[float, float]
    line_spacing: float | None
    align: float
    wrap: bool
    word_spacing: float
    slant: float
    neatness: float
    pen: Pen


def millimetres(name: str, length: Length, low: float, high: float) -> float:
    if isinstance(length, str):
        if not (match := _LENGTH.fullmatch(length)):
            raise OptionError(f"the {name} “{length}” is not a length; give one such as 20mm, 2cm or 0.8in")
        length = float(match[1].replace(",", ".")) * _UNITS[match[2].lower()]
    return within(name, length, low, high, "mm")


def paper_size(paper: str) -> tuple[float, float]:
    """The width and height of a named paper, or of one given as `150x100mm`."""
    if paper.lower() in PAPERS:
        return PAPERS[paper.lower()]
    sides = [_LENGTH.fullmatch(side) for side in re.split("[xX×]", paper)]
    if len(sides) != 2 or not sides[0] or not sides[1]:
        raise OptionError(
            f"there is no paper “{paper}”; choose one of {', '.join(PAPERS)}, or a size such as 150x100mm"
        )
    width = sides[0][1] + (sides[0][2] or sides[1][2])
    return millimetres("paper width", width, 10, 5000), millimetres("paper height", sides[1][0], 10, 5000)


def box_of(
    box: str | Sequence[Length] | None, margin: Length | None, width: float, height: float
) -> tuple[float, float, float, float]:
    """The edges of `X,Y,W,H`, or else of the page inside its margin."""
    if box is None:
        inset = min(20, min(width, height) / 8) if margin is None else millimetres("margin", margin, 0, 1000)
        return inset, inset, width - inset, height - inset
    parts = box.split(",") if isinstance(box, str) else box
    if len(parts) != 4:
        raise OptionError(f"the box “{box}” is not X,Y,W,H; give four lengths, such as 20,40,100,60")
    x, y, across, down = (millimetres("box", part, 0, 5000) for part in parts)
    if x + across > width + 0.1 or y + down > height + 0.1:
        raise OptionError(f"the box leaves the page, which is {width:g} x {height:g} mm; move or shrink it")
    return x, y, x + across, y + down


def pen_of(name: str | None, color: str | None, size: float, manner: Manner) -> Pen:
    """A pen that grows more slowly than the writing does, as a person would choose one.

    With no `name`, the hand's own.
    """
    pen, scale = PENS[one_of("pen", name or "ballpoint", PENS)], (size / _PEN_SIZE) ** 0.7
    if name is None and manner.pen_width:
        scale = manner.pen_width * manner.size * (size / manner.size) ** 0.7 / pen.width
        pen = replace(pen, colour=(round(manner.red), round(manner.green), round(manner.blue)))
    pen = replace(pen, thinnest=pen.thinnest * scale, thickest=pen.thickest * scale)
    if color is None:
        return pen
    from PIL import ImageColor

    try:
        red, green, blue, *_ = ImageColor.getrgb(f"#{color}" if re.fullmatch("[0-9a-fA-F]{6}", color) else color)
    except ValueError as error:
        raise OptionError(
            f"there is no colour “{color}”; give a name such as navy, or a code such as #1a2b7c"
        ) from error
    return replace(pen, colour=(min(red, 255), min(green, 255), min(blue, 255)))
