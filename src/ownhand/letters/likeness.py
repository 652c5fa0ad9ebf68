"""How alike two people's writing is, letter by letter. It ranks; it is no forensic evidence."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, lean
from ownhand.letters.extraction import letters_in
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine
from ownhand.letters.normalising import normalise

_MOST = 14  # samples of one letter
_SCATTER = np.array([0.1, 0.15, 0.25, 0.08])  # of each habit within one writer
_HABITS = [
    ("leans further left", "leans further right"),
    ("joins fewer letters", "joins more letters"),
    ("leaves narrower spaces", "leaves wider spaces"),
    ("sets letters closer", "sets letters further apart"),
]
_HABIT_WEIGHT = 0.005  # against the log of the distance between letters


@dataclass(frozen=True, eq=False)
class Traits:
    """The shapes of each letter's samples; and the slant, share of joins, log of the space, and gap between letters."""

    shapes: dict[str, Array]
    habits: Array


def _shape(ink: Ink) -> Array:
    """How much of a letter's ink runs in each direction at each place. Stroke order plays no part."""
    (x, y), (dx, dy) = ink.points.T, headings(ink).T
    column = np.clip(np.rint((x - x.mean()) / 0.2 + 8), 0, 16)
    row = np.rint(np.interp(y, [-4, -1.2, 0.2, 3], [0, 8, 15, 23]))  # finer about the x-height
    counts = np.zeros((17, 24, 8), np.float32)
    np.add.at(counts, tuple(np.array([column, row, np.rint(np.arctan2(dy, dx) / np.pi * 8) % 8], int)), 1)
    return np.sqrt(gaussian_filter(counts, (1, 1, 0.5), mode=("constant", "constant", "wrap")).ravel() / len(x))


def traits_of(samples: list[LabelledLine]) -> Traits:
    normalised, shapes, pairs = normalise(samples), defaultdict[str, list[Array]](list), []
    for sample, ink in zip(samples, normalised.inks):
        letters, own = letters_in(ink, sample.text, sample.confidence)
        pairs += own
        for letter in letters:
            if letter.confidence > LEAST_CONFIDENCE and letter.char.isalnum() and len(shapes[letter.char]) < _MOST:
                shapes[letter.char].append(_shape(letter.ink.at(lean(letter.ink.points, normalised.slant))))
    inside, space = [pair for pair in pairs if not pair.spaced], np.median([1.5, *(p.gap for p in pairs if p.spaced)])
    joined, gap = np.mean([0.5, *(pair.joined for pair in inside)]), np.median([0.1, *(pair.gap for pair in inside)])
    return Traits(
        {char: np.stack(own) for char, own in shapes.items()},
        np.array([normalised.slant, joined, np.log(max(space, 0.3)), gap]),
    )


def compared(sample: Traits, candidates: list[Traits]) -> list[tuple[float, list[str]]]:
    """Each candidate's distance from `sample`, infinite if they share no letter, and how it differs most."""
    table = {char: np.full(len(candidates), np.nan) for char in sample.shapes}
    for at, candidate in enumerate(candidates):
        for char in sample.shapes.keys() & candidate.shapes.keys():
            apart = np.linalg.norm(sample.shapes[char][:, None] - candidate.shapes[char], axis=2)
            table[char][at] = np.log(0.6 * apart.min(1) + 0.4 * apart.mean(1) + 1e-3).mean()
    shown = {char: own for char, own in table.items() if not np.isnan(own).all()}
    results = []
    for at, candidate in enumerate(candidates):
        shared = sorted((char for char in shown if not np.isnan(shown[char][at])), key=lambda char: -shown[char][at])
        if not shared:
            results.append((float("inf"), ["has no letter in common"]))
            continue
        letters = [own[at] if char in shared else np.nanmean(own) for char, own in shown.items()]  # a lack is no sign
        steps = (candidate.habits - sample.habits) / _SCATTER
        distance = (
            np.average(letters, weights=[len(sample.shapes[char]) for char in shown])
            + _HABIT_WEIGHT * (steps**2).clip(0, 9).sum()
        )
        notes = [
            _HABITS[index][int(steps[index] > 0)] for index in np.argsort(-np.abs(steps)) if abs(steps[index]) > 1.5
        ]
        results.append((float(np.exp(distance)), [*notes, f"differs most in {' '.join(shared[:3])}"]))
    return results
