"""Finding the lines of writing on a clean page."""

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import Fragment, rows_of, tilt_of, turning
from ownhand.vision.detector import BORDER, belief_in_writing
from ownhand.vision.strips import LinePath

_FIRST_LOOK = 800  # pixels along the longer side; enough for most pages
_CROP = 200  # pixels: a picture no higher than this may be a single line, and need no detector
_CLOSEST_LOOK = 1920
_MOST_LOOKED_AT = 16e6  # pixels, which bounds memory
_BEST_CORE = 11.0  # pixels: the thickness of its marks at which the detector does best
_CORE_TO_HEIGHT = 2.3  # the detector marks only the core of a line
_LEAST_CORE = 0.7  # of the best: thinner marks call for a closer look

IDEAL_LINES = _FIRST_LOOK / (_BEST_CORE * _CORE_TO_HEIGHT)
"""The length, in line heights, of a page whose lines are found at the first look."""
MOST_LINES = _CLOSEST_LOOK / (_LEAST_CORE * _BEST_CORE * _CORE_TO_HEIGHT)
"""The length, in line heights, of the longest page whose lines are found well."""


def find_lines(darkness: Array, page_length: float | None = None) -> list[LinePath]:
    """The lines in reading order, if the page is not upside down. It may lie on its side.

    `page_length` is the length in pixels of an ordinary page of this writing, if the picture holds more than that.
    """
    if darkness.shape[0] <= max(_CROP, darkness.shape[1] / 5) and (whole := only_line(darkness)):
        return [whole]
    page_length = page_length or max(darkness.shape)
    largest_scale = np.sqrt(_MOST_LOOKED_AT / darkness.size)
    scale = min(_FIRST_LOOK / page_length, 1.5, largest_scale)
    runs, upright = _runs(darkness, scale)
    core = np.median([run.height for run in runs]) / _CORE_TO_HEIGHT * scale if runs else 0.5 * _BEST_CORE
    if not upright or not _LEAST_CORE < core / _BEST_CORE < 2.5:
        scale = min(scale * _BEST_CORE / core, _CLOSEST_LOOK / page_length, largest_scale)
        runs, _ = _runs(darkness if upright else np.rot90(darkness), scale)
    if not runs:
        return [whole] if (whole := only_line(darkness)) else []
    line_paths = [_course([runs[index] for index in row]) for row in rows_of(runs)]
    if upright:
        return _without_cropped(line_paths, darkness.shape[0])
    return [LinePath(np.c_[darkness.shape[1] - 1 - c.middle[:, 1], c.middle[:, 0]], c.height) for c in line_paths]


def _without_cropped(line_paths: list[LinePath], height: int) -> list[LinePath]:
    """A tight crop of one line shows parts of its neighbours, cut through by its edges."""
    middles = [line_path.middle[:, 1].mean() for line_path in line_paths]
    whole = [line_path for line_path, y in zip(line_paths, middles) if min(y, height - y) > 0.22 * height]
    return whole if len(whole) == 1 and whole[0].height > 0.45 * height else line_paths


def find_lines_upside_down(darkness: Array, page_length: float | None = None) -> list[LinePath]:
    """The lines in reading order, if the page is the other way up."""
    corner = np.array(darkness.shape[::-1]) - 1
    return [
        LinePath(corner - line_path.middle, line_path.height)
        for line_path in find_lines(darkness[::-1, ::-1], page_length)
    ]


def only_line(darkness: Array) -> LinePath | None:
    """The course of a picture that holds one word or line and nothing else, which the detector is poor at."""
    ink = (darkness > max(0.27 * np.percentile(darkness[::2, ::2], 99.8), 0.08)).astype(np.uint8)
    height, width = ink.shape
    dashes_closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 7)))
    rules = cv2.morphologyEx(
        dashes_closed, cv2.MORPH_OPEN, np.ones((1, max(width // 6, 3 * height) | 1)), borderValue=0
    )
    ink[(rules > 0) & (cv2.morphologyEx(rules, cv2.MORPH_OPEN, np.ones((7, 1))) == 0)] = 0
    boxes = cv2.connectedComponentsWithStats(ink)[2][1:]
    boxes = boxes[boxes[:, 4] > 3]
    if not len(boxes):
        return None
    top, bottom = boxes[:, 1].min(), (boxes[:, 1] + boxes[:, 3]).max()
    left, right = boxes[:, 0].min(), (boxes[:, 0] + boxes[:, 2]).max()
    tall = float(np.quantile(boxes[:, 3], 0.7, weights=boxes[:, 4], method="inverted_cdf"))
    if tall < max(0.22 * (bottom - top), 5) or right - left < 0.6 * (bottom - top):
        return None
    if (boxes[:, 3] > max((bottom - top) / 80, 6)).sum() > 6 * (right - left) / (bottom - top) + 12:
        return None  # a frame around a page is as tall as a line's letters are, but a page has far more marks
    profile = cv2.GaussianBlur(ink.sum(1, dtype=np.float32)[:, None], (0, 0), tall / 7)[:, 0]
    walls = np.minimum(np.maximum.accumulate(profile), np.maximum.accumulate(profile[::-1])[::-1])
    if (walls - 1.5 * profile).max() > 0.12 * profile.max():
        return None
    middle, high = (top + bottom - 1) / 2, float(bottom - top)
    return LinePath(np.array([[left - high / 8, middle], [right + high / 8, middle]]), high * 1.08)


def _runs(darkness: Array, scale: float) -> tuple[list[Fragment], bool]:
    """The detector's marks in page pixels, and whether they run across the page rather than down it."""
    size = max(round(darkness.shape[1] * scale), 1), max(round(darkness.shape[0] * scale), 1)
    belief = belief_in_writing(cv2.resize(darkness, size, interpolation=cv2.INTER_AREA))
    _, marks, boxes, _ = cv2.connectedComponentsWithStats((belief > 0.25).astype(np.uint8), connectivity=4)
    runs, across = [], 0
    for index, (left, top, width, height, area) in enumerate(boxes.tolist()):
        window = np.s_[top : top + height, left : left + width]
        own = marks[window] == index
        if index and area > 12 and belief[window][own].mean() > 0.45:
            points = (np.argwhere(own)[:, ::-1] + np.array([left, top]) - BORDER + 0.5) / scale - 0.5
            thickness = area / float(np.hypot(width, height) if max(width, height) > 3 * min(width, height) else width)
            runs.append(Fragment(points[:: 1 + area // 1500], _CORE_TO_HEIGHT * thickness / scale))
            across += width - height
    return runs, across >= 0


def _course(row: list[Fragment]) -> LinePath:
    """A smooth curve through one line's runs, which follows a curled page."""
    points = np.vstack([run.points for run in row])
    height = float(np.average([run.height for run in row], weights=[run.right - run.left + 1 for run in row]))
    turn = turning(tilt_of([Fragment(points, height)]))
    x, y = (points @ turn).T
    degree = int(np.searchsorted([3, 9, 16], np.ptp(x) / height))
    along = np.linspace(x.min() - 0.45 * height, x.max() + 0.45 * height, 24)
    curve = (
        np.polynomial.Polynomial.fit(x, y, degree)(np.clip(along, x.min(), x.max())) if degree else y.mean() + 0 * along
    )
    return LinePath(np.c_[along, curve] @ turn.T, height)
