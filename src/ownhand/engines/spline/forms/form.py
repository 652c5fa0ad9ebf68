"""A letter's form: a spline in three units, with the ways that it varies (Wang et al., sections 2.1 to 2.3)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from ownhand.ink import Array, Ink, splines
from ownhand.ink.gabor import LETTER_STEP, main_points
from ownhand.letters.extraction import CORE_BOTTOM, CORE_TOP, Letter, sides_of

MODES = 6  # ways of varying that a form keeps
LINK = 4  # steps from a letter's end to the control point next to it, so that all joins are measured alike
HIGH_ENTRY = -0.6  # the y above which a letter is entered from the top of an `o` or a `w`
_LONGEST_UNIT = 1.0  # x-heights of head or tail that may bend to meet a neighbour
_DOT = np.array([[-0.03, -0.03], [0.03, 0.03]])  # a tap of the pen, made large enough to show with a fine one
_BAND_HEIGHT = 0.2  # x-heights
_BANDS = np.arange(-2.6, 1.1, _BAND_HEIGHT)  # the y of each band of a contour, from ascenders to descenders
_INK_SPACING = 0.1  # x-heights between the points of `Form.ink`, which is only measured
_LARGEST_NUMBER = 100  # x-heights: far beyond any letter, so a file with more is damaged
# An end where the pen lifted can still be joined if it lies at the letter's side and runs along the line.
_MOST_INSET = 0.12  # x-heights inside that side
_LEAST_RIGHTWARD = 0.35  # as components of a unit heading
_MOST_DOWNWARD = 0.35


class End(IntEnum):
    """Whether a letter can be joined at one of its ends."""

    CLOSED = 0
    OPEN = 1  # the pen was lifted, but is on its way in or out
    JOINED = 2


@dataclass(frozen=True, eq=False)
class Form:
    """One way of writing `char`: upright, on y = 0, in x-heights with y downward.

    Its three units are the head, which leads in, the body, and the tail, which leads out. Below, n is the number of
    control points.
    """

    char: str
    controls: Ink
    """B-spline control points. The first stroke begins with the head. An own form has the width and tone of its ink."""
    flexibility: Array
    """(n,) How freely each control point moves to make a join: 1 at the tips of the head and tail, 0 in the body."""
    modes: Array
    """(MODES, n, 2) The square root of eq. 5's covariance: each mode's displacement at one standard deviation."""
    pull: Array
    """(n, 2) The displacement from this sample to the mean of its style. Neater writing moves further along it."""
    exit: int = 0
    """The index of the stroke that ends with the tail. Later strokes, such as dots, wait until the pen lifts."""
    head: int = End.CLOSED
    tail: int = End.CLOSED
    before: float = 0.0
    """Its share of the gap on its left, when the pen lifts there."""
    after: float = 0.0
    """Its share of the gap on its right."""
    cost: float = 0.0
    """How unwilling we are to choose it, as a negative log-probability."""
    style: int = 0
    """Which of its character's styles it belongs to, counted from the commonest."""
    own: bool = False
    """Whether it is the writer's own, and not borrowed or built."""
    line: int = -1
    """For an own form, the index of the hand's line that it was cut from."""
    letter: int = -1
    """And the index of its letter in that line."""
    legibility: float = 1.0
    """And the labeller's confidence in it there. Written again, it need be no more legible than that."""
    opens_word: bool = False
    """And whether it began its word, so that it may have a lead-in."""
    closes_word: bool = False
    """And whether it ended its word, so that it may have a tail."""
    follows: str = ""
    """And the letter before it in that word, of which its head may be a part."""
    precedes: str = ""
    """And the letter after it."""

    @cached_property
    def ink(self) -> Ink:
        return splines.curves(self.controls, _INK_SPACING)

    @cached_property
    def sides(self) -> tuple[float, float]:
        """The left and right x that gaps are measured from. Loops and bars may overhang them."""
        return sides_of(self.ink.points)

    @cached_property
    def edges(self) -> tuple[float, float]:
        """The left and right x of all its ink."""
        x = self.ink.points[:, 0]
        return float(x.min()), float(x.max())

    @property
    def width(self) -> float:
        """The distance between its sides."""
        return self.sides[1] - self.sides[0]

    @cached_property
    def contours(self) -> Array:
        """The leftmost and rightmost ink (2, bands) at and near each height; infinite where there is none.

        Ink above or below all the bands counts in the nearest, so every form has a finite contour in some band.
        """
        x, y = self.ink.points.T
        near = np.abs(y.clip(_BANDS[0], _BANDS[-1]) - _BANDS[:, None]) < _BAND_HEIGHT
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
        ends = self.controls.ends.tolist()
        count = ends[-1]
        is_shaped = (
            self.controls.points.shape == self.pull.shape == (count, 2)
            and self.modes.shape == (MODES, count, 2)
            and self.flexibility.shape == (count,)
            and all(channel.shape == (count,) for channel in self.controls.channels.values())
        )
        if not is_shaped or not 0 <= self.exit < len(ends):
            return False
        lengths = [end - start for start, end in zip([0, *ends], ends)]
        ends_have_headings = min(lengths[0], lengths[self.exit]) > 1
        arrays = self.controls.points, self.modes, self.pull
        largest = max(abs(self.before), abs(self.after), *(np.abs(array).max() for array in arrays))
        return bool(
            len(self.char) == 1
            and min(lengths) > 0
            and {self.head, self.tail} <= set(End)
            and (ends_have_headings or self.head == self.tail == End.CLOSED)
            and largest < _LARGEST_NUMBER
        )

    def at(self, points: Array) -> Form:
        """The same form with its control points moved to `points`."""
        return replace(self, controls=self.controls.at(points))

    def only(self, keep: Array) -> Form:
        """The same form with only the control points that the mask `keep` marks."""
        return replace(
            self,
            controls=self.controls.only(keep),
            flexibility=self.flexibility[keep],
            modes=self.modes[:, keep],
            pull=self.pull[keep],
        )


