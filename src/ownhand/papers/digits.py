"""A small modern CNN for MNIST, to set beside the classifiers of Shah et al. Its weights are not shipped."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.papers.classic import mnist
from ownhand.training.loop import DEVICE, Run, conv_block, optimise
from ownhand.training.weights import Signature, export

STEPS = 15_000
SIGNATURE = Signature({"digits": torch.zeros(1, 1, 28, 28)}, ["scores"], {"digits": [0], "scores": [0]})
_BATCH = 64
_LEARNING_RATE = 4e-3
_AFFINE_NOISE = torch.tensor([[0.07, 0.11, 0.06], [0.09, 0.07, 0.06]])  # the deviation of each entry of the matrix


def _network() -> nn.Sequential:
    return nn.Sequential(
        conv_block(1, 32, 2, 6),
        conv_block(32, 32),
        conv_block(32, 64, 2, 4),
        conv_block(64, 64),
        conv_block(64, 128, 2),
        conv_block(128, 128),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(128, 10),
    )


def _make_batch(digits: Tensor, labels: Tensor, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Random digits, each turned, sheared, sized and moved a little."""
    chosen = torch.from_numpy(rng.integers(len(digits), size=_BATCH))
    noise = torch.from_numpy(rng.standard_normal((_BATCH, 2, 3), np.float32))
    grid = functional.affine_grid(torch.eye(2, 3) + noise * _AFFINE_NOISE, list(digits[chosen].shape), False)
    return functional.grid_sample(digits[chosen], grid, align_corners=False), labels[chosen]


def train(data: Path, run: Run) -> tuple[bytes, str]:
    """Trains on the paper's 60% of the MNIST at `data`. Returns the ONNX file, and how it did on the rest."""
    images, values = mnist.read(data)
    digits = torch.from_numpy(images)[:, None]
    labels = torch.from_numpy(values).long()
    training, testing = mnist.paper_split(len(values))
    network = _network()

    def loss_of(batch: tuple[Tensor, Tensor]) -> Tensor:
        inputs, targets = (part.to(DEVICE) for part in batch)
        return functional.cross_entropy(network(inputs), targets, label_smoothing=0.1)

    optimise(network, partial(_make_batch, digits[training], labels[training]), loss_of, _LEARNING_RATE, run)
    with torch.no_grad():
        guesses = torch.cat([network(part.to(DEVICE)).argmax(1).cpu() for part in digits[testing].split(500)])
    right = (guesses == labels[testing]).float().mean()
    return export(network, SIGNATURE), f"{right:.2%} right on {len(guesses):,} digits"
