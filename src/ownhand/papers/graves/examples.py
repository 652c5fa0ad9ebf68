"""A line as Graves's network sees it."""

from dataclasses import dataclass

import numpy as np

from ownhand.engines.neural.tokens import codes_of
from ownhand.ink import Array
from ownhand.ink.knots import knots_of
from ownhand.letters.line import LabelledLine

DELAYED = -1  # the place in the text of a dot or bar that the writer went back to add


@dataclass(frozen=True, eq=False)
class Example:
    """`pen` (n, 3) has each move, and whether it ends a stroke. `places` is the index in `text` of each."""

    text: Array
    pen: Array
    places: Array


def text_codes(text: str) -> Array:
    """Each word's codes, and then 0 for its space."""
    return np.concatenate([np.r_[codes_of([word])[:, 1], 0] for word in text.split()]).astype(np.int64)


def example_of(line: LabelledLine) -> Example:
    """`line` is cut into letters."""
    knots = knots_of(line.ink)
    letters = np.asarray(knots.letters)
    text = text_codes(line.text)
    is_delayed = letters < np.maximum.accumulate(letters)
    places = np.where(is_delayed, DELAYED, np.flatnonzero(text)[letters])

    moves = np.diff(knots.points, axis=0, prepend=[[-1, 0]])
    lifts = np.isin(np.arange(len(letters)), knots.ends - 1)
    return Example(text, np.c_[moves, lifts].astype(np.float32), places)
