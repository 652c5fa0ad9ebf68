"""A note's pages with their edits made."""

from dataclasses import replace

import numpy as np

from ownhand.fixing.retouch import retouched
from ownhand.fixing.rewrite import Edit
from ownhand.formats.pen.editing import WordEdit
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.page import A4_LENGTH, Line, Page, Word
from ownhand.ink.pens import PENS
from ownhand.reading.lines import PenLine, RecognisedLine

EditedLines = list[tuple[RecognisedLine, Edit | None, list[str]]]
"""Each line of a page, with its edit if it has one, and the words that it had."""

_MARGIN = 15  # millimetres
_SMALLEST_PAGE = 30  # millimetres: coordinates that end sooner must be in another unit
_FILLED_SHARE = 0.8  # of A4's length, that ink in an unknown unit is scaled to


def ink_in_pixels(line: RecognisedLine, page: Picture) -> Ink:
    """A line's strokes in `page.pixels`, which may be smaller than the picture in the file."""
    ink, _ = line.ink_on_page()
    return ink.at(ink.points / page.scale)


def as_picture(page: Picture, lines: EditedLines) -> Picture:
    """The photo, retouched line by line."""
    if not any(edit for _, edit, _ in lines):
        return page
    inks = [ink_in_pixels(line, page) for line, _, _ in lines]
    pixels = page.pixels
    for index, (_, edit, _) in enumerate(lines):
        if edit:
            other_lines = Ink.chain(inks[:index] + inks[index + 1 :])
            pixels = retouched(pixels, edit, other_lines)
            inks[index] = edit.fixed_line
    return replace(page, pixels=pixels)


def word_edits(lines: EditedLines) -> list[WordEdit]:
    """The changes to one page of a pen file."""
    edits = [edit for _, edit, _ in lines if edit]
    return [WordEdit(edit.old(word), edit.new.get(word), edit.shifts[word]) for edit in edits for word in edit.changed]


def as_strokes(page: Ink, lines: EditedLines) -> Page:
    """Coordinates that could be millimetres on paper are kept. Any others are scaled to a page."""
    rows = _rows_of_words(page, lines)
    points = np.vstack([word.ink.points for row in rows for word in row] + [page.points])
    scale, offset = _placement(points)
    width, height = np.ceil(points.max(0) * scale + offset + _MARGIN).tolist()
    placed = []
    for row in rows:
        words = tuple(replace(word, ink=word.ink.at(word.ink.points * scale + offset)) for word in row)
        placed.append(Line(" ".join(word.text for word in words), words, baseline=0))
    return Page(width, height, tuple(placed), Ink.of([]), PENS["ballpoint"])


def _rows_of_words(page: Ink, lines: EditedLines) -> list[list[Word]]:
    """A line with no edit stays in one piece. Strokes that are in no line, such as a drawing, make a last row."""
    rows = []
    in_no_line = np.ones(len(page), bool)
    for line, edit, texts in lines:
        assert isinstance(line, PenLine)
        in_no_line[line.indices] = False
        if edit:
            rows.append([Word(text, edit.fixed(word)) for word, text in enumerate(edit.texts) if text])
        else:
            rows.append([Word(" ".join(texts), line.ink)])
    if in_no_line.any():
        rows.append([Word("", page.only(in_no_line[page.stroke_of_point]))])
    return rows


def _placement(points: Array) -> tuple[float, Array | float]:
    """The scale and the offset that take `points` to millimetres on a page."""
    if points.min() >= 0 and _SMALLEST_PAGE < points.max() < 2 * A4_LENGTH:
        return 1, 0
    longer_side = max(float(np.ptp(points, axis=0).max()), 1e-6)
    scale = _FILLED_SHARE * A4_LENGTH / longer_side
    return scale, _MARGIN - scale * points.min(0)
