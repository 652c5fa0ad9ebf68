"""Telling the typed letters in an archive from the handwritten ones: a typewriter moves on by one pitch for any key."""

import numpy as np

from ownhand.corpora.corpus import evenly
from ownhand.ink import Array
from ownhand.ink.geometry import extents
from ownhand.letters.line import LabelledLine

_MOST_UNEVENNESS = 0.085  # of the pitch; typed letters measure about 0.05, and all but the evenest hands over 0.1
_LEAST_PAIRS = 12  # of neighbouring letters, for a line to count
_LEAST_LINES = 3
_LINES_TRIED = 20


def is_typewritten(lines: list[LabelledLine]) -> bool:
    """Whether one writer's cut lines are. Worn type stands too unevenly on its line to be known as print is."""
    pitches = [found for found in map(_pitches_in, evenly(lines, _LINES_TRIED)) if len(found) >= _LEAST_PAIRS]
    unevenness = [np.median(np.abs(of_line / np.median(of_line) - 1)) for of_line in pitches]
    return len(unevenness) >= _LEAST_LINES and bool(np.median(unevenness) < _MOST_UNEVENNESS)


def _pitches_in(line: LabelledLine) -> Array:
    """From the centre of each letter or digit to that of the next in its word."""
    columns = np.flatnonzero([not char.isspace() for char in line.text])
    left, right = extents(np.asarray(line.ink.letters), line.ink.points[:, 0], len(columns))
    usable = (right > left) & [line.text[column].isalnum() for column in columns]
    return np.diff((left + right) / 2)[(np.diff(columns) == 1) & usable[1:] & usable[:-1]]
