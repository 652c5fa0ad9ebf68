"""From a page to its separate characters (Shah et al., section 3.1). Joined letters come out as one."""

from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import Fragment, rows_of
from ownhand.papers.classic.features import framed
from ownhand.vision.paper import darkness_of

_SPACE = 0.5  # of a character's height: how much wider than the usual gap a space is


@dataclass(frozen=True, eq=False)
class Character:
    """`box` is left, top, right and bottom in the page's pixels. `image` is 40 x 30, with ink at 1."""

    line: int
    word: int
    box: tuple[int, ...]
    image: Array


def binary(pixels: Array) -> Array:
    """Grey with the light divided out, Otsu's threshold, a median filter, then dilation and erosion to close gaps."""
    grey = (255 * darkness_of(pixels)).astype(np.uint8)
    threshold, _ = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    ink = cv2.medianBlur((grey > max(0.7 * threshold, 20)).astype(np.uint8), 3)
    return cv2.erode(cv2.dilate(ink, np.ones((3, 3))), np.ones((3, 3)))


def characters_of(pixels: Array) -> list[Character]:
    """The bounding rectangles of the contours, in reading order. A dot is one character with the stem below it."""
    ink = binary(pixels)
    contours = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not contours:
        return []
    boxes = np.array([(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, contours)])
    heights = boxes[:, 3] - boxes[:, 1]
    height = float(np.quantile(heights, 0.5, weights=heights, method="inverted_cdf"))
    runs = [Fragment(np.array([[x0, (y0 + y1) / 2], [x1, (y0 + y1) / 2]]), 1.6 * height) for x0, y0, x1, y1 in boxes]
    rows = [_stacked(boxes, row) for row in rows_of(runs) if heights[row].max() > 0.4 * height]
    scale, found = pixels.shape[1] / ink.shape[1], []
    for line, row in enumerate(rows):
        whole = np.array([[*boxes[own, :2].min(0), *boxes[own, 2:].max(0)] for own in row])
        gaps = np.r_[0, whole[1:, 0] - whole[:-1, 2]]
        usual = min(float(np.median(gaps[1:])), 0.4 * height) if len(row) > 1 else 0
        for word, own, (x0, y0, x1, y1) in zip(np.cumsum(gaps > usual + _SPACE * height).tolist(), row, whole.tolist()):
            mine = np.zeros((y1 - y0, x1 - x0), np.uint8)
            cv2.drawContours(mine, [contours[at] for at in own], -1, (1,), cv2.FILLED, offset=(-x0, -y0))
            box = tuple(round(scale * edge) for edge in (x0, y0, x1, y1))
            found.append(Character(line, word, box, framed((mine & ink[y0:y1, x0:x1]).astype(np.float32))))
    return found


def _stacked(boxes: Array, row: list[int]) -> list[list[int]]:
    groups = [[row[0]]]
    for at in row[1:]:
        left, right = boxes[groups[-1], 0].min(), boxes[groups[-1], 2].max()
        shared = min(right, boxes[at, 2]) - max(left, boxes[at, 0])
        if shared > 0.45 * min(right - left, boxes[at, 2] - boxes[at, 0]):
            groups[-1].append(at)
        else:
            groups.append([at])
    return groups


def with_boxes(pixels: Array, characters: list[Character]) -> Array:
    """The page with each character's box on it. Neighbouring words have different colours."""
    picture = pixels.copy()
    for character in characters:
        colour = ((210, 60, 40), (30, 130, 60))[character.word % 2]
        cv2.rectangle(picture, character.box[:2], character.box[2:], colour, 1 + max(pixels.shape) // 1200)
    return picture
