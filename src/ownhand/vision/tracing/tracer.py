"""From the picture of one line to its strokes."""

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample, smooth
from ownhand.models import session
from ownhand.vision.tracing.skeleton import graph_of
from ownhand.vision.tracing.walk import walk

HEIGHT = 96  # pixels of a strip
CORE_HEIGHT = 15.0  # pixels that the middle 60% of its ink should span
_ON_THE_LINE = 0.33  # the least probability that counts as centre line; low, because a gap harms more than a spur
_FINE = 2  # the centre line is thinned on a grid this much finer than the strip
_STRIDE = 16  # pixels; the network takes widths that are multiples of this
_POINT_SPACING = 0.9  # pixels between the points of a traced stroke
_SMOOTHING_PASSES = 3  # which take out the staircase that the grid leaves

_CORE_REACH = 10  # pixels above and below the middle, where the ink is this line's and no other's
_FAINTEST_INK = 0.08  # darkness; a paler strip is bare paper, whose grain must not be made black
_DARKEST = 1.5  # times the usual ink, for a blot


def full_contrast(darkness: Array) -> Array:
    """`darkness` scaled so that the ink along the strip's middle is about 1, pencil or pen."""
    middle = darkness[HEIGHT // 2 - _CORE_REACH : HEIGHT // 2 + _CORE_REACH]
    usual_ink = max(float(np.percentile(middle, 99)), _FAINTEST_INK)
    return np.minimum(darkness / usual_ink, _DARKEST)


def planes_of(strip: Array) -> Array:
    """The tracer's output (4, HEIGHT, width) for a strip of darkness.

    The planes are the probability of a centre line, the pen's heading in x and in y, and whether it passed twice.
    """
    width = strip.shape[1]
    padded = np.pad(full_contrast(strip), ((0, 0), (0, -width % _STRIDE))).astype(np.float32)
    planes = session("tracer").run(None, {"strip": padded[None, None]})[0][0, :, :, :width]
    logits = np.clip(planes[0], -30, 30)  # or the sigmoid would overflow
    planes[0] = 1 / (1 + np.exp(-logits))
    return planes


def trace(strip: Array) -> Ink:
    """The strokes of the line along the middle of `strip`, in its pixels. Rules and other lines are left out."""
    planes = planes_of(strip)
    heatmap = cv2.resize(planes[0], None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_CUBIC)
    edges = graph_of(heatmap, _ON_THE_LINE, _FINE)
    strokes = walk(edges, heading=planes[1:3], retraced=planes[3])
    if not strokes:
        return Ink.of([])
    return smooth(resample(Ink.of(strokes), _POINT_SPACING), _SMOOTHING_PASSES)
