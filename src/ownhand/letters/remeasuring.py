"""Width and tone for a photographed line that was saved without them, as those of format 1 were.

Such a line has its crop, but no record of where its ink lies on it. The crop was also stretched to full contrast, so
the ink's true darkness has to be worked back from the colour that was saved.
"""

from dataclasses import replace

import numpy as np

from ownhand.ink import Array
from ownhand.ink.pens import darkness_of
from ownhand.letters.line import LabelledLine, as_saved
from ownhand.letters.metrics import MeasuredPen
from ownhand.letters.transform import PageTransform

_CORE_PIXELS = np.geomspace(6, 28, 500)  # what a core height may span in a crop, in steps of 0.3%
_CORE_REACH = 0.6  # core heights above and below the middle, where no other line intrudes
_PROFILE_WINDOW = 15  # pixels; slower changes along the line, such as a rule, are left out of the comparison
_SEARCH = np.array([2.0, 6.0, 2.0, 6.0])  # pixels; the first steps in the x and y of the line's two ends
_SEARCH_BLURS = 2.5, 1.2, 0.7  # pixels of deviation, from coarse to fine
_MOST_STEPS = 20  # at each blur; a few are the rule
_LEAST_FIT = 0.4  # the mean darkness of the crop under the ink, of its full contrast; with less, the search failed
_CORES_IN_LINE = 3.4
# Format 1 saved the colour of the darkest third of the line, raised to a power and held to a least darkness.
_OLD_GAMMA = 1.4
_DARKEST_THIRD = 65  # percentile


def remeasured(line: LabelledLine) -> LabelledLine:
    """`line` laid on its crop, with the mark that it shows. One that has no need of that is unchanged."""
    if line.crop is None or line.pen is None or line.ink.width is not None:
        return line
    transform = _transform_to_crop(line)
    if transform is None:
        return line
    from ownhand.vision.pen import PALEST, measure_ink

    crop = line.crop.astype(np.float32) / 255
    points = transform.to_crop(line.ink.points).astype(np.float32)
    core_pixels = max(float(np.linalg.norm(transform.matrix[1])), _CORE_PIXELS[0])
    under_ink = under(crop, points)
    darkest_colour = 255 * (np.array(line.pen.colour) / 255) ** (1 / _OLD_GAMMA)
    darkest = max(darkness_of(darkest_colour), PALEST)
    contrast = darkest / under_ink[under_ink >= np.percentile(under_ink, _DARKEST_THIRD)].mean()
    measured = measure_ink(np.float32(contrast) * crop, line.ink.at(points), _CORES_IN_LINE * core_pixels)
    red, green, blue = (255 - (255 - darkest_colour) * measured.darkness / darkest).clip(0).tolist()
    pen = MeasuredPen((red, green, blue), measured.width / core_pixels)
    return replace(line, ink=as_saved(measured.ink.at(line.ink.points)), pen=pen, transform=transform)


def _transform_to_crop(line: LabelledLine) -> PageTransform | None:
    """The similarity by which a line's ink best covers that of its crop; None if none covers it well."""
    if line.crop is None or min(line.crop.shape) < _PROFILE_WINDOW:
        return None
    crop = line.crop.astype(np.float32) / 255
    transform = _laid_on(crop, line.ink.points)
    return transform if under(crop, transform.to_crop(line.ink.points)).mean() >= _LEAST_FIT else None


def _laid_on(crop: Array, levelled: Array) -> PageTransform:
    import cv2

    places = levelled[:, 0] + 1j * levelled[:, 1]  # as complex numbers, a similarity is one product and one sum
    length = max(float(places.real.max()), 1)

    def placed(ends: Array) -> Array:
        start, end = ends.view(complex)
        return (start + places * (end - start) / length).astype(np.complex64).view(np.float32).reshape(-1, 2)

    left, scale = _along_the_line(crop, levelled)
    middle = len(crop) / 2
    ends = np.array([left, middle, left + scale * length, middle])
    moves = np.vstack([np.zeros(4), np.diag(_SEARCH), -np.diag(_SEARCH)])
    for blur in _SEARCH_BLURS:
        soft = cv2.GaussianBlur(crop, (0, 0), blur)
        for _ in range(2):
            for _ in range(_MOST_STEPS):
                best = int(np.argmax([under(soft, placed(ends + move)).mean() for move in moves]))
                if not best:
                    break
                ends = ends + moves[best]
            moves = moves / 2
    dx, dy = (ends[2:] - ends[:2]) / length
    return PageTransform(np.array([[dx, dy], [-dy, dx], ends[:2]]))


def _along_the_line(crop: Array, levelled: Array) -> tuple[float, float]:
    """The shift and the scale at which the ink's column profile is most like the crop's, by cross-correlation."""
    middle, reach = len(crop) // 2, len(crop) // 10
    seen = crop[middle - reach : middle + reach].sum(0)
    seen -= np.convolve(seen, np.full(_PROFILE_WINDOW, 1 / _PROFILE_WINDOW), "same")
    size = 2 ** int(np.ceil(np.log2(1.2 * len(seen))))
    spectrum = np.fft.rfft(seen, size)
    x = levelled[np.abs(levelled[:, 1]) < _CORE_REACH, 0].clip(0)
    best = -np.inf, 0.0, float(_CORE_PIXELS[0])
    for scale in _CORE_PIXELS[_CORE_PIXELS * x.max(initial=0) < 1.02 * len(seen)]:
        profile = np.bincount(np.rint(scale * x).astype(int), minlength=1)
        scores = np.fft.irfft(spectrum * np.fft.rfft(profile, size).conj(), size)
        shift = int(scores.argmax())
        best = max(best, (scores[shift], shift if shift < len(seen) else shift - size, float(scale)))
    return best[1:]


def under(image: Array, points: Array) -> Array:
    """The values of `image` at `points`."""
    import cv2

    from ownhand.vision.strips import sampled

    x, y = np.ascontiguousarray(points.T, np.float32)
    return sampled(image, x[None], y[None], cv2.INTER_LINEAR)[0]
