"""From a page to its separate characters (Shah et al., section 3.1). Joined letters come out as one."""

from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import Fragment, rows_of
from ownhand.papers.classic.features import framed
from ownhand.vision.paper import darkness_of

# These are in heights of a typical character, and were chosen by trial.
_SPACE = 0.5  # how much wider than the usual gap a space is
_WIDEST_USUAL_GAP = 0.4  # in a row of single characters, every gap is a space
_ROW_HEIGHT = 1.6  # that each mark is given when rows are found, so that dots and tails join their row
_SPECK = 0.4  # a row with no taller mark is dirt

_LEAST_OVERLAP = 0.45  # of the narrower one's width, for two marks to be parts of one character
_OTSU_SHARE = 0.7  # of Otsu's threshold, which alone breaks thin strokes
_FAINTEST_INK = 20  # of 255, so that a blank page's grain is not ink
_BOX_COLOURS = (210, 60, 40), (30, 130, 60)  # red and green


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
    ink = cv2.medianBlur((grey > max(_OTSU_SHARE * threshold, _FAINTEST_INK)).astype(np.uint8), 3)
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
    scale = pixels.shape[1] / ink.shape[1]
    characters = []
    for line, row in enumerate(_rows(boxes, height)):
        groups = _stacked(boxes, row)
        group_boxes = np.array([[*boxes[group, :2].min(0), *boxes[group, 2:].max(0)] for group in groups])
        for word, group, box in zip(_word_of_each(group_boxes, height), groups, group_boxes.tolist()):
            image = _cut_out(ink, [contours[index] for index in group], box)
            box_on_page = tuple(round(scale * edge) for edge in box)
            characters.append(Character(line, word, box_on_page, framed(image)))
    return characters


def _rows(boxes: Array, height: float) -> list[list[int]]:
    """The indices of the boxes in each row of writing, from left to right."""
    fragments = []
    for left, top, right, bottom in boxes:
        middle = (top + bottom) / 2
        fragments.append(Fragment(np.array([[left, middle], [right, middle]]), _ROW_HEIGHT * height))
    heights = boxes[:, 3] - boxes[:, 1]
    return [row for row in rows_of(fragments) if heights[row].max() > _SPECK * height]


def _stacked(boxes: Array, row: list[int]) -> list[list[int]]:
    """A row's boxes in groups that lie one above another, such as the stem and the dot of an `i`."""
    groups = [[row[0]]]
    for index in row[1:]:
        left, _, right, _ = boxes[index]
        group_left = boxes[groups[-1], 0].min()
        group_right = boxes[groups[-1], 2].max()
        overlap = min(group_right, right) - max(group_left, left)
        if overlap > _LEAST_OVERLAP * min(group_right - group_left, right - left):
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _word_of_each(boxes: Array, height: float) -> list[int]:
    """For each character of a row, the index of its word."""
    gaps = boxes[1:, 0] - boxes[:-1, 2]
    if not len(gaps):
        return [0]
    usual_gap = min(float(np.median(gaps)), _WIDEST_USUAL_GAP * height)
    is_space = gaps > usual_gap + _SPACE * height
    return [0, *np.cumsum(is_space).tolist()]


def _cut_out(ink: Array, contours: list[Array], box: list[int]) -> Array:
    """The ink inside `contours`, without any neighbour's that reaches into their box."""
    left, top, right, bottom = box
    mask = np.zeros((bottom - top, right - left), np.uint8)
    cv2.drawContours(mask, contours, -1, (1,), cv2.FILLED, offset=(-left, -top))
    return (mask & ink[top:bottom, left:right]).astype(np.float32)


def with_boxes(pixels: Array, characters: list[Character]) -> Array:
    """The page with each character's box on it. Neighbouring words have different colours."""
    picture = pixels.copy()
    thickness = 1 + max(pixels.shape) // 1200
    for character in characters:
        colour = _BOX_COLOURS[character.word % len(_BOX_COLOURS)]
        cv2.rectangle(picture, character.box[:2], character.box[2:], colour, thickness)
    return picture
