"""How legible forms are away from the words that they came from."""

import numpy as np

from ownhand.hand.forms import End, Form
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level, resample
from ownhand.reading.cuts import look
from ownhand.reading.view import PITCH, classes_of, view_of

_ROW = 24  # letters read at a time
_TWO_LETTERS = 0.3  # letter widths of disagreement about its centre, at which a form is as likely `ll` as `l`
_TWINS = [
    "oO0",
    "lI1|",
    "cC",
    "sS",
    "uU",
    "vV",
    "wW",
    "xX",
    "zZ",
    "kK",
    "pP",
    "yY",
    "'`",
]  # told apart only by their company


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
    view = view_of(level(Ink.chain(placed)), round(1.15 * len(row)))
    beliefs, offsets = look(view)
    odds, votes = np.exp(beliefs), view.points[:, 0] / PITCH + offsets
    parts = np.split(np.arange(len(odds)), np.cumsum([len(ink.points) for ink in placed])[:-1])
    twins = [next((group for group in _TWINS if form.char in group), form.char) for form in row]
    named = [odds[part][:, classes_of(group)].sum(1).mean() for part, group in zip(parts, twins)]
    return [float(sure / (1 + (votes[part].std() / _TWO_LETTERS) ** 4)) for sure, part in zip(named, parts)]
