"""Accents and dots: taking them off a writer's letters, and putting them on any other. Lengths are in x-heights."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.forms.form import End, Form, form_of
from ownhand.ink import Array, Ink, splines
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample
from ownhand.letters.extraction import Letter, floating
from ownhand.scripts import LATIN
from ownhand.scripts.constructions import Placement, Strokes

DOT = "\N{COMBINING DOT ABOVE}"
_CLEARANCE = 0.32  # between a letter and the mark above it
_STACKED_CLEARANCE = 0.2  # between two marks above one letter; less, to keep out of the line above
_LEAD = 0.05  # by which a mark above stands right of its letter's middle
# How deep a slice of the letter a mark is placed by.
_CROWN = 0.5
_STEM_CROWN = 0.15  # of an `i` or a `j`, where a deeper slice would take in the strokes that lead in and out
_SHOULDER = 0.4
_FOOT = 0.08
_WANDER = np.array([[[0.12, 0]], [[0, 0.07]]], np.float32)  # two modes that move a whole mark, across and down
_SIDE_GAP = 0.15  # on each side of a form that is made from given strokes


def form_from_strokes(char: str, strokes: Strokes) -> Form:
    """A form from given control points, with a little variation of size and slope."""
    ink = resample(splines.curves(Ink.of(strokes), LETTER_STEP), LETTER_STEP)
    form = form_of(Letter("?", ink, exit=len(ink) - 1))  # fitted as a sign, so that neither end may be joined
    return replace(with_simple_variation(form), char=char, before=_SIDE_GAP, after=_SIDE_GAP)


def with_simple_variation(form: Form) -> Form:
    """`form` varying a little in size and slope, for a character whose ways of varying the bank does not know."""
    x, y = (form.controls.points - form.controls.points.mean(0)).T
    modes = form.modes.copy()
    modes[0, :, 0] = 0.1 * x  # width
    modes[1, :, 1] = 0.07 * y  # height
    modes[2, :, 0] = 0.08 * y  # slant
    modes[3, :, 1] = 0.1 * x  # tilt
    return replace(form, modes=modes)


def split_off_marks(letter: Letter) -> tuple[Letter, Ink] | None:
    """A letter's body, and the marks above it; None if there are none, or if they carry a join."""
    is_mark = floating(letter.ink)
    carries_a_join = (is_mark[0] and letter.entered) or (is_mark[letter.exit] and letter.left)
    if carries_a_join or not is_mark.any():
        return None
    in_mark = is_mark[letter.ink.stroke_of_point]
    body = replace(letter, ink=letter.ink.only(~in_mark), exit=_exit_without(is_mark, letter.exit))
    return body, letter.ink.only(in_mark)


def remove_dot(form: Form) -> Form:
    """`form` without the strokes that hover over it."""
    is_dot = floating(form.controls)
    keep = ~is_dot[form.controls.stroke_of_point]
    return replace(
        form.only(keep),
        exit=_exit_without(is_dot, form.exit),
        head=End.CLOSED if is_dot[0] else form.head,
        tail=End.CLOSED if is_dot[form.exit] else form.tail,
    )


def _exit_without(removed: Array, exit: int) -> int:
    """The index that stroke `exit`, or the last kept before it, has once the `removed` strokes are gone."""
    kept_so_far = int((~removed[: exit + 1]).sum())
    return max(kept_so_far - 1, 0)


def combine(first: Form, second: Form, offset: tuple[float, float]) -> Form:
    """One form of the strokes of both, with `second` moved by `offset`. It is entered and left as `first` is."""
    moved = second.controls.at(second.controls.points + np.array(offset))
    return replace(
        first,
        controls=Ink.chain([first.controls, moved]),
        flexibility=np.concatenate([first.flexibility, np.zeros_like(second.flexibility)]),
        modes=np.concatenate([first.modes, second.modes], axis=1),
        pull=np.vstack([first.pull, second.pull]),
    )


def places_of(marks: list[Form], letter: Array, char: str) -> list[tuple[float, float]]:
    """How far to move each of `marks` to set it on the points of a `letter`. Marks above it are stacked."""
    x, y = letter.T
    crown = x[y < y.min() + (_STEM_CROWN if char in LATIN.dotted else _CROWN)]
    crown_middle = (crown.min() + crown.max()) / 2
    ceiling = y.min() - _CLEARANCE
    places = []
    for mark in marks:
        left, top = mark.ink.points.min(0)
        right, bottom = mark.ink.points.max(0)
        middle = (left + right) / 2
        match LATIN.accents[mark.char].placement:
            case Placement.SHOULDER:
                shoulder = np.argmax(np.where(y < y.min() + _SHOULDER, x - y, -np.inf))
                places.append((x[shoulder], y[shoulder]))
            case Placement.BELOW:
                foot = x[y > y.max() - _FOOT]
                places.append((foot.mean() - middle, y.max()))
            case Placement.ABOVE:
                places.append((crown_middle - middle + _LEAD, ceiling - bottom))
                ceiling -= bottom - top + _STACKED_CLEARANCE
    return places


def add_marks(form: Form, *marks: Form) -> Form:
    """`form` with marks on it, which are added once the pen has lifted. A lone mark above it wanders a little."""
    for mark, place in zip(marks, places_of(list(marks), form.ink.points, form.char)):
        modes = mark.modes.copy()
        if len(marks) == 1 and LATIN.is_above(mark.char):
            modes[-2:] += _WANDER
        form = combine(form, replace(mark, modes=modes), place)
    return form
