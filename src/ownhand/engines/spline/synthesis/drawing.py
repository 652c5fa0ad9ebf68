"""Drawing letters from their Gaussians, and how far apart they stand."""

import numpy as np

from ownhand.engines.spline.forms.form import MODES, End, Form
from ownhand.ink import Array

CLIMB = 0.25  # x-heights across that a join takes for each that it must rise or fall
SNUG = 0.04  # taken from each gap, since clearances and climbs only ever widen it
_JITTER = np.array([0.03, 0.026, 0.028, 0.018, 0.03])  # of a letter's width, height, slant, foot and gap
_OWN = np.repeat([0.5, 1], [MODES, len(_JITTER)])  # real samples differ already
_BORROWED = np.repeat([1.1, 1.6], [MODES, len(_JITTER)])
_CLOSEST = -0.15  # x-heights between the ink of unjoined small letters, which may touch
_CLEAR = 0.28  # and around digits, capitals and signs, where no word helps the reader
_TRIM = 0.6  # of the last span of a head that has nothing to join


def drawn(forms: list[Form], letter: Array, rng: np.random.Generator, neatness: float) -> tuple[Array, Array, Array]:
    """Structural noise, then an affine transform (eq. 4): the control points, the sides and a nudge for each gap."""
    scatter = 1.25 - neatness
    noise = np.clip(rng.standard_normal((len(forms), MODES + len(_JITTER))), -2, 2) * scatter
    noise *= np.where([[form.own] for form in forms], _OWN, _BORROWED)
    points = np.concatenate([form.controls.points + 0.5 * neatness**2 * form.pull for form in forms])
    points = points + np.einsum("nk,knd->nd", noise[letter, :MODES], np.concatenate([form.modes for form in forms], 1))
    wider, taller, slant, foot, nudges = (noise[:, MODES:] * _JITTER).T
    x, y = points.T
    points = np.c_[x * (1 + wider[letter]) - y * slant[letter], y * (1 + taller[letter]) + foot[letter]]
    return points, np.array([form.sides for form in forms]) * (1 + wider[:, None]), nudges


def trimmed(points: Array, forms: list[Form], starts: Array, lifted_before: Array, lifted_after: Array) -> Array:
    """`points` with shorter heads and tails wherever these led to a neighbour and now lead nowhere."""
    heads = starts[lifted_before & [form.head == End.JOINED for form in forms]]
    tails = (starts + [form.tip for form in forms])[lifted_after & [form.tail == End.JOINED for form in forms]]
    points = points.copy()
    points[heads] += _TRIM * (points[heads + 1] - points[heads])
    points[tails] += _TRIM / 2 * (points[tails - 1] - points[tails])
    return points


def lifted_advances(forms: list[Form], sides: Array, first: Array, second: Array, nudges: Array | float) -> Array:
    """How far right of each of the forms `first` the form `second` stands, when the pen lifts between them."""
    before, after = np.array([(form.before, form.after) for form in forms]).T
    contours = np.array([form.contours for form in forms])
    small, alnum = np.array([(form.char.islower(), form.char.isalnum()) for form in forms]).T
    touching = (contours[first, 1] - contours[second, 0]).max(-1)
    clearance = np.where(small[second] & alnum[first], np.where(small[first], _CLOSEST, 0.05), _CLEAR)
    gaps = np.maximum(
        after[first] + before[second] + nudges - SNUG * small[second], np.where(alnum[second], -0.18, 0.1)
    )
    return np.maximum(sides[first, 1] + gaps - sides[second, 0], touching + clearance)
