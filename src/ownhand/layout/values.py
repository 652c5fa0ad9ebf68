"""Lengths, papers, colours and numbers as users give them, checked and put into one form. Lengths are millimetres."""

import re
from collections.abc import Sequence
from numbers import Integral, Real

from ownhand.errors import OptionError, check_type, within

Length = str | float
"""Millimetres, or a string with a unit: `2cm`, `0.5in`, `12pt`."""

Paper = str | Sequence[Length]
"""A name, a size such as `150x100mm`, or a width and a height."""

Colour = str | Sequence[int]
"""A CSS colour, or red, green and blue from 0 to 255."""

Box = str | Sequence[Length]
"""The left, top, width and height of a part of the page, in a sequence or as `X,Y,W,H`."""

Rectangle = tuple[float, float, float, float]
"""A box once it is checked."""

ENVELOPES = {"dl": (220, 110), "c5": (229, 162), "c6": (162, 114), "no10": (241.3, 104.8)}
CARDS = {"postcard": (148, 105), "greeting-card": (127, 177.8), "index-card": (127, 76.2), "place-card": (85, 55)}
PAPERS: dict[str, tuple[float, float]] = {
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "a6": (105, 148),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    **ENVELOPES,
    **CARDS,
}
_SHORTEST_SIDE = 10  # mm; less holds no word
_LONGEST_SIDE = 5000  # mm; PDF readers take pages of up to 5,080
_MILLIMETRES_PER_UNIT = {"": 1, "mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
_LENGTH = re.compile(r"\s*(?P<number>\d+(?:[.,]\d*)?|\.\d+)\s*(?P<unit>mm|cm|in|pt|)\s*", re.IGNORECASE)


def number(name: str, value: float, low: float, high: float, unit: str = "") -> float:
    """`value` as a float, if it is a number from `low` to `high`. True and False are no numbers here."""
    if isinstance(value, bool):
        raise OptionError(f"the {name} must be a number, not {value}")
    return float(within(name, value, low, high, unit))


def switch(name: str, value: object) -> bool:
    """Refuses all but true and false, since a string such as "no" would count as true."""
    import numpy as np

    if not (isinstance(value, Integral | np.bool_) and value in (0, 1)):
        raise OptionError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def seed_of(name: str, seed: int) -> int:
    if not _is_whole(seed) or seed < 0:
        raise OptionError(f"the {name} is negative or no whole number; give a whole number from 0 up")
    return int(seed)


def millimetres(name: str, length: Length, low: float, high: float) -> float:
    """`length` in millimetres, if that is from `low` to `high`."""
    check_type(name, length, str | Real, "a number of millimetres, or a string such as 2cm")
    if isinstance(length, str):
        match = _LENGTH.fullmatch(length)
        if not match:
            raise OptionError(f"the {name} “{length}” is not a length; give one such as 20mm, 2cm or 0.8in")
        length = float(match["number"].replace(",", ".")) * _MILLIMETRES_PER_UNIT[match["unit"].lower()]
    return number(name, length, low, high, "mm")


def paper_size(name: str, paper: Paper) -> tuple[float, float]:
    """The width and height of a named paper, or of one given as `150x100mm` or as `(150, 100)`."""
    if isinstance(paper, str):
        if paper.lower() in PAPERS:
            return PAPERS[paper.lower()]
        paper = _sides_in(paper)
    if not _has_items(paper, 2):
        raise OptionError(f"the {name} must be a name such as a4, or a width and a height such as (150, 100)")
    width = millimetres(f"{name} width", paper[0], _SHORTEST_SIDE, _LONGEST_SIDE)
    height = millimetres(f"{name} height", paper[1], _SHORTEST_SIDE, _LONGEST_SIDE)
    return width, height


def _sides_in(size: str) -> tuple[str, str]:
    """The two lengths in `150x100mm`. A width without a unit takes that of the height."""
    sides = [_LENGTH.fullmatch(side) for side in re.split("[xX×]", size)]
    if len(sides) != 2 or not sides[0] or not sides[1]:
        raise OptionError(f"there is no paper “{size}”; choose one of {', '.join(PAPERS)}, or a size such as 150x100mm")
    width, height = sides[0], sides[1]
    return width["number"] + (width["unit"] or height["unit"]), height[0]


def box_of(name: str, box: Box) -> Rectangle:
    """The left, top, width and height of `box`."""
    parts = box.split(",") if isinstance(box, str) else box
    if not _has_items(parts, 4):
        raise OptionError(f"the {name} is not X,Y,W,H; give four lengths, such as 20,40,100,60")
    left, top, width, height = (millimetres(name, part, 0, _LONGEST_SIDE) for part in parts)
    return left, top, width, height


def rgb_of(color: Colour) -> tuple[int, int, int]:
    """Red, green and blue from 0 to 255. A hexadecimal code may lack its `#`, which shells take for a comment."""
    if not isinstance(color, str):
        if not (_has_items(color, 3) and all(_is_whole(part) and 0 <= part <= 255 for part in color)):
            raise OptionError("the colour must be a name, or three whole numbers from 0 to 255 such as (0, 0, 90)")
        return int(color[0]), int(color[1]), int(color[2])
    from PIL import ImageColor

    css = f"#{color}" if re.fullmatch("[0-9a-fA-F]{6}", color) else color
    try:
        red, green, blue, *_ = ImageColor.getrgb(css)
    except ValueError as error:
        raise OptionError(
            f"there is no colour “{color}”; give a name such as navy, or a code such as #1a2b7c"
        ) from error
    return min(red, 255), min(green, 255), min(blue, 255)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _has_items(value: object, count: int) -> bool:
    """Whether `value` is a tuple, list or array of `count` items."""
    return len(value) == count if isinstance(value, tuple | list) else getattr(value, "shape", None) == (count,)
