"""Where a stroke needs control points, by 1-D Gabor filters (Wang et al., section 2.2). Lengths are in x-heights."""

import numpy as np

from ownhand.ink.strokes import Array, Ink

LETTER_STEP = 0.05  # between the points of the strokes that are filtered
SCALES = (1.6, 0.8, 0.4)  # the periods T. The largest finds a letter's structure, the smallest its hooks
_FAINTEST = 0.012  # response, as a share of T, of the gentlest bend that gets a point
_NEAREST = 3  # steps between control points
_REACH = round(0.5 * SCALES[0] / LETTER_STEP)  # steps on each side of a point that the widest filter sees
_TAPS = np.arange(-_REACH, _REACH + 1)
_OUTWARD = np.arange(1, _REACH + 1)


def _filters(period: float) -> tuple[Array, Array]:
    """Eq. 2 at `_TAPS`, with the sine and cosine multiplying the Gaussian. Neither filter responds to mere position."""
    x = _TAPS * LETTER_STEP
    window = np.exp(-2 * x**2 / period**2) * (np.abs(_TAPS) <= round(0.5 * period / LETTER_STEP))
    window /= window.sum()
    wave = np.cos(2 * np.pi * x / period)
    return window * np.sin(2 * np.pi * x / period), window * (wave - window @ wave)


_COSINES = np.array([_filters(period)[1] for period in SCALES])
_LEAST_STRENGTHS = _FAINTEST * np.array(SCALES)[:, None]


def responses(ink: Ink, indices: Array, period: float) -> Array:
    """(n, 4) At those points: the sine response, which follows the heading, and the cosine one, which follows the bend.

    Each stroke is carried straight on past its ends, so that they show no bend.
    """
    filters = np.array(_filters(period))
    is_used = filters.any(0)
    points = ink.points @ np.array([1, 1j])
    stroke = ink.stroke_of_point[indices]
    first, last = ink.starts[stroke, None], ink.ends[stroke, None] - 1
    wanted = indices[:, None] + _TAPS[is_used]
    step_back = points[first] - points[np.minimum(first + 1, last)]
    step_on = points[last] - points[np.maximum(last - 1, first)]
    beyond = np.maximum(first - wanted, 0) * step_back + np.maximum(wanted - last, 0) * step_on
    return ((points[wanted.clip(first, last)] + beyond) @ filters[:, is_used].T).view(float)


def peaks(stroke: Array) -> list[list[int]]:
    """For each of SCALES, the indices of the strongest cosine responses, strongest first."""
    found: list[list[int]] = [[] for _ in SCALES]
    if len(stroke) < 5:  # none may lie within two points of an end
        return found
    points = stroke @ np.array([1, 1j])
    before = points[0] + _OUTWARD[::-1] * (points[0] - points[1])
    after = points[-1] + _OUTWARD * (points[-1] - points[-2])
    windows = np.concatenate([before, points, after])[_TAPS[:, None] + np.arange(_REACH, _REACH + len(points))]
    strength = np.abs(_COSINES @ windows)
    inner = strength[:, 2:-2]
    scales, places = ((inner > strength[:, 1:-3]) & (inner >= strength[:, 3:-1]) & (inner > _LEAST_STRENGTHS)).nonzero()
    for _, scale, place in sorted(zip((-inner[scales, places]).tolist(), scales.tolist(), places.tolist())):
        found[scale].append(place + 2)
    return found


def main_points(stroke: Array) -> list[int]:
    """The ends and the peaks of the largest scale that has any.

    The second of them ends the letter's head, and the last but one begins its tail.
    """
    return sorted({0, *next(filter(None, peaks(stroke)), []), len(stroke) - 1})


def control_sites(stroke: Array, fixed: list[int]) -> list[int]:
    """The ends, the `fixed` indices, and the peaks of every scale that crowd none of them."""
    sites = {0, len(stroke) - 1, *fixed}
    for of_scale in peaks(stroke)[::-1]:
        for index in of_scale:
            if sites.isdisjoint(range(index - _NEAREST + 1, index + _NEAREST)):
                sites.add(index)
    return sorted(sites)
