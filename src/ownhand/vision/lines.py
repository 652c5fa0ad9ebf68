"""Finding the lines of writing on a clean page. The thresholds were chosen by trial."""

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import Fragment, columns_of, rows_of, tilt_of, turning
from ownhand.vision.detector import BORDER, writing_heatmap
from ownhand.vision.joining import Mark, joined
from ownhand.vision.paper import rescaled
from ownhand.vision.single_line import only_line
from ownhand.vision.strips import LinePath

_FIRST_LOOK = 800  # pixels along the longer side; enough for most pages
_CROP = 200  # pixels: a picture no higher than this may be a single line, and need no detector
_CROP_SHAPE = 5  # so may one that is this many times as wide as it is high
_MOST_ENLARGED = 1.5  # times, at the first look
_CLOSEST_LOOK = 1920  # pixels along a page's longer side, at the second look
_MOST_LOOKED_AT = 16e6  # pixels, which bounds memory
_BEST_CORE = 11.0  # pixels: the thickness of its marks at which the detector does best
_CORE_TO_HEIGHT = 2.3  # the detector marks only the core of a line
_LEAST_CORE = 0.7  # of the best: thinner marks call for a closer look
_MOST_CORE = 2.5  # of the best: thicker marks call for a look from further off
_UNSEEN_CORE = 0.5  # of the best, which is assumed if the first look finds nothing

_ON_A_LINE = 0.25  # the detector's probability above which a pixel is part of a mark
_SURE_MARK = 0.45  # the least mean probability of a mark that is writing
_LARGEST_SPECK = 12  # pixels of a mark's area
_ELONGATED = 2.7  # a mark's length over its thickness, above which it is words, and not one character
_POINTS_PER_MARK = 1500  # at most; enough to fit a curve to

_CURVE_LENGTHS = (3, 9, 16)  # line heights of length, past each of which a line's polynomial gains a degree
_END_MARGIN = 0.45  # line heights added at each end, since the detector's marks stop short of the ink
_PATH_POINTS = 24  # enough for a cubic

_CROPPED_EDGE = 0.22  # of a picture's height: a line whose middle is as near as this to its edge may be cut through
_CROPPED_LINE = 0.45  # of that height, which the one whole line of a tight crop exceeds

IDEAL_LINES = _FIRST_LOOK / (_BEST_CORE * _CORE_TO_HEIGHT)
"""The length, in line heights, of a page whose lines are found at the first look."""
MOST_LINES = _CLOSEST_LOOK / (_LEAST_CORE * _BEST_CORE * _CORE_TO_HEIGHT)
"""The length, in line heights, of the longest page whose lines are found well."""


def find_lines(darkness: Array, page_length: float | None = None, may_turn: bool = True) -> list[LinePath]:
    """The lines in reading order, if the page is not upside down. With `may_turn`, it may lie on its side.

    `page_length` is the length in pixels of an ordinary page of this writing, if the picture holds more than that.
    """
    height, width = darkness.shape
    if height <= max(_CROP, width / _CROP_SHAPE):
        whole = only_line(darkness)
        if whole:
            return [whole]

    fragments, is_upright = _fragments_at_best_scale(darkness, page_length or max(height, width), may_turn)
    if not fragments:
        whole = only_line(darkness)
        return [whole] if whole else []
    line_paths = _in_reading_order(fragments)
    if is_upright:
        return _without_cropped(line_paths, height)
    return [_turned_back(line_path, width) for line_path in line_paths]


def find_lines_upside_down(darkness: Array, page_length: float | None = None) -> list[LinePath]:
    """The lines in reading order, if the page is the other way up."""
    corner = np.array(darkness.shape[::-1]) - 1
    line_paths = find_lines(darkness[::-1, ::-1], page_length)
    return [LinePath(corner - line_path.middle, line_path.height) for line_path in line_paths]


