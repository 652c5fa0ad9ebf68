"""Telling printed lines from handwritten ones: type stands on one line, and its stems are parallel."""

import numpy as np

from ownhand.ink.geometry import headings
from ownhand.letters.line import LabelledLine, Medium
from ownhand.letters.normalising import letter_boxes
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_AMONG_HANDWRITING = 0.21  # looseness below which a line is print, if it stands out from the page's handwriting
_SURELY = 0.15  # and below which a whole page is, however neat a hand may be
_STANDING_OUT = 0.4  # of the looseness of the page's handwriting
_FEWEST_LETTERS = 4
_LARGEST_STEP = 0.25  # x-heights between two feet; a larger step counts as this much, since it may be a bad cut
_STEEP = 0.85  # the vertical part of a unit heading, above which ink is part of a stem
_STEM_ANGLES = np.linspace(-0.5, 0.5, 101)  # radians from upright
_PARALLEL = 0.04  # radians


def looseness(sample: LabelledLine) -> float:
    """The step from each letter's foot to the next, over the share of stems at one angle. NaN for a very short line."""
    _, tops, feet = letter_boxes(sample).T
    on_baseline = [char.isalnum() and char not in LATIN.off_baseline for char in letters_of(sample.text)]
    usable = (feet > tops) & on_baseline
    dx, dy = headings(sample.ink, 3).T
    in_stem = np.abs(dy) > _STEEP
    if usable.sum() < _FEWEST_LETTERS or not in_stem.any():
        return np.nan
    x_height = np.percentile(feet[usable] - tops[usable], 25)  # the shorter letters have neither stem nor loop
    mean_step = np.minimum(np.abs(np.diff(feet[usable])) / x_height, _LARGEST_STEP).mean()
    angles = np.arctan(dx[in_stem] / dy[in_stem])
    share_parallel = (np.abs(angles[:, None] - _STEM_ANGLES) < _PARALLEL).mean(0).max()
    return float(mean_step / max(share_parallel, 0.01))


def handwritten(samples: list[LabelledLine]) -> list[LabelledLine]:
    """Those of one source's lines that are not printed. A line that cannot be judged is kept."""
    values = np.array([looseness(sample) if _may_be_print(sample) else np.nan for sample in samples])
    known = values[~np.isnan(values)]
    if not len(known):
        return samples
    if np.percentile(known, 75) < _SURELY:
        return []
    of_handwriting = np.percentile(known, 80)  # high, since most of a form's lines may be print
    limit = min(_AMONG_HANDWRITING, _STANDING_OUT * of_handwriting)
    return [sample for sample, value in zip(samples, values) if np.isnan(value) or value >= limit]


def _may_be_print(sample: LabelledLine) -> bool:
    """Pen ink never is, and a row of single letters shows too little to tell."""
    return sample.origin.medium != Medium.PEN and not sample.is_spelt_out
