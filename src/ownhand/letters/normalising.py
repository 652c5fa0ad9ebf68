"""Standing a writer's lines on y = 0, upright, with an x-height of 1."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import extents, lean, slant_of
from ownhand.letters.line import LabelledLine
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_REACH = 3.5  # spreads over which the baseline is taken to be straight


@dataclass(frozen=True, eq=False)
class Normalised:
    """The lines' ink, the x-height that each had, the slant that was taken out, and how far the baselines
    wandered, in x-heights.
    """

    inks: list[Ink]
    sizes: list[float]
    slant: float
    drift: float


def _median(values: Array, weights: Array) -> float:
    return float(np.quantile(values, 0.5, weights=weights + 1e-6, method="inverted_cdf"))


def letter_boxes(sample: LabelledLine) -> Array:
    """Each letter's mean x, top and bottom."""
    letters, (x, y), count = np.asarray(sample.ink.letters), sample.ink.points.T, len(sample.confidence)
    top, bottom = extents(letters, y, count)
    return np.c_[np.bincount(letters, x, count) / np.maximum(np.bincount(letters, minlength=count), 1), top, bottom]


def _x_heights(samples: list[LabelledLine], boxes: list[Array]) -> list[float]:
    """Fits log height = line + character, so that a line of capitals is sized by the writer's other capitals."""
    seen = [
        (line, char, np.log(bottom - top), confidence * (1 if char in LATIN.short else 0.3))
        for line, (sample, box) in enumerate(zip(samples, boxes))
        for char, (_, top, bottom), confidence in zip(letters_of(sample.text), box, sample.confidence)
        if char.isalnum() and char in LATIN.zones and char not in LATIN.uneven_height and bottom > top
    ]
    if not seen:
        return [1.0] * len(samples)
    lines, chars, heights, weights = map(np.array, zip(*seen))
    usual = np.log([LATIN.zones[char].top - LATIN.zones[char].bottom for char in chars])
    own, sizes, of_char, of_line = usual.copy(), np.zeros(len(samples)), defaultdict(list), defaultdict(list)
    for index, (line, char) in enumerate(zip(lines, chars)):
        of_line[line].append(index)
        of_char[char].append(index)
    for _ in range(2):
        for line, at in of_line.items():
            sizes[line] = _median(heights[at] - own[at], weights[at])
        for at in of_char.values():
            own[at] = _median(heights[at] - sizes[lines[at]], weights[at])
    return np.exp(sizes).tolist()


def _baseline(sample: LabelledLine, boxes: Array, size: float) -> tuple[Array, Array]:
    """Places along the line and the baseline's height at each, by robust local regression on the letters' feet."""
    zones = [LATIN.zones.get(char) if char.isalnum() else None for char in letters_of(sample.text)]
    weights = (sample.confidence + 0.02) * [0 if not zone else 1 if zone.bottom == 0 else 0.05 for zone in zones]
    weights[boxes[:, 2] < boxes[:, 1]] = 0
    places = np.linspace(0, sample.ink.points[:, 0].max(), 40)
    if not weights.any():
        return places, np.full(len(places), size / 2)
    x, feet = boxes[:, 0], boxes[:, 2] + size * np.array([zone.bottom if zone else 0 for zone in zones])
    heights = np.full(len(places), _median(feet, weights))
    apart = (x - places[:, None]) / _REACH
    for tolerance in (1.0, 0.4, 0.25):
        misses = (feet - np.interp(x, places, heights)) / (tolerance * size)
        near = weights / (1 + misses**2) ** 2 * (np.exp(-0.5 * apart**2) + 1e-4) + 1e-12
        total, first, second = near.sum(1), (near * apart).sum(1), (near * (apart**2 + 0.3)).sum(1)
        heights = (second * (near @ feet) - first * ((near * apart) @ feet)) / (total * second - first**2)
    return places, heights


def normalise(samples: list[LabelledLine]) -> Normalised:
    """One writer's lines in the units of the engines."""
    boxes = [letter_boxes(sample) for sample in samples]
    slant = slant_of(Ink.chain([sample.ink for sample in samples]))
    inks, drifts, sizes = [], [], _x_heights(samples, boxes)
    for sample, box, size in zip(samples, boxes, sizes):
        places, heights = _baseline(sample, box, size)
        x, y = sample.ink.points.T
        own_slant = slant + np.clip(slant_of(sample.ink) - slant, -0.3, 0.3) * min(len(sample.confidence) / 50, 0.6)
        inks.append(sample.ink.at(lean(np.c_[x, y - np.interp(x, places, heights)] / size, -own_slant)))
        drifts.append(heights.std() / size)
    return Normalised(inks, sizes, slant, float(np.median(drifts)))
