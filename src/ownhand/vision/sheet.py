"""The sheet to copy out: what is on it and where, and finding it in a photo. Lengths are in millimetres."""

from enum import IntEnum
from typing import NamedTuple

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
_CORNERS = (0, 0), (WIDTH - MARKER, 0), (WIDTH - MARKER, HEIGHT - MARKER), (0, HEIGHT - MARKER)
FIRST_PROMPT = 21.0  # down to the first sentence's baseline
PITCH = 22.6  # from each sentence's baseline to the next
PROMPT_TO_RULE = 12.5  # from it to the rule that the sentence is copied on

_PROMPT_TOP = 3.6  # above its baseline, where the band that is painted out begins
_PROMPT_BAND = 5.6  # that band's height
_FOOT = 3  # above where one more baseline would be; below this there is only print
PIXELS_PER_MM = 10
_DPI = 254  # the same
_PAPER_WINDOW = 21  # the side of the square whose median colour is the paper's

_SEARCHED_SIDE = 1600  # pixels along a photo's longer side at which the markers are looked for
_MARKER_CELLS = 6  # along a side: four, and a border
_FEWEST_MARKERS = 3  # so that one may be hidden or out of the picture


class SheetKind(IntEnum):
    """Each kind of sheet is known by its markers. The value is the number of the first."""

    SENTENCES = 20
    CHARACTERS = 24

    @property
    def markers(self) -> dict[int, tuple[float, float]]:
        """The top left of each corner marker, by its number."""
        return dict(enumerate(_CORNERS, start=self))


class FlatSheet(NamedTuple):
    """A sheet seen square on, at its true size."""

    kind: SheetKind
    pixels: Array


def _dictionary() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)


def marker_cells(number: int) -> Array:
    """Where a corner marker is black."""
    return cv2.aruco.generateImageMarker(_dictionary(), number, _MARKER_CELLS) == 0


def sheet_in(picture: Picture) -> FlatSheet | None:
    """The sheet that `picture` shows, if it shows one."""
    found = _markers_in(picture.pixels)
    kind = max(SheetKind, key=lambda kind: len(found.keys() & kind.markers))
    numbers = [number for number in found if number in kind.markers]
    if len(numbers) < _FEWEST_MARKERS:
        return None
    square = MARKER * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    in_picture = np.vstack([found[number] for number in numbers])
    on_sheet = PIXELS_PER_MM * np.vstack([square + kind.markers[number] for number in numbers])
    homography, _ = cv2.findHomography(in_picture, on_sheet)
    size = round(WIDTH * PIXELS_PER_MM), round(HEIGHT * PIXELS_PER_MM)
    flat = cv2.warpPerspective(picture.pixels, homography, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return FlatSheet(kind, flat)


def copied_sentences(flat: Array) -> Picture:
    """A flattened sheet of sentences, with its print painted out."""
    _paint_out_print(flat)
    return Picture(flat, dpi=_DPI)


def _markers_in(pixels: Array) -> dict[int, Array]:
    """The corners (4, 2), in `pixels`, of each marker that is found, by its number."""
    reduced = reduced_for_search(pixels, _SEARCHED_SIDE)
    if reduced is None:
        return {}
    small, scale = reduced
    all_corners, numbers, _ = cv2.aruco.ArucoDetector(_dictionary()).detectMarkers(small)
    if not len(all_corners):
        return {}
    found = zip(map(int, np.ravel(numbers)), all_corners)
    return {number: (corners.reshape(4, 2) + 0.5) / scale for number, corners in found}


def _paint_out_print(flat: Array) -> None:
    """Gives the colour of the paper nearby to the rows of the flattened sheet that hold print."""
    height, width = flat.shape[:2]
    by_millimetre = np.ascontiguousarray(flat[::PIXELS_PER_MM, ::PIXELS_PER_MM])
    paper = cv2.resize(cv2.medianBlur(by_millimetre, _PAPER_WINDOW), (width, height))
    y = np.arange(height) / PIXELS_PER_MM - FIRST_PROMPT
    is_head_or_foot = (y < 0) | (y > PITCH * len(SENTENCES) - _FOOT)
    is_prompt = (y + _PROMPT_TOP) % PITCH < _PROMPT_BAND
    is_printed = is_head_or_foot | is_prompt
    flat[is_printed] = paper[is_printed]
