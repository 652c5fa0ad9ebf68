"""Forms that have a printed box for each character, as font makers use."""

import cv2
import numpy as np

from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array
from ownhand.vision.paper import darkness_of, reduced_for_search

_SEARCHED_SIDE = 1400  # pixels along a photo's longer side at which the boxes are looked for
_LEAST_BOXES = 26  # an alphabet
_PRINTED = 0.15  # darkness; low, since a form's lines are often grey
_MOST_BOXES = 600  # that would fill the picture; a smaller hole is a letter's loop
_CORNER_TOLERANCE = 0.04  # of its perimeter, by which a box's outline may stray from straight sides
_AREA_TOLERANCE = 0.5  # the log-ratio by which a box's area may differ from the median, as perspective makes it
_ROW_GAP = 0.4  # box heights between centres, above which two boxes are in different rows

_SIDE = 150  # pixels of a box once it is set square
_INSET = 14  # pixels at its edges that may hold the print
_SPACE = 22  # pixels of paper kept on either side of a character
_PAPER_PERCENTILE = 35  # of a box's brightness, from which all is made white: ink covers less than that
_INKED = 0.75  # of the paper's brightness


def writing_in_boxes(picture: Picture) -> Picture | None:
    """The characters set close in their rows on plain paper, without the boxes; None if `picture` is no such form."""
    reduced = reduced_for_search(picture.pixels, _SEARCHED_SIDE)
    if reduced is None:
        return None
    small, scale = reduced
    boxes = _boxes(darkness_of(small))
    if len(boxes) < _LEAST_BOXES:
        return None
    rows = [[_character(picture.pixels, corners / scale) for corners in row] for row in _in_rows(boxes)]
    filled_count = sum(cell.shape[1] > 0 for row in rows for cell in row)
    if filled_count < _LEAST_BOXES:
        return None

    lines = [np.hstack(row) for row in rows]
    longest = max(line.shape[1] for line in lines)
    padded = []
    for line in lines:
        margins = (_INSET, _INSET), (_SIDE, _SIDE + longest - line.shape[1]), (0, 0)
        padded.append(np.pad(line, margins, constant_values=255))
    return Picture(np.vstack(padded))


def _boxes(darkness: Array) -> Array:
    """The corners (n, 4, 2), clockwise from the top left, of large boxes of one size that stand apart."""
    is_printed = (darkness > _PRINTED).astype(np.uint8)
    contours, hierarchy = cv2.findContours(is_printed, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    box_of_frame = {}  # one hole in each connected frame, so squared paper has only one box
    for contour, (*_, frame) in zip(contours, hierarchy[0] if contours else []):
        is_hole = frame >= 0
        if is_hole and cv2.contourArea(contour) > darkness.size / _MOST_BOXES:
            tolerance = _CORNER_TOLERANCE * cv2.arcLength(contour, True)
            corners = cv2.approxPolyDP(cv2.convexHull(contour), tolerance, True)[:, 0]
            if len(corners) == 4:
                x, y = (corners - corners.mean(0)).T
                box_of_frame[frame] = corners[np.argsort(np.arctan2(y, x))].astype(np.float32)
    if not box_of_frame:
        return np.zeros((0, 4, 2), np.float32)
    boxes = np.array(list(box_of_frame.values()))
    areas = np.array([cv2.contourArea(corners) for corners in boxes])
    return boxes[np.abs(np.log(areas / np.median(areas))) < _AREA_TOLERANCE]


def _in_rows(boxes: Array) -> list[Array]:
    """The boxes of each row, in reading order, however the form is tilted."""
    across = (boxes[:, 1] - boxes[:, 0]).mean(0)
    down = (boxes[:, 3] - boxes[:, 0]).mean(0)
    x, y = np.linalg.solve(np.c_[across, down], boxes.mean(1).T)  # the centres, in box widths and heights
    top_first = np.argsort(y)
    rows = np.split(top_first, np.flatnonzero(np.diff(y[top_first]) > _ROW_GAP) + 1)
    return [boxes[row[np.argsort(x[row])]] for row in rows]


def _character(pixels: Array, corners: Array) -> Array:
    """The inside of a box on white, less the bare paper at its sides. An empty box has no width."""
    square = _SIDE * np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) - _INSET
    side = _SIDE - 2 * _INSET
    homography = cv2.getPerspectiveTransform(corners, square)
    cell = cv2.warpPerspective(pixels, homography, (side, side), flags=cv2.INTER_CUBIC)
    paper = np.maximum(np.percentile(cell, _PAPER_PERCENTILE, (0, 1)), 1)
    cell = np.minimum(cell / paper, 1)
    inked_columns = np.flatnonzero(cell.min((0, 2)) < _INKED)
    if not len(inked_columns):
        return np.zeros((side, 0, 3), np.uint8)
    cell = np.pad(cell, ((0, 0), (_SPACE, _SPACE), (0, 0)), constant_values=1)
    return (255 * cell[:, inked_columns[0] : inked_columns[-1] + 2 * _SPACE]).astype(np.uint8)
