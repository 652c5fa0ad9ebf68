"""Tracing and cutting a corpus's lines with the current models, as `learn` does with a user's."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ownhand.cutting.cuts import cut
from ownhand.ink.geometry import level
from ownhand.letters.line import LabelledLine, evenly_sampled
from ownhand.vision.single_line import only_line
from ownhand.vision.tracing.page import TracedPage

_SHORTEST_LINE = 6  # characters; a shorter crop gives no sure size
_LEAST_POINTS = 100  # of a tracing; fewer are specks
_LEAST_WORD_POINTS = 6


def trace_line(line: LabelledLine) -> LabelledLine | None:
    """A photographed line with levelled ink in place of its crop, or None if it cannot be traced."""
    assert line.crop is not None
    darkness = line.crop.astype(np.float32) / 255
    path = only_line(darkness) if len(line.text) >= _SHORTEST_LINE else None
    if path is None:
        return None
    ink = TracedPage(darkness, [path]).line(0).ink
    return replace(line, ink=level(ink), crop=None) if len(ink.points) > _LEAST_POINTS else None


def cut_line(line: LabelledLine) -> LabelledLine | None:
    """A levelled line with the letter of each point and the confidence in each letter; None if its text cannot fit."""
    result = cut(evenly_sampled(line.ink), line.text)
    return None if result is None else replace(line, ink=result[0], confidence=result[1])


def split_words(line: LabelledLine) -> list[LabelledLine]:
    """Each word of a cut line as a line of its own. A row of single words has no one size or baseline."""
    texts = line.text.split()
    letters = np.asarray(line.ink.letters)
    words = []
    for text, (first, end) in zip(texts, pairwise(np.cumsum([0, *map(len, texts)]))):
        ink = line.ink.only((letters >= first) & (letters < end))
        if len(ink.points) >= _LEAST_WORD_POINTS:
            points = ink.points - np.array([ink.points[:, 0].min(), 0], np.float32)
            ink = replace(ink, points=points, letters=np.asarray(ink.letters) - first)
            words.append(replace(line, text=text, ink=ink, confidence=line.confidence[first:end]))
    return words
