"""Carrying out an edit on a photo: lifting ink off the paper, and laying it down again."""

import cv2
import numpy as np

from ownhand.fixing.rewrite import Edit
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample
from ownhand.ink.raster import distance_to

_PROFILE = np.arange(0, 16, 0.5)  # pixels from a stroke's centre line at which its ink is measured


def retouched(pixels: Array, edit: Edit, others: Ink) -> Array:
    """RGB `pixels` with `edit` made. `others` is the ink of the page's other lines, which must survive."""
    words = range(len(edit.texts))
    every = np.vstack([edit.ink.points, *(edit.fixed(word).points for word in words)])
    low, high = np.maximum(every.min(0) - 40, 0).astype(int), (every.max(0) + 40).astype(int)
    window = np.s_[low[1] : high[1], low[0] : high[0]]
    seen = pixels[window].astype(np.float32) + 1

    def distance(ink: Ink) -> Array:
        return distance_to(ink.at(ink.points - low), seen.shape[:2])

    own, foreign = distance(edit.ink), distance(others)
    profile = _profile(seen, np.where(own < foreign, own, np.inf))
    reach = 1.5 + float(_PROFILE[np.argmax(profile.mean(1) < 0.035 * profile[0].mean())])
    across = np.ptp(edit.ink.points[:, 0]) > np.ptp(edit.ink.points[:, 1])
    paper = _paper(seen, np.minimum(own, foreign) < reach + 1, reach, bool(across))
    absorbed = np.log(paper / seen)
    out = np.log(seen)
    for word in words:
        if word in edit.new or edit.shifts[word].any():
            near = distance(edit.old(word))
            mine = np.clip(reach + 1 - near, 0, 1) * (near <= np.minimum(own + 0.5, foreign + 0.5))
            lifted = mine[..., None] * absorbed
            out += lifted
            if word not in edit.new:
                out -= np.roll(lifted, np.rint(edit.shifts[word][::-1]).astype(int), (0, 1))
    for ink in edit.new.values():
        out -= _laid(distance(resample(ink, 1)), profile) if len(ink) else 0
    result = pixels.copy()
    result[window] = np.clip(np.rint(np.exp(out) - 1), 0, 255)
    return result


def _profile(seen: Array, distance: Array) -> Array:
    """How much of each colour the pen's line absorbs at each distance from its centre: (distances, 3)."""
    rings = np.rint(np.minimum(distance, 1e3) * 2).astype(int)
    levels = np.log(
        [
            np.median(seen[abs(rings - ring) <= (ring > 3)], 0) if (rings == ring).any() else np.full(3, np.nan)
            for ring in range(len(_PROFILE))
        ]
    )
    known = ~np.isnan(levels[:, 0])
    levels = np.stack([np.interp(_PROFILE, _PROFILE[known], colour[known]) for colour in levels.T], 1)
    return np.maximum(levels[-6:].mean(0) - levels, 0)


def _paper(seen: Array, inked: Array, reach: float, across: bool) -> Array:
    """The paper under the ink. It is filled in along the line, which carries any rules through, and given its grain."""
    length = 2 * int(4 * reach) + 1
    clear, paper = (~inked).astype(np.float32), seen.copy()
    todo = inked.copy()
    for size in ((length, 1), (4 * length + 1, 1), (4 * length + 1, length)):
        size = size if across else size[::-1]
        weight = cv2.GaussianBlur(clear, size, 0)
        ready = todo & (weight > 0.02)
        paper[ready] = cv2.GaussianBlur(seen * clear[..., None], size, 0)[ready] / weight[ready, None]
        todo &= ~ready
    grain = (
        seen
        - cv2.GaussianBlur(seen * clear[..., None], (7, 1), 0)
        / np.maximum(cv2.GaussianBlur(clear, (7, 1), 0), 1e-3)[..., None]
    )[~inked]
    if len(grain):
        grain = grain.clip(*np.percentile(grain, [3, 97]))
        paper[inked] += grain[np.random.default_rng(0).integers(len(grain), size=inked.sum())]
    return np.maximum(paper, 1)


def _laid(distance: Array, profile: Array) -> Array:
    """New ink with the old ink's cross-section, and a flow that comes and goes."""
    rng, shape = np.random.default_rng(0), distance.shape
    flow = sum(
        strength * size * cv2.GaussianBlur(rng.standard_normal(shape, np.float32), (0, 0), size)
        for strength, size in ((0.55, 5), (0.35, 1))
    )
    across = np.stack([np.interp(distance, _PROFILE, colour, right=0) for colour in profile.T], 2)
    return across * np.exp(flow)[..., None]
