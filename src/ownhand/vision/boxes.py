"""Forms that have a printed box for each character, as font makers use."""

import cv2
import numpy as np

from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array
from ownhand.vision.paper import darkness_of

_LEAST_BOXES = 26
_SIDE = 150  # pixels of a box once it is set square
_INSET = 14  # pixels at its edges that may hold the print
_SPACE = 22  # pixels of paper kept on either side of a character


def writing_in_boxes(picture: Picture) -> Picture | None:
    """The characters set close in their rows on plain paper, without the boxes; None if `picture` is no such form."""
    shrink = min(1400 / max(picture.pixels.shape), 1)
    if min(picture.pixels.shape[:2]) * shrink < 200:
        return None
    boxes = _boxes(darkness_of(cv2.resize(picture.pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)))
    if len(boxes) < _LEAST_BOXES:
        return None
    across, down = (boxes[:, 1] - boxes[:, 0]).mean(0), (boxes[:, 3] - boxes[:, 0]).mean(0)
    x, y = np.linalg.solve(np.c_[across, down], boxes.mean(1).T)
    rows = np.split(order := np.argsort(y), np.flatnonzero(np.diff(y[order]) > 0.4) + 1)
    cells = [[_character(picture.pixels, boxes[at] / shrink) for at in row[np.argsort(x[row])]] for row in rows]
    if sum(cell.shape[1] > 0 for row in cells for cell in row) < _LEAST_BOXES:
        return None
    lines = [np.hstack(row) for row in cells]
    width = max(line.shape[1] for line in lines) + 2 * _SIDE
    margins = [((_INSET, _INSET), (_SIDE, width - _SIDE - line.shape[1]), (0, 0)) for line in lines]
    return Picture(np.vstack([np.pad(line, own, constant_values=255) for line, own in zip(lines, margins)]))


def _boxes(darkness: Array) -> Array:
    """The corners (n, 4, 2), clockwise from the top left, of large boxes of one size that stand apart."""
    contours, family = cv2.findContours((darkness > 0.15).astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = {}  # one for each frame, so squared paper has only one
    for contour, (*_, frame) in zip(contours, family[0] if contours else []):
        if frame >= 0 and cv2.contourArea(contour) > darkness.size / 600:
            corners = cv2.approxPolyDP(cv2.convexHull(contour), 0.04 * cv2.arcLength(contour, True), True)[:, 0]
            if len(corners) == 4:
                x, y = (corners - corners.mean(0)).T
                found[frame] = corners[np.argsort(np.arctan2(y, x))].astype(np.float32)
    areas = np.array([cv2.contourArea(corners) for corners in found.values()])
    return np.array(list(found.values()))[np.abs(np.log(areas / np.median(areas))) < 0.5] if found else areas


def _character(pixels: Array, corners: Array) -> Array:
    """The inside of a box on white, less the bare paper at its sides."""
    square = _SIDE * np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) - _INSET
    size = (_SIDE - 2 * _INSET,) * 2
    cell = cv2.warpPerspective(pixels, cv2.getPerspectiveTransform(corners, square), size, flags=cv2.INTER_CUBIC)
    cell = np.minimum(cell / np.maximum(np.percentile(cell, 35, (0, 1)), 1), 1)
    inked = np.flatnonzero(cell.min((0, 2)) < 0.75)
    cell = np.pad(cell, ((0, 0), (_SPACE, _SPACE), (0, 0)), constant_values=1)
    return (255 * cell[:, inked[0] : inked[-1] + 2 * _SPACE] if len(inked) else cell[:, :0]).astype(np.uint8)
