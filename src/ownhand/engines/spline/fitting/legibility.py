"""Reading our own letters back, to know how legible they are."""

from dataclasses import replace

import numpy as np

from ownhand.cutting.readback import read_back
from ownhand.engines.spline.forms.form import End, Form
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level, resample

_ROW = 24  # letters read at a time
_TWO_LETTERS = 0.3  # letter widths of disagreement about its centre, at which a form is as likely `ll` as `l`


def legibility(forms: list[Form], company: list[Form], readings: int = 2) -> Array:
    """The labeller's mean confidence in each form, set in random rows among others drawn from `company`."""
    rng, sums = np.random.default_rng(0), np.zeros(len(forms))
    inks = {form: resample(form.ink, 0.12) for form in [*forms, *company]}
    for _ in range(readings):
        for group in np.array_split(rng.permutation(len(forms)), -(-len(forms) // _ROW)):
            row = [(at, forms[at]) for at in group]
            wanted = max(_ROW - len(row), 2 * sum(not form.char.islower() for _, form in row) - len(row) // 2)
            row += [(-1, company[at]) for at in rng.integers(len(company), size=wanted)] if company else []
            row = [row[at] for at in rng.permutation(len(row))]
            confidences = _read([form for _, form in row], inks)
            for (at, _), confidence in zip(row, confidences):
                sums[at] += confidence * (at >= 0)
    return sums / readings


def _read(row: list[Form], inks: dict[Form, Ink]) -> list[float]:
    placed, left = [], 0.0
    for index, form in enumerate(row):
        joined = index > 0 and form.head == End.JOINED and row[index - 1].tail == End.JOINED
        left += (0 if joined else 0.25) - form.sides[0]
        placed.append(inks[form].at(inks[form].points + np.array([left, 0])))
        left += form.sides[1] + (index % 5 == 4 and form.tail != End.JOINED)
    letters = np.repeat(np.arange(len(row)), [len(ink.points) for ink in placed])
    line = replace(level(Ink.chain(placed)), letters=letters)
    return read_back(line, "".join(form.char for form in row), round(1.15 * len(row)), _TWO_LETTERS).tolist()
