"""The sheet to copy out: what is on it and where, and finding it in a photo. Lengths are in millimetres."""

import cv2
import numpy as np

from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array
from ownhand.vision.paper import reduced_for_search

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
FIRST_PROMPT = 21.0  # down to the first sentence's baseline
PITCH = 22.6  # from each sentence's baseline to the next
PROMPT_TO_RULE = 12.5  # from it to the rule that the sentence is copied on

_PROMPT_TOP = 3.6  # above its baseline, where the band that is painted out begins
_PROMPT_BAND = 5.6  # that band's height
_FOOT = 3  # above where one more baseline would be; below this there is only print
_PIXELS_PER_MM = 10
_DPI = 254  # the same
_PAPER_WINDOW = 21  # the side of the square whose median colour is the paper's

_SEARCHED_SIDE = 1600  # pixels along a photo's longer side at which the markers are looked for
_MARKER_CELLS = 6  # along a side: four, and a border
_FEWEST_MARKERS = 3  # so that one may be hidden or out of the picture


def _dictionary() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)


def marker_cells(number: int) -> Array:
    """Where a corner marker is black."""
    return cv2.aruco.generateImageMarker(_dictionary(), number, _MARKER_CELLS) == 0


def writing_on_sheet(picture: Picture) -> Picture | None:
    """The sheet seen square on at its true size, with its print painted out; None if `picture` is not of the sheet."""
    markers = _markers_in(picture.pixels)
    if len(markers) < _FEWEST_MARKERS:
        return None
    square = MARKER * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    in_picture = np.vstack(list(markers.values()))
    on_sheet = _PIXELS_PER_MM * np.vstack([square + MARKERS[number] for number in markers])
    homography, _ = cv2.findHomography(in_picture, on_sheet)
    size = round(WIDTH * _PIXELS_PER_MM), round(HEIGHT * _PIXELS_PER_MM)
    flat = cv2.warpPerspective(picture.pixels, homography, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    _paint_out_print(flat)
    return Picture(flat, dpi=_DPI)


def _markers_in(pixels: Array) -> dict[int, Array]:
    """The corners (4, 2), in `pixels`, of each of the sheet's markers that is found, by its number."""
    reduced = reduced_for_search(pixels, _SEARCHED_SIDE)
    if reduced is None:
        return {}
    small, scale = reduced
    all_corners, numbers, _ = cv2.aruco.ArucoDetector(_dictionary()).detectMarkers(small)
    if not len(all_corners):
        return {}
    found = zip(map(int, np.ravel(numbers)), all_corners)
    return {number: (corners.reshape(4, 2) + 0.5) / scale for number, corners in found if number in MARKERS}


def _paint_out_print(flat: Array) -> None:
    """Gives the colour of the paper nearby to the rows of the flattened sheet that hold print."""
    height, width = flat.shape[:2]
    by_millimetre = np.ascontiguousarray(flat[::_PIXELS_PER_MM, ::_PIXELS_PER_MM])
    paper = cv2.resize(cv2.medianBlur(by_millimetre, _PAPER_WINDOW), (width, height))
    y = np.arange(height) / _PIXELS_PER_MM - FIRST_PROMPT
    is_head_or_foot = (y < 0) | (y > PITCH * len(SENTENCES) - _FOOT)
    is_prompt = (y + _PROMPT_TOP) % PITCH < _PROMPT_BAND
    is_printed = is_head_or_foot | is_prompt
    flat[is_printed] = paper[is_printed]
