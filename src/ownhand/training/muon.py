"""The Muon optimiser (Jordan and others, 2024), which trains all our networks but the recogniser."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from ownhand.training.loop import HAS_BFLOAT16, WEIGHT_DECAY

_MOMENTUM = 0.95
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # the published coefficients
_ITERATIONS = 5
_ADAM_STEP = 0.2  # the usual root mean square of Adam's update, so that one learning rate serves both
_LEAST_SIDE = 24  # of a matrix; thinner ones, such as the first layer's, are left to Adam


class Muon(torch.optim.AdamW):
    """Steps each weight matrix along its orthogonalised momentum, and all else by AdamW.

    PyTorch's own takes no convolutions, and no other parameters beside the matrices.
    """

    def __init__(self, parameters: Iterable[nn.Parameter]) -> None:
        super().__init__(parameters, weight_decay=WEIGHT_DECAY, fused=True)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is not None and min(len(weight), weight[0].numel()) >= _LEAST_SIDE:
                self._step_matrix(weight, weight.grad, group["lr"])
                weight.grad = None  # so AdamW passes over it
        super().step()

    def _step_matrix(self, weight: Tensor, gradient: Tensor, rate: float) -> None:
        momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
        self.state[weight].setdefault("step", torch.zeros(()))  # AdamW expects one in every state that it loads
        momentum.lerp_(gradient, 1 - _MOMENTUM)
        update = orthogonalised(gradient.lerp(momentum, _MOMENTUM).flatten(1))
        weight.mul_(1 - rate * WEIGHT_DECAY)
        weight.add_(update.reshape(weight.shape), alpha=-rate * _ADAM_STEP * max(update.shape) ** 0.5)


def orthogonalised(matrix: Tensor) -> Tensor:
    """`matrix` with each singular value brought near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    wide = (matrix / (matrix.norm() + 1e-12)).to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(_ITERATIONS):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide.float()
