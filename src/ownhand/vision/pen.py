"""The pen that a photographed line was written with."""

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings
from ownhand.vision.strips import sampled

# The numbers were chosen by trial.
_PALEST = 0.36  # of white: a paler line is a thin one that the camera could not resolve
_ACROSS = np.linspace(-3, 3, 25)  # where a stroke's cross-section is sampled, in guesses of its width
_WIDTHS_IN_LINE = 25  # a line's height over that guess
_LEAST_GUESS = 1.5  # pixels
_MOST_SECTIONS = 1500  # ample for a median
_PAPER_PERCENTILE = 70  # of the colours at the sections' ends, some of which fall on other strokes
_INK_PERCENTILE = 35  # the darkest of the colours at their middles; the rest are diluted by blur
_DEEPENING = 1.4  # the gamma that makes up for the paper that blur mixes into even those


def pen_of(pixels: Array, darkness: Array, ink: Ink, height: float) -> tuple[Array, float]:
    """The ink's RGB on white paper, and its width at half strength.

    `ink`, the line's `height` and the width are in `darkness` pixels.
    """
    every = 1 + len(ink.points) // _MOST_SECTIONS
    points = ink.points[::every]
    normals = headings(ink)[::every, ::-1] * [-1, 1]
    offsets = _ACROSS * max(height / _WIDTHS_IN_LINE, _LEAST_GUESS)
    places = (points[:, None] + offsets[:, None] * normals[:, None]).astype(np.float32)
    x, y = places.transpose(2, 0, 1)

    section = np.median(sampled(darkness, x, y, cv2.INTER_LINEAR), 0)
    area = section.sum() * (offsets[1] - offsets[0])
    width = float(area / max(section.max(), 1e-3))

    scale = max(pixels.shape[:2]) / max(darkness.shape)
    return _colour_of(sampled(pixels, x * scale, y * scale, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)), width


def _colour_of(sections: Array) -> Array:
    """The ink's RGB on white paper, from cross-sections of strokes (sections, samples, 3)."""
    paper = np.percentile(sections[:, [0, -1]], _PAPER_PERCENTILE, axis=(0, 1))
    middles = sections[:, sections.shape[1] // 2]
    brightness = middles.sum(1)
    ink = middles[brightness <= np.percentile(brightness, _INK_PERCENTILE)].mean(0)
    if ink.sum() >= paper.sum():  # chalk, which is written in black
        return np.zeros(3)
    colour = np.clip(ink / np.maximum(paper, 1), 0, 1) ** _DEEPENING
    return 255 * colour * min(_PALEST / max(colour.mean(), 1e-3), 1)
