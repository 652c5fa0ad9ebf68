"""The mark that a pen left in a picture: its colour, and its width and darkness at each point.

Across a stroke, darkness is taken to be a flat band seen through a Gaussian blur. Blur widens and pales the band, but
keeps the area under it. So once the blur is known, that area and the peak give the true width and darkness.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, neighbours
from ownhand.ink.pens import LUMA
from ownhand.vision.strips import sampled

_ACROSS = np.linspace(-3, 3, 49)  # where a stroke's cross-section is sampled, in guesses of its width
_MIDDLE = len(_ACROSS) // 2
_TRACING_ERROR = 5  # samples by which the traced line may miss the darkest place
_WIDTHS_IN_LINE = 25  # a line's height over that guess
_LEAST_GUESS = 1.5  # pixels
_FAINTEST = 0.02  # darkness; it keeps a stroke that was traced over bare paper from dividing by zero
_RATIOS = np.geomspace(2.4, 40, 60)  # of a band's width to its blur; a narrower band cannot be told from a paler one
_PEAKS = np.array([math.erf(ratio / math.sqrt(8)) for ratio in _RATIOS])  # the share of its darkness that each keeps
# Some of an edge's softness is left in, because a flat band with a hard edge looks darker than the real line.
_SOFTNESSES_IN_LINE = 130  # a line's height over the deviation of the ink's own edge, which is some 0.06 mm
_SHARPEST = 0.7  # pixels of deviation that the pixels themselves and their interpolation add, in the sharpest scan
PALEST = 0.38  # darkness; a paler line is taken for a thinner one that the camera could not resolve
_WIDEST = 1.7  # times the median width; a wider section runs along another stroke, at a crossing
_COUNTED_ONCE = 0.94  # of the sections' area, since strokes that touch each count the other's ink; found on five scans
_FALSE_TINT = 1.4  # the range of a false tint over the three colours, at most, for paper of full saturation
_MOST_SECTIONS = 1500  # ample for a colour
_PAPER_PERCENTILE = 70  # of the colours at the sections' ends, some of which fall on other strokes


@dataclass(frozen=True, eq=False)
class MeasuredInk:
    """`ink` has `width` and `tone`, as multiples of the mean `width` in pixels and the mean `darkness`, from 0 to 1."""

    ink: Ink
    width: float
    darkness: float


def measure_ink(darkness: Array, ink: Ink, height: float) -> MeasuredInk:
    """The mark along the strokes of one line. `ink` and the line's `height` are in pixels of `darkness`."""
    offsets = _offsets(height)
    step = float(offsets[1] - offsets[0])
    sections = _single_peaked(sampled(darkness, *_places(ink, offsets), cv2.INTER_LINEAR))
    peaks = np.maximum(sections[:, _MIDDLE], _FAINTEST)
    seen_widths = np.maximum(sections.sum(1) / peaks, 1) * step
    seen_widths = _without_crossings(seen_widths, ink)

    seen_blur = _blur_of(np.median(sections / peaks[:, None], 0), step)
    softness = max(height / _SOFTNESSES_IN_LINE, _SHARPEST)
    blur = math.sqrt(max(seen_blur**2 - softness**2, 1e-4))
    kept_share = np.interp(seen_widths, blur * _RATIOS / _PEAKS, _PEAKS)
    widths = seen_widths * kept_share
    tones = np.minimum(peaks / kept_share, 1)
    relative = replace(ink, width=_over_mean(widths), tone=_over_mean(tones))
    usual_darkness = max(float(tones.mean()), PALEST)
    usual_area = _COUNTED_ONCE * float((widths * tones).mean())
    return MeasuredInk(relative, usual_area / usual_darkness, usual_darkness)


