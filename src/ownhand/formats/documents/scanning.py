"""Making a rendered page look as if it were paper that went through a scanner. The numbers were chosen by eye."""

import zlib

import numpy as np

from ownhand.ink import Array

_PAPER = np.array([247, 245, 239], np.float32) / 255  # office paper, which a scanner does not see as pure white
_LID = (252, 252, 252)  # what shows past the corners of a skewed sheet
_SKEWS = 0.2, 0.7  # degrees, either way
_BLUR = 0.045  # millimetres of deviation, for the scanner's optics
# The size in millimetres of the paper's unevenness and its deviation, as a share of white: shading, clouds and fibres.
_MOTTLING = (90, 0.007), (3, 0.004), (0.3, 0.008)
_SENSOR_NOISE = 0.006
_ROWS_AT_A_TIME = 256  # which bounds the memory that floats take


def scanned(pixels: Array, dpi: float) -> Array:
    """RGB `pixels` with the paper's tone and grain, slightly askew. Each page differs, but the same page repeats."""
    import cv2

    rng = np.random.default_rng(zlib.crc32(np.ascontiguousarray(pixels).data))
    height, width = pixels.shape[:2]
    per_mm = dpi / 25.4
    light = np.ones((height, width), np.float32)
    for size, deviation in _MOTTLING:
        cell = max(size * per_mm, 1)
        coarse = rng.standard_normal((2 + int(height / cell), 2 + int(width / cell)), np.float32)
        light += cv2.resize(deviation * coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    paper = cv2.GaussianBlur(pixels, (0, 0), _BLUR * per_mm)
    for top in range(0, height, _ROWS_AT_A_TIME):
        rows = slice(top, top + _ROWS_AT_A_TIME)
        noise = 255 * _SENSOR_NOISE * rng.standard_normal(light[rows].shape, np.float32)
        paper[rows] = np.clip(paper[rows] * _PAPER * light[rows, :, None] + noise[..., None], 0, 255)

    skew = rng.uniform(*_SKEWS) * rng.choice([-1, 1])
    # The sheet shrinks by just enough that its corners, and any writing in them, stay in the picture.
    shrink = 1 / (1 + abs(np.radians(skew)) * max(height / width, width / height))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, shrink)
    return cv2.warpAffine(paper, turn, (width, height), flags=cv2.INTER_CUBIC, borderValue=_LID)
