"""Resampling, smoothing and measuring strokes."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ownhand.ink.strokes import Array, Ink

_LEVELLING_STEPS = 600  # along a line's length, so that the pen's speed gives no part of it more weight
_LINE_ELONGATION = 30  # the least ratio of the variances along and across a line; a rounder shape is a word
_STEEPEST_LINE = 0.5  # the cosine of the steepest angle that a line may run at
_LONGEST_LINE = 400  # core heights, which bounds the scale of a flat stroke

_FEWEST_STEPS = 50  # steps that it takes to know how far the pen usually moves in one
_LEAP = 8  # times the 90th percentile of the steps; no pen speeds up that much between two points
_RULED_POINTS = 3  # a stroke of no more points than this may be a ruled line, whose far ends are meant

_STEEP = 0.45  # the sine of the angle from the level above which a stroke may be a stem
_FEWEST_STEEP = 8  # points; fewer say nothing of the slant
_SLANT_BANDWIDTH = 0.22  # radians, of the Gaussian kernel that finds the commonest angle; chosen by trial
_MEAN_SHIFT_ROUNDS = 8
_SLANT_RANGE = (-0.6, 0.9)  # radians from upright; writing leans further to the right than to the left


def counting(counts: Array) -> Array:
    """0, 1, ... up to each count in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def unchained(ink: Ink, stroke_counts: list[int]) -> list[Ink]:
    """`ink` divided into parts of so many strokes each, which undoes `Ink.chain`."""
    bounds = [0, *ink.ends.tolist()]
    parts = []
    for first, stop in pairwise(accumulate(stroke_counts, initial=0)):
        parts.append(ink.taken(slice(bounds[first], bounds[stop]), ink.ends[first:stop] - bounds[first]))
    return parts


def evenly_picked(rows: Array, count: int) -> Array:
    """`count` of `rows` at even steps, from the first to the last. If there are fewer, some repeat."""
    return rows[np.rint(np.linspace(0, len(rows) - 1, count)).astype(int)]


def extents(letters: Array, values: Array, count: int) -> tuple[Array, Array]:
    """The least and the greatest of `values` in each of `count` letters. They cross for a letter with no ink."""
    least = np.full(count, 1e3)
    greatest = np.full(count, -1e3)
    values = values.astype(float)  # `at` is many times slower if it has to convert them
    np.minimum.at(least, letters, values)
    np.maximum.at(greatest, letters, values)
    return least, greatest


def resample(ink: Ink, step: float, measure: Array | None = None) -> Ink:
    """Points about `step` apart along each stroke. Ends stay put, and a stroke under half a step becomes a dot.

    `measure` gives each point's distance from the one before, where that is not to be plain length.
    """
    steps = ink.steps if measure is None else measure.astype(float)
    steps[ink.starts] = step  # keeps strokes apart on the one axis that they are interpolated along
    along = np.cumsum(steps)
    lengths = along[ink.ends - 1] - along[ink.starts]
    counts = np.rint(lengths / step).astype(np.int64) + 1
    pitch = lengths / np.maximum(counts - 1, 1)
    wanted = np.repeat(along[ink.starts], counts) + counting(counts) * np.repeat(pitch, counts)
    points = np.c_[np.interp(wanted, along, ink.points[:, 0]), np.interp(wanted, along, ink.points[:, 1])]
    if not ink.channels:
        return Ink(points.astype(np.float32), np.cumsum(counts))
    return ink.redrawn(points, np.cumsum(counts), np.interp(wanted, along, np.arange(len(along))))


def neighbours(ink: Ink, reach: int = 1) -> tuple[Array, Array]:
    """The indices `reach` points before and after each point, held inside its stroke."""
    index = np.arange(len(ink.points))
    starts = ink.starts
    counts = ink.ends - starts
    return np.maximum(index - reach, starts.repeat(counts)), np.minimum(index + reach, (ink.ends - 1).repeat(counts))


def headings(ink: Ink, reach: int = 1) -> Array:
    """The unit direction of travel at each point; zero at a dot."""
    before, after = neighbours(ink, reach)
    chords = ink.points.take(after, 0) - ink.points.take(before, 0)
    return chords / np.maximum(np.hypot(*chords.T), 1e-9)[:, None]


