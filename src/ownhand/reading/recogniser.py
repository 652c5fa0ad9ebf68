"""Reading the picture of one line."""

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level
from ownhand.ink.raster import rasterise
from ownhand.models import session
from ownhand.reading.ctc import CtcOutput

HEIGHT = 48  # pixels
_CLEAR = 0.94  # clarity above which a second reading seldom changes anything
_MOST_FRAMES = 750  # read at once: several times a page's line, since attention grows with the square of the length
_CONTEXT = 40  # frames, or a few words, that are read again on each side of a cut
_FRAME = 8  # pixels
_CROWDED = 0.55  # characters for each frame, above which doubled letters have no room for a blank between them


def prepared(strip: Array) -> Array:
    """`strip` at full contrast, with paper at both ends and a whole number of frames."""
    strip = np.minimum(strip / max(float(np.percentile(strip, 99.5)), 0.1), 1).astype(np.float32)
    return np.pad(strip, ((0, 0), (4, 4 + max(64 - strip.shape[1], -strip.shape[1] % 8))))


def recognise(strip: Array) -> CtcOutput:
    """Reads a strip of darkness HEIGHT pixels high. Narrow writing that is unclear is read again, stretched."""
    frames = _frames(strip)
    crowding = len(frames.text) / len(frames.scores)
    if crowding > _CROWDED and frames.clarity < _CLEAR:
        return _frames(cv2.resize(strip, None, fx=crowding / 0.42, fy=1))
    return frames


def _frames(strip: Array) -> CtcOutput:
    pixels = prepared(strip)
    inked = pixels.sum(0).reshape(-1, _FRAME).sum(1)
    parts, start = [], 0
    while start < len(inked):
        end = start + _MOST_FRAMES
        if end < len(inked):  # cut at the barest place nearby
            end -= int(np.convolve(inked[end - _CONTEXT : end], np.ones(3), "valid")[::-1].argmin()) + 2
        first = max(start - _CONTEXT, 0)
        window = pixels[None, None, :, first * _FRAME : (end + _CONTEXT) * _FRAME]
        parts.append(session("recogniser").run(None, {"strip": window})[0][0][start - first : end - first])
        start = end
    return CtcOutput(np.vstack(parts), _FRAME / strip.shape[1])


def picture_of(line: Ink, thickness: int = 3) -> Array:
    """A line of pen ink as a strip for `recognise`. `thickness` is in half pixels."""
    points = level(line).points
    top, bottom = np.clip(np.percentile(points[:, 1], [0.1, 99.9]), [-4, 0.7], [-0.7, 4])
    points = (points - [points[:, 0].min(), top]) * (2 * HEIGHT - 12) / (bottom - top) + 6
    large = rasterise(line.at(points), 2 * HEIGHT, int(points[:, 0].max()) // 2 * 2 + 8, thickness)
    return cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
