"""Tracing and cutting a hand's lines afresh, so that it keeps nothing that another model set made.

A line's crop and its text are the truth here. Its old ink only says where the writer placed a cut, so a line comes out
the same however often it has passed between two sets.
"""

from dataclasses import replace

import numpy as np

from ownhand.cutting.cuts import cut, label_strokes
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, levelling_of
from ownhand.ink.pens import darkness_of
from ownhand.letters.line import VOUCHED, LabelledLine, Maker, evenly_sampled
from ownhand.letters.remeasuring import remeasured, under
from ownhand.letters.transform import PageTransform
from ownhand.vision.pen import PALEST, measure_ink
from ownhand.vision.strips import LinePath
from ownhand.vision.tracing.blocks import CORES_IN_LINE
from ownhand.vision.tracing.line import HEIGHT
from ownhand.vision.tracing.page import TracedPage
from ownhand.vision.tracing.tracer import CORE_HEIGHT

_NEAR = 0.3  # core heights, within which old ink and new are the same stroke
_LEAST_FOUND = 0.6  # of the old ink; a tracing with less has failed, and would lose the line
_HEADING_WEIGHT = 0.1  # core heights that a right angle counts for, which tells apart the strokes at a crossing
_CARRIED_CUT = 1.5  # points; a shorter run of a letter than twice this comes of a crossing, and is no cut
_LEAST_TRUSTED = 1e-4  # confidence, since 0 would say that a word is not trusted


def redone(line: LabelledLine) -> LabelledLine:
    """`line` with the current models' ink and cuts, as far as they can be had. It keeps its key and its corrections."""
    if line.traced_by and line.traced_by.is_foreign and (retraced := _retraced(line)):
        return retraced
    if line.cut_by and line.cut_by.is_foreign:
        return _recut(line, np.asarray(line.ink.letters)) or line
    return line


def _retraced(line: LabelledLine) -> LabelledLine | None:
    """Traced from its crop and cut again; None if it has no crop, or the tracer does not find the line there."""
    line = remeasured(line)  # which lays a line of format 1 on its crop
    old_transform = line.transform
    if line.crop is None or old_transform is None:
        return None
    crop = line.crop.astype(np.float32) / 255
    height, width = crop.shape
    middle = np.array([[0, height - 1], [2 * width, height - 1]]) / 2
    path = LinePath(middle, CORES_IN_LINE * CORE_HEIGHT * height / HEIGHT)
    traced = TracedPage(crop, [path]).strokes(0)
    if not traced.steps.any():
        return None

    levelling = levelling_of(traced)
    usual_darkness = max(darkness_of(np.array(line.pen.colour)), PALEST) if line.pen else 1
    contrast = usual_darkness / max(float(under(crop, traced.points).mean()), PALEST)  # a crop is at full contrast
    marked = measure_ink(np.float32(contrast) * crop, traced, path.height).ink
    ink = evenly_sampled(marked.at(levelling.apply(marked.points)))
    old_ink = line.ink.at(levelling.apply(old_transform.to_crop(line.ink.points)))
    if (_nearest(old_ink, ink)[0] < _NEAR).mean() < _LEAST_FOUND:
        return None

    growth = levelling.core_height / float(np.linalg.norm(old_transform.matrix[1]))  # of the core height
    renewed = replace(
        line,
        ink=ink,
        pen=line.pen and replace(line.pen, width=line.pen.width / growth),
        core_height_mm=line.core_height_mm and line.core_height_mm * growth,
        transform=PageTransform(levelling.inverse, old_transform.columns),
        given_key=line.key,
        traced_by=Maker.current("tracer"),
    )
    return _recut(renewed, _carried_letters(old_ink, ink) if line.is_vouched_for.any() else None)


def _nearest(ink: Ink, other: Ink) -> tuple[Array, Array]:
    """For each point of `ink`, the distance to the nearest of `other` that runs alike, and its index."""
    from scipy.spatial import KDTree

    def places_of(strokes: Ink) -> Array:
        dx, dy = headings(strokes, 2).T
        doubled_angle = np.c_[dx * dx - dy * dy, 2 * dx * dy]  # the same whichever way a stroke was traced
        return np.c_[strokes.points, _HEADING_WEIGHT / 2 * doubled_angle]

    return KDTree(places_of(other)).query(places_of(ink))


def _carried_letters(old: Ink, new: Ink) -> Array:
    """For each point of `new`, the letter of the `old` ink there."""
    letters = np.asarray(old.letters)[_nearest(new, old)[1]]
    is_of_letter = letters[:, None] == np.arange(letters.max() + 1)
    return label_strokes(new, is_of_letter.astype(np.float32), np.full(len(letters), _CARRIED_CUT))


def _recut(line: LabelledLine, old_letters: Array | None) -> LabelledLine | None:
    """None if its text does not fit its ink. A letter whose cut the writer placed keeps its `old_letters` points."""
    result = cut(line.ink, line.text)
    if result is None:
        return None
    letters, confidence = np.array(result[0].letters), np.maximum(result[1], _LEAST_TRUSTED).astype(np.float32)
    for start, stop in line.word_spans:
        if not line.confidence[start:stop].any():
            confidence[start:stop] = 0
    if old_letters is not None:
        is_placed = line.is_vouched_for
        letters = np.where(is_placed[letters] | is_placed[old_letters], old_letters, letters)
        confidence[is_placed] = VOUCHED
    ink = replace(line.ink, letters=letters)
    return replace(line, ink=ink, confidence=confidence, cut_by=Maker.current("labeller"))
