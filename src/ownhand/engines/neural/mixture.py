"""Drawing a pen's next move from a mixture of bivariate Gaussians, with Graves's bias (eqs. 61 and 62)."""

import numpy as np

from ownhand.ink import Array

COMPONENTS = 20
NARROWEST = 0.008  # x-heights: no recording is finer


def width_for(marks: int) -> int:
    """Outputs of a network: for each component its weight, mean, log-deviations, correlation and odds of each mark."""
    return (6 + marks) * COMPONENTS


def drawn(
    outputs: Array, rng: np.random.Generator, bias: float, sharpness: float, barred: Array | float = 0.0
) -> tuple[Array, Array]:
    """A move (n, 2) and a mark (n,) for each row of `outputs`.

    `bias` narrows the Gaussians, and `sharpness` favours the likelier ones. `barred` (n, marks) is taken from the
    log-odds of the marks.
    """
    parts, rows = outputs.reshape(len(outputs), -1, COMPONENTS), np.arange(len(outputs))
    own = parts[rows, :, _picked(parts[:, 0] * (1 + sharpness), rng)]
    rho = 0.97 * np.tanh(own[:, 5])
    noise = rng.standard_normal((len(own), 2), np.float32)
    noise[:, 1] = rho * noise[:, 0] + np.sqrt(1 - rho**2) * noise[:, 1]
    return own[:, 1:3] + noise * np.exp(own[:, 3:5] - bias), _picked(own[:, 6:] * (1 + sharpness) - barred, rng)


def _picked(logits: Array, rng: np.random.Generator) -> Array:
    """The Gumbel trick."""
    return (logits - np.log(rng.standard_exponential(logits.shape, np.float32) + 1e-12)).argmax(1)
