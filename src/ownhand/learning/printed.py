"""Telling printed lines from handwritten ones: type stands on one line, and its stems are parallel."""

import numpy as np

from ownhand.ink.geometry import headings
from ownhand.letters.line import LabelledLine, Medium
from ownhand.letters.normalising import letter_boxes
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_AMONG_HANDWRITING = 0.21  # looseness below which a line is print, if it stands out from the page's handwriting
_SURELY = 0.15  # and below which a whole page is, however neat a hand may be


def looseness(sample: LabelledLine) -> float:
    """The step from each letter's foot to the next, over the share of stems at one angle. NaN for a very short line."""
    boxes = letter_boxes(sample)
    normalised = [char.isalnum() and char not in LATIN.off_baseline for char in letters_of(sample.text)]
    _, tops, feet = boxes[(boxes[:, 2] > boxes[:, 1]) & normalised].T
    dx, dy = headings(sample.ink, 3).T
    angles = np.arctan(dx[np.abs(dy) > 0.85] / dy[np.abs(dy) > 0.85])
    if len(feet) < 4 or not len(angles):
        return np.nan
    steps = np.minimum(np.abs(np.diff(feet)) / np.percentile(feet - tops, 25), 0.25).mean()
    return float(steps / max((np.abs(angles[:, None] - np.linspace(-0.5, 0.5, 101)) < 0.04).mean(0).max(), 0.01))


def handwritten(samples: list[LabelledLine]) -> list[LabelledLine]:
    """Those of one source's lines that are not printed. Pen ink never is."""
    values = np.array(
        [
            np.nan if sample.origin.medium == Medium.PEN or sample.is_spelt_out else looseness(sample)
            for sample in samples
        ]
    )
    known = values[~np.isnan(values)]
    if not len(known):
        return samples
    if np.percentile(known, 75) < _SURELY:
        return []
    limit = min(_AMONG_HANDWRITING, 0.4 * np.percentile(known, 80))
    return [sample for sample, value in zip(samples, values) if not value < limit]
