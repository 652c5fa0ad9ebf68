"""The ways in which a character can be built from a hand's plain ones. Lengths are in x-heights.

These only describe. `engines/spline/forms/composition.py` does the building.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

Strokes = Sequence[Sequence[tuple[float, float]]]
"""The B-spline control points of each stroke, with y downward from the baseline. A repeated point makes a corner."""

Path = str
"""Where the pen goes, such as `0,0 .7,1.9! 1.3,0 | .2,.7 1.1,.7` for an A.

Each pair is an x and a height above the baseline, and a smooth curve runs through them. `!` marks a corner, and `|`
lifts the pen. Small letters are 1 high, and capitals 1.9.
"""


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


class Penned(NamedTuple):
    """A shape that is written along `path`, in the hand's proportions. A `tall` sign grows with its capitals."""

    path: Path
    tall: bool = False


class Printed(NamedTuple):
    """The hand's Latin `letter` if that looks printed, and else the shape in `block_letters.py`. It joins nothing."""

    letter: str
    upside_down: bool = False


class SmallCapital(NamedTuple):
    """The capital `base`, as tall as an `x`."""

    base: str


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


class AccentedBefore(NamedTuple):
    """The capital `base` with `mark` at its upper left, where Greek puts it."""

    base: str
    mark: str


Construction = (
    Penned
    | Printed
    | SmallCapital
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
    | AccentedBefore
)
