"""The likelihood of a pen's move under a mixture of bivariate Gaussians (Graves, eqs. 18 to 26)."""

import math

import torch
from torch import Tensor

from ownhand.engines.neural.mixture import COMPONENTS, NARROWEST


def surprise(outputs: Tensor, moves: Tensor, marks: Tensor) -> Tensor:
    """The negative log-likelihood, in nats, of each of `moves` (..., 2) together with its mark.

    `outputs` is laid out as `engines.neural.mixture` reads it.
    """
    parts = outputs.unflatten(-1, (-1, COMPONENTS))
    sigmas, rho = NARROWEST + parts[..., 3:5, :].exp(), 0.97 * parts[..., 5, :].tanh()
    x, y = ((moves[..., None] - parts[..., 1:3, :]) / sigmas).unbind(-2)
    rest = 1 - rho**2
    normal = -(x**2 + y**2 - 2 * rho * x * y) / (2 * rest) - sigmas.log().sum(-2) - rest.log() / 2
    index = marks[..., None, None].expand(*marks.shape, 1, COMPONENTS)
    marked = parts[..., 6:, :].log_softmax(-2).gather(-2, index)[..., 0, :]
    return math.log(2 * math.pi) - torch.logsumexp(parts[..., 0, :].log_softmax(-1) + normal + marked, -1)
