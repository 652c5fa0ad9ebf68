"""Reading the picture of one line."""

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level
from ownhand.ink.raster import rasterise
from ownhand.models import current, session
from ownhand.reading.ctc import CtcOutput

HEIGHT = 48  # pixels
_CLEAR = 0.94  # clarity above which a second reading seldom changes anything
_MOST_FRAMES = 750  # read at once: several times a page's line, since attention grows with the square of the length
_CONTEXT = 40  # frames, or a few words, that are read again on each side of a cut
_FRAME = 8  # pixels
_CROWDED = 0.55  # characters for each frame, above which doubled letters have no room for a blank between them
_ROOMY = 0.42  # characters for each frame that crowded writing is stretched to

_FULL_INK = 99.5  # the percentile of a strip's darkness that is made black
_FAINTEST_INK = 0.1  # darkness; a paler strip is bare paper, whose grain must not be made black
_END_PAPER = 4  # pixels added at each end
_LEAST_WIDTH = 64  # pixels that a shorter strip is padded to

# Pen ink is drawn at twice the size and then shrunk, for smooth edges.
_DRAWN_MARGIN = 6  # half pixels around the ink
_LEAST_REACH = 0.7  # core heights above and below the middle that a strip shows, so small letters stay small
_MOST_REACH = 4  # so that one long flourish does not shrink the rest


def prepared(strip: Array) -> Array:
    """`strip` at full contrast, with paper at both ends and a whole number of frames."""
    full_ink = max(float(np.percentile(strip, _FULL_INK)), _FAINTEST_INK)
    strip = np.minimum(strip / full_ink, 1).astype(np.float32)
    width = strip.shape[1]
    shortfall = max(_LEAST_WIDTH - width, -width % _FRAME)
    return np.pad(strip, ((0, 0), (_END_PAPER, _END_PAPER + shortfall)))


def recognise(strip: Array) -> CtcOutput:
    """Reads a strip of darkness HEIGHT pixels high. Narrow writing that is unclear is read again, stretched."""
    frames = _frames(strip)
    crowding = len(frames.text) / len(frames.scores)
    if crowding > _CROWDED and frames.clarity < _CLEAR:
        return _frames(cv2.resize(strip, None, fx=crowding / _ROOMY, fy=1))
    return frames


def _frames(strip: Array) -> CtcOutput:
    """Runs the network over `strip`, in overlapping pieces if it is very long."""
    pixels = prepared(strip)
    ink_of_frame = pixels.sum(0).reshape(-1, _FRAME).sum(1)
    parts = []
    start = 0
    while start < len(ink_of_frame):
        end = start + _MOST_FRAMES
        if end < len(ink_of_frame):  # cut in the middle of the last barest three frames nearby
            ink_of_three = np.convolve(ink_of_frame[end - _CONTEXT : end], np.ones(3), "valid")
            end -= int(ink_of_three[::-1].argmin()) + 2
        window_start = max(start - _CONTEXT, 0)
        window = pixels[None, None, :, window_start * _FRAME : (end + _CONTEXT) * _FRAME]
        scores = session("recogniser").run(None, {"strip": window})[0][0]
        parts.append(scores[start - window_start : end - window_start])
        start = end
    alphabet = current().setting("recogniser", "alphabet")
    return CtcOutput.with_marks_apart(np.vstack(parts), _FRAME / strip.shape[1], alphabet)


def picture_of(line: Ink, thickness: int = 3) -> Array:
    """A line of pen ink as a strip for `recognise`. `thickness` is in half pixels."""
    points = level(line).points
    extremes = np.percentile(points[:, 1], [0.1, 99.9])
    top, bottom = np.clip(extremes, [-_MOST_REACH, _LEAST_REACH], [-_LEAST_REACH, _MOST_REACH])
    inked_height = 2 * HEIGHT - 2 * _DRAWN_MARGIN
    points = (points - [points[:, 0].min(), top]) * inked_height / (bottom - top) + _DRAWN_MARGIN
    even_width = (int(points[:, 0].max()) + _DRAWN_MARGIN + 2) // 2 * 2
    large = rasterise(line.at(points), 2 * HEIGHT, even_width, thickness)
    return cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
