"""Reading a line whose letters are known, to learn how legible each letter is."""

import numpy as np

from ownhand.cutting.labeller import calibrated, run_labeller
from ownhand.cutting.view import OTHER, PITCH, classes_of, view_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import counting
from ownhand.scripts import LATIN


def _accepted_classes() -> Array:
    """(classes, classes): 1 where reading the second for the first is no fault."""
    accepted = np.eye(OTHER + 1, dtype=np.float32)
    for twins in map(classes_of, LATIN.twins):
        accepted[np.ix_(twins, twins)] = 1
    return accepted


_ACCEPTED = _accepted_classes()
_EVERY = 4  # of the points is asked about, since they lie far closer than the labeller's pixels
_TWO_LETTERS = 0.5  # letter widths of disagreement about its centre, at which a letter may well be two


def part_starts(line: Ink) -> Array:
    """The indices at which a stroke begins, or passes into another letter."""
    is_start = np.diff(np.asarray(line.letters), prepend=0) != 0
    is_start[line.starts] = True
    return np.flatnonzero(is_start)


def read_back(
    line: Ink, letters: str, characters: int, two_letters: float = _TWO_LETTERS, every: int = _EVERY
) -> Array:
    """The confidence that each letter of a levelled `line` is what it should be, and is one letter.

    It is halved where the letter's points disagree about its centre by `two_letters` letter widths.
    `characters` counts the line's spaces too. Of each letter's part of a stroke, every `every`th point is asked about.
    """
    view = view_of(line, characters)
    letter_of_point = np.asarray(line.letters)
    part_lengths = np.diff(part_starts(line), append=len(letter_of_point))
    from_middle = counting(part_lengths) - np.repeat(part_lengths // 2, part_lengths)
    asked = from_middle % every == 0

    log_probs, offsets = run_labeller(view, asked)
    letter_of_point = letter_of_point[asked]
    counts = np.maximum(np.bincount(letter_of_point, minlength=len(letters)), 1)

    def mean_by_letter(values: Array) -> Array:
        return np.bincount(letter_of_point, values, len(letters)) / counts

    probabilities = (np.exp(log_probs) * _ACCEPTED[classes_of(letters)[letter_of_point]]).sum(1)
    votes = view.points[asked, 0] / PITCH + offsets
    vote_deviation = np.sqrt(np.maximum(mean_by_letter(votes**2) - mean_by_letter(votes) ** 2, 0))
    return calibrated(mean_by_letter(probabilities) / (1 + (vote_deviation / two_letters) ** 4))
