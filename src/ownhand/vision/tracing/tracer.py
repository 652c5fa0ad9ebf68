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
_ON_THE_LINE = 0.33  # the least belief that counts as centre line; low, because a gap harms more than a spur
_FINE = 2  # the centre line is thinned on a grid this much finer than the strip


def full_contrast(darkness: Array) -> Array:
    """`darkness` scaled so that the ink along the strip's middle is about 1, pencil or pen."""
    middle = darkness[HEIGHT // 2 - 10 : HEIGHT // 2 + 10]
    return np.minimum(darkness / max(float(np.percentile(middle, 99)), 0.08), 1.5)


def planes_of(strip: Array) -> Array:
    """The tracer's view of a strip of darkness: belief in a centre line, heading in x and y, and retracing."""
    padded = np.pad(full_contrast(strip), ((0, 0), (0, -strip.shape[1] % 16))).astype(np.float32)
    planes = session("tracer").run(None, {"strip": padded[None, None]})[0][0, :, :, : strip.shape[1]]
    planes[0] = 1 / (1 + np.exp(-np.clip(planes[0], -30, 30)))
    return planes


def trace(strip: Array) -> Ink:
    """The strokes of the line along the middle of `strip`, in its pixels. Rules and other lines are left out."""
    planes = planes_of(strip)
    belief = cv2.resize(planes[0], None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_CUBIC)
    edges = graph_of(belief, _ON_THE_LINE, _FINE)
    strokes = walk(edges, planes[1:3], planes[3])
    return smooth(resample(Ink.of(strokes), 0.9), 3) if strokes else Ink.of([])
