"""The pen that a photographed line was written with."""

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings
from ownhand.vision.strips import sampled

_PALEST = 0.36  # a paler line is a thin one that the camera could not resolve
_ACROSS = np.linspace(-3, 3, 25)  # in guesses of the width


def pen_of(pixels: Array, darkness: Array, ink: Ink, height: float) -> tuple[Array, float]:
    """The ink's RGB on white paper, and its width at half strength.

    `ink` and the line's `height` are in `darkness` pixels.
    """
    points, normals = (part[:: 1 + len(ink.points) // 1500] for part in (ink.points, headings(ink)[:, ::-1] * [-1, 1]))
    reach = _ACROSS * max(height / 25, 1.5)
    x, y = (points[:, None] + reach[:, None] * normals[:, None]).astype(np.float32).transpose(2, 0, 1)
    section = np.median(sampled(darkness, x, y, cv2.INTER_LINEAR), 0)
    width = float(section.sum() * (reach[1] - reach[0]) / max(section.max(), 1e-3))
    scale = max(pixels.shape[:2]) / max(darkness.shape)
    colours = sampled(pixels, x * scale, y * scale, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)
    core, paper = colours[:, len(reach) // 2], np.percentile(colours[:, [0, -1]], 70, axis=(0, 1))
    core = core[core.sum(1) <= np.percentile(core.sum(1), 35)].mean(0)  # the rest is diluted by blur
    colour = (
        np.clip(core / np.maximum(paper, 1), 0, 1) ** 1.4 if core.sum() < paper.sum() else np.zeros(3)
    )  # else chalk
    return 255 * colour * min(_PALEST / max(colour.mean(), 1e-3), 1), width
