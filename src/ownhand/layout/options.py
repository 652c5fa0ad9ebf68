"""The choices of `write`, checked and in millimetres."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np

from ownhand.errors import OptionError, check_type, one_of, within
from ownhand.ink.pens import PENS, Pen
from ownhand.letters.metrics import StyleMetrics

Length = str | float
"""Millimetres, or a string with a unit: `2cm`, `0.5in`, `12pt`."""

Paper = str | Sequence[Length]
"""A name, a size such as `150x100mm`, or a width and a height."""

Colour = str | Sequence[int]
"""A CSS colour, or red, green and blue from 0 to 255."""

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


def number(name: str, value: float, low: float, high: float, unit: str = "") -> float:
    """`value` as a float, if it is a number from `low` to `high`. True and False are no numbers here."""
    if isinstance(value, bool):
        raise OptionError(f"the {name} must be a number, not {value}")
    return float(within(name, value, low, high, unit))


def check_switch(name: str, value: object) -> None:
    """Refuses all but true and false, since a string such as "no" would count as true."""
    if not (isinstance(value, Integral | np.bool_) and value in (0, 1)):
        raise OptionError(f"{name} must be True or False, not {type(value).__name__}")


def generator_of(seed: int | None) -> np.random.Generator:
    if seed is not None and (not _is_whole(seed) or seed < 0):
        raise OptionError("the seed is negative or no whole number; give a whole number from 0 up")
    return np.random.default_rng(seed)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _has_items(value: object, count: int) -> bool:
    """Whether `value` is a tuple, list or array of `count` items."""
    if isinstance(value, np.ndarray):
        return value.shape == (count,)
    return isinstance(value, tuple | list) and len(value) == count


def millimetres(name: str, length: Length, low: float, high: float) -> float:
    check_type(name, length, str | Real, "a number of millimetres, or a string such as 2cm")
    if isinstance(length, str):
        if not (match := _LENGTH.fullmatch(length)):
            raise OptionError(f"the {name} “{length}” is not a length; give one such as 20mm, 2cm or 0.8in")
        length = float(match[1].replace(",", ".")) * _UNITS[match[2].lower()]
    return number(name, length, low, high, "mm")


def paper_size(paper: Paper) -> tuple[float, float]:
    """The width and height of a named paper, or of one given as `150x100mm` or as `(150, 100)`."""
    if not isinstance(paper, str):
        if not _has_items(paper, 2):
            raise OptionError("the paper must be a name such as a4, or a width and a height such as (150, 100)")
        return millimetres("paper width", paper[0], 10, 5000), millimetres("paper height", paper[1], 10, 5000)
    if paper.lower() in PAPERS:
        return PAPERS[paper.lower()]
    sides = [_LENGTH.fullmatch(side) for side in re.split("[xX×]", paper)]
    if len(sides) != 2 or not sides[0] or not sides[1]:
        raise OptionError(
            f"there is no paper “{paper}”; choose one of {', '.join(PAPERS)}, or a size such as 150x100mm"
        )
    width = sides[0][1] + (sides[0][2] or sides[1][2])
    return paper_size((width, sides[1][0]))


def box_of(
    box: str | Sequence[Length] | None, margin: Length | None, width: float, height: float
) -> tuple[float, float, float, float]:
    """The edges of `X,Y,W,H`, or else of the page inside its margin."""
    inset = min(20, min(width, height) / 8) if margin is None else millimetres("margin", margin, 0, 1000)
    if box is None:
        return inset, inset, width - inset, height - inset
    parts = box.split(",") if isinstance(box, str) else box
    if not _has_items(parts, 4):
        raise OptionError("the box is not X,Y,W,H; give four lengths, such as 20,40,100,60")
    x, y, across, down = (millimetres("box", part, 0, 5000) for part in parts)
    if x + across > width + 0.1 or y + down > height + 0.1:
        raise OptionError(f"the box leaves the page, which is {width:g} x {height:g} mm; move or shrink it")
    return x, y, x + across, y + down


def pen_of(name: str | None, color: Colour | None, size: float, metrics: StyleMetrics) -> Pen:
    """A pen that grows more slowly than the writing does, as a person would choose one.

    With no `name`, the hand's own.
    """
    pen, scale = PENS[one_of("pen", "ballpoint" if name is None else name, PENS)], (size / _PEN_SIZE) ** 0.7
    if name is None and metrics.pen:
        scale = metrics.pen.width * metrics.x_height_mm * (size / metrics.x_height_mm) ** 0.7 / pen.width
        red, green, blue = map(round, metrics.pen.colour)
        pen = replace(pen, colour=(red, green, blue))
    pen = replace(pen, thinnest=pen.thinnest * scale, thickest=pen.thickest * scale)
    return pen if color is None else replace(pen, colour=_rgb_of(color))


def _rgb_of(color: Colour) -> tuple[int, int, int]:
    if not isinstance(color, str):
        if not (_has_items(color, 3) and all(_is_whole(part) and 0 <= part <= 255 for part in color)):
            raise OptionError("the colour must be a name, or three whole numbers from 0 to 255 such as (0, 0, 90)")
        return int(color[0]), int(color[1]), int(color[2])
    from PIL import ImageColor

    try:
        red, green, blue, *_ = ImageColor.getrgb(f"#{color}" if re.fullmatch("[0-9a-fA-F]{6}", color) else color)
    except ValueError as error:
        raise OptionError(
            f"there is no colour “{color}”; give a name such as navy, or a code such as #1a2b7c"
        ) from error
    return min(red, 255), min(green, 255), min(blue, 255)
