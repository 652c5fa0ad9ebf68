"""How one writer's line swells and fades: a linear model of width and tone, and the noise that it leaves unexplained.

Ink here is in x-heights, and leans as it does on the page. Width and tone are multiples of the pen's usual ones.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ownhand.ink.geometry import neighbours, resample
from ownhand.ink.strokes import Array, Ink

STEP = 0.16  # x-heights between samples of noise, which is about as close as the points of written ink lie
_MOST_SAMPLES = 4096  # of noise: two or three lines of writing, so no repeat can be seen
_FEWEST_SAMPLES = 200  # about three words; fewer say little of a writer
_LANDING = 0.25  # x-heights from a stroke's start over which the pen settles
_LIFTING = 0.35  # x-heights before a stroke's end over which it leaves the paper
_LONGEST_DOT = 0.3  # x-heights
_RIDGE = 5.0  # samples' worth of belief that a feature has no effect, for one that the writing hardly shows
_FINE_WINDOW = 3  # samples; a reused letter keeps no detail that is finer
_LARGEST = 10  # of any weight or noise; a file with more is damaged
_STROKE_HASH = np.array([7919.0, 104729.0])  # for each x-height of x and y; any large, unrelated numbers would do

# A stylus's pressure becomes width and tone by these gains, with which it varies about as much as a scanned ballpoint.
_WIDTH_GAIN = 0.6
_TONE_GAIN = 0.5
_HARDEST = 3  # times the mean pressure; more is a sensor's glitch
_USUAL_PRESSURE = 0.5  # of a stylus's range, as pointer events have it


def pressed(strokes: Iterable[ArrayLike]) -> Ink:
    """Ink from strokes whose rows are x, y and perhaps pressure, in any unit, or NaN.

    A stroke whose pressure never changes came from a mouse or a finger, so its width and tone are left unknown.
    """
    with np.errstate(over="ignore"):  # a file's absurd number becomes infinite
        arrays = [array for stroke in strokes if (array := np.asarray(stroke, np.float32)).size]
    ink = Ink.of(array[:, :2] for array in arrays)
    if not any(array.shape[1] > 2 for array in arrays):
        return ink
    pressure = np.concatenate([array[:, 2] if array.shape[1] > 2 else np.full(len(array), np.nan) for array in arrays])
    pressure[np.isinf(pressure) | (pressure < 0)] = np.nan
    changes = np.fmax.reduceat(pressure, ink.starts) > np.fmin.reduceat(pressure, ink.starts)
    if not changes.any():
        return ink
    pressure[~changes[ink.stroke_of_point]] = np.nan
    excess = (np.minimum(pressure / np.nanmean(pressure, dtype=float), _HARDEST) - 1).astype(np.float32)
    return replace(ink, width=1 + _WIDTH_GAIN * excess, tone=1 + _TONE_GAIN * excess)


def pressure_of(width: Array) -> Array:
    """The pressure from 0 to 1 that `pressed` would turn into this width. It is never 0, which means a lifted pen."""
    return np.clip(_USUAL_PRESSURE * (1 + (width - 1) / _WIDTH_GAIN), 0.01, 1)


class Motion(NamedTuple):
    """What the pen is doing at each point. Apart from `along`, each value lies between -1 and 1."""

    along: Array
    """The distance from the stroke's start."""
    rightward: Array
    downward: Array
    turning: Array
    """0 on a straight line, and 1 where the pen doubles back."""
    landing: Array
    lifting: Array
    dot: Array

    @classmethod
    def of(cls, ink: Ink) -> Motion:
        stroke = ink.stroke_of_point
        travelled = np.cumsum(ink.steps)
        along = (travelled - travelled[ink.starts][stroke]).astype(np.float32)
        length = along[ink.ends - 1][stroke]
        is_dot = length < _LONGEST_DOT

        before, after = neighbours(ink)
        x, y = np.ascontiguousarray(ink.points.T)
        across, down = x[after] - x[before], y[after] - y[before]
        chord = np.maximum(np.sqrt(across**2 + down**2), 1e-6)
        arc = np.maximum(along[after] - along[before], chord)
        turning = np.sqrt(1 - (chord / arc) ** 2)  # the sine of half the turn

        landing = np.exp(-along / _LANDING) * ~is_dot
        lifting = np.exp((along - length) / _LIFTING) * ~is_dot
        return cls(along, across / chord, down / chord, turning, landing, lifting, is_dot.astype(np.float32))

    @property
    def features(self) -> Array:
        """(features, points) The terms of the linear model, in the order of a model's `weights`."""
        upright = self.downward**2 - self.rightward**2  # these two tell a stroke's axis, whichever way it was drawn
        diagonal = 2 * self.rightward * self.downward
        headings = [self.rightward, self.downward, upright, diagonal]
        return np.stack([np.ones_like(self.along), *headings, self.turning, self.landing, self.lifting, self.dot])


