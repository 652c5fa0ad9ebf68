"""The tracer's network."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.training.loop import conv_block
from ownhand.training.weights import Signature

SIGNATURE = Signature({"picture": torch.zeros(1, 1, 96, 160)}, ["planes"], {"picture": [2, 3], "planes": [2, 3]})
_PLANES = 5
_CHANNELS = 16, 32, 48, 64  # at a half, a quarter, an eighth and a sixteenth of the picture's size
_CENTRE_LINE_LOGIT = -3  # of a pixel's being on the line, to start from: most are bare paper


class Tracer(nn.Module):
    """A U-Net. Its planes are the logit of the centre line, the heading in x and y, retracing, and the vote."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(conv_block(inputs, outputs, 2, 6 if depth == 0 else 4), conv_block(outputs, outputs))
            for depth, (inputs, outputs) in enumerate(pairwise((1, *_CHANNELS)))
        )
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairwise(_CHANNELS))
        self.up = nn.ModuleList(conv_block(channels, channels) for channels in _CHANNELS[:-1])
        head = nn.Conv2d(_CHANNELS[0], 4 * _PLANES, 3, padding=1)  # each plane comes as 2 x 2 pixels
        assert head.bias is not None
        head.bias.data[:4] = _CENTRE_LINE_LOGIT
        self.out = nn.Sequential(head, nn.PixelShuffle(2))

    def forward(self, picture: Tensor) -> Tensor:
        """(batch, _PLANES, h, w) for darkness (batch, 1, h, w)."""
        features = picture.contiguous(memory_format=torch.channels_last)
        skips = []
        for layer in self.down:
            features = layer(features)
            skips.append(features)
        for depth in reversed(range(len(self.up))):
            upsampled = functional.interpolate(self.narrow[depth](features), scale_factor=2.0)
            features = self.up[depth](skips[depth] + upsampled)
        return self.out(features).float()
