"""The likelihood of a pen's move under a mixture of bivariate Gaussians (Graves, eqs. 18 to 26)."""

import math

import torch
from torch import Tensor

from ownhand.engines.neural.mixture import (
    COMPONENTS,
    CORRELATION,
    LEAST_SIGMA,
    LOG_SIGMA,
    MEAN,
    MOST_CORRELATION,
    STATE_LOGITS,
    WEIGHT_LOGIT,
)


def mixture_nll(outputs: Tensor, moves: Tensor, states: Tensor) -> Tensor:
    """The negative log-likelihood, in nats, of each of `moves` (..., 2) together with its pen state."""
    parameters = outputs.unflatten(-1, (-1, COMPONENTS))
    log_weights = parameters[..., WEIGHT_LOGIT, :].log_softmax(-1)

    sigmas = LEAST_SIGMA + parameters[..., LOG_SIGMA, :].exp()
    rho = MOST_CORRELATION * parameters[..., CORRELATION, :].tanh()
    x, y = ((moves[..., None] - parameters[..., MEAN, :]) / sigmas).unbind(-2)
    mahalanobis = (x**2 + y**2 - 2 * rho * x * y) / (1 - rho**2)  # eq. 25
    log_normaliser = math.log(2 * math.pi) + sigmas.log().sum(-2) + (1 - rho**2).log() / 2
    log_densities = -mahalanobis / 2 - log_normaliser

    state_index = states[..., None, None].expand(*states.shape, 1, COMPONENTS)
    log_state_odds = parameters[..., STATE_LOGITS, :].log_softmax(-2).gather(-2, state_index)[..., 0, :]
    return -torch.logsumexp(log_weights + log_densities + log_state_odds, -1)