_USUAL_WEIGHTS = (  # for width and tone; chosen by eye, beside scans of ballpoint writing
    (1.0, 1.0),  # constant
    (0.0, 0.0),  # rightward
    (0.07, 0.07),  # downward
    (0.0, 0.0),  # upright
    (0.0, 0.0),  # diagonal
    (0.1, 0.15),  # turning
    (0.0, -0.05),  # landing
    (-0.3, -0.3),  # lifting
    (0.25, 0.1),  # dot
)
_USUAL_NOISE = {2: 0.04, 7: 0.06, 40: 0.05}  # the deviation of the noise at each length in samples
_USUAL_CORRELATION = 0.7  # between the noise of width and that of tone


@dataclass(frozen=True, eq=False)
class PressureModel:
    """`weights` is (features, 2) and `noise` is (samples, 2), each for width and then tone.

    The noise is what the linear model left over along the writer's strokes. Each new stroke replays a stretch of it,
    which keeps its spectrum, and its rare skips and blots too.
    """

    weights: Array
    noise: Array

    @classmethod
    def fit(cls, ink: Ink) -> PressureModel | None:
        """None if too little of `ink` has a width and a tone."""
        if ink.width is None or ink.tone is None:
            return None
        even = resample(ink, STEP)
        values = np.c_[np.asarray(even.width), np.asarray(even.tone)]
        is_known = ~np.isnan(values).any(1)
        if is_known.sum() < _FEWEST_SAMPLES:
            return None
        features = Motion.of(even).features.T[is_known].astype(float)
        departures = values[is_known] - 1
        weights = np.linalg.solve(features.T @ features + _RIDGE * np.eye(features.shape[1]), features.T @ departures)
        residuals = departures - features @ weights
        weights[0] += 1
        return cls(weights.astype(np.float32), _evenly_chosen(residuals).astype(np.float16))

    @property
    def is_valid(self) -> bool:
        """Whether it can be used. One from a file may be anything."""
        if self.weights.shape != np.shape(_USUAL_WEIGHTS) or self.noise.shape[1:] != (2,) or not len(self.noise):
            return False
        return bool((np.abs(self.weights) < _LARGEST).all() and (np.abs(self.noise) < _LARGEST).all())

    @cached_property
    def _noise_and_detail(self) -> tuple[Array, Array]:
        """(2, samples) each: all of the noise, and its finest part."""
        noise = np.ascontiguousarray(self.noise.T, np.float32)
        return noise, noise - _running_mean(noise, _FINE_WINDOW)

    def width_and_tone(self, ink: Ink, motion: Motion) -> Array:
        """(2, points) The ink's own width and tone where it has them, and the model's elsewhere."""
        noise, detail = self._noise_and_detail
        samples = noise_places(ink, motion) % noise.shape[1]
        modelled = self.weights.T @ motion.features + noise.take(samples, 1)
        if ink.width is None or ink.tone is None:
            return modelled
        measured = np.stack([ink.width, ink.tone]) + detail.take(samples, 1)
        return np.where(np.isnan(measured), modelled, measured)


def noise_places(ink: Ink, motion: Motion) -> Array:
    """Each point's place in a sequence of noise. It goes by the stroke alone, so equal ink leaves equal marks."""
    firsts = np.abs(ink.points[ink.starts] @ _STROKE_HASH).astype(np.int64)
    return np.repeat(firsts, ink.ends - ink.starts) + np.rint(motion.along / STEP).astype(np.int64)


@cache
def usual_pressure() -> PressureModel:
    """For a hand whose samples show neither a pen's mark nor its pressure."""
    rng = np.random.default_rng(0)
    noise = np.zeros((2, _MOST_SAMPLES))
    for length, deviation in _USUAL_NOISE.items():
        band = _running_mean(_running_mean(rng.standard_normal(noise.shape), length), length)
        noise += deviation * band / band.std()
    noise[1] = _USUAL_CORRELATION * noise[0] + np.sqrt(1 - _USUAL_CORRELATION**2) * noise[1]
    return PressureModel(np.array(_USUAL_WEIGHTS, np.float32), noise.T.astype(np.float16))


def _evenly_chosen(residuals: Array) -> Array:
    """At most _MOST_SAMPLES rows, as a few long runs from all over the sample."""
    runs = np.array_split(residuals, 16)
    return np.concatenate([run[: _MOST_SAMPLES // len(runs)] for run in runs])


def _running_mean(rows: Array, window: int) -> Array:
    """Along each row, whose end is taken to meet its start."""
    return np.mean([np.roll(rows, shift - window // 2, axis=1) for shift in range(window)], axis=0)
