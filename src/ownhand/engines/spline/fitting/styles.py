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
    squares = np.square(onto[:, None] - places).sum(2)
    weights = np.exp((squares.min(1, keepdims=True) - squares) / (2 * _SMOOTHNESS**2))
    return (weights / weights.sum(1, keepdims=True)) @ moves


def modes_of(deviations: Array) -> Array:
    """The MODES principal components of deviations (k, n, 2), whose outer products sum to a covariance."""
    flat = np.pad(deviations.reshape(len(deviations), -1), ((0, MODES), (0, 0)))  # so that there are enough rows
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
    for style, members in enumerate(styles_of(outlines)):
        shapes = align_to(outlines[members[0]], outlines[members])[..., :2]
        congealed = congeal(shapes)
        mean = congealed.mean(0)
        samples = len(members) + _PRIOR
        deviations = (congealed - mean) / np.sqrt(samples)
        for index, shape in zip(members, shapes):
            points = centred_controls(forms[index])
            prior = priors[index]
            from_writer = interpolate_moves(deviations, shape, points)
            from_bank = interpolate_moves(prior.modes, centred_controls(prior), points) * np.sqrt(_PRIOR / samples)
            modes = modes_of(np.vstack([from_writer, from_bank]))
            pull = interpolate_moves((mean - shape)[None], shape, points)[0]
            fitted[index] = replace(forms[index], modes=modes, pull=pull, style=style)
    return fitted
