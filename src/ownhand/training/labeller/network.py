"""The labeller: a picture of a line in, and for any point on it, its letter and how far off that letter's centre is."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.cutting.view import HEIGHT, OTHER
from ownhand.training.loop import conv_block
from ownhand.training.weights import Signature

SIGNATURE = Signature(
    {"image": torch.zeros(1, 1, HEIGHT, 64), "points": torch.zeros(1, 8, 4)},
    ["classes", "offsets"],
    {"image": [3], "points": [1], "classes": [1], "offsets": [1]},
    in_integers=True,
)


class Labeller(nn.Module):
    """It sees only the picture, so that pen ink and traced ink, whose stroke order is a guess, look the same."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv_block(1, 16, 2, 6), conv_block(16, 32))
        self.middle = nn.Sequential(conv_block(32, 64, 2, 4), conv_block(64, 64))
        self.coarse = nn.Sequential(conv_block(64, 96, (2, 1)), conv_block(96, 96))
        self.columns = nn.Sequential(nn.Linear(96 * HEIGHT // 8, 160), nn.LayerNorm(160))
        self.along = nn.LSTM(160, 96, batch_first=True, bidirectional=True)
        self.rows = nn.Linear(192, 96 * HEIGHT // 8)
        self.head = nn.Sequential(
            nn.Linear(32 + 64 + 96 + 3, 192), nn.ReLU(), nn.Linear(192, 160), nn.ReLU(), nn.Linear(160, OTHER + 2)
        )

    def forward(self, image: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities (batch, n, classes), and the way to the letter's centre (batch, n) in letter widths."""
        fine = self.fine(image)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        columns = coarse.permute(0, 3, 2, 1)
        context = self.rows(self.along(self.columns(columns.flatten(2)))[0])
        coarse = (columns + context.reshape(columns.shape)).permute(0, 3, 2, 1)
        positions = points[:, None, :, :2]
        sampled = [
            functional.grid_sample(plane.float(), positions, padding_mode="border", align_corners=False)[:, :, 0]
            for plane in (fine, middle, coarse)
        ]
        height_and_heading = points[..., 1:]
        outputs = self.head(torch.cat([torch.cat(sampled, 1).transpose(1, 2), height_and_heading], -1)).float()
        return outputs[..., :-1].log_softmax(-1), outputs[..., -1]
