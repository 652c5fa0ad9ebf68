"""The judge's network."""

import torch
from torch import Tensor, nn

from ownhand.cutting.view import OTHER
from ownhand.letters.soundness import FEATURES, SIDE
from ownhand.training.loop import conv_block
from ownhand.training.weights import Signature

_HIDDEN = 160
SIGNATURE = Signature(
    {
        "pictures": torch.zeros(2, 1, SIDE, SIDE),
        "features": torch.zeros(2, FEATURES),
        "classes": torch.zeros(2, dtype=torch.int64),
    },
    ["log_odds"],
    {name: [0] for name in ("pictures", "features", "classes", "log_odds")},
)


class Judge(nn.Module):
    """A CNN describes the ink. The label then weighs that description, by a gate and a bias of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.seeing = nn.Sequential(
            conv_block(1, 16, 2, 6),
            conv_block(16, 32, 2, 4),
            conv_block(32, 48),
            conv_block(48, 64, 2, 4),
            nn.Flatten(),
            nn.Linear(64 * (SIDE // 8) ** 2, _HIDDEN),
        )
        self.measuring = nn.Linear(FEATURES, _HIDDEN)
        self.labels = nn.Embedding(OTHER + 1, 2 * _HIDDEN)
        nn.init.normal_(self.labels.weight, std=0.5)
        self.deciding = nn.Sequential(nn.ReLU(), nn.Linear(_HIDDEN, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, 1))
        self.naming = nn.Linear(_HIDDEN, OTHER + 1)

    def describe(self, pictures: Tensor, features: Tensor) -> Tensor:
        return torch.relu(self.seeing(pictures) + self.measuring(features))

    def decide(self, description: Tensor, classes: Tensor) -> Tensor:
        gate, bias = self.labels(classes).chunk(2, 1)
        return self.deciding(description * (1 + gate) + bias)[:, 0].float()

    def forward(self, pictures: Tensor, features: Tensor, classes: Tensor) -> Tensor:
        """(batch,) The log-odds that each letter is sound."""
        return self.decide(self.describe(pictures, features), classes)
