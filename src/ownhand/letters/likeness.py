"""How alike two people's writing is, letter by letter. It ranks; it is no forensic evidence."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, lean
from ownhand.letters.extraction import Pair, letters_in
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine
from ownhand.letters.normalising import normalise

_MOST_SAMPLES = 14  # of one letter
_HABIT_WEIGHT = 0.005  # of a habit's squared z-score, against the log of the distance between letters
_MOST_Z = 3  # so that one habit cannot outweigh the letters
_NOTABLE_Z = 1.5  # above which a habit is named as a difference
_NAMED_LETTERS = 3
_NEAREST_SHARE = 0.6  # of a letter's distance that is to the nearest sample; the rest is the mean to them all

# A letter's shape is a histogram over columns, rows and directions.
_COLUMNS = 17
_COLUMN_WIDTH = 0.2  # x-heights
_ROWS = 24
_ROW_HEIGHTS = (-4, -1.2, 0.2, 3)  # the y of these rows, which are finest about the x-height:
_ROW_NUMBERS = (0, 8, 15, _ROWS - 1)
_DIRECTIONS = 8  # in half a turn
_BLUR = (1, 1, 0.5)  # bins


class _Habit(NamedTuple):
    """How much a habit varies within one writer, and how to say that a candidate has less or more of it."""

    scatter: float
    less: str
    more: str


_HABITS = (
    _Habit(0.1, "leans further left", "leans further right"),
    _Habit(0.15, "joins fewer letters", "joins more letters"),
    _Habit(0.25, "leaves narrower spaces", "leaves wider spaces"),
    _Habit(0.08, "sets letters closer", "sets letters further apart"),
)


@dataclass(frozen=True, eq=False)
class Traits:
    """The shapes of each letter's samples; and the slant, share of joins, log of the space, and gap between letters."""

    shapes: dict[str, Array]
    habits: Array


def traits_of(samples: list[LabelledLine]) -> Traits:
    normalised = normalise(samples)
    shapes: dict[str, list[Array]] = defaultdict(list)
    pairs = []
    for sample, ink in zip(samples, normalised.inks):
        confidence = sample.confidence.copy()
        confidence[list(sample.dropped)] = 0
        letters, neighbours = letters_in(ink, sample.text, confidence)
        pairs += [pair for pair in neighbours if {pair.first.place[1], pair.second.place[1]}.isdisjoint(sample.dropped)]
        for letter in letters:
            is_usable = letter.confidence > LEAST_CONFIDENCE and letter.char.isalnum()
            if is_usable and len(shapes[letter.char]) < _MOST_SAMPLES:
                slanted = letter.ink.at(lean(letter.ink.points, normalised.slant))
                shapes[letter.char].append(_shape(slanted))
    return Traits({char: np.stack(group) for char, group in shapes.items()}, _habits(pairs, normalised.slant))


def _shape(ink: Ink) -> Array:
    """How much of a letter's ink runs in each direction at each place. Stroke order plays no part."""
    x, y = ink.points.T
    dx, dy = headings(ink).T
    column = np.clip(np.rint((x - x.mean()) / _COLUMN_WIDTH + _COLUMNS // 2), 0, _COLUMNS - 1)
    row = np.rint(np.interp(y, _ROW_HEIGHTS, _ROW_NUMBERS))
    direction = np.rint(np.arctan2(dy, dx) / np.pi * _DIRECTIONS) % _DIRECTIONS
    counts = np.zeros((_COLUMNS, _ROWS, _DIRECTIONS), np.float32)
    np.add.at(counts, (column.astype(int), row.astype(int), direction.astype(int)), 1)
    blurred = gaussian_filter(counts, _BLUR, mode=("constant", "constant", "wrap"))
    return np.sqrt(blurred.ravel() / len(x))  # so that Euclidean distances are Hellinger's


def _habits(pairs: list[Pair], slant: float) -> Array:
    """The values of `_HABITS`. Each starts from one usual value, so that a sample with no pairs has them too."""
    inside_words = [pair for pair in pairs if not pair.spaced]
    share_joined = np.mean([0.5, *(pair.joined for pair in inside_words)])
    word_gap = np.median([1.5, *(pair.gap for pair in pairs if pair.spaced)])
    letter_gap = np.median([0.1, *(pair.gap for pair in inside_words)])
    return np.array([slant, share_joined, np.log(max(word_gap, 0.3)), letter_gap])


def compare_traits(sample: Traits, candidates: list[Traits]) -> list[tuple[float, list[str]]]:
    """Each candidate's distance from `sample`, infinite if they share no letter, and how it differs most."""
    by_candidate = [_letter_distances(sample, candidate) for candidate in candidates]
    # A candidate that lacks a letter is given the mean of the others, since a lack is no sign of anything.
    usual = {}
    for char in sample.shapes:
        if known := [distances[char] for distances in by_candidate if char in distances]:
            usual[char] = np.mean(known)
    weights = [len(sample.shapes[char]) for char in usual]

    results = []
    for candidate, distances in zip(candidates, by_candidate):
        if not distances:
            results.append((float("inf"), ["has no letter in common"]))
            continue
        of_letters = np.average([distances.get(char, usual[char]) for char in usual], weights=weights)
        z_scores = (candidate.habits - sample.habits) / [habit.scatter for habit in _HABITS]
        of_habits = _HABIT_WEIGHT * np.minimum(z_scores**2, _MOST_Z**2).sum()
        results.append((float(np.exp(of_letters + of_habits)), _differences(z_scores, distances)))
    return results


def _letter_distances(sample: Traits, candidate: Traits) -> dict[str, float]:
    """The mean log distance from the sample's shapes to the candidate's, for each letter that both have."""
    distances = {}
    for char, shapes in sample.shapes.items():
        if char in candidate.shapes:
            apart = np.linalg.norm(shapes[:, None] - candidate.shapes[char], axis=2)
            blended = _NEAREST_SHARE * apart.min(1) + (1 - _NEAREST_SHARE) * apart.mean(1)
            distances[char] = float(np.log(blended + 1e-3).mean())
    return distances


def _differences(z_scores: Array, letter_distances: dict[str, float]) -> list[str]:
    """In words, the habits that differ notably, greatest first; then the letters that differ most."""
    notes = []
    for index in np.argsort(-np.abs(z_scores)):
        if abs(z_scores[index]) > _NOTABLE_Z:
            habit = _HABITS[index]
            notes.append(habit.more if z_scores[index] > 0 else habit.less)
    furthest = sorted(letter_distances, key=lambda char: -letter_distances[char])[:_NAMED_LETTERS]
    return [*notes, f"differs most in {' '.join(furthest)}"]
