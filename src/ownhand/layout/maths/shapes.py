"""The paths of what is drawn and not written: brackets, large operators, accents and a few signs.

A shape is a list of strokes. A stroke is a list of curves that meet at corners, and a curve is a list of control
points. They are given in a unit square, with y growing downward.
"""

from typing import NamedTuple

Curve = list[tuple[float, float]]
Shape = list[list[Curve]]


def _shape(path: str) -> Shape:
    """Reads points such as `0,1`, with `|` after a point that is a corner and `;` where the pen lifts."""
    strokes = []
    for stroke in path.split(";"):
        curves: list[Curve] = []
        for curve in stroke.split("|"):
            corner = curves[-1][-1:] if curves else []
            points = (point.split(",") for point in curve.split())
            curves.append(corner + [(float(x), float(y)) for x, y in points])
        strokes.append(curves)
    return strokes


def mirrored(shape: Shape) -> Shape:
    return [[[(1 - x, y) for x, y in curve] for curve in stroke] for stroke in shape]


def upside_down(shape: Shape) -> Shape:
    return [[[(x, 1 - y) for x, y in curve] for curve in stroke] for stroke in shape]


def _transposed(shape: Shape) -> Shape:
    return [[[(y, x) for x, y in curve] for curve in stroke] for stroke in shape]


class Sized(NamedTuple):
    """A shape with its usual width and height in x-heights."""

    shape: Shape
    width: float
    height: float


_BRACE = _shape("1,0 .4,.01 .4,.14 .6,.34 .5,.47 0,.5 | .5,.53 .6,.66 .4,.86 .4,.99 1,1")
_FLOOR = _shape("0,0 0,1 | 1,1")
_OPENING = {
    "()": (_shape("1,0 .25,.16 -.1,.5 .25,.84 1,1"), 0.6),
    "[]": (_shape("1,0 0,0 | 0,1 | 1,1"), 0.5),
    "{}": (_BRACE, 0.8),
    "⟨⟩": (_shape("1,0 0,.5 | 1,1"), 0.6),
    "⌊⌋": (_FLOOR, 0.5),
    "⌈⌉": (upside_down(_FLOOR), 0.5),
}
BRACKETS: dict[str, tuple[Shape, float]] = (
    {pair[0]: opening for pair, opening in _OPENING.items()}
    | {pair[1]: (mirrored(shape), width) for pair, (shape, width) in _OPENING.items()}
    | {"|": (_shape("0,0 0,1"), 0.1), "‖": (_shape("0,0 0,1; 1,0 1,1"), 0.4), "/": (_shape("1,0 0,1"), 1.0)}
)
"""Each bracket's shape, and its width in x-heights around one line."""

_INTEGRAL = "1,.07 .92,-.02 .62,0 .54,.25 .48,.75 .38,1 .08,1.02 0,.93"
_CUP = _shape("0,0 0,.6 .15,1.03 .85,1.03 1,.6 1,0")
SIGNS = {
    "∫": Sized(_shape(_INTEGRAL), 1.3, 4.4),
    "∮": Sized(_shape(_INTEGRAL + "; .6,.37 .15,.38 0,.52 .3,.66 .85,.63 1,.47 .75,.37 .45,.38"), 1.4, 4.4),
    "∑": Sized(_shape("1,.02 0,0 | .55,.5 | 0,1 | 1,.98"), 2.0, 2.9),
    "∏": Sized(_shape(".18,0 .18,1; .82,0 .82,1; 0,0 1,0"), 2.0, 2.9),
    "⋃": Sized(_CUP, 1.7, 2.7),
    "⋂": Sized(upside_down(_CUP), 1.7, 2.7),
    "𝑥": Sized(_shape("0,.15 .2,-.08 .5,.1 .53,.6 .3,1.1 0,.9; 1,.1 .75,-.08 .47,.35 .5,.9 .8,1.08 1,.85"), 1.2, 1.0),
    "′": Sized(_shape("1,0 0,1"), 0.3, 1.0),
}
"""A large operator has the size that it takes in display maths."""
REPEATED_INTEGRALS = {"∬": 2, "∭": 3}

_LINE = _shape("0,0 1,0")
_HAT = _shape("0,1 .5,0 | 1,1")
_TILDE = _shape("0,1 .15,0 .35,-.1 .65,1.1 .85,1 1,0")
ACCENTS = {
    r"\hat": Sized(_HAT, 0.75, 0.45),
    r"\check": Sized(upside_down(_HAT), 0.75, 0.45),
    r"\tilde": Sized(_TILDE, 0.95, 0.3),
    r"\bar": Sized(_LINE, 0.95, 0),
    r"\dot": Sized(_shape("0,0"), 0, 0),
    r"\ddot": Sized(_shape("0,0; 1,0"), 0.45, 0),
    r"\dddot": Sized(_shape("0,0; .5,0; 1,0"), 0.85, 0),
}
STRETCHED_ACCENTS = {
    r"\widehat": Sized(_HAT, 0.9, 0.55),
    r"\widetilde": Sized(_TILDE, 1, 0.4),
    r"\overline": Sized(_LINE, 0.9, 0),
    r"\underline": Sized(_LINE, 0.9, 0),
    r"\overbrace": Sized(_transposed(_BRACE), 1.5, 0.8),
    r"\underbrace": Sized(upside_down(_transposed(_BRACE)), 1.5, 0.8),
}
"""These are as wide as what they mark, and at least as wide as is given."""