def _fragments_at_best_scale(darkness: Array, page_length: float, may_turn: bool) -> tuple[list[Mark], bool]:
    """The detector's marks, and whether the page is upright. If it is not, they lie in `np.rot90(darkness)`.

    A second look is taken if the first finds the writing on its side, or of a size that the detector is poor at.
    """
    largest_scale = np.sqrt(_MOST_LOOKED_AT / darkness.size)
    scale = min(_FIRST_LOOK / page_length, _MOST_ENLARGED, largest_scale)
    fragments, is_upright = _fragments(darkness, scale)
    is_upright |= not may_turn
    if fragments:
        core = np.median([fragment.height for fragment in fragments]) / _CORE_TO_HEIGHT * scale
    else:
        core = _UNSEEN_CORE * _BEST_CORE
    if not is_upright or not _LEAST_CORE < core / _BEST_CORE < _MOST_CORE:
        scale = min(scale * _BEST_CORE / core, _CLOSEST_LOOK / page_length, largest_scale)
        fragments, _ = _fragments(darkness if is_upright else np.rot90(darkness), scale)
    return fragments, is_upright


def _fragments(darkness: Array, scale: float) -> tuple[list[Mark], bool]:
    """The detector's marks at one scale, in page pixels, and whether they run across the page rather than down it."""
    heatmap = writing_heatmap(rescaled(darkness, scale))
    is_marked = (heatmap > _ON_A_LINE).astype(np.uint8)
    _, mark_of_pixel, boxes, _ = cv2.connectedComponentsWithStats(is_marked, connectivity=4)
    fragments = []
    width_less_height = 0
    for mark, (left, top, width, height, area) in enumerate(boxes[1:].tolist(), 1):  # 0 is the paper
        window = np.s_[top : top + height, left : left + width]
        in_mark = mark_of_pixel[window] == mark
        if area <= _LARGEST_SPECK or heatmap[window][in_mark].mean() <= _SURE_MARK:
            continue
        pixels = np.argwhere(in_mark)[:, ::-1] + np.array([left, top]) - BORDER
        points = (pixels[:: 1 + area // _POINTS_PER_MARK] + 0.5) / scale - 0.5
        length = Mark(points, 0).length * scale + 1
        is_elongated = length**2 > _ELONGATED * area
        thickness = area / (length if is_elongated else width)
        fragments.append(Mark(points, _CORE_TO_HEIGHT * thickness / scale))
        width_less_height += (width - height) * is_elongated
    return fragments, width_less_height >= 0


def _in_reading_order(marks: list[Mark]) -> list[LinePath]:
    """No line crosses from one column to another."""
    across = turning(tilt_of(marks))[:, 0]
    line_paths = []
    for column in columns_of(marks):
        found = [_path_through(line, across) for line in joined([marks[index] for index in column], across)]
        rows = rows_of([Fragment(line_path.middle, line_path.height) for line_path in found])
        line_paths += [found[index] for row in rows for index in row]
    return line_paths


def _path_through(row: list[Mark], across: Array) -> LinePath:
    """A smooth curve through one line's marks, which follows a curled page."""
    points = np.vstack([fragment.points for fragment in row])
    height = float(np.average([mark.height for mark in row], weights=[mark.length for mark in row]))
    dx, dy = Mark(points, height).direction(across)
    turn = turning(np.arctan2(dy, dx))
    x, y = (points @ turn).T

    path_x = np.linspace(x.min() - _END_MARGIN * height, x.max() + _END_MARGIN * height, _PATH_POINTS)
    degree = int(np.searchsorted(_CURVE_LENGTHS, np.ptp(x) / height))
    if degree:
        curve = np.polynomial.Polynomial.fit(x, y, degree)
        path_y = curve(np.clip(path_x, x.min(), x.max()))  # level past the ends, where a polynomial would swing
    else:
        path_y = np.full(_PATH_POINTS, y.mean())
    return LinePath(np.c_[path_x, path_y] @ turn.T, height)


def _turned_back(line_path: LinePath, width: int) -> LinePath:
    """A path in `np.rot90` of a picture `width` pixels wide, as it lies in the picture itself."""
    x, y = line_path.middle.T
    return LinePath(np.c_[width - 1 - y, x], line_path.height)


def _without_cropped(line_paths: list[LinePath], height: int) -> list[LinePath]:
    """A tight crop of one line shows parts of its neighbours, cut through by its edges. They are left out."""
    middles = [line_path.middle[:, 1].mean() for line_path in line_paths]
    whole = [line_path for line_path, y in zip(line_paths, middles) if min(y, height - y) > _CROPPED_EDGE * height]
    is_tight_crop = len(whole) == 1 and whole[0].height > _CROPPED_LINE * height
    return whole if is_tight_crop else line_paths
