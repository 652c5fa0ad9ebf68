"""Sampling each letter's shape from its form's Gaussian (Wang et al., eq. 4)."""

from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.form import MODES, End, Form
from ownhand.ink import Array

# Standard deviations of a letter's width and height, as shares; of its slant; and of its foot and gap, in x-heights.
_JITTER = np.array([0.03, 0.026, 0.028, 0.018, 0.03])
# Factors on the noise of the modes and of the jitter. The writer's own forms need less, since they differ already.
_OWN = np.repeat([0.35, 0.4], [MODES, len(_JITTER)])
_BORROWED = np.repeat([1.1, 1.6], [MODES, len(_JITTER)])
_MOST_NOISE = 2  # standard deviations, so that no letter is a freak
_MOST_PULL = 0.5  # of the way to its style's mean that a letter moves in the neatest writing
_HEAD_TRIM = 0.6  # of the first span of a head that has nothing to join
_TAIL_TRIM = 0.3  # less, since a loose tail passes for a flourish


class Shapes(NamedTuple):
    """Some letters' control points, one letter after another. Each letter still has its own origin."""

    points: Array
    letter_of_point: Array
    heads: Array
    """The index of each letter's first point."""
    tails: Array
    """The index of the point that each letter's tail ends at."""
    sides: Array
    """(letters, 2) Each letter's left and right side."""
    nudges: Array
    """Noise for the gap before each letter, in x-heights."""


def sample_shapes(forms: list[Form], rng: np.random.Generator, neatness: float) -> Shapes:
    """A shape for each of `forms`: structural noise, then an affine transform (eq. 4)."""
    counts = np.array([len(form.flexibility) for form in forms])
    letter = np.repeat(np.arange(len(forms)), counts)
    scatter = 1.25 - neatness  # even the neatest writing varies
    noise = np.clip(rng.standard_normal((len(forms), MODES + len(_JITTER))), -_MOST_NOISE, _MOST_NOISE) * scatter
    noise *= np.where([[form.own] for form in forms], _OWN, _BORROWED)

    centres = np.concatenate([form.controls.points + _MOST_PULL * neatness**2 * form.pull for form in forms])
    modes = np.concatenate([form.modes for form in forms], axis=1)
    x, y = (centres + np.einsum("nk,knd->nd", noise[letter, :MODES], modes)).T

    wider, taller, slant, foot, nudges = (noise[:, MODES:] * _JITTER).T
    points = np.c_[x * (1 + wider[letter]) - y * slant[letter], y * (1 + taller[letter]) + foot[letter]]
    sides = np.array([form.sides for form in forms]) * (1 + wider[:, None])
    heads = np.cumsum(counts) - counts
    tails = heads + [form.tip for form in forms]
    return Shapes(points, letter, heads, tails, sides, nudges)


def trim_loose_ends(shapes: Shapes, forms: list[Form], lifted_before: Array, lifted_after: Array) -> Shapes:
    """`shapes` with shorter heads and tails wherever these led to a neighbour and now lead nowhere."""
    heads = shapes.heads[lifted_before & [form.head == End.JOINED for form in forms]]
    tails = shapes.tails[lifted_after & [form.tail == End.JOINED for form in forms]]
    points = shapes.points.copy()
    points[heads] += _HEAD_TRIM * (points[heads + 1] - points[heads])
    points[tails] += _TAIL_TRIM * (points[tails - 1] - points[tails])
    return shapes._replace(points=points)
