"""Taking size, place and slant out of samples of one letter (Wang et al., section 3.3)."""

import numpy as np

from ownhand.ink import Array

_STEPS = (0.12, 0.06, 0.06, 0.03, 0.03, 0.015)  # the size of the unit transforms in each sweep
_UNITS = [(2, 0), (2, 1), (0, 0), (1, 1), (0, 1), (1, 0)]  # shifts, scales and shears, as entries of a matrix


def congeal(shapes: Array) -> Array:
    """Corresponding points (samples, n, 2), each sample moved by the affine transform that brings it nearest the rest.

    Within a sweep the mean and V of eqs. 9 and 10 are held, so eq. 8 falls just when a sample nears the mean.
    After it the mean transform is put back to the identity, or all the samples would shrink to a point.
    """
    centre = shapes.mean((0, 1))
    points = np.concatenate([shapes - centre, np.ones((*shapes.shape[:2], 1))], 2)
    transforms = np.tile(np.eye(3), (len(shapes), 1, 1))
    for step in _STEPS:
        mean = (points @ transforms).mean(0)
        errors = np.square(points @ transforms - mean).sum((1, 2))
        for entry in _UNITS:
            unit = np.eye(3)
            unit[entry] += step
            for change in (unit, np.linalg.inv(unit)):
                new_errors = np.square(points @ (transforms @ change) - mean).sum((1, 2))
                transforms[new_errors < errors] @= change
                errors = np.minimum(errors, new_errors)
        transforms = transforms @ np.linalg.inv(transforms.mean(0))
    return (points @ transforms)[..., :2] + centre
