"""The ways in which a character can be built from a hand's plain ones. Lengths are in x-heights.

These only describe. `engines/spline/forms/composition.py` does the building.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

Strokes = Sequence[Sequence[tuple[float, float]]]
"""The B-spline control points of each stroke, with y downward from the baseline. A repeated point makes a corner."""


class Placement(Enum):
    ABOVE = auto()
    BELOW = auto()
    SHOULDER = auto()  # touching the letter's top right, as a Vietnamese horn does


class Accent(NamedTuple):
    """A combining mark. One above a letter stands on y = 0, and one below hangs from it.

    `tilt` is the sign that dy/dx must have in a writer's sample of it, or 0 if that does not matter.
    """

    strokes: Strokes
    placement: Placement
    tilt: int = 0


class Drawn(NamedTuple):
    """A shape that no plain character supplies. A `tall` one grows with the hand's capitals."""

    strokes: Strokes
    tall: bool


class Same(NamedTuple):
    """A character that a pen does not tell from `other`."""

    other: str


class Box(NamedTuple):
    """Heights above the baseline. A `bottom` above the `top` turns a character upside down."""

    bottom: float
    top: float


class Reshaped(NamedTuple):
    """`base` with its width multiplied by `widening`, and fitted into `box` if there is one."""

    base: str
    widening: float
    box: Box | None = None


class RunTogether(NamedTuple):
    """Two characters with `gap` between their sides. A negative gap overlaps them."""

    first: str
    second: str
    gap: float


class Doubled(NamedTuple):
    """`base` written twice, side by side."""

    base: str


class Enclosed(NamedTuple):
    """A small `base` in the middle of `frame`."""

    base: str
    frame: Strokes


class Raised(NamedTuple):
    """`base` as a superscript."""

    base: str


class Lowered(NamedTuple):
    """`base` as a subscript."""

    base: str


class Crossed(NamedTuple):
    """`base` with `lines` through it, measured from (0, 0) at its top left to (1, 1) at its bottom right."""

    base: str
    lines: Strokes


class Barred(NamedTuple):
    """A small letter with a bar across its stem, at the share `depth` of the way down. It still joins."""

    base: str
    depth: float


class Dotless(NamedTuple):
    """`base` without its dot."""

    base: str


class Fraction(NamedTuple):
    """A raised digit, a `slash`, and small digits on the baseline."""

    numerator: str
    denominator: str
    slash: Strokes


class Accented(NamedTuple):
    """`base` with the combining `marks` that it is written with, listed from the letter outward."""

    base: str
    marks: str


Construction = (
    Drawn
    | Same
    | Reshaped
    | RunTogether
    | Doubled
    | Enclosed
    | Raised
    | Lowered
    | Crossed
    | Barred
    | Dotless
    | Fraction
    | Accented
)
