"""Accents and dots: taking them off a writer's letters, and putting them on any other."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.forms.form import End, Form, form_of
from ownhand.ink import Array, Ink, splines
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample
from ownhand.letters.extraction import Letter, floating
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

DOT = "\u0307"
_DOT = [(0, 0), (0.05, -0.04)]
# Control points in x-heights, y downward. A mark above stands on y = 0; one below hangs from it.
ABOVE = {
    "\u0300": [[(0, -0.42), (0.13, -0.18), (0.32, 0)]],
    "\u0301": [[(0, 0), (0.17, -0.24), (0.38, -0.44)]],
    "\u0302": [[(0, 0), (0.28, -0.4), (0.29, -0.41), (0.3, -0.4), (0.56, -0.02)]],
    "\u0303": [[(0, 0), (0.17, -0.36), (0.5, 0.1), (0.72, -0.26)]],
    "\u0304": [[(0, -0.04), (0.3, -0.09), (0.65, -0.09)]],
    "\u0306": [[(0, -0.32), (0.1, 0.03), (0.45, 0.03), (0.58, -0.34)]],
    DOT: [_DOT],
    "\u0308": [[(0, -0.14), (0.02, -0.02)], [(0.38, -0.16), (0.39, -0.04)]],
    "\u0309": [[(0, -0.42), (0.18, -0.56), (0.42, -0.38), (0.17, -0.18), (0.15, 0)]],
    "\u030a": [[(0.24, -0.38), (0, -0.36), (-0.04, 0), (0.33, 0.05), (0.4, -0.32), (0.16, -0.39)]],
    "\u030b": [[(0, 0), (0.22, -0.42)], [(0.32, 0), (0.55, -0.42)]],
    "\u030c": [[(0, -0.38), (0.26, -0.01), (0.27, 0), (0.28, -0.01), (0.56, -0.42)]],
    "\u0312": [[(0.16, -0.42), (0, -0.22), (0.04, 0)]],
}
BELOW = {
    "\u0323": [[(0, 0.36), (0.05, 0.32)]],
    "\u0326": [[(0.1, 0.2), (0.1, 0.4), (-0.05, 0.58)]],
    "\u0327": [[(0.16, 0), (0.07, 0.2), (0.07, 0.2), (0.34, 0.28), (0.26, 0.58), (-0.08, 0.56)]],
    "\u0328": [[(0.3, 0), (0, 0.25), (0.08, 0.58), (0.4, 0.46)]],
}
HORN = "\u031b"
MARKS = ABOVE | BELOW | {HORN: [[(0, 0), (0.26, -0.02), (0.38, -0.24), (0.27, -0.44)]]}
_CLEARANCE = 0.32  # x-heights between a letter and the mark above it
_STACKED_CLEARANCE = 0.2  # x-heights between two marks above one letter; less, to keep out of the line above


def marks_of(char: str) -> str:
    """The marks that `char` is written with, from the letter outward. Latvian writes its cedillas as commas."""
    if char == "ģ":
        return "\u0312"
    return "\u0326" if char in "ĢĶķĻļŅņŖŗ" else accents_of(char)


def loses_its_dot(base: str, marks: str) -> bool:
    """Whether one of `marks` takes the place of a dot on the letter `base`."""
    return base in LATIN.dotted and any(mark in ABOVE for mark in marks)


def drawn(char: str, controls: list[list[tuple[float, float]]] | list) -> Form:
    """A form from control points that we give, with a little variation of slope and size."""
    ink = resample(splines.curves(Ink.of(controls), LETTER_STEP), LETTER_STEP)
    form = form_of(Letter("?", ink, exit=len(ink) - 1))
    x, y = (form.controls.points - form.controls.points.mean(0)).T
    modes = form.modes.copy()
    modes[0, :, 0], modes[1, :, 1], modes[2, :, 0], modes[3, :, 1] = 0.1 * x, 0.07 * y, 0.08 * y, 0.1 * x
    return replace(form, char=char, modes=modes, before=0.15, after=0.15)


def parted(letter: Letter) -> tuple[Letter, Ink] | None:
    """A letter's body, and the marks above it; None if there are none, or if they carry a join."""
    above = floating(letter.ink)
    if not above.any() or (above[0] and letter.entered) or (above[letter.exit] and letter.left):
        return None
    of_point = above[letter.ink.stroke_of_point]
    exit = max(int((~above[: letter.exit + 1]).sum()) - 1, 0)
    return replace(letter, ink=letter.ink.only(~of_point), exit=exit), letter.ink.only(of_point)


def beside(first: Form, second: Form, offset: tuple[float, float]) -> Form:
    """One form of the strokes of both, with `second` moved by `offset`. It is entered and left as `first` is."""
    moved = second.controls.at(second.controls.points + np.array(offset))
    return replace(
        first,
        controls=Ink.chain([first.controls, moved]),
        flexibility=np.r_[first.flexibility, 0 * second.flexibility],
        modes=np.concatenate([first.modes, second.modes], 1),
        pull=np.vstack([first.pull, second.pull]),
    )


def undotted(form: Form) -> Form:
    above = floating(form.controls)
    keep = ~above[form.controls.stroke_of_point]
    return replace(
        form,
        controls=form.controls.only(keep),
        flexibility=form.flexibility[keep],
        modes=form.modes[:, keep],
        pull=form.pull[keep],
        exit=max(int((~above[: form.exit + 1]).sum()) - 1, 0),
        head=End.CLOSED if above[0] else form.head,
        tail=End.CLOSED if above[form.exit] else form.tail,
    )


def places_of(marks: list[Form], letter: Array, char: str) -> list[tuple[float, float]]:
    """How far to move each of `marks` to set it on the points of a `letter`. Marks above it are stacked."""
    x, y = letter.T
    crown = x[y < y.min() + (0.15 if char in LATIN.dotted else 0.5)]
    ceiling = y.min() - _CLEARANCE
    places = []
    for mark in marks:
        low, high = mark.ink.points.min(0), mark.ink.points.max(0)
        middle = (low[0] + high[0]) / 2
        if mark.char == HORN:
            shoulder = np.argmax(np.where(y < y.min() + 0.4, x - y, -np.inf))
            places.append((x[shoulder], y[shoulder]))
        elif mark.char in BELOW:
            places.append((x[y > y.max() - 0.08].mean() - middle, y.max()))
        else:
            places.append(((crown.min() + crown.max()) / 2 - middle + 0.05, ceiling - high[1]))
            ceiling -= high[1] - low[1] + _STACKED_CLEARANCE
    return places


def marked(form: Form, *marks: Form) -> Form:
    """`form` with marks on it, which are added once the pen has lifted. A lone mark above it wanders a little."""
    for mark, place in zip(marks, places_of(list(marks), form.ink.points, form.char)):
        modes = mark.modes.copy()
        if len(marks) == 1 and mark.char in ABOVE:
            modes[-2:] += np.array([[[0.12, 0]], [[0, 0.07]]], np.float32)
        form = beside(form, replace(mark, modes=modes), place)
    return form
