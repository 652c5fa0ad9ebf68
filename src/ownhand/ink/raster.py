"""Strokes as pixels, for the networks to look at."""

import cv2
import numpy as np

from ownhand.ink.strokes import Array, Ink

_SHIFT = 4  # bits of sub-pixel position
_DOT_LENGTH = 4  # in sub-pixels, a quarter of a pixel: OpenCV draws nothing for a path of one point
_FURTHEST = 200  # fine pixels, which keeps the distance finite where there is no ink


def rasterise(ink: Ink, height: int, width: int, thickness: int = 1) -> Array:
    """`ink`, whose units are pixels, as 255 on 0."""
    image = np.zeros((height, width), np.uint8)
    paths = ink.split(np.rint(ink.points * 2**_SHIFT).astype(np.int32))
    paths = [path if len(path) > 1 else np.vstack([path, path + _DOT_LENGTH]) for path in paths]
    cv2.polylines(image, paths, False, (255,), thickness, cv2.LINE_AA, _SHIFT)
    return image


def distance_to(ink: Ink, shape: tuple[int, ...]) -> Array:
    """Each pixel's distance from the centre line, measured on a grid twice as fine."""
    fine = rasterise(ink.at(ink.points * 2 + 0.5), 2 * shape[0], 2 * shape[1])
    distance = cv2.distanceTransform((fine < 128).astype(np.uint8), cv2.DIST_L2, 3)
    return cv2.resize(np.minimum(distance, _FURTHEST), shape[::-1], interpolation=cv2.INTER_AREA) / 2
