"""Making paper white, whatever its colour and its light, while the ink keeps its hue."""

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.vision.paper import is_light_on_dark, rescaled

_SURVEY = 700  # pixels along the longer side at which the light is measured
_LONGEST_SHAPE = 1.5  # a longer picture is surveyed as several pages, or its writing would be taken for shadow
_WIDEST_INK = 27  # surveyed pixels, or about 11 mm: a highlighter's stroke is narrower
_LEAST_LIGHT = 30  # of 255; a dimmer place shows only noise
_FIGURE = 0.62  # of the light around it. A darker patch that the paper encloses is a picture, and no shadow
_FIGURE_RIM = 0.9  # of that light, out to which such a patch reaches

_GRAIN_DEVIATIONS = 3.0  # of the paper's grain, within which a pixel is made white
_GRAIN = (0.04, 0.12)  # the least and most darkness that is taken for grain; faint pencil is darker
_INK_PERCENTILE = 90  # of the darkness of the pixels that are not paper, which stands for full ink
_FULL_INK = 0.85  # the darkness that full ink is given
_MOST_GAIN = 1.8  # so that pencil stays grey
_BAND = 64  # rows that are worked on at a time, which bounds memory


def whitened(pixels: Array) -> Array:
    """An RGB picture of a sheet. Ink multiplies the paper, so dividing by the bare paper's colour leaves the ink's."""
    shorter, longer = sorted(pixels.shape[:2])
    scale = min(_SURVEY / min(longer, _LONGEST_SHAPE * shorter), 1)
    if is_light_on_dark(cv2.cvtColor(rescaled(pixels, scale), cv2.COLOR_RGB2GRAY)):
        pixels = _with_lightness_inverted(pixels)
    light = cv2.resize(_light_on(rescaled(pixels, scale)), pixels.shape[1::-1])

    step = max(round(1 / scale), 1)
    paper, grain, gain = _levels(_darkness(pixels[::step, ::step], light[::step, ::step]))
    result = np.empty_like(pixels)
    for top in range(0, len(pixels), _BAND):
        rows = slice(top, top + _BAND)
        darkness = _darkness(pixels[rows], light[rows]) - paper
        darkest = np.maximum(np.maximum(darkness[..., :1], darkness[..., 1:2]), darkness[..., 2:])
        lightest = np.minimum(np.minimum(darkness[..., :1], darkness[..., 1:2]), darkness[..., 2:])
        darkness += (gain - 1) * (darkest + lightest) / 2  # the same in each channel, so the colour grows no stronger
        darkness *= np.clip(darkest / grain - 1, 0, 1)  # the grain fades out, and strokes keep their soft edges
        result[rows] = 255 * (1 - darkness.clip(0, 1))
    return result


def _with_lightness_inverted(pixels: Array) -> Array:
    """Chalk on a board as ink on paper. Red chalk stays red."""
    shift = 255 - pixels.max(2, keepdims=True).astype(np.int16) - pixels.min(2, keepdims=True)
    return (pixels + shift).astype(np.uint8)


def _light_on(small: Array) -> Array:
    """The colour that bare paper has at each pixel."""
    from skimage.morphology import reconstruction

    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_WIDEST_INK, _WIDEST_INK))
    padded = np.pad(cv2.GaussianBlur(small, (3, 3), 0), [(_WIDEST_INK,) * 2] * 2 + [(0, 0)], "edge")
    light = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, reach)[_WIDEST_INK:-_WIDEST_INK, _WIDEST_INK:-_WIDEST_INK]
    # The erosion keeps the light from spilling over a sharp edge, where it would leave a dark line.
    light = np.minimum(cv2.erode(light, np.ones((5, 5))), cv2.GaussianBlur(light, (0, 0), 3))

    # A shadow falls in from outside the sheet, so a dark basin in the middle of the light is something on the paper.
    grey = cv2.cvtColor(light, cv2.COLOR_RGB2GRAY)
    flooded = grey.copy()
    flooded[1:-1, 1:-1] = 255
    rim = reconstruction(flooded, grey, method="erosion")
    _, basins = cv2.connectedComponents((grey < _FIGURE_RIM * rim).astype(np.uint8))
    in_figure = np.isin(basins, basins[grey < _FIGURE * rim])
    if in_figure.any():
        light = cv2.inpaint(light, cv2.dilate(in_figure.astype(np.uint8), np.ones((9, 9))), 2, cv2.INPAINT_TELEA)
    return light


def _darkness(pixels: Array, light: Array) -> Array:
    """From 0 for paper to 1, in each channel."""
    darkness = 1 - pixels / np.maximum(light, 1).astype(np.float32)
    darkness[cv2.cvtColor(light, cv2.COLOR_RGB2GRAY) < _LEAST_LIGHT] = 0
    return darkness


def _levels(darkness: Array) -> tuple[Array, float, float]:
    """The darkness of bare paper in each channel, that of its grain, and the gain that brings the ink to full."""
    paper = np.median(darkness, axis=(0, 1))
    darkest = (darkness - paper).max(2)
    deviation = np.median(darkest) - np.percentile(darkest, 16)  # on the light side, where there is no ink
    grain = float(np.clip(np.median(darkest) + _GRAIN_DEVIATIONS * deviation, *_GRAIN))
    inked = darkest[darkest > 2 * grain]
    full_ink = np.percentile(inked, _INK_PERCENTILE) if len(inked) else _FULL_INK
    return paper, grain, float(np.clip(_FULL_INK / full_ink, 1, _MOST_GAIN))
