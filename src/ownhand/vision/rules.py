"""The printed rules in a picture of paper, tilted and curved as they are.

The picture is turned level and cut into upright bands, in each of which a rule is a peak. One smooth surface, the y of
rule k at x, is fitted to the peaks around one place. It then grows outward, taking in the peaks that it predicts.
Lengths are in pixels of the reduced picture, and the tuned numbers were chosen by trial on phone photos.
"""

from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np
from numpy.polynomial import polynomial

from ownhand.ink import Array
from ownhand.vision.paper import reduced_for_search

_LONGEST_SIDE = 1200  # at which a rule on a whole sheet is still a pixel wide
_RIDGE_WINDOW = 9  # a rule is thinner than this
_STRONGEST = 0.12  # darkness; writing and print count for no more than a clear rule does
_TILTS = np.arange(-15, 15.1, 0.5)  # degrees
_BANDS = 24
_WINDOWS = (0.2, 0.8), (0.55, 0.9), (0.1, 0.45)  # shares of the height to start from, since writing may hide some rules
_LEAST_PITCH = 9
_LEAST_REPEAT = 0.2  # the autocorrelation at the pitch, below which nothing repeats
_FAINTEST = 0.004  # darkness, along a whole band
_WEAK_PEAK = 0.3  # of the median peak; a weaker one is grain
_SEARCH = 0.22  # pitches from a prediction within which its peak is sought
_ON_SURFACE = 0.07  # pitches from the surface within which a peak is on its rule
_GROWTH = 1.3  # of the fitted region in each round
_LEAST_SHARE = 0.55  # of its bands in which a rule must be seen, and of the rules that a band must show
_FEWEST_RULES = 5  # fewer may be a form's blanks or a letterhead
_FEWEST_BANDS = 8
_MARGIN_ZONE = 0.04, 0.35  # shares of the rules' length within which a margin line may lie
_LEANS = np.linspace(-0.15, 0.15, 61)  # of the margin line, in x for each y
_LEAST_MARGIN = 0.012  # darkness, along the whole line
_GRID_COLUMNS = 0.7  # upright lines for each pitch of length, above which the paper is a grid
_BESIDE = 3  # from a rule's middle to the paper beside it, where a line of print is still dark


@dataclass(frozen=True, eq=False)
class FoundRules:
    """`points` is (rules, n, 2) in the picture's pixels. Each rule runs from the margin line, if any, to its end."""

    points: Array
    is_grid: bool


