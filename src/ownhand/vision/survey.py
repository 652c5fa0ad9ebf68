"""Finding the scale at which to work on a picture, which follows from the size of its writing."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import weighted_quantile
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
_LINES_TRIED = 3  # the longest, which are read to see whether they hold words

Legibility = Callable[[Array, LinePath], bool]
"""Whether words can be read along a path in a picture of darkness."""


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
        return weighted_quantile(heights, lengths)

    def holds_words(self, is_legible: Legibility) -> bool:
        """Whether any of the longest lines can be read, either way up. Seen closely, a desk's grain has lines too."""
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
    marks = _small_marks(found, is_large_picture=longer > LONGEST_SIDE)
    if marks is None:
        return None

    centres, typical_size = marks
    enlargement = longer / max(found.darkness.shape)
    guessed_height = _MARKS_IN_LINE * typical_size * enlargement
    page_length = IDEAL_LINES * guessed_height
    patch = _look(_densest_patch(pixels, centres * enlargement, round(_PATCH * guessed_height)), page_length)
    if patch.line_height is None or not patch.holds_words(is_legible):
        return None
    height = patch.line_height * page_length / patch.page_length
    return height if found.page_length * enlargement > _SURELY_FOUND * height else None


def _small_marks(found: Survey, is_large_picture: bool) -> tuple[Array, float] | None:
    """The centres (n, 2) and the typical size of the marks that are too small for the lines found; None if few are."""
    threshold = max(_INKED * float(np.percentile(found.darkness[::5, ::5], 99.8)), _LEAST_INKED)
    inked = (found.darkness > threshold).view(np.uint8)
    boxes, centres = cv2.connectedComponentsWithStats(inked)[2:]
    _, _, widths, heights, areas = boxes[1:].T  # the first is the paper
    sizes = np.minimum(widths, heights)

    tallest_missed_line = min(found.page_length / _SURELY_FOUND, (found.line_height or np.inf) / _LINES_IN_BLOCK)
    is_visible = sizes >= _LEAST_MARK
    is_small = is_visible & (sizes < tallest_missed_line / _MARKS_IN_LINE)
    hold_the_ink = areas[is_small].sum() > _LEAST_SHARE * areas[is_visible].sum() and is_small.sum() >= _FEWEST_MARKS
    fill_a_paragraph = is_large_picture and is_small.sum() >= _MANY_MARKS
    if not (hold_the_ink or fill_a_paragraph):
        return None
    return centres[1:][is_small], weighted_quantile(sizes[is_small], areas[is_small])


def _densest_patch(pixels: Array, places: Array, side: int) -> Array:
    """The square of `side` pixels around the cell that holds the most `places`, in a grid of half that side."""
    cells, counts = np.unique(places // (side / 2), axis=0, return_counts=True)
    left, top = np.maximum((cells[counts.argmax()] - 0.5) * side / 2, 0).astype(int)
    return np.ascontiguousarray(pixels[top : top + side, left : left + side])
