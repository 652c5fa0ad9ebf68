"""A note's pages with their edits made."""

from dataclasses import replace

import numpy as np

from ownhand.fixing.retouch import retouched
from ownhand.fixing.rewrite import Edit
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Ink
from ownhand.ink.page import A4_LENGTH, Line, Page, Word
from ownhand.ink.pens import PENS
from ownhand.reading.page import PenLine, RecognisedLine

Lines = list[tuple[RecognisedLine, Edit | None, list[str]]]


def as_picture(page: Picture, lines: Lines) -> Picture:
    if not any(edit for _, edit, _ in lines):
        return page
    inks, pixels = (
        [ink.at(ink.points / page.scale) for ink in (line.ink_on_page()[0] for line, _, _ in lines)],
        page.pixels,
    )
    for at, (_, edit, _) in enumerate(lines):
        if edit:
            pixels = retouched(pixels, edit, Ink.chain(inks[:at] + inks[at + 1 :]))
            inks[at] = Ink.chain([edit.fixed(word) for word in range(len(edit.texts))])
    return replace(page, pixels=pixels)


def as_strokes(page: Ink, lines: Lines) -> Page:
    """Coordinates that could be millimetres on paper are kept. Any others are scaled to a page."""
    rows, loose = [], np.ones(len(page), bool)
    for line, edit, texts in lines:
        assert isinstance(line, PenLine)
        loose[line.indices] = False
        rows.append(
            [Word(text, edit.fixed(at)) for at, text in enumerate(edit.texts) if text]
            if edit
            else [Word(" ".join(texts), line.ink)]
        )
    rows += [[Word("", page.only(loose[page.stroke_of_point]))]] * bool(loose.any())
    points = np.vstack([word.ink.points for row in rows for word in row] + [page.points])
    on_paper = points.min() >= 0 and 30 < points.max() < 2 * A4_LENGTH
    scale = 1 if on_paper else 0.8 * A4_LENGTH / max(float(np.ptp(points, axis=0).max()), 1e-6)
    offset = 0 if on_paper else 15 - scale * points.min(0)
    placed = [[replace(word, ink=word.ink.at(word.ink.points * scale + offset)) for word in row] for row in rows]
    width, height = np.ceil(points.max(0) * scale + offset + 15).tolist()
    out = tuple(Line(" ".join(word.text for word in row), tuple(row), 0) for row in placed)
    return Page(width, height, out, Ink.of([]), PENS["ballpoint"])
