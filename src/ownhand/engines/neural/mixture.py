"""A mixture of bivariate Gaussians over the pen's next move: its layout, and sampling (Graves, eqs. 61, 62)."""

import numpy as np

from ownhand.ink import Array

COMPONENTS = 20
# A network's outputs are a row of COMPONENTS values for each of these. Training reads them by the same names.
WEIGHT_LOGIT = 0
MEAN = slice(1, 3)
LOG_SIGMA = slice(3, 5)
CORRELATION = 5
STATE_LOGITS = slice(6, None)

LEAST_SIGMA = 0.008  # x-heights: no recording is finer
MOST_CORRELATION = 0.97  # keeps a Gaussian from collapsing to a line


def output_size(states: int) -> int:
    """How many outputs a network has, if its pen has that many states."""
    return (STATE_LOGITS.start + states) * COMPONENTS


def sample_move(
    outputs: Array, rng: np.random.Generator, bias: float, sharpness: float, penalties: Array | float = 0.0
) -> tuple[Array, Array]:
    """A move (n, 2) and a pen state (n,) for each row of `outputs`.

    `bias` narrows the Gaussians, and `sharpness` favours the likelier components and states.
    `penalties` (n, states) are taken from the logits of the states.
    """
    parameters = outputs.reshape(len(outputs), -1, COMPONENTS)
    components = _sample_class(parameters[:, WEIGHT_LOGIT] * (1 + sharpness), rng)
    chosen = parameters[np.arange(len(outputs)), :, components]

    rho = MOST_CORRELATION * np.tanh(chosen[:, CORRELATION])
    noise = rng.standard_normal((len(chosen), 2), np.float32)
    noise[:, 1] = rho * noise[:, 0] + np.sqrt(1 - rho**2) * noise[:, 1]
    sigmas = (LEAST_SIGMA + np.exp(chosen[:, LOG_SIGMA])) * np.float32(np.exp(-bias))
    states = _sample_class(chosen[:, STATE_LOGITS] * (1 + sharpness) - penalties, rng)
    return chosen[:, MEAN] + noise * sigmas, states


def _sample_class(logits: Array, rng: np.random.Generator) -> Array:
    """The Gumbel-max trick."""
    return (logits - np.log(rng.standard_exponential(logits.shape, np.float32) + 1e-12)).argmax(1)
