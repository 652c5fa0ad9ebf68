"""Standing a writer's lines on y = 0, upright, with an x-height of 1."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import extents, lean, slant_of
from ownhand.letters.line import LabelledLine
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_REACH = 3.5  # core heights over which the baseline is taken to be straight
_KNOTS = 40  # places along a line at which the baseline is fitted
_TOLERANCES = (1.0, 0.4, 0.25)  # x-heights from the baseline at which a foot is an outlier, in each round
_SLOPE_RIDGE = 0.3  # in units of _REACH squared, which keeps the baseline level where letters are few
_TALL_WEIGHT = 0.3  # of a tall or falling letter in the x-height, against a short one
_DESCENDER_WEIGHT = 0.05  # of a falling letter in the baseline, since loops vary in length
_LEAST_WEIGHT = 0.02  # added to each confidence, so that a line that is all in doubt still has a baseline
# A line's slant is its writer's, moved toward what the line itself shows.
_MOST_DEPARTURE = 0.3  # as a tangent
_LETTERS_TO_TRUST = 50  # a line is trusted by its number of letters over this
_MOST_TRUST = 0.6


@dataclass(frozen=True, eq=False)
class Normalised:
    """The lines' ink, the x-height that each had, the slant that was taken out, and how far the baselines
    wandered, in x-heights. `baselines` are (n, 2) points along each line as it was, in its levelled coordinates.
    """

    inks: list[Ink]
    sizes: list[float]
    slant: float
    drift: float
    baselines: list[Array]


def normalise(samples: list[LabelledLine]) -> Normalised:
    """One writer's lines in the units of the engines."""
    boxes = [letter_boxes(sample) for sample in samples]
    slant = slant_of(Ink.chain([sample.ink for sample in samples]))
    sizes = _x_heights(samples, boxes)
    inks = []
    drifts = []
    baselines = []
    for sample, line_boxes, size in zip(samples, boxes, sizes):
        knots, baseline = _baseline(sample, line_boxes, size)
        x, y = sample.ink.points.T
        on_baseline = np.c_[x, y - np.interp(x, knots, baseline)] / size
        inks.append(sample.ink.at(lean(on_baseline, -_slant_of_line(sample, slant))))
        drifts.append(baseline.std() / size)
        baselines.append(np.c_[knots, baseline])
    return Normalised(inks, sizes, slant, float(np.median(drifts)), baselines)


def letter_boxes(sample: LabelledLine) -> Array:
    """(letters, 3) Each letter's mean x, top and bottom. One that has no ink has its bottom above its top."""
    letters = np.asarray(sample.ink.letters)
    count = len(sample.confidence)
    x, y = sample.ink.points.T
    mean_x = np.bincount(letters, x, count) / np.maximum(np.bincount(letters, minlength=count), 1)
    top, bottom = extents(letters, y, count)
    return np.c_[mean_x, top, bottom]


def _slant_of_line(sample: LabelledLine, writers_slant: float) -> float:
    departure = np.clip(slant_of(sample.ink) - writers_slant, -_MOST_DEPARTURE, _MOST_DEPARTURE)
    trust = min(len(sample.confidence) / _LETTERS_TO_TRUST, _MOST_TRUST)
    return writers_slant + departure * trust


def _weighted_median(values: Array, weights: Array) -> float:
    order = values.argsort()
    totals = (weights[order] + 1e-6).cumsum()
    return float(values[order[totals.searchsorted(totals[-1] / 2)]])


def _x_heights(samples: list[LabelledLine], boxes: list[Array]) -> list[float]:
    """Each line's x-height, by a median polish of log height = line + character.

    So a line of capitals is sized by the writer's other capitals.
    """
    seen = [
        (line, char, math.log(bottom - top), sure * (1 if char in LATIN.short else _TALL_WEIGHT))
        for line, (sample, of_line) in enumerate(zip(samples, boxes))
        for char, (_, top, bottom), sure in zip(letters_of(sample.text), of_line.tolist(), sample.confidence.tolist())
        if char.isalnum() and char in LATIN.zones and char not in LATIN.uneven_height and bottom > top
    ]
    if not seen:
        return [1.0] * len(samples)
    lines, chars, log_heights, weights = map(np.array, zip(*seen))
    of_line = defaultdict(list)
    of_char = defaultdict(list)
    for index, (line, char) in enumerate(zip(lines.tolist(), chars.tolist())):
        of_line[line].append(index)
        of_char[char].append(index)

    line_effects = np.zeros(len(samples))
    char_effects = np.log([LATIN.zones[char].top - LATIN.zones[char].bottom for char in chars])  # for each letter
    for _ in range(2):
        for line, members in of_line.items():
            residuals = log_heights[members] - char_effects[members]
            line_effects[line] = _weighted_median(residuals, weights[members])
        for members in of_char.values():
            residuals = log_heights[members] - line_effects[lines[members]]
            char_effects[members] = _weighted_median(residuals, weights[members])
    return np.exp(line_effects).tolist()


def _foot_of(char: str) -> tuple[float, float]:
    """How many x-heights above the baseline the foot of `char` stands, and how much it says about the baseline."""
    if not char.isalnum() or char not in LATIN.zones:
        return 0, 0
    bottom = LATIN.zones[char].bottom
    return bottom, 1 if bottom == 0 else _DESCENDER_WEIGHT


def _baseline(sample: LabelledLine, boxes: Array, size: float) -> tuple[Array, Array]:
    """Places along the line and the baseline's y at each, by robust local linear regression on the letters' feet."""
    x, tops, bottoms = boxes.T
    rises, reliabilities = np.array([_foot_of(char) for char in letters_of(sample.text)]).reshape(-1, 2).T
    weights = (sample.confidence + _LEAST_WEIGHT) * reliabilities
    weights[bottoms < tops] = 0
    knots = np.linspace(0, sample.ink.points[:, 0].max(), _KNOTS)
    if not weights.any():
        return knots, np.full(_KNOTS, size / 2)

    feet = bottoms + size * rises
    baseline = np.full(_KNOTS, _weighted_median(feet, weights))
    offsets = (x - knots[:, None]) / _REACH
    kernel = np.exp(-0.5 * offsets**2) + 1e-4  # never 0, so that a knot in a long gap still has letters
    for tolerance in _TOLERANCES:
        residuals = (feet - np.interp(x, knots, baseline)) / (tolerance * size)
        local = weights / (1 + residuals**2) ** 2 * kernel + 1e-12  # Geman-McClure weights, (knots, letters)
        total = local.sum(1)
        first_moment = (local * offsets).sum(1)
        second_moment = (local * (offsets**2 + _SLOPE_RIDGE)).sum(1)
        determinant = total * second_moment - first_moment**2
        baseline = (second_moment * (local @ feet) - first_moment * ((local * offsets) @ feet)) / determinant
    return knots, baseline
