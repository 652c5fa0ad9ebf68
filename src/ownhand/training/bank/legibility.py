"""Reading our own letters back, to know how legible they are."""

import math
from dataclasses import replace

import numpy as np

from ownhand.cutting.readback import read_back
from ownhand.engines.spline.forms.form import End, Form
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level, resample

_ROW = 24  # letters read at a time
_TWO_LETTERS = 0.3  # letter widths of disagreement about its centre, at which a form is as likely `ll` as `l`
_POINT_SPACING = 0.12  # x-heights
_LETTER_GAP = 0.25  # x-heights between letters that are not joined
_WORD_GAP = 1  # x-heights more after a word
_WORD = 5  # letters
_WIDTHS_PER_LETTER = 1.15  # the length of a row in letter widths, for each letter, with the spaces counted in
_COMPANION = -1  # in place of the index of a form that is only there to fill a row


def legibility(forms: list[Form], company: list[Form], readings: int = 2) -> Array:
    """The labeller's mean confidence in each form, set in random rows among others drawn from `company`."""
    rng = np.random.default_rng(0)
    inks = {form: resample(form.ink, _POINT_SPACING) for form in [*forms, *company]}
    sums = np.zeros(len(forms))
    for _ in range(readings):
        for group in np.array_split(rng.permutation(len(forms)), math.ceil(len(forms) / _ROW)):
            row = [(index, forms[index]) for index in group]
            if company:
                picks = rng.integers(len(company), size=_companions_for([form for _, form in row]))
                row += [(_COMPANION, company[pick]) for pick in picks]
            row = [row[place] for place in rng.permutation(len(row))]
            for (index, _), confidence in zip(row, _read([form for _, form in row], inks)):
                if index != _COMPANION:
                    sums[index] += confidence
    return sums / readings


def _companions_for(forms: list[Form]) -> int:
    """Enough to fill the row, and to keep capitals and signs in the minority, as they are in real writing."""
    not_small = sum(not form.char.islower() for form in forms)
    return max(_ROW - len(forms), 2 * not_small - len(forms) // 2)


def _read(row: list[Form], inks: dict[Form, Ink]) -> list[float]:
    """The labeller's confidence in each form of `row`, set out as a line of short words."""
    placed = []
    x = 0.0
    for index, form in enumerate(row):
        is_joined = index > 0 and form.head == End.JOINED and row[index - 1].tail == End.JOINED
        x += (0 if is_joined else _LETTER_GAP) - form.sides[0]
        placed.append(inks[form].at(inks[form].points + np.array([x, 0])))
        ends_word = (index + 1) % _WORD == 0 and form.tail != End.JOINED
        x += form.sides[1] + (_WORD_GAP if ends_word else 0)
    letters = np.repeat(np.arange(len(row)), [len(ink.points) for ink in placed])
    line = replace(level(Ink.chain(placed)), letters=letters)
    text = "".join(form.char for form in row)
    return read_back(line, text, round(_WIDTHS_PER_LETTER * len(row)), _TWO_LETTERS, every=1).tolist()
