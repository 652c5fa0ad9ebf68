"""Trains the tracer on pen ink, whose true strokes are known, drawn as if photographed among other lines."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, lean, resample, smooth
from ownhand.ink.raster import distance_to
from ownhand.training import corpus, spoil
from ownhand.training.loop import DEVICE, Run, conv_layer, optimise
from ownhand.training.weights import Signature
from ownhand.vision.tracing.tracer import CORE_HEIGHT, HEIGHT, full_contrast

SHAPE = HEIGHT, 160
BATCH = 12
SIGNATURE = Signature({"strip": torch.zeros(1, 1, *SHAPE)}, ["planes"], {"strip": 3, "planes": 3})
RIDGE = 0.9  # pixels: the standard deviation of the centre line that the network draws


class Tracer(nn.Module):
    """A U-Net. Its four planes: the middle line's centre, the pen's heading in x and y, and where it went twice."""

    def __init__(self) -> None:
        super().__init__()
        sizes = 16, 32, 48, 64
        self.down = nn.ModuleList(
            nn.Sequential(conv_layer(before, size, 2, 6 if before == 2 else 4), conv_layer(size, size))
            for before, size in zip((2, *sizes), sizes)
        )
        self.narrow = nn.ModuleList(nn.Conv2d(size, before, 1) for before, size in pairwise(sizes))
        self.up = nn.ModuleList(conv_layer(size, size) for size in sizes[:-1])
        self.out = nn.Sequential(nn.Conv2d(sizes[0], 16, 3, padding=1), nn.PixelShuffle(2))

    def forward(self, strip: Tensor) -> Tensor:
        rows = torch.linspace(-1, 1, HEIGHT, device=strip.device)[:, None]  # tells the middle line from its neighbours
        planes = [torch.cat([strip, rows.expand_as(strip)], 1).contiguous(memory_format=torch.channels_last)]
        for layer in self.down:
            planes.append(layer(planes[-1]))
        plane = planes.pop()
        for depth in reversed(range(len(self.up))):
            plane = self.up[depth](planes.pop() + functional.interpolate(self.narrow[depth](plane), scale_factor=2.0))
        return self.out(plane).float()


def _placed(lines: list[Ink], spread: float, middle: float, rng: np.random.Generator) -> Ink:
    """A random stretch of a random line, in the strip's pixels."""
    line = lines[rng.integers(len(lines))]
    marks = [  # the pen corpora have no accents
        np.linspace(-1, 1, 8)[:, None] * rng.normal(0, 0.18, 2) + [x, rng.normal(-1.25, 0.25)]
        for x in rng.uniform(0, line.points[:, 0].max(), rng.integers(0, 5))
    ]
    line = Ink.chain([line, Ink.of(marks)])
    loops = line.points[:, 1] - np.clip(line.points[:, 1], -0.6, 0.6)  # on paper, many write far taller ones
    points = line.points + np.outer(loops, [0, rng.choice([0, 0, 0.4, 0.9])])
    points = lean(points, rng.normal(0, 0.18)) * [spread * np.exp(rng.normal(-0.12, 0.22)), spread]
    x = points[:, 0] - rng.uniform(-50, max(points[:, 0].max() - SHAPE[1] + 50, 0))
    placed = line.at(np.c_[x, points[:, 1] + middle + rng.normal(0, 0.02) * (x - SHAPE[1] / 2)])
    return placed.only((x > -10) & (x < SHAPE[1] + 10))


def _truth(ink: Ink, distance: Array) -> Array:
    dx, dy = headings(ink).T
    x, y = np.rint(ink.points).astype(int).T
    inside = (x >= 0) & (x < SHAPE[1]) & (y >= 0) & (y < SHAPE[0])
    sums = np.zeros((*SHAPE, 5), np.float32)
    np.add.at(sums, (y[inside], x[inside]), np.c_[np.ones(len(x)), dx, dy, dx * dx - dy * dy, 2 * dx * dy][inside])
    weight, *rest = (cv2.GaussianBlur(np.ascontiguousarray(sums[..., k]), (5, 5), 1.0) for k in range(5))
    along_x, along_y, axis_x, axis_y = (plane / (weight + 1e-4) for plane in rest)
    twice = np.clip(1.3 * (np.hypot(axis_x, axis_y) - np.hypot(along_x, along_y)), 0, 1)  # one axis, both ways
    return np.stack([np.exp(-0.5 * (np.maximum(distance - 0.2, 0) / RIDGE) ** 2), along_x, along_y, twice])


def example(lines: list[Ink], rng: np.random.Generator) -> tuple[Array, Array]:
    """A strip (1, height, width) and the four planes that the tracer should give for it."""
    spread = CORE_HEIGHT * np.exp(rng.normal(0, 0.22))
    middle, pitch = HEIGHT / 2 + rng.normal(0, 3), spread * rng.uniform(2.5, 6.5)
    ink = _placed(lines, spread, middle, rng)
    distance = distance_to(ink, SHAPE)
    others = Ink.chain([_placed(lines, spread, middle + side * pitch, rng) for side in (-1, 1) if rng.random() < 0.6])
    width = float(np.clip(spread * np.exp(rng.normal(-1.95, 0.45)), 0.9, 0.42 * spread))
    darkness = spoil.inked(np.minimum(distance, distance_to(others, SHAPE)), width, rng)
    if rng.random() < 0.55:
        darkness += spoil.ruled(SHAPE, middle + 0.55 * spread, pitch, rng)
    if rng.random() < 0.2:
        behind = distance_to(_placed(lines, spread, rng.uniform(0, HEIGHT), rng), SHAPE)[:, ::-1]
        darkness += rng.uniform(0.03, 0.25) * np.exp(-0.5 * (behind / (0.6 * width + 1)) ** 2)
    strip = full_contrast(spoil.photographed(darkness, rng)) * np.exp(rng.normal(0, 0.15))
    return strip[None].astype(np.float32), _truth(ink, distance).astype(np.float32)


def train(records: list[corpus.Record], run: Run) -> None:
    lines = [smooth(resample(record.ink, 0.07), 2) for record in records]
    net, rng = Tracer(), np.random.default_rng()

    def batches() -> Iterator[list[Tensor]]:
        while True:
            examples = [example(lines, rng) for _ in range(BATCH)]
            yield [torch.from_numpy(np.stack(part)).to(DEVICE) for part in zip(*examples)]

    def loss_of(batch: list[Tensor]) -> Tensor:
        found, truth = net(batch[0]), batch[1]
        ridge = truth[:, 0]
        centre = functional.binary_cross_entropy_with_logits(found[:, 0], ridge)
        return 10 * (centre + 0.25 * (ridge * (found[:, 1:] - truth[:, 1:]).square().sum(1)).mean())

    optimise(net, [SIGNATURE], batches(), loss_of, 4e-3, run)
