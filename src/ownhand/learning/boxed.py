"""From a filled character sheet to labelled lines. Each box holds one known character, so nothing is read or cut."""

from dataclasses import replace

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.letters.boxed import IN_BOXES
from ownhand.letters.line import LabelledLine, Maker
from ownhand.vision.character_sheet import FilledBoxes, filled_boxes

_GAP = 1.5  # x-heights between the samples in a line
_PATH_RATIOS = (0.45, 1.7)  # a sample's path against the usual for its character; beyond them it is a speck or a slip
_LONGEST_PATH = 30  # x-heights; a character of twenty strokes is shorter, so this is a box that was scribbled out


def lines_in_boxes(flat: Array) -> list[LabelledLine]:
    """A line for each character that is written on a flattened page of the sheet."""
    return [_line_of(boxes) for boxes in filled_boxes(flat)]


def _line_of(boxes: FilledBoxes) -> LabelledLine:
    placed = []
    left = 0.0
    for index, ink in enumerate(boxes.samples):
        points = ink.points + np.array([left - ink.points[:, 0].min(), 0])
        placed.append(replace(ink.at(points), letters=np.full(len(points), index)))
        left = points[:, 0].max() + _GAP
    text = " ".join(boxes.char * len(placed))
    confidence = _are_usual(boxes.samples).astype(np.float32)
    return LabelledLine(text, IN_BOXES, Ink.chain(placed), confidence, traced_by=Maker.current("tracer"))


def _are_usual(samples: list[Ink]) -> Array:
    """Which samples of one character have about as much ink as the rest."""
    paths = np.array([ink.steps.sum() for ink in samples]) + 1  # one x-height more, so that dots compare as equal
    ratios = paths / np.quantile(paths, 0.5, method="lower")
    return (_PATH_RATIOS[0] < ratios) & (ratios < _PATH_RATIOS[1]) & (paths < _LONGEST_PATH)
