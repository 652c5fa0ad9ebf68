"""Taking size, place and slant out of samples of one letter (Wang et al., section 3.3)."""

import numpy as np

from ownhand.ink import Array

_STEPS = (0.12, 0.06, 0.06, 0.03, 0.03, 0.015)  # the size of the unit transforms in each sweep
_UNITS = [(2, 0), (2, 1), (0, 0), (1, 1), (0, 1), (1, 0)]  # shifts, scales and shears, as entries of a matrix


def _changes(step: float, entry: tuple[int, int]) -> Array:
    """(3, 1, 3, 3) No change, one unit transform, and its inverse."""
    unit = np.eye(3)
    unit[entry] += step
    return np.array([np.eye(3), unit, np.linalg.inv(unit)])[:, None]


_SWEEPS = [[_changes(step, entry) for entry in _UNITS] for step in _STEPS]


def congeal(shapes: Array) -> Array:
    """Corresponding points (samples, n, 2), each sample moved by the affine transform that brings it nearest the rest.

    Within a sweep the mean and V of eqs. 9 and 10 are held, so eq. 8 falls just when a sample nears the mean.
    After it the mean transform is put back to the identity, or all the samples would shrink to a point.
    """
    centre = shapes.mean((0, 1))
    points = np.concatenate([shapes - centre, np.ones((*shapes.shape[:2], 1))], 2)
    transforms = np.tile(np.eye(3), (len(shapes), 1, 1))
    moments = points.transpose(0, 2, 1) @ points
    samples = np.arange(len(shapes))
    for sweep in _SWEEPS:
        with_mean = 2 * points.transpose(0, 2, 1) @ (points @ transforms).mean(0)
        for changes in sweep:
            options = transforms @ changes
            errors = (options * (moments @ options - with_mean)).sum((2, 3))  # less a constant for each sample
            transforms = options[errors.argmin(0), samples]
        transforms = transforms @ np.linalg.inv(transforms.mean(0))
    return (points @ transforms)[..., :2] + centre
