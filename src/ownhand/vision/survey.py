"""Finding the scale at which to work on a picture, which follows from the size of its writing."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.vision.lines import IDEAL_LINES, MOST_LINES, find_lines
from ownhand.vision.paper import LONGEST_SIDE, darkness_of
from ownhand.vision.strips import LinePath

_LONGEST_SHAPE = 2.2  # the longer side over the shorter, above which a large picture is a scroll and not one page
_LEAST_WRITING = 8  # line heights of lines, end to end; less may be specks, and tells nothing of the writing's size
_INKED = 0.4  # of the darkest ink; the paper's texture and its rules are paler
_LEAST_INKED = 0.12  # darkness, on a page that is nearly bare
_LEAST_SHARE = 0.25  # of all the ink, that small marks must hold to be worth a look
_LINES_IN_BLOCK = 2  # at least, where the detector has taken a paragraph for a line
_LEAST_MARK = 4  # pixels across; anything smaller is grain
_LEAST_LINE = 18  # pixels: the height of the smallest line that is worth a search
_MARKS_IN_LINE = 2.2  # a line's height over that of its typical mark, which is a letter or a few joined ones
_FEWEST_MARKS = 30  # a few words
_MANY_MARKS = 300  # a paragraph, which in a large picture is worth a look however much ink a heading holds
_SURELY_FOUND = 70  # line heights in a page's length, up to which the detector tells the lines apart
_PATCH = 16  # line heights along a side of the patch that is looked at closely: room for a few words
_LINES_TRIED = 3

Legibility = Callable[[Array, LinePath], bool]
"""Whether words can be read along a course in a picture of darkness."""


class Survey(NamedTuple):
    """`page_length` is the length of an ordinary page of this writing. It and `line_paths` are in `darkness` pixels."""

    darkness: Array
    line_paths: list[LinePath]
    page_length: float

    @property
    def line_height(self) -> float | None:
        """The typical line's, or None if there is too little writing to tell."""
        heights = np.array([line_path.height for line_path in self.line_paths])
        lengths = np.array([line_path.length for line_path in self.line_paths]) / heights
        if lengths.sum() < _LEAST_WRITING:
            return None
        return float(np.quantile(heights, 0.5, weights=lengths, method="inverted_cdf"))

    def holds_words(self, is_legible: Legibility) -> bool:
        """Seen closely, the grain of a desk has lines too."""
        longest = sorted(self.line_paths, key=lambda line_path: -line_path.length / line_path.height)[:_LINES_TRIED]
        return any(is_legible(self.darkness, way) for line_path in longest for way in (line_path, line_path.reversed()))


def survey(pixels: Array, is_legible: Legibility) -> Survey:
    """The lines of an RGB picture. It is taken for one page, unless its shape or its small writing says otherwise."""
    shorter, longer = sorted(pixels.shape[:2])
    found = _look(pixels, min(longer, max(_LONGEST_SHAPE * shorter, LONGEST_SIDE)))
    height = found.line_height
    if height and found.page_length > MOST_LINES * height and found.holds_words(is_legible):
        small_height: float | None = height * longer / max(found.darkness.shape)
    else:
        small_height = _overlooked_height(pixels, found, is_legible)
    if small_height is None:
        return found
    del found  # before the larger one is made
    return _look(pixels, IDEAL_LINES * small_height)


def _look(pixels: Array, page_length: float) -> Survey:
    darkness = darkness_of(pixels, page_length)
    shrunk_length = page_length * max(darkness.shape) / max(pixels.shape[:2])
    return Survey(darkness, find_lines(darkness, shrunk_length), shrunk_length)


def _overlooked_height(pixels: Array, found: Survey, is_legible: Legibility) -> float | None:
    """The line height, in the picture's pixels, of writing that was too small for the detector; None if there is none.

    From too far away the detector misses writing, or marks whole paragraphs as lines. So where many marks are far
    smaller than the lines found, one patch of them is looked at closely, to tell writing from a texture.
    """
    longer = max(pixels.shape[:2])
    if longer < _SURELY_FOUND * _LEAST_LINE:
        return None
    threshold = max(_INKED * float(np.percentile(found.darkness[::5, ::5], 99.8)), _LEAST_INKED)
    inked = (found.darkness > threshold).view(np.uint8)
    boxes, centres = cv2.connectedComponentsWithStats(inked)[2:]
    sizes, areas = boxes[1:, 2:4].min(1), boxes[1:, 4]
    largest = min(found.page_length / _SURELY_FOUND, (found.line_height or np.inf) / _LINES_IN_BLOCK) / _MARKS_IN_LINE
    visible = sizes >= _LEAST_MARK
    small = visible & (sizes < largest)
    hold_the_ink = areas[small].sum() > _LEAST_SHARE * areas[visible].sum()
    fill_a_paragraph = longer > LONGEST_SIDE and small.sum() >= _MANY_MARKS
    if not (fill_a_paragraph or (hold_the_ink and small.sum() >= _FEWEST_MARKS)):
        return None

    enlargement = longer / max(found.darkness.shape)
    size = float(np.quantile(sizes[small], 0.5, weights=areas[small], method="inverted_cdf"))
    guessed_height = _MARKS_IN_LINE * size * enlargement
    side, page_length = round(_PATCH * guessed_height), IDEAL_LINES * guessed_height
    places = centres[1:][small] * enlargement
    cells, counts = np.unique(places // (side / 2), axis=0, return_counts=True)
    left, top = np.maximum((cells[counts.argmax()] - 0.5) * side / 2, 0).astype(int)
    patch = _look(np.ascontiguousarray(pixels[top : top + side, left : left + side]), page_length)
    if patch.line_height is None or not patch.holds_words(is_legible):
        return None
    height = patch.line_height * page_length / patch.page_length
    return height if found.page_length * enlargement > _SURELY_FOUND * height else None
