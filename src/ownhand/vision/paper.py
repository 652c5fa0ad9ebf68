"""From a photo to the darkness of its ink, whatever the light."""

import cv2
import numpy as np

from ownhand.ink import Array

LONGEST_SIDE = 2800  # pixels: ample for a ballpoint's line across a whole sheet
_MOST_PIXELS = 28e6  # of darkness, which bounds memory
_SURVEY = 700  # pixels along the longer side at which the light is measured


def darkness_of(image: Array, page_length: float | None = None) -> Array:
    """An RGB picture as float32 from 0 (paper, lit or in shadow) to 1. Light writing on a dark ground works too.

    `page_length` is the length in pixels of an ordinary page of this writing, if the picture holds more than that.
    """
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    page_length = page_length or max(grey.shape)
    shrink = min(LONGEST_SIDE / page_length, 1) if min(grey.shape) > 400 else 1
    shrink = min(shrink, (_MOST_PIXELS / grey.size) ** 0.5)
    grey = _shrunk(grey, shrink)
    small = _shrunk(grey, min(max(_SURVEY / (page_length * shrink), 48 / min(grey.shape)), 1))
    if _is_light_on_dark(small):
        grey, small = 255 - grey, 255 - small
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
    light = cv2.morphologyEx(cv2.GaussianBlur(small, (3, 3), 0), cv2.MORPH_CLOSE, reach)
    light = cv2.resize(cv2.GaussianBlur(light, (0, 0), 1.5), grey.shape[::-1])
    darkness = np.maximum(light, 40).astype(np.float32)  # worked on in place, since a long scan is large
    np.divide(grey, darkness, out=darkness)
    np.subtract(1, darkness, out=darkness)
    darkness[light < 40] = 0
    darkness -= np.median(darkness[::4, ::4])  # the closing rides on the peaks of the paper's noise
    return np.clip(darkness, 0, 1, out=darkness)


def _is_light_on_dark(grey: Array) -> bool:
    relief = cv2.subtract(grey, cv2.medianBlur(grey, 31), dtype=cv2.CV_16S)
    darkest, lightest = np.percentile(relief, [0.3, 99.7], overwrite_input=True)
    return bool(lightest > -1.6 * darkest + 10)


def _shrunk(grey: Array, scale: float) -> Array:
    size = max(round(grey.shape[1] * scale), 1), max(round(grey.shape[0] * scale), 1)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