def colour_of(pixels: Array, ink: Ink, height: float, darkness: float) -> tuple[float, float, float]:
    """The RGB on white paper of ink of that `darkness`. `ink` and the line's `height` are in `pixels`.

    The hue comes from all the light that a cross-section absorbs, since a camera blurs colour more than brightness.
    """
    every = 1 + len(ink.points) // _MOST_SECTIONS
    x, y = (place[::every] for place in _places(ink, _offsets(height)))
    sections = sampled(pixels, x, y, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE).astype(np.float32)
    paper = np.percentile(sections[:, [0, -1]], _PAPER_PERCENTILE, axis=(0, 1))
    is_near = np.abs(_ACROSS) <= 1
    absorbed = 1 - sections[:, is_near].mean((0, 1)) / np.maximum(paper, 1)
    if absorbed @ LUMA <= 0:  # chalk, which is written in black
        return 0.0, 0.0, 0.0
    tint = _less_paper(absorbed / (absorbed @ LUMA) - 1, paper)
    red, green, blue = (255 * np.clip(1 - darkness * (1 + tint), 0, 1)).tolist()
    return red, green, blue


def _less_paper(tint: Array, paper: Array) -> Array:
    """A camera tints even black ink on coloured paper, so there a `tint` must be stronger to be believed."""
    doubt = _FALSE_TINT * np.ptp(paper) / max(paper.max(), 1)
    return tint * np.clip(2 * np.ptp(tint) / max(doubt, 1e-6) - 1, 0, 1)


def _offsets(height: float) -> Array:
    """How far from the centre line a cross-section is sampled, in pixels."""
    return _ACROSS * max(height / _WIDTHS_IN_LINE, _LEAST_GUESS)


def _places(ink: Ink, offsets: Array) -> tuple[Array, Array]:
    """The x and y (points, offsets) of a cross-section at each point. That of a dot is level."""
    normals = headings(ink, 2)[:, ::-1] * [-1, 1]
    normals[~normals.any(1)] = 1, 0
    across = offsets.astype(np.float32)
    x, y = (ink.points[:, axis, None] + normals[:, axis, None].astype(np.float32) * across for axis in (0, 1))
    return x.astype(np.float32, copy=False), y.astype(np.float32, copy=False)


def _single_peaked(sections: Array) -> Array:
    """Each section centred on its stroke's darkest place, and ended where it rises toward another stroke."""
    near_middle = sections[:, _MIDDLE - _TRACING_ERROR : _MIDDLE + _TRACING_ERROR + 1]
    shifts = near_middle.argmax(1) - _TRACING_ERROR
    columns = np.clip(np.arange(len(_ACROSS)) + shifts[:, None], 0, len(_ACROSS) - 1)
    centred = np.take_along_axis(sections, columns, 1).clip(0)
    left = _falling(centred[:, _MIDDLE::-1])
    right = _falling(centred[:, _MIDDLE:])
    return np.hstack([left[:, :0:-1], right])


def _falling(halves: Array) -> Array:
    """Half sections, which start at their peaks, with nothing past the first valley that is under half as dark."""
    is_low = halves < halves[:, :1] / 2
    rises = np.diff(halves, axis=1, append=0) >= 0
    is_past_valley = np.logical_or.accumulate(is_low & rises, axis=1)
    return np.where(is_past_valley, 0, np.minimum(halves, halves[:, :1]))


def _without_crossings(widths: Array, ink: Ink) -> Array:
    """`widths` with the usual one wherever a section met another stroke, and then a running median of three."""
    usual = np.median(widths)
    widths = np.where(widths > _WIDEST * usual, usual, widths)
    before, after = neighbours(ink, 2)
    return np.median([widths[before], widths, widths[after]], 0)


def _blur_of(section: Array, step: float) -> float:
    """The deviation in pixels of the blur that gives the edges of the usual `section`, whose peak is 1."""
    seen_width = section.sum() * step
    steepest = np.abs(np.diff(section)).max() / step
    blurs = seen_width * _PEAKS / _RATIOS
    slopes = (1 - np.exp(-(_RATIOS**2) / 2)) / (_PEAKS * blurs * math.sqrt(2 * math.pi))
    return float(blurs[np.abs(slopes - steepest).argmin()])


def _over_mean(values: Array) -> Array:
    return (values / values.mean()).astype(np.float32)
