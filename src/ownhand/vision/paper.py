"""From a photo to the darkness of its ink, whatever the light."""

import cv2
import numpy as np

from ownhand.ink import Array

LONGEST_SIDE = 2800  # pixels: ample for a ballpoint's line across a whole sheet
_MOST_PIXELS = 28e6  # of darkness, which bounds memory
_SURVEY = 700  # pixels along the longer side at which the light is measured
_LEAST_SURVEY = 48  # pixels along the shorter side for that, so that a single line keeps some paper around it
_THIN_PICTURE = 400  # pixels: one whose shorter side is no more than this is a line or two, however long it is
_WIDEST_STROKE = 15  # surveyed pixels: a wider dark patch is taken for shadow
_LIGHT_BLUR = 1.5  # surveyed pixels of deviation, which hide the edges that the closing leaves
_LEAST_LIGHT = 40  # of 255; a dimmer place shows only noise
_THINNEST_FORM = 200  # pixels; a picture of a whole printed form is never narrower

_GROUND_WINDOW = 31  # surveyed pixels, whose median is the ground that the writing stands out from
_LIGHT_INK_RATIO = 1.6  # light writing stands out this many times as far as anything dark
_LIGHT_INK_MARGIN = 10  # and further by this much of 255, so that noise on blank paper is not taken for it


def darkness_of(image: Array, page_length: float | None = None) -> Array:
    """An RGB picture as float32 from 0 (paper, lit or in shadow) to 1. Light writing on a dark ground works too.

    `page_length` is the length in pixels of an ordinary page of this writing, if the picture holds more than that.
    """
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    page_length = page_length or max(grey.shape)
    shrink = min(LONGEST_SIDE / page_length, 1) if min(grey.shape) > _THIN_PICTURE else 1
    shrink = min(shrink, (_MOST_PIXELS / grey.size) ** 0.5)
    grey = rescaled(grey, shrink)
    survey_scale = max(_SURVEY / (page_length * shrink), _LEAST_SURVEY / min(grey.shape))
    small = rescaled(grey, min(survey_scale, 1))
    if is_light_on_dark(small):
        grey, small = 255 - grey, 255 - small
    # A morphological closing wipes out the writing, and leaves the light on the paper.
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_WIDEST_STROKE, _WIDEST_STROKE))
    light = cv2.morphologyEx(cv2.GaussianBlur(small, (3, 3), 0), cv2.MORPH_CLOSE, reach)
    light = cv2.resize(cv2.GaussianBlur(light, (0, 0), _LIGHT_BLUR), grey.shape[::-1])
    darkness = np.maximum(light, _LEAST_LIGHT).astype(np.float32)  # worked on in place, since a long scan is large
    np.divide(grey, darkness, out=darkness)
    np.subtract(1, darkness, out=darkness)
    darkness[light < _LEAST_LIGHT] = 0
    darkness -= np.median(darkness[::4, ::4])  # the closing rides on the peaks of the paper's noise
    return np.clip(darkness, 0, 1, out=darkness)


def is_light_on_dark(grey: Array) -> bool:
    """Whether the writing in a grey picture, about 700 pixels long, is lighter than its ground."""
    relief = cv2.subtract(grey, cv2.medianBlur(grey, _GROUND_WINDOW), dtype=cv2.CV_16S)
    darkest, lightest = np.percentile(relief, [0.3, 99.7], overwrite_input=True)
    return bool(lightest > -_LIGHT_INK_RATIO * darkest + _LIGHT_INK_MARGIN)


def rescaled(image: Array, scale: float) -> Array:
    """`image` at `scale` times its size, and at least one pixel each way."""
    width = max(round(image.shape[1] * scale), 1)
    height = max(round(image.shape[0] * scale), 1)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)


def reduced_for_search(pixels: Array, longest: int) -> tuple[Array, float] | None:
    """A picture at no more than `longest` pixels a side, and its scale; None if it is too thin to be a printed form."""
    scale = min(longest / max(pixels.shape), 1)
    if min(pixels.shape[:2]) * scale < _THINNEST_FORM:
        return None
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale
