"""The styles of one letter, and a Gaussian for each (Wang et al., eq. 5)."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.fitting.congealing import congeal
from ownhand.engines.spline.fitting.correspondence import distances, matched
from ownhand.engines.spline.forms.form import MODES, Form
from ownhand.ink import Array

_SAME_STYLE = 0.34  # x-heights between outlines
_SMOOTHNESS = 0.3  # x-heights: ink this close moves together, which keeps cusps sharp and retraced stems shut
_PRIOR = 4  # samples that the bank's covariance counts as


def styles_of(outlines: Array) -> list[Array]:
    """The members of each style, commonest style first. Its first member is its template."""
    apart = distances(outlines, outlines)
    apart = (apart + apart.T) / 2
    left, styles = np.arange(len(outlines)), []
    while len(left):
        near = apart[np.ix_(left, left)]
        template = np.minimum(near, _SAME_STYLE).sum(1).argmin()
        members = np.flatnonzero(near[template] < _SAME_STYLE)
        styles.append(left[members[np.argsort(near[template, members])]])
        left = np.delete(left, members)
    return styles


def carried(moves: Array, places: Array, onto: Array) -> Array:
    """Displacements (k, n, 2) known at `places`, as a smooth field felt at the points `onto`."""
    squares = np.square(onto[:, None] - places).sum(2)
    weights = np.exp((squares.min(1, keepdims=True) - squares) / (2 * _SMOOTHNESS**2))
    return (weights / weights.sum(1, keepdims=True)) @ moves


def modes_of(deviations: Array) -> Array:
    """The MODES chief directions of deviations (k, n, 2), whose outer products sum to a covariance."""
    flat = np.pad(deviations.reshape(len(deviations), -1), ((0, MODES), (0, 0)))
    directions = np.linalg.eigh(flat @ flat.T)[1][:, ::-1][:, :MODES]
    return (directions.T @ flat).reshape(MODES, -1, 2).astype(np.float32)


def centred(form: Form) -> Array:
    """The control points of `form` in the coordinates of its outline."""
    return form.controls.points - [form.ink.points[:, 0].mean(), 0]


def varied(forms: list[Form], outlines: Array, priors: list[Form]) -> list[Form]:
    """A writer's forms of one letter, each with its style's covariance, shrunk toward that of its prior in the bank.

    Averages blur cusps, so each real sample stays the centre that new letters are drawn around.
    """
    out = list(forms)
    for style, members in enumerate(styles_of(outlines)):
        shapes = matched(outlines[members[0]], outlines[members])[..., :2]
        congealed = congeal(shapes)
        deviations = (congealed - congealed.mean(0)) / np.sqrt(len(members) + _PRIOR)
        for index, shape in zip(members, shapes):
            points, prior = centred(forms[index]), priors[index]
            ours = carried(deviations, shape, points)
            banks = carried(prior.modes, centred(prior), points) * np.sqrt(_PRIOR / (len(members) + _PRIOR))
            pull = carried((congealed.mean(0) - shape)[None], shape, points)[0]
            out[index] = replace(forms[index], modes=modes_of(np.vstack([ours, banks])), pull=pull, style=style)
    return out
