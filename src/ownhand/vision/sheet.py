"""The sheet to copy out: what is on it and where, and finding it in a photo. Lengths are in millimetres."""

import cv2
import numpy as np

from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array

SENTENCES = (
    "The quick brown fox jumps over the lazy dog.",
    "Pack my box with five dozen jugs, and hurry!",
    "We will meet in Oslo or Zurich on Friday.",
    "Can you join us for a big quiz next week?",
    "I loved Peru, Kenya, India and New York.",
    "Dear Max, Quebec isn't very far (just six stops up).",
    "Add 10, 24, 35, 68 and 79: that equals 216.",
    "By June, Eva had seen Rome, Lima and Utah.",
    "Good Heavens - Xmas is off! She said so.",
    "Visit flat 5, 3408 Abbey Street, by 9.07.",
)
# All of it lies in this box, centred on the paper, so that one layout serves A4 and Letter.
WIDTH, HEIGHT = 186.0, 256.0
MARKER = 11.0
MARKERS = {20: (0, 0), 21: (WIDTH - MARKER, 0), 22: (WIDTH - MARKER, HEIGHT - MARKER), 23: (0, HEIGHT - MARKER)}
FIRST_PROMPT, PITCH, PROMPT_TO_RULE = 21.0, 22.6, 12.5  # between baselines
_DPI = 254


def marker_cells(number: int) -> Array:
    """Where a corner marker is black."""
    return cv2.aruco.generateImageMarker(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), number, 6) == 0


def writing_on_sheet(picture: Picture) -> Picture | None:
    """The sheet seen square on at its true size, with its print painted out; None if `picture` is not of the sheet."""
    shrink = min(1600 / max(picture.pixels.shape), 1)
    if min(picture.pixels.shape[:2]) * shrink < 200:
        return None
    small = cv2.resize(picture.pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    corners, numbers, _ = cv2.aruco.ArucoDetector(
        cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    ).detectMarkers(small)
    found = {
        int(n): own.reshape(4, 2) for n, own in zip(np.ravel(numbers) if len(corners) else [], corners) if n in MARKERS
    }
    if len(found) < 3:
        return None
    scale, square = _DPI / 25.4, MARKER * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    flatten = cv2.findHomography(
        (np.vstack(list(found.values())) + 0.5) / shrink, scale * np.vstack([square + MARKERS[n] for n in found])
    )[0]
    size = round(WIDTH * scale), round(HEIGHT * scale)
    flat = cv2.warpPerspective(picture.pixels, flatten, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    paper = cv2.resize(cv2.medianBlur(np.ascontiguousarray(flat[::10, ::10]), 21), size)
    y = np.arange(size[1]) / scale - FIRST_PROMPT
    printed = (y < 0) | (y > PITCH * len(SENTENCES) - 3) | ((y + 3.6) % PITCH < 5.6)
    flat[printed] = paper[printed]
    return Picture(flat, dpi=_DPI)
