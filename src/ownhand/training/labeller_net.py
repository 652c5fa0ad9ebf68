"""The labeller: a picture of a line in, and for any point on it, its letter and how far off that letter's centre is."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.cutting.view import HEIGHT, OTHER
from ownhand.training.loop import conv_layer


class Labeller(nn.Module):
    """It sees only the picture, so that pen ink and traced ink, whose stroke order is a guess, look the same."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv_layer(1, 16, 2, 6), conv_layer(16, 32))
        self.middle = nn.Sequential(conv_layer(32, 64, 2, 4), conv_layer(64, 64))
        self.coarse = nn.Sequential(conv_layer(64, 96, (2, 1)), conv_layer(96, 96))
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
        grid = points[:, None, :, :2]
        seen = [
            functional.grid_sample(plane.float(), grid, padding_mode="border", align_corners=False)[:, :, 0]
            for plane in (fine, middle, coarse)
        ]
        out = self.head(torch.cat([torch.cat(seen, 1).transpose(1, 2), points[..., 1:]], -1)).float()
        return out[..., :-1].log_softmax(-1), out[..., -1]
