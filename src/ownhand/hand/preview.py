"""A line that shows a hand at a glance."""

import numpy as np

from ownhand.engines.mixes import by_spline
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions, in_a_row
from ownhand.formats.documents import svg
from ownhand.ink import Ink
from ownhand.ink.geometry import lean
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import PENS

_TEXT = "The quick brown fox jumps over the lazy dog."
_X_HEIGHT = 2.5  # mm
_MARGIN = 3  # mm


def preview(model: HandModel) -> bytes:
    """An SVG of one sentence in the hand's own forms. It needs no network, so it is quick."""
    words = _TEXT.split()
    written = by_spline(model, words, WordOptions(np.random.default_rng(0)))
    ink = in_a_row(written, [len(word) for word in words], model.metrics.word_gap).ink
    points = _X_HEIGHT * lean(ink.points, model.metrics.slant)
    origin = _MARGIN - points.min(0)
    width, height = (np.ptp(points, axis=0) + 2 * _MARGIN).tolist()
    line = Line(_TEXT, (Word(_TEXT, ink.at(points + origin)),), baseline=float(origin[1]))
    return svg.write(Page(width, height, (line,), Ink.of([]), PENS["ballpoint"]), transparent=False)
