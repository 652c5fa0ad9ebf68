"""Carrying out an edit on a photo: lifting ink off the paper, and laying it down again.

Ink absorbs a share of the light, so in the logarithm of brightness it can be added and taken away.
Lengths are in pixels, and the tuned numbers were chosen by trial.
"""

import cv2
import numpy as np

from ownhand.fixing.rewrite import Edit
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample
from ownhand.ink.raster import distance_to

_RINGS = np.arange(0, 16, 0.5)  # distances from a stroke's centre line at which its ink is measured
_PAPER_RINGS = 6  # the outermost ones, which are taken to be bare paper
_MARGIN = 40  # around the line, so that there is bare paper to fill in from
_FAINTEST_INK = 0.035  # of the absorbance at a stroke's centre: where it falls below this, the stroke has ended
_LEAST_BARE_SHARE = 0.02  # of a blur's weight that must fall on bare paper for its mean to be used
_FLOW_NOISE = ((0.55, 5), (0.35, 1))  # strength and blur radius of the slow and the quick variation in new ink


def retouched(pixels: Array, edit: Edit, others: Ink) -> Array:
    """RGB `pixels` with `edit` made. `others` is the ink of the page's other lines, which must survive."""
    old_and_new = np.vstack([edit.ink.points, edit.fixed_line.points])
    left, top = corner = np.maximum(old_and_new.min(0) - _MARGIN, 0).astype(int)
    right, bottom = (old_and_new.max(0) + _MARGIN).astype(int)
    window = np.s_[top:bottom, left:right]
    brightness = pixels[window].astype(np.float32) + 1  # so that black has a logarithm

    def distance(ink: Ink) -> Array:
        return distance_to(ink.at(ink.points - corner), brightness.shape[:2])

    to_line = distance(edit.ink)
    to_others = distance(others)
    profile = _absorbance_profile(brightness, np.where(to_line < to_others, to_line, np.inf))
    is_faint = profile.mean(1) < _FAINTEST_INK * profile[0].mean()
    stroke_radius = 1.5 + float(_RINGS[np.argmax(is_faint)])  # with room for error in the traced centre line
    is_inked = np.minimum(to_line, to_others) < stroke_radius + 1
    is_horizontal = bool(np.ptp(edit.ink.points[:, 0]) > np.ptp(edit.ink.points[:, 1]))
    absorbance = np.log(_bare_paper(brightness, is_inked, stroke_radius, is_horizontal) / brightness)

    log_brightness = np.log(brightness)
    for word in edit.changed:
        to_word = distance(edit.old(word))
        is_nearest_word = to_word <= np.minimum(to_line + 0.5, to_others + 0.5)
        mask = np.clip(stroke_radius + 1 - to_word, 0, 1) * is_nearest_word
        lifted = mask[..., None] * absorbance
        log_brightness += lifted
        if word not in edit.new:
            log_brightness -= np.roll(lifted, np.rint(edit.shifts[word, ::-1]).astype(int), (0, 1))
    for ink in edit.new.values():
        if len(ink):
            log_brightness -= _new_absorbance(distance(resample(ink, 1)), profile)

    result = pixels.copy()
    result[window] = np.clip(np.rint(np.exp(log_brightness) - 1), 0, 255)
    return result


def _absorbance_profile(brightness: Array, distance: Array) -> Array:
    """How much of each colour the pen's line absorbs at each distance from its centre: (rings, 3)."""
    ring_of_pixel = np.rint(np.minimum(distance, 1e3) * 2).astype(int)
    colours = []
    for ring in range(len(_RINGS)):
        if (ring_of_pixel == ring).any():
            pooled = 1 if ring > 3 else 0  # the outer rings are pooled with their neighbours, for a steadier median
            colours.append(np.median(brightness[abs(ring_of_pixel - ring) <= pooled], 0))
        else:
            colours.append(np.full(3, np.nan))
    levels = np.log(colours)
    known = ~np.isnan(levels[:, 0])
    levels = np.stack([np.interp(_RINGS, _RINGS[known], channel[known]) for channel in levels.T], 1)
    paper_level = levels[-_PAPER_RINGS:].mean(0)
    return np.maximum(paper_level - levels, 0)


def _bare_paper(brightness: Array, is_inked: Array, stroke_radius: float, is_horizontal: bool) -> Array:
    """The paper under the ink. It is filled in along the line, which carries any rules through, and given its grain."""
    is_bare = (~is_inked).astype(np.float32)
    bare_brightness = brightness * is_bare[..., None]
    paper = brightness.copy()
    unfilled = is_inked.copy()
    length = 2 * int(4 * stroke_radius) + 1
    for along, across in ((length, 1), (4 * length + 1, 1), (4 * length + 1, length)):  # ever further afield
        kernel = (along, across) if is_horizontal else (across, along)
        weight = cv2.GaussianBlur(is_bare, kernel, 0)
        ready = unfilled & (weight > _LEAST_BARE_SHARE)
        paper[ready] = cv2.GaussianBlur(bare_brightness, kernel, 0)[ready] / weight[ready, None]
        unfilled &= ~ready

    weight = np.maximum(cv2.GaussianBlur(is_bare, (7, 1), 0), 1e-3)
    local_mean = cv2.GaussianBlur(bare_brightness, (7, 1), 0) / weight[..., None]
    grain = (brightness - local_mean)[~is_inked]
    if len(grain):
        grain = grain.clip(*np.percentile(grain, [3, 97]))  # specks are not grain
        drawn = np.random.default_rng(0).integers(len(grain), size=is_inked.sum())
        paper[is_inked] += grain[drawn]
    return np.maximum(paper, 1)


def _new_absorbance(distance: Array, profile: Array) -> Array:
    """New ink with the old ink's cross-section, and a flow that comes and goes: (height, width, 3)."""
    rng = np.random.default_rng(0)
    log_flow = np.zeros(distance.shape, np.float32)
    for strength, radius in _FLOW_NOISE:
        noise = rng.standard_normal(distance.shape, np.float32)
        log_flow += strength * radius * cv2.GaussianBlur(noise, (0, 0), radius)
    cross_section = np.stack([np.interp(distance, _RINGS, channel, right=0) for channel in profile.T], 2)
    return cross_section * np.exp(log_flow)[..., None]
