"""The sheet with boxes for any characters: what is on it and where, and reading it. Lengths are in millimetres.

Each page lists its characters in a QR code, so a photo of it needs nothing else.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ownhand.errors import SampleError
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample, smooth
from ownhand.scripts.repertoire import can_be_taught
from ownhand.vision.paper import darkness_of
from ownhand.vision.sheet import MARKER, PIXELS_PER_MM, WIDTH
from ownhand.vision.tracing import tracer
from ownhand.vision.tracing.skeleton import graph_of
from ownhand.vision.tracing.walk import walk

COLUMNS, ROWS = 2, 10  # of characters on a page
BOXES = 4  # for each character, after the cell that shows it
BOX_WIDTH, BOX_HEIGHT = 15.6, 17.0
BASELINE = 11.4  # down from a box's top
X_HEIGHT = 3.5  # larger than most people's, so that a phone resolves the loops
CODE_SIDE = 30.0
CODE_PLACE = (WIDTH - MARKER - CODE_SIDE - 6, 1.0)

_FIRST_ROW = 36.0
_ROW_PITCH = 20.8
_COLUMN_PITCH = 97.0
_BOX_PITCH = 18.2
_CODE_MARGIN = 3  # of paper that is cut out with the code
_INSET = 0.9  # at a box's edges, which is not looked at
_RIM = 2.0  # from those edges; a stroke that lies wholly in it is the box's print
_FAINTEST_INK = 0.25  # darkness; anything paler is the grain of the paper
_INKED = 0.5  # of the usual ink's darkness
_FAINTEST_DOT = 0.28  # the same, at the darkest point of a mark
_FINE = 2  # pixels of the flattened sheet to one of the tracer's, which shows it an x-height of the size it knows
_POINT_SPACING = 0.05  # x-heights
_SMOOTHING_PASSES = 3  # which take out the staircase of the pixels


class FilledBoxes(NamedTuple):
    """A character, and the ink in each of its boxes that has any: in x-heights, with the baseline at y = 0."""

    char: str
    samples: list[Ink]


def box_corner(index: int, box: int) -> tuple[float, float]:
    """The top left of one box of a page's character `index`. Box 0 shows the character, and the rest are to fill."""
    column, row = divmod(index, ROWS)
    return column * _COLUMN_PITCH + box * _BOX_PITCH, _FIRST_ROW + row * _ROW_PITCH


def code_cells(characters: str) -> Array:
    """Where the QR code of a page's `characters` is black. It holds their code points, in hexadecimal."""
    from reportlab.graphics.barcode.qrencoder import QRCode, QRErrorCorrectLevel

    code = QRCode(None, QRErrorCorrectLevel.M)
    code.addData(" ".join(f"{ord(char):X}" for char in characters))
    code.make()
    return np.array(code.modules, bool)


def filled_boxes(flat: Array) -> list[FilledBoxes]:
    """What is written on a flattened page of the sheet, for each character that has been written at all."""
    characters = characters_on(flat)
    darkness = darkness_of(flat)
    insides = [[_inside(darkness, index, box) for box in range(1, BOXES + 1)] for index in range(len(characters))]
    peaks = np.max(insides, axis=(2, 3))
    if peaks.max() < _FAINTEST_INK:
        return []
    usual_ink = np.median(peaks[peaks > max(_FAINTEST_INK, _INKED * peaks.max())])
    found = []
    for char, boxes in zip(characters, insides):
        if samples := [ink for inside in boxes if len(ink := _strokes_in(inside / usual_ink))]:
            found.append(FilledBoxes(char, samples))
    return found


def _cut_out(image: Array, left: float, top: float, width: float, height: float) -> Array:
    x, y, columns, rows = (round(length * PIXELS_PER_MM) for length in (left, top, width, height))
    return image[y : y + rows, x : x + columns]


def characters_on(flat: Array) -> str:
    """The characters that a flattened page of the sheet has boxes for."""
    left, top = CODE_PLACE
    picture = _cut_out(flat, left - _CODE_MARGIN, 0, CODE_SIDE + 2 * _CODE_MARGIN, top + CODE_SIDE + _CODE_MARGIN)
    corners = PIXELS_PER_MM * (CODE_SIDE * np.array([[[0, 0], [1, 0], [1, 1], [0, 1]]]) + [_CODE_MARGIN, top])
    detector = cv2.QRCodeDetector()
    # The code is where it was printed, unless the paper is curled.
    text = detector.decode(picture, corners.astype(np.float32))[0] or detector.detectAndDecode(picture)[0]
    try:
        characters = "".join(chr(int(code, 16)) for code in text.split())
    except (ValueError, OverflowError):
        characters = ""
    if not 0 < len(characters) <= COLUMNS * ROWS or not all(map(can_be_taught, characters)):
        raise SampleError("the square code on this sheet cannot be read; take a sharper photo of the page lying flat")
    return characters


def _inside(darkness: Array, index: int, box: int) -> Array:
    left, top = box_corner(index, box)
    return _cut_out(darkness, left + _INSET, top + _INSET, BOX_WIDTH - 2 * _INSET, BOX_HEIGHT - 2 * _INSET)


def _strokes_in(inside: Array) -> Ink:
    """The strokes in one box, from its darkness as a share of the ink's.

    The centre line is the middle of the ink itself, since the tracer would take a minus or an arrow for a rule. The
    tracer only tells which way the pen went.
    """
    edges = graph_of(_with_even_marks(inside), _INKED, _FINE)
    if not edges:
        return Ink.of([])
    picture = cv2.resize(inside, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA)
    planes = tracer.planes_of(tracer.full_contrast(picture, picture))
    traced = walk(edges, planes.heading, planes.retraced)
    in_box = [(stroke + 0.5) * _FINE / PIXELS_PER_MM + _INSET for stroke in traced]
    written = [(stroke - [0, BASELINE]) / X_HEIGHT for stroke in in_box if not _is_in_the_rim(stroke)]
    return smooth(resample(Ink.of(written), _POINT_SPACING), _SMOOTHING_PASSES) if written else Ink.of([])


def _with_even_marks(inside: Array) -> Array:
    """`inside` smoothed, and with each separate mark as dark as a line, since blur makes a dot much paler."""
    smoothed = cv2.GaussianBlur(inside, (3, 3), 0)
    count, mark_of_pixel = cv2.connectedComponents((smoothed > _FAINTEST_DOT / 2).astype(np.uint8))
    marks = mark_of_pixel.astype(np.intp)
    peaks = np.zeros(count)
    np.maximum.at(peaks, marks, smoothed)
    gains = np.where(peaks > _FAINTEST_DOT, 1 / peaks.clip(_FAINTEST_DOT, 1), 0)
    return (smoothed * gains[marks]).clip(0, 1).astype(np.float32)


def _is_in_the_rim(stroke: Array) -> bool:
    to_nearest_edge = np.minimum(stroke, [BOX_WIDTH, BOX_HEIGHT] - stroke).min(1)
    return bool(to_nearest_edge.max() < _RIM)
