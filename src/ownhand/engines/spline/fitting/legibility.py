"""Reading our own letters back, to know how legible they are."""

from dataclasses import replace

import numpy as np

from ownhand.cutting.cuts import look
from ownhand.cutting.view import OTHER, PITCH, classes_of, view_of
from ownhand.engines.spline.forms.form import End, Form
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import counting, level, resample
from ownhand.scripts import LATIN

_ROW = 24  # letters read at a time
_TWO_LETTERS = 0.3  # letter widths of disagreement about its centre, at which a form is as likely `ll` as `l`
_ALIKE = np.eye(OTHER + 1, dtype=np.float32)
for _twins in map(classes_of, LATIN.twins):
    _ALIKE[np.ix_(_twins, _twins)] = 1


def legibility(forms: list[Form], company: list[Form], readings: int = 2) -> Array:
    """The labeller's mean belief in each form, set in random rows among others drawn from `company`."""
    rng, sums = np.random.default_rng(0), np.zeros(len(forms))
    inks = {form: resample(form.ink, 0.12) for form in [*forms, *company]}
    for _ in range(readings):
        for group in np.array_split(rng.permutation(len(forms)), -(-len(forms) // _ROW)):
            row = [(at, forms[at]) for at in group]
            wanted = max(_ROW - len(row), 2 * sum(not form.char.islower() for _, form in row) - len(row) // 2)
            row += [(-1, company[at]) for at in rng.integers(len(company), size=wanted)] if company else []
            row = [row[at] for at in rng.permutation(len(row))]
            beliefs = _read([form for _, form in row], inks)
            for (at, _), belief in zip(row, beliefs):
                sums[at] += belief * (at >= 0)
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


def read_back(line: Ink, letters: str, characters: int, two_letters: float, every: int = 1) -> Array:
    """The belief that each letter of a levelled `line` is what it should be, and is one letter.

    It is halved where the letter's points disagree about its centre by `two_letters` letter widths.
    `characters` counts the line's spaces too. Of each stretch of a stroke, every `every`th point is asked about.
    """
    view, labels = view_of(line, characters), np.asarray(line.letters)
    lengths: Array = np.diff(np.union1d(np.flatnonzero(np.diff(labels)) + 1, np.r_[0, line.ends]))
    asked = (counting(lengths) - np.repeat(lengths // 2, lengths)) % every == 0
    beliefs, offsets = look(view, asked)
    labels, votes = labels[asked], view.points[asked, 0] / PITCH + offsets
    named = (np.exp(beliefs) * _ALIKE[classes_of(letters)[labels]]).sum(1)
    counts = np.maximum(np.bincount(labels, minlength=len(letters)), 1)
    sure, centres, squares = (np.bincount(labels, own, len(letters)) / counts for own in (named, votes, votes**2))
    return sure / (1 + (np.sqrt(np.maximum(squares - centres**2, 0)) / two_letters) ** 4)