def form_of(letter: Letter) -> Form:
    """The spline through one written letter, with its left side at x = 0. It does not vary yet."""
    strokes = letter.ink.strokes
    head = End.JOINED if letter.entered else _unjoined_end(strokes[0], letter, on_right=False)
    tail = End.JOINED if letter.left else _unjoined_end(strokes[letter.exit][::-1], letter, on_right=True)
    controls = []
    flexibility = []
    places = []
    for index, stroke in enumerate(strokes):
        has_head = index == 0 and head != End.CLOSED
        has_tail = index == letter.exit and tail != End.CLOSED
        points, sites, stroke_flexibility = _fit_stroke(stroke, has_head, has_tail)
        controls.append(points - [letter.sides[0], 0])
        flexibility.append(stroke_flexibility)
        places.append(letter.ink.starts[index] + np.minimum(sites, len(stroke) - 1))
    if len(controls[0]) < 2 or len(controls[letter.exit]) < 2:
        head = tail = End.CLOSED
    bare = Ink.of(controls)
    ink = replace(letter.ink, letters=None).redrawn(bare.points, bare.ends, np.concatenate(places))
    no_variation = np.zeros((MODES, len(ink.points), 2), np.float32)
    return Form(
        char=letter.char,
        controls=ink,
        flexibility=np.concatenate(flexibility),
        modes=no_variation,
        pull=no_variation[0],
        exit=letter.exit,
        head=int(head),
        tail=int(tail),
        line=letter.place[0],
        letter=letter.place[1],
    )


def _unjoined_end(stroke: Array, letter: Letter, on_right: bool) -> End:
    """OPEN if `stroke`, which starts at that side of the letter, is a lead-in or lead-out that a join could use."""
    if len(stroke) < 3 * LINK or not letter.char.islower():
        return End.CLOSED
    x, y = stroke[0]
    left, right = letter.sides
    heading = (stroke[LINK] - stroke[0]) / (LINK * LETTER_STEP)
    across, down = -heading if on_right else heading  # in the direction of writing
    inset = right - x if on_right else x - left
    is_in_reach = inset < _MOST_INSET and CORE_TOP < y < CORE_BOTTOM
    runs_on = across > _LEAST_RIGHTWARD and down < _MOST_DOWNWARD
    return End.OPEN if is_in_reach and runs_on else End.CLOSED


def _fit_stroke(stroke: Array, has_head: bool, has_tail: bool) -> tuple[Array, Array, Array]:
    """A stroke's control points, the index in it that each stands at, and their flexibility.

    A head or a tail reaches to the nearest main point.
    """
    last = len(stroke) - 1
    links = []
    if last > 3 * LINK:
        if has_head:
            links.append(LINK)
        if has_tail:
            links.append(last - LINK)
    is_tap = last <= 1
    points, sites = splines.fit(stroke[0] + _DOT if is_tap else stroke, links)
    main = main_points(stroke) if not is_tap and (has_head or has_tail) else [0, 0]
    head_steps, tail_steps = np.clip([main[1], last - main[-2]], 2 * LINK, _LONGEST_UNIT / LETTER_STEP)
    in_head = has_head * (1 - sites / head_steps)
    in_tail = has_tail * (1 - (last - sites) / tail_steps)
    return points, sites, np.maximum(in_head, in_tail).clip(0)
