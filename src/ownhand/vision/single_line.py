"""Recognising a picture that holds one word or line and nothing else, which the detector is poor at.

The thresholds were chosen by trial. A mark is a connected patch of ink.
"""

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import weighted_quantile
from ownhand.vision.strips import LinePath

_INKED = 0.27  # of the darkest ink; the paper's texture is paler
_LEAST_INKED = 0.08  # darkness, on a picture that is nearly bare
_LARGEST_SPECK = 3  # pixels of area

_DASH_GAP = 7  # pixels: narrower gaps are closed, so that a dashed rule is one line
_RULE_THICKNESS = 7  # pixels: anything as thick as this is no rule
_RULE_SHARE = 6  # a rule is longer than the picture's width over this
_RULE_HEIGHTS = 3  # and than this many times its height

_TALL_MARK = 0.7  # the quantile of the marks' heights, weighted by their ink, that stands for a tall letter
_LEAST_TALL = 0.22  # of the height of all the writing; smaller letters are in several lines
_LEAST_TALL_PIXELS = 5
_NARROWEST = 0.6  # the writing's width over its height

_LETTER_SHARE = 80  # a mark that is taller than the writing's height over this may be a letter on a page
_LEAST_LETTER_PIXELS = 6
_MARKS_PER_HEIGHT = 6  # at most, in a stretch of one line that is as long as it is high
_SPARE_MARKS = 12

_PROFILE_BLUR = 7  # a tall letter's height over the deviation of the blur that smooths the ink in each row
_VALLEY_RATIO = 1.5  # the rows on both sides of a gap between lines have over this many times its ink
_VALLEY_DEPTH = 0.12  # and more again, by this share of the fullest row's

_END_MARGIN = 1 / 8  # line heights of paper that are kept at each end
_HEIGHT_MARGIN = 1.08  # the line's height over that of its ink


def only_line(darkness: Array) -> LinePath | None:
    """The path of the one line in a picture of darkness; None if it holds none, or more than one."""
    threshold = max(_INKED * np.percentile(darkness[::2, ::2], 99.8), _LEAST_INKED)
    inked = _without_rules((darkness > threshold).astype(np.uint8))
    marks = cv2.connectedComponentsWithStats(inked)[2][1:]
    marks = marks[marks[:, cv2.CC_STAT_AREA] > _LARGEST_SPECK]
    if not len(marks):
        return None

    lefts, tops, widths, heights, areas = marks.T
    left, right = lefts.min(), (lefts + widths).max()
    top, bottom = tops.min(), (tops + heights).max()
    height = float(bottom - top)
    tall_letter = weighted_quantile(heights, areas, _TALL_MARK)
    if tall_letter < max(_LEAST_TALL * height, _LEAST_TALL_PIXELS) or right - left < _NARROWEST * height:
        return None
    # A frame around a page is as tall as a line's letters are, but a page has far more marks.
    letter_count = (heights > max(height / _LETTER_SHARE, _LEAST_LETTER_PIXELS)).sum()
    if letter_count > _MARKS_PER_HEIGHT * (right - left) / height + _SPARE_MARKS:
        return None
    if _has_gap_between_lines(inked, tall_letter):
        return None

    middle = (top + bottom - 1) / 2
    margin = _END_MARGIN * height
    return LinePath(np.array([[left - margin, middle], [right + margin, middle]]), height * _HEIGHT_MARGIN)


def _without_rules(inked: Array) -> Array:
    """A mask of ink, less its long, thin, level lines."""
    height, width = inked.shape
    dashes_closed = cv2.morphologyEx(inked, cv2.MORPH_CLOSE, np.ones((1, _DASH_GAP)))
    odd_length = max(width // _RULE_SHARE, _RULE_HEIGHTS * height) | 1
    long = cv2.morphologyEx(dashes_closed, cv2.MORPH_OPEN, np.ones((1, odd_length)), borderValue=0)
    thick = cv2.morphologyEx(long, cv2.MORPH_OPEN, np.ones((_RULE_THICKNESS, 1)))
    return np.where((long > 0) & (thick == 0), 0, inked)


def _has_gap_between_lines(inked: Array, tall_letter: float) -> bool:
    """Whether the horizontal projection profile has a deep valley."""
    ink_of_row = inked.sum(1, dtype=np.float32)
    profile = cv2.GaussianBlur(ink_of_row[:, None], (0, 0), tall_letter / _PROFILE_BLUR)[:, 0]
    peak_above = np.maximum.accumulate(profile)
    peak_below = np.maximum.accumulate(profile[::-1])[::-1]
    depths = np.minimum(peak_above, peak_below) - _VALLEY_RATIO * profile
    return bool(depths.max() > _VALLEY_DEPTH * profile.max())
