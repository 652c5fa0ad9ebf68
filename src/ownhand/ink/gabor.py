"""Where a stroke needs control points, by 1-D Gabor filters (Wang et al., section 2.2). Lengths are in x-heights."""

from functools import cache

import numpy as np

from ownhand.ink.strokes import Array

LETTER_STEP = 0.05  # between the points of the strokes that are filtered
SCALES = (1.6, 0.8, 0.4)  # the periods T. The largest finds a letter's structure, the smallest its hooks
_FAINTEST = 0.012  # response, as a share of T, of the gentlest bend that gets a point
_NEAREST = 3  # steps between control points


@cache
def _filters(period: float) -> tuple[Array, Array]:
    """Eq. 2, with the sine and cosine multiplying the Gaussian. Neither filter responds to mere position."""
    reach = round(0.5 * period / LETTER_STEP)
    x = np.arange(-reach, reach + 1) * LETTER_STEP
    window = np.exp(-2 * x**2 / period**2)
    window /= window.sum()
    wave = np.cos(2 * np.pi * x / period)
    return window * np.sin(2 * np.pi * x / period), window * (wave - window @ wave)


def responses(stroke: Array, period: float) -> tuple[Array, Array]:
    """The sine response (n, 2), which follows the heading, and the cosine response (n, 2), which follows the bend."""
    sine, cosine = _filters(period)
    reach = len(sine) // 2
    outward = np.arange(reach, 0, -1)[:, None]
    # The stroke is carried straight on past its ends, so that they show no bend.
    step_back = stroke[0] - stroke[min(1, len(stroke) - 1)]
    step_on = stroke[-1] - stroke[max(len(stroke) - 2, 0)]
    padded = np.vstack([stroke[0] + outward * step_back, stroke, stroke[-1] + outward[::-1] * step_on])
    windows = padded[np.arange(len(stroke))[:, None] + np.arange(len(sine))]
    return sine @ windows, cosine @ windows


def peaks(stroke: Array, period: float) -> list[int]:
    """The indices of the strongest responses at one scale, strongest first."""
    strength = np.hypot(*responses(stroke, period)[1].T)
    inner = strength[1:-1]
    is_peak = (inner > strength[:-2]) & (inner >= strength[2:])
    found = np.flatnonzero(is_peak & (inner > _FAINTEST * period)) + 1
    strongest_first = found[np.argsort(-strength[found])].tolist()
    return [index for index in strongest_first if 2 <= index < len(stroke) - 2]


def main_points(stroke: Array) -> list[int]:
    """The ends and the peaks of the largest scale that has any.

    The second of them ends the letter's head, and the last but one begins its tail.
    """
    for period in SCALES:
        inner = peaks(stroke, period)
        if inner:
            break
    return sorted({0, *inner, len(stroke) - 1})


def control_sites(stroke: Array, fixed: list[int]) -> list[int]:
    """The ends, the `fixed` indices, and the peaks of every scale that crowd none of them."""
    sites = {0, len(stroke) - 1, *fixed}
    for period in SCALES[::-1]:
        for index in peaks(stroke, period):
            if all(abs(index - site) >= _NEAREST for site in sites):
                sites.add(index)
    return sorted(sites)
