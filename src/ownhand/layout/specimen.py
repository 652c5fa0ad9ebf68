"""The forms of a hand's letters in rows, each letter with a map of where its strokes start and end."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Ink
from ownhand.ink.geometry import lean
from ownhand.ink.page import Line, Word
from ownhand.ink.pens import Pen
from ownhand.scripts import LATIN

SIZE = 3.0  # millimetres
_MOST = 5  # forms shown of one letter
_FAINT = Pen((205, 205, 205), 0.2, 0.2, 0, 0, 0)
_STARTS = Pen((20, 140, 70), 0.5, 0.5, 0, 0, 0)
_ENDS = replace(_STARTS, colour=(200, 40, 40))


def own_forms(model: SplineModel) -> dict[str, list[Form]]:
    """The writer's own forms of each letter and digit, best first."""
    found = {
        char: [form for form in model.forms_of(char) if form.own]
        for char in sorted(filter(str.isalnum, LATIN.plain), key=str.swapcase)
    }
    return {char: sorted(forms, key=lambda form: form.cost) for char, forms in found.items() if forms}


def endpoints_of(forms: list[Form]) -> tuple[np.ndarray, np.ndarray]:
    """Where the strokes of `forms` start and end, upright and in x-heights from each one's left foot."""
    inks = Ink.chain([form.controls for form in forms])
    return inks.points[inks.starts], inks.points[inks.ends - 1]


def form_rows(model: SplineModel, left: float, right: float, top: float) -> list[Line]:
    """For each letter the map, then the best form of each of its styles."""
    pitch = SIZE * (2.2 + 1.2 * model.proportions.ascender + model.proportions.descender)
    lines, x, y = [], left, top + 0.6 * pitch
    for char, forms in own_forms(model).items():
        styles = list({form.style: form for form in reversed(forms)}.values())[::-1][:_MOST]
        places = SIZE * np.cumsum(
            [0, max(form.sides[1] for form in forms) + 1, *(form.sides[1] + 0.7 for form in styles)]
        )
        x, y = (left, y + pitch) if x + places[-1] > right else (x, y)
        marks = [(0, Ink.chain([form.ink for form in forms]), _FAINT)]
        marks += [(0, Ink.of(points[:, None]), pen) for points, pen in zip(endpoints_of(forms), (_STARTS, _ENDS))]
        parts = [*marks, *((place, form.ink, None) for place, form in zip(places[1:], styles))]
        words = (
            Word(char, ink.at(SIZE * lean(ink.points, model.metrics.slant) + [x + at, y]), pen)
            for at, ink, pen in parts
        )
        lines.append(Line(char, tuple(words), y))
        x += places[-1] + 2 * SIZE
    return lines
