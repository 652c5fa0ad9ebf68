"""The styles of one letter, and a Gaussian for each (Wang et al., eq. 5)."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.fitting.congealing import congeal
from ownhand.engines.spline.fitting.correspondence import align_to, distances
from ownhand.engines.spline.forms.form import MODES, Form
from ownhand.ink import Array

_SAME_STYLE = 0.34  # x-heights between outlines
_SMOOTHNESS = 0.3  # x-heights: ink this close moves together, which keeps cusps sharp and retraced stems shut
_PRIOR = 4  # samples that the bank's covariance counts as


def styles_of(outlines: Array) -> list[Array]:
    """The members of each style, commonest style first. Its first member is its template."""
    apart = distances(outlines, outlines)
    apart = (apart + apart.T) / 2
    np.fill_diagonal(apart, 0)  # so that a tie goes to the cheaper form, and not to a rounding error
    remaining = np.arange(len(outlines))
    styles = []
    while len(remaining):
        among = apart[np.ix_(remaining, remaining)]
        template = np.minimum(among, _SAME_STYLE).sum(1).argmin()  # the medoid, with far samples all counted alike
        members = np.flatnonzero(among[template] < _SAME_STYLE)
        nearest_first = members[np.argsort(among[template, members])]
        styles.append(remaining[nearest_first])
        remaining = np.delete(remaining, members)
    return styles


def interpolate_moves(moves: Array, places: Array, onto: Array) -> Array:
    """Displacements (k, n, 2) known at `places`, as a smooth field felt at the points `onto`."""
    squares = np.square(onto[:, :1] - places[:, 0]) + np.square(onto[:, 1:] - places[:, 1])
    weights = np.exp((squares.min(1, keepdims=True) - squares) / (2 * _SMOOTHNESS**2))
    return (weights / weights.sum(1, keepdims=True)) @ moves


def modes_of(deviations: Array) -> Array:
    """The MODES principal components of deviations (k, n, 2), whose outer products sum to a covariance."""
    flat = deviations.reshape(len(deviations), -1)
    if len(flat) < MODES:
        flat = np.pad(flat, ((0, MODES), (0, 0)))
    _, eigenvectors = np.linalg.eigh(flat @ flat.T)
    largest = eigenvectors[:, ::-1][:, :MODES]
    return (largest.T @ flat).reshape(MODES, -1, 2).astype(np.float32)


def centred_controls(form: Form) -> Array:
    """The control points of `form` in the coordinates of its outline."""
    return form.controls.points - [form.ink.points[:, 0].mean(), 0]


def fit_variation(forms: list[Form], outlines: Array, priors: list[Form]) -> list[Form]:
    """A writer's forms of one letter, each with its style's covariance, shrunk toward that of its prior in the bank.

    Averages blur cusps, so each real sample stays the centre that new letters are drawn around.
    """
    fitted = list(forms)
    styles = styles_of(outlines)
    template_of = np.zeros(len(forms), int)
    for members in styles:
        template_of[members] = members[0]
    aligned = (align_to(outlines[template_of], outlines) if len(styles) < len(forms) else outlines)[..., :2]
    for style, members in enumerate(styles):
        shapes = aligned[members]
        congealed = congeal(shapes) if len(shapes) > 1 else shapes
        mean = congealed.mean(0)
        samples = len(members) + _PRIOR
        deviations = (congealed - mean) / np.sqrt(samples)
        for index, shape in zip(members, shapes):
            points = centred_controls(forms[index])
            prior = priors[index]
            from_writer = interpolate_moves(np.concatenate([[mean - shape], deviations]), shape, points)
            from_bank = interpolate_moves(prior.modes, centred_controls(prior), points) * np.sqrt(_PRIOR / samples)
            modes = modes_of(np.concatenate([from_writer[1:], from_bank]))
            fitted[index] = replace(forms[index], modes=modes, pull=from_writer[0], style=style)
    return fitted