def rules_in(pixels: Array) -> FoundRules | None:
    """The evenly spaced rules that run across an RGB picture; None if it has none."""
    reduced = reduced_for_search(pixels, _LONGEST_SIDE)
    if reduced is None:
        return None
    small, scale = reduced
    # A blue rule is darkest in red, and a red one in blue.
    darkest = reduce(np.minimum, cv2.split(small)).astype(np.float32)
    across = _ridges(darkest, (1, _RIDGE_WINDOW))
    turn = _levelling_turn(across)
    across = cv2.warpAffine(across, turn, small.shape[1::-1])
    profiles = cv2.resize(across, (_BANDS, len(across)), interpolation=cv2.INTER_AREA)
    blocks = []
    for top, bottom in _WINDOWS:
        window = slice(int(top * len(profiles)), int(bottom * len(profiles)))
        pitch = _pitch_of(profiles[window], most=len(profiles) // _FEWEST_RULES)
        if pitch and (block := _ruled_block(*_grown(profiles, pitch, (window.start + window.stop) // 2))) is not None:
            blocks.append(block)
    if not blocks:
        return None
    heights = max(blocks, key=lambda block: np.nansum(block[-1] - block[0]))  # the one of the largest area
    upright = cv2.warpAffine(_ridges(darkest, (_RIDGE_WINDOW, 1)), turn, small.shape[1::-1])
    levelled, is_grid = _from_margin(heights, upright)
    if not _are_thin(levelled, across):
        return None
    back = cv2.invertAffineTransform(turn)
    return FoundRules((levelled @ back[:, :2].T + back[:, 2] + 0.5) / scale, is_grid)


def _ridges(brightness: Array, window: tuple[int, int]) -> Array:
    """How much darker each pixel is than the paper on both sides of it, within a `window` of (width, height)."""
    soft = cv2.GaussianBlur(brightness, (0, 0), 0.7)
    paper = cv2.morphologyEx(soft, cv2.MORPH_CLOSE, np.ones(window[::-1], np.uint8))
    return np.minimum(1 - soft / np.maximum(paper, 1), _STRONGEST).clip(0) * (paper > 1)


def _levelling_turn(ridges: Array) -> Array:
    """The affine matrix (2, 3) after which the ridges in the middle of the picture line up best."""
    height, width = ridges.shape
    middle = ridges[height // 4 : 3 * height // 4, 3 * width // 8 : 5 * width // 8]
    centre = middle.shape[1] / 2, middle.shape[0] / 2

    def sharpness(tilt: float) -> float:
        turned = cv2.warpAffine(middle, cv2.getRotationMatrix2D(centre, tilt, 1), middle.shape[::-1])
        return float((np.diff(turned.mean(1)) ** 2).sum())

    return cv2.getRotationMatrix2D((width / 2, height / 2), max(_TILTS.tolist(), key=sharpness), 1)


def _pitch_of(profiles: Array, most: int) -> float | None:
    """The shortest distance, up to `most`, at which the middle bands clearly repeat."""
    middle = profiles[:, _BANDS // 4 : 3 * _BANDS // 4]
    middle = cv2.GaussianBlur(middle, (1, 0), 0, sigmaY=1.2)
    middle = middle - cv2.blur(middle, (1, 4 * _RIDGE_WINDOW + 1))
    power = np.abs(np.fft.rfft(middle, 2 * len(middle), axis=0)) ** 2
    repeats = np.fft.irfft(power.sum(1))
    lags = np.arange(_LEAST_PITCH, most)
    lags = lags[(repeats[lags] > repeats[lags - 1]) & (repeats[lags] >= repeats[lags + 1])]
    if not len(lags) or repeats[lags].max() <= _LEAST_REPEAT * repeats[0]:
        return None
    return float(lags[repeats[lags] > 0.7 * repeats[lags].max()][0])


def _grown(profiles: Array, pitch: float, start: int) -> tuple[Array, Array]:
    """The y of each rule in each band (rules, bands), and whether it is seen there. The search starts at that y."""
    height = len(profiles)
    centre = profiles[:, _BANDS // 2 - 1 : _BANDS // 2 + 1].mean(1)
    starts = start + np.arange(int(pitch))
    comb = (starts[:, None] + np.arange(-2, 3) * int(pitch)).clip(0, height - 1)
    seed = starts[np.median(centre[comb], axis=1).argmax()]

    most_rules = int(1.4 * max(start, height - start) / pitch) + 2  # either way; perspective makes the far ones closer
    rule, band = np.mgrid[-most_rules : most_rules + 1, :_BANDS]
    down, along = rule * pitch / height, (band + 0.5) / _BANDS - 0.5  # each from about -0.5 to 0.5
    flat = seed + rule * pitch
    terms = polynomial.polyvander2d(along, down, (4, 3))
    # A ridge penalty that rises with a term's degree keeps the surface plain until the peaks call for more.
    degrees = np.add.outer(np.arange(5), np.arange(4)).ravel()
    penalty = np.diag(1e-6 * 4.0**degrees)

    heights = flat
    reach = np.array([2.0, 1.6])  # rules and bands from the middle
    while True:
        peaks, strengths = _nearest_peaks(profiles, heights, pitch)
        is_near = (np.abs(rule) <= reach[0]) & (np.abs(along) * _BANDS <= reach[1])
        is_peak = strengths > max(
            _WEAK_PEAK * np.median(strengths[is_near & (heights > 0) & (heights < height)]), _FAINTEST
        )
        for _ in range(3):  # iteratively reweighted least squares, with Geman-McClure weights
            weights = (is_near & is_peak) / (1 + ((peaks - heights) / (2 * _ON_SURFACE * pitch)) ** 2) ** 2
            weighted = (terms * weights[..., None]).reshape(-1, len(degrees)).T
            normal_matrix = weighted @ terms.reshape(-1, len(degrees)) + penalty
            heights = flat + terms @ np.linalg.solve(normal_matrix, weighted @ (peaks - flat).ravel())
        if is_near.all():
            return heights, is_peak & (np.abs(peaks - heights) < max(_ON_SURFACE * pitch, 1.2))
        reach *= _GROWTH


def _nearest_peaks(profiles: Array, heights: Array, pitch: float) -> tuple[Array, Array]:
    """The y of the darkest place near each of `heights`, and by how much it stands out."""
    reach = max(round(_SEARCH * pitch), 2)
    rows = np.rint(heights).astype(int)[..., None] + np.arange(-reach, reach + 1)
    is_inside = (rows[..., 0] >= 0) & (rows[..., -1] < len(profiles))
    windows = profiles[rows.clip(0, len(profiles) - 1), np.arange(_BANDS)[:, None]]
    excess = windows - windows.min(2, keepdims=True)
    strengths = excess.max(2)
    tips = np.maximum(excess - 0.7 * strengths[..., None], 0) + 1e-12
    return (tips * rows).sum(2) / tips.sum(2), strengths * is_inside


def _ruled_block(heights: Array, is_seen: Array) -> Array | None:
    """`heights` for the longest run of rules that are seen, with NaN in the bands that they do not reach."""
    bands = slice(_BANDS // 4, 3 * _BANDS // 4)
    for _ in range(2):
        rules = _longest_run(is_seen[:, bands].mean(1))
        if rules.stop - rules.start < _FEWEST_RULES:
            return None
        bands = _longest_run(is_seen[rules].mean(0))
        if bands.stop - bands.start < _FEWEST_BANDS:
            return None
    block = np.full_like(heights[rules], np.nan)
    block[:, bands] = heights[rules, bands]
    return block if (np.diff(block[:, bands], axis=0) > 0).all() else None


def _longest_run(shares: Array) -> slice:
    """Of those that are high enough. One that is not, between two that are, may only be hidden by a pen or a crease."""
    is_high = np.pad(shares >= _LEAST_SHARE, 1)
    is_high[1:-1] |= is_high[:-2] & is_high[2:] & (shares >= _LEAST_SHARE / 2)
    starts, stops = np.flatnonzero(np.diff(is_high)).reshape(-1, 2).T
    return max(map(slice, starts.tolist(), stops.tolist()), key=lambda run: run.stop - run.start, default=slice(0, 0))


def _from_margin(heights: Array, upright: Array) -> tuple[Array, bool]:
    """Points along each rule (rules, n, 2) that start at the margin line, and whether the paper is a grid."""
    bands = np.flatnonzero(~np.isnan(heights[0]))
    heights = heights[:, bands]
    band_x = (bands + 0.5) * upright.shape[1] / _BANDS
    left, right = band_x[0], band_x[-1]
    below_middle = heights[:, 0] - heights[:, 0].mean()

    columns = _column_darkness(upright[max(int(heights[0, 0]), 0) : int(heights[-1, 0]) + 1])
    in_zone = np.arange(*(left + (right - left) * np.array(_MARGIN_ZONE))).astype(int)
    lean, column = np.unravel_index(columns[:, in_zone].argmax(), (len(_LEANS), len(in_zone)))
    profile = columns[lean]
    strongest = profile[in_zone[column]]
    is_line = profile[int(left) : int(right)] > max(strongest / 4, _LEAST_MARGIN / 2)
    pitch = np.diff(heights, axis=0).mean()
    is_grid = bool(np.count_nonzero(np.diff(is_line)) / 2 > _GRID_COLUMNS * (right - left) / pitch)
    starts = np.full(len(heights), left)
    if strongest > _LEAST_MARGIN and not is_grid:
        last_of_double = in_zone[profile[in_zone] > 0.7 * strongest].max()
        starts = last_of_double + _LEANS[lean] * below_middle

    x = np.linspace(starts, right, _BANDS, axis=1)
    y = [np.interp(row_x, band_x, row) for row_x, row in zip(x, heights)]
    return np.stack([x, y], 2), is_grid


def _are_thin(points: Array, ridges: Array) -> bool:
    """Whether the lines through `points` are rules. Lines of print are evenly spaced too, but broader."""
    x, y = points.astype(np.float32).transpose(2, 0, 1)
    smeared = cv2.blur(ridges, (_RIDGE_WINDOW, 1))  # which joins the dots of a dotted rule
    above, on, below = (
        np.median(cv2.remap(smeared, x, y + offset, cv2.INTER_LINEAR)) for offset in (-_BESIDE, 0, _BESIDE)
    )
    return bool(max(above, below) < on / 2)


def _column_darkness(upright: Array) -> Array:
    """(leans, width) The darkness that most of each leaning column has, less that of the paper beside it."""
    parts = np.array_split(np.arange(len(upright)), min(12, len(upright)))
    x = np.arange(upright.shape[1])
    means = [(rows.mean() - len(upright) / 2, cv2.blur(upright[rows].mean(0)[None], (3, 1))[0]) for rows in parts]
    leaning = [[np.interp(x + lean * below, x, mean) for below, mean in means] for lean in _LEANS]
    darkness = np.percentile(leaning, 30, axis=1)
    return darkness - np.median(darkness, axis=1, keepdims=True)
