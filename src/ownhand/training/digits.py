"""A small modern CNN for MNIST, to set beside the classifiers of Shah et al. Its weights are not shipped."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.papers.classic import mnist
from ownhand.training.loop import DEVICE, Run, conv_layer, optimise
from ownhand.training.weights import Signature

BATCH = 64
SIGNATURE = Signature({"digits": torch.zeros(1, 1, 28, 28)}, ["scores"], {"digits": 0, "scores": 0})


def _distorted(digits: Tensor) -> Tensor:
    """Turned, sheared, sized and moved a little."""
    affine = torch.eye(2, 3) + torch.randn(len(digits), 2, 3) * torch.tensor([[0.07, 0.11, 0.06], [0.09, 0.07, 0.06]])
    return functional.grid_sample(
        digits, functional.affine_grid(affine, list(digits.shape), False), align_corners=False
    )


def train(data: Path, run: Run) -> None:
    """Trains on the paper's 60% of the MNIST at `data`, and prints the percent right on the rest."""
    images, values = mnist.read(data)
    digits, labels, (fit, test) = (
        torch.from_numpy(images)[:, None],
        torch.from_numpy(values).long(),
        mnist.paper_split(len(values)),
    )
    net = nn.Sequential(
        *(conv_layer(1, 32, 2, 6), conv_layer(32, 32), conv_layer(32, 64, 2, 4), conv_layer(64, 64)),
        *(conv_layer(64, 128, 2), conv_layer(128, 128), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 10)),
    )

    def batches() -> Iterator[Tensor]:
        while True:
            yield from (own for own in torch.randperm(fit.stop).split(BATCH) if len(own) > 1)

    def loss_of(batch: Tensor) -> Tensor:
        with torch.autocast(DEVICE, enabled=False):
            inputs = _distorted(digits[batch]).to(DEVICE)
        return functional.cross_entropy(net(inputs), labels[batch].to(DEVICE), label_smoothing=0.1)

    optimise(net, [SIGNATURE], batches(), loss_of, 4e-3, run)
    with torch.no_grad():
        guesses = torch.cat([net.eval()(own.to(DEVICE)).argmax(1).cpu() for own in digits[test].split(500)])
    print(f"{100 * (guesses == labels[test]).float().mean():.2f}% right on {len(guesses):,} digits")