def smooth(ink: Ink, passes: int = 1) -> Ink:
    """Takes the tremor out of evenly spaced points. Ends and cusps stay put."""
    before, after = neighbours(ink)
    far_before, far_after = neighbours(ink, 2)
    points = ink.points
    onward = ((points - points[far_before]) * (points[far_after] - points)).sum(1) > 0
    for _ in range(passes):
        points = np.where(onward[:, None], (points[before] + 2 * points + points[after]) / 4, points)
    return ink.at(points)


def despike(ink: Ink) -> Ink:
    """Lifts the pen over a recorder's stray points, which lie much further off than a pen moves in one step."""
    steps = ink.steps
    if np.count_nonzero(steps) < _FEWEST_STEPS:
        return ink
    leaps_in = steps > _LEAP * np.percentile(steps[steps > 0], 90)
    leaps_out = np.append(leaps_in[1:], False)
    lifted_before = np.zeros(len(steps) + 1, bool)
    lifted_before[ink.starts] = True
    lifted_before[-1] = True
    drawn_in = ~leaps_in & ~lifted_before[:-1]
    drawn_out = ~leaps_out & ~lifted_before[1:]
    in_long_stroke = (ink.ends - ink.starts)[ink.stroke_of_point] > _RULED_POINTS
    is_stray = (leaps_in | leaps_out) & ~drawn_in & ~drawn_out & in_long_stroke
    return ink.only(~is_stray)


def slant_of(ink: Ink) -> float:
    """How far evenly spaced strokes lean to the right for each unit of height: the mode of the steep ones."""
    dx, dy = headings(ink, 2).T
    steep = np.abs(dy) > _STEEP
    if steep.sum() < _FEWEST_STEEP:
        return 0.0
    angles = np.arctan(-dx[steep] / dy[steep])
    angle = np.median(angles)
    for _ in range(_MEAN_SHIFT_ROUNDS):  # moves away from the joins, which lean further than the stems
        weights = np.exp(np.square(angles - angle) * (-0.5 / _SLANT_BANDWIDTH**2)) + 1e-9
        angle = angles @ weights / weights.sum()
    return float(np.tan(np.clip(angle, *_SLANT_RANGE)))


def lean(points: Array, slant: float) -> Array:
    """`points` sheared to the right about y = 0."""
    return points @ np.array([[1, 0], [-slant, 1]], np.float32)


def core_height_of(heights: Array) -> float:
    """The height that holds the middle 60% of the ink: about one x-height for a level line."""
    ordered = np.sort(heights)  # for one line, this takes a quarter of the time of `np.percentile`
    low, high = np.interp(np.multiply([0.2, 0.8], len(ordered) - 1), np.arange(len(ordered)), ordered)
    least = 0.1 * float(ordered[-1] - ordered[0])  # for ink that is mostly one flat stroke
    return max(float(high - low), least, 1e-6)


@dataclass(frozen=True, eq=False)
class Levelling:
    """The similarity transform that levels a line: about `centre` by the rotation `turn`, then to `origin`."""

    centre: Array
    turn: Array
    origin: Array
    core_height: float

    def apply(self, points: Array) -> Array:
        return ((points - self.centre) @ self.turn - self.origin) / self.core_height

    @property
    def inverse(self) -> Array:
        """The affine map (3, 2) back from levelled points, whose last row is the shift."""
        return np.vstack([self.core_height * self.turn.T, self.origin @ self.turn.T + self.centre])


def levelling_of(ink: Ink) -> Levelling:
    """A line runs along the principal axis of its ink. A single word has no sure axis, and is not turned."""
    size = max(float(np.ptp(ink.points, axis=0).max()), 1e-6)
    even = resample(ink, size / _LEVELLING_STEPS).points.astype(np.float64)
    centre = even.mean(0)
    even -= centre
    variances, axes = np.linalg.eigh(even.T @ even)
    along = axes[:, 1] * np.sign(axes[0, 1])
    if variances[1] < _LINE_ELONGATION * variances[0] or along[0] < _STEEPEST_LINE:
        along = np.array([1.0, 0.0])
    turn = np.array([[along[0], -along[1]], [along[1], along[0]]])
    x, y = (even @ turn).T
    origin = np.array([x.min(), np.median(y)])
    return Levelling(centre, turn, origin, max(core_height_of(y), size / _LONGEST_LINE))


def level(ink: Ink) -> Ink:
    """A line of writing turned to run along y = 0 from x = 0, with a core height of 1."""
    return ink.at(levelling_of(ink).apply(ink.points))
