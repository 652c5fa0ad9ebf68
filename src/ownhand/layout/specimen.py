"""The forms of a hand's letters in rows, each letter with a map of where its strokes start and end."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import lean
from ownhand.ink.page import Line, Word
from ownhand.ink.pens import EVEN_TIP, Pen
from ownhand.scripts import LATIN

X_HEIGHT = 3.0  # mm; a little over the usual size, so that details show
_MOST_FORMS = 5  # shown of one letter
# The layout is in x-heights, and was chosen by trial.
_ROW_GAP = 2.2  # the body of the letters, and clear paper between rows
_ASCENDER_ROOM = 1.2  # a factor on the usual ascender, since capitals may be taller
_ABOVE_BASELINE = 0.6  # the share of a row's height
_MAP_GAP = 1  # after a letter's map
_FORM_GAP = 0.7  # after each form
_LETTER_GAP = 2  # between one letter's group and the next
_FAINT = Pen((205, 205, 205), 0.2, EVEN_TIP)
_STARTS = Pen((20, 140, 70), 0.5, EVEN_TIP)
_ENDS = replace(_STARTS, colour=(200, 40, 40))


def own_forms(model: SplineModel) -> dict[str, list[Form]]:
    """The writer's own forms of each letter and digit, best first."""
    found = {}
    for char in sorted(filter(str.isalnum, LATIN.plain), key=str.swapcase):  # digits, lower case, capitals
        forms = [form for form in model.forms_of(char) if form.own]
        if forms:
            found[char] = sorted(forms, key=lambda form: form.cost)
    return found


def endpoints_of(forms: list[Form]) -> tuple[Array, Array]:
    """Where the strokes of `forms` start and end, upright and in x-heights from each one's left foot."""
    inks = Ink.chain([form.controls for form in forms])
    return inks.points[inks.starts], inks.points[inks.ends - 1]


def form_rows(model: SplineModel, left: float, right: float, top: float) -> list[Line]:
    """For each letter its map, then the best form of each of its styles. The bounds are in millimetres."""
    pitch = X_HEIGHT * (_ROW_GAP + _ASCENDER_ROOM * model.proportions.ascender + model.proportions.descender)
    x = left
    y = top + _ABOVE_BASELINE * pitch
    lines = []
    for char, forms in own_forms(model).items():
        shown = _best_of_each_style(forms)[:_MOST_FORMS]
        map_width = max(form.sides[1] for form in forms) + _MAP_GAP
        form_widths = [form.sides[1] + _FORM_GAP for form in shown]
        *offsets, width = X_HEIGHT * np.cumsum([map_width, *form_widths])
        if x + width > right:
            x = left
            y += pitch
        words = [_placed(char, ink, pen, (x, y), model) for ink, pen in _map_of(forms)]
        words += [_placed(char, form.ink, None, (x + offset, y), model) for offset, form in zip(offsets, shown)]
        lines.append(Line(char, tuple(words), y))
        x += width + _LETTER_GAP * X_HEIGHT
    return lines


def _best_of_each_style(forms: list[Form]) -> list[Form]:
    """`forms` are best first. A style's place in the result is that of its worst form."""
    best = {form.style: form for form in reversed(forms)}
    return list(reversed(best.values()))


def _map_of(forms: list[Form]) -> list[tuple[Ink, Pen]]:
    """All the forms faintly on top of each other, and a dot wherever a stroke starts or ends."""
    starts, ends = endpoints_of(forms)
    overlaid = Ink.chain([form.ink for form in forms])
    return [(overlaid, _FAINT), (Ink.of(starts[:, None]), _STARTS), (Ink.of(ends[:, None]), _ENDS)]


def _placed(char: str, ink: Ink, pen: Pen | None, origin: tuple[float, float], model: SplineModel) -> Word:
    return Word(char, ink.at(X_HEIGHT * lean(ink.points, model.metrics.slant) + origin), pen)
