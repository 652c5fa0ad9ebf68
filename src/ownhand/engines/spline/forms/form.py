"""A letter's form: a spline in three units, with the ways that it varies (Wang et al., sections 2.1 to 2.3)."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from ownhand.ink import Array, Ink, splines
from ownhand.ink.gabor import LETTER_STEP, main_points
from ownhand.letters.extraction import Letter, sides_of

MODES = 6  # ways of varying that a form keeps
LINK = 4  # steps from a letter's end to the control point next to it, so that all joins are measured alike
_LONGEST_UNIT = 1.0  # x-heights of head or tail that may bend to meet a neighbour
_DOT = np.array([[-0.03, -0.03], [0.03, 0.03]])  # a tap of the pen, made large enough to show with a fine one
_BANDS = np.arange(-2.6, 1.1, 0.2)


class End(IntEnum):
    """Whether a letter can be joined at one of its ends."""

    CLOSED = 0
    OPEN = 1  # the pen was lifted, but is on its way in or out
    JOINED = 2


@dataclass(frozen=True, eq=False)
class Form:
    """One way of writing `char`, upright, on y = 0, in x-heights.

    `controls` are B-spline control points. The first stroke begins with the head, and stroke `exit` ends with the
    tail; strokes after it wait until the pen lifts. `flexibility` is 1 at those two tips and 0 in the body.
    `modes` (MODES, n, 2) are the square root of eq. 5's covariance, and `pull` (n, 2) leads to its style's mean.
    `before` and `after` are the gaps that it asks for when the pen is lifted. `cost` is how unwilling we are to use it.
    """

    char: str
    controls: Ink
    flexibility: Array
    modes: Array
    pull: Array
    exit: int = 0
    head: int = End.CLOSED
    tail: int = End.CLOSED
    before: float = 0.0
    after: float = 0.0
    cost: float = 0.0
    style: int = 0
    own: bool = False
    line: int = -1  # where an own form came from
    letter: int = -1

    @cached_property
    def ink(self) -> Ink:
        return splines.curves(self.controls, 0.1)

    @cached_property
    def sides(self) -> tuple[float, float]:
        return sides_of(self.ink.points)

    @cached_property
    def contours(self) -> Array:
        """The leftmost and rightmost ink (2, bands) at and near each height; infinite where there is none.

        Ink above or below all the bands counts in the nearest, so every form has a finite contour in some band.
        """
        x, y = self.ink.points.T
        near = np.abs(y.clip(_BANDS[0], _BANDS[-1]) - _BANDS[:, None]) < 0.2
        return np.stack([np.where(near, x, np.inf).min(1), np.where(near, x, -np.inf).max(1)])

    @property
    def is_joined(self) -> bool:
        """Whether it was written joined to a neighbour, at either end."""
        return End.JOINED in (self.head, self.tail)

    @property
    def tip(self) -> int:
        """The index of the control point that the tail ends at."""
        return int(self.controls.ends[self.exit]) - 1

    @property
    def is_valid(self) -> bool:
        """Whether it can be drawn. One from a file may be anything."""
        points, ends = self.controls.points, self.controls.ends.tolist()
        shapes = points.shape, self.pull.shape, self.modes.shape, self.flexibility.shape
        if shapes != ((ends[-1], 2), (ends[-1], 2), (MODES, ends[-1], 2), (ends[-1],)) or not 0 <= self.exit < len(
            ends
        ):
            return False
        counts = [end - start for start, end in zip([0, *ends], ends)]
        joinable = min(counts[0], counts[self.exit]) > 1 or self.head == self.tail == End.CLOSED
        largest = max(
            abs(self.before), abs(self.after), *(np.abs(own).max() for own in (points, self.modes, self.pull))
        )
        return bool(
            len(self.char) == 1 and min(counts) > 0 and joinable and largest < 100 and {self.head, self.tail} <= {*End}
        )

    def at(self, points: Array) -> Form:
        return replace(self, controls=self.controls.at(points))


def _opens(stroke: Array, letter: Letter, side: int) -> bool:
    """Whether `stroke`, which starts at one side of the letter, is a lead-in or lead-out that a join could use."""
    if len(stroke) < 3 * LINK or not letter.char.islower():
        return False
    (x, y), inward = stroke[0], (stroke[LINK] - stroke[0]) / (LINK * LETTER_STEP) * -side
    at_side = side * (x - letter.sides[side > 0]) > -0.12
    return bool(at_side and -1.15 < y < 0.2 and inward[0] > 0.35 and inward[1] < 0.35)


def form_of(letter: Letter) -> Form:
    """The spline through one written letter, with its left side at x = 0. It does not vary yet."""
    strokes, controls, flexibility = letter.ink.strokes, [], []
    head = End.JOINED if letter.entered else End(_opens(strokes[0], letter, -1))
    tail = End.JOINED if letter.left else End(_opens(strokes[letter.exit][::-1], letter, 1))
    for index, stroke in enumerate(strokes):
        last, has_head, has_tail = len(stroke) - 1, index == 0 and head > 0, index == letter.exit and tail > 0
        links = [LINK] * has_head + [last - LINK] * has_tail if last > 3 * LINK else []
        points, sites = splines.fit(stroke if last > 1 else stroke[0] + _DOT, links)
        main = main_points(stroke) if last > 1 and (has_head or has_tail) else [0, 0]
        head_end, tail_start = np.clip([main[1], last - main[-2]], 2 * LINK, _LONGEST_UNIT / LETTER_STEP)
        controls.append(points - [letter.sides[0], 0])
        flexibility.append(
            np.maximum(has_head * (1 - sites / head_end), has_tail * (1 - (last - sites) / tail_start)).clip(0)
        )
    ink = Ink.of(controls)
    if len(controls[0]) < 2 or len(controls[letter.exit]) < 2:
        head = tail = End.CLOSED
    line, place = letter.place
    still = np.zeros((MODES, len(ink.points), 2), np.float32)
    return Form(
        letter.char,
        ink,
        np.concatenate(flexibility),
        still,
        still[0],
        letter.exit,
        int(head),
        int(tail),
        line=line,
        letter=place,
    )


_SCALARS = [field.name for field in fields(Form) if field.name not in ("controls", "flexibility", "modes", "pull")]


def pack(forms: list[Form]) -> dict[str, Array]:
    """`forms` as plain arrays, for a file."""
    controls = Ink.chain([form.controls for form in forms])
    return {name: np.array([getattr(form, name) for form in forms]) for name in _SCALARS} | {
        "points": controls.points,
        "ends": controls.ends,
        "strokes": np.array([len(form.controls) for form in forms]),
        "flexibility": np.concatenate([form.flexibility for form in forms]).astype(np.float16),
        "modes": np.concatenate([form.modes for form in forms], 1).astype(np.float16),
        "pull": np.concatenate([form.pull for form in forms]).astype(np.float16),
    }


def unpack(arrays: dict[str, Array]) -> list[Form]:
    flexibility, modes, pull = (arrays[name].astype(np.float32) for name in ("flexibility", "modes", "pull"))
    forms, start = [], 0
    all_ends = np.split(arrays["ends"], np.cumsum(arrays["strokes"])[:-1])
    for ends, *scalars in zip(all_ends, *(arrays[name].tolist() for name in _SCALARS), strict=True):
        own = slice(start, int(ends[-1]))
        controls = Ink(arrays["points"][own], ends - start)
        forms.append(
            Form(
                controls=controls,
                flexibility=flexibility[own],
                modes=modes[:, own],
                pull=pull[own],
                **dict(zip(_SCALARS, scalars)),
            )
        )
        start = own.stop
    return forms
