"""From a photo to the darkness of its ink, whatever the light."""

import cv2
import numpy as np

from ownhand.ink import Array

LONGEST_SIDE = 2800  # pixels: ample for a ballpoint's line across a whole sheet
_SURVEY = 700  # pixels along the longer side at which the light is measured


def darkness_of(image: Array) -> Array:
    """An RGB picture as float32 from 0 (paper, lit or in shadow) to 1. Light writing on a dark ground works too."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    grey = _shrunk(grey, min(LONGEST_SIDE / max(grey.shape), 1) if min(grey.shape) > 400 else 1)
    small = _shrunk(grey, min(max(_SURVEY / max(grey.shape), 48 / min(grey.shape)), 1))
    relief = small.astype(np.float32) - cv2.medianBlur(small, 31)
    if np.percentile(relief, 99.7) > -1.6 * np.percentile(relief, 0.3) + 10:
        grey, small = 255 - grey, 255 - small
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
    light = cv2.morphologyEx(cv2.GaussianBlur(small, (3, 3), 0), cv2.MORPH_CLOSE, reach)
    light = cv2.resize(cv2.GaussianBlur(light, (0, 0), 1.5), grey.shape[::-1]).astype(np.float32)
    darkness = 1 - grey / np.maximum(light, 40)
    darkness[light < 40] = 0
    darkness -= np.median(darkness[::4, ::4])  # the closing rides on the peaks of the paper's noise
    return np.clip(darkness, 0, 1, out=darkness)


def _shrunk(grey: Array, scale: float) -> Array:
    size = max(round(grey.shape[1] * scale), 1), max(round(grey.shape[0] * scale), 1)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
