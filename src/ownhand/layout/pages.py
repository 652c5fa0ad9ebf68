"""Paragraphs into rows, and rows onto pages. Lengths are in millimetres."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Ink
from ownhand.ink.page import Line, Page
from ownhand.layout.drift import EDGE, Row, line_of
from ownhand.layout.options import Sheet
from ownhand.layout.rows import Take, sized, wrapped
from ownhand.layout.text import Paragraph, Piece, pieces_of
from ownhand.letters.metrics import StyleMetrics

_SQUEEZE = 0.8  # of a line's height with its longest loops, which a box must have


def lay_out(
    paragraphs: list[Paragraph],
    write: Callable[[list[str]], list[Take]],
    metrics: StyleMetrics,
    sheet: Sheet,
    seed: int,
) -> list[Page]:
    """Each row drifts by its own number and `seed`, so that a change to one leaves the others as they were."""
    rows = _rows(paragraphs, write, metrics, sheet)
    left, top, right, bottom = sheet.box
    if not sheet.wrap:
        lacking = max(np.ceil(max(row.reach for row in rows) + 2 * sheet.size - (right - left)), 0)
        sheet = replace(sheet, width=sheet.width + lacking, box=(left, top, right + lacking, bottom))
    above, below = (sheet.size * reach for reach in sheet.reach)
    spacing = sheet.line_spacing or round(max(3.2 * sheet.size, above + below) * 2) / 2
    if (fitting := min((bottom - top - EDGE) / (above + below), 1)) < _SQUEEZE:
        raise OptionError("not one line fits in the space; use a smaller size or margin, or a larger paper or box")
    first, last = top + fitting * above + EDGE, bottom - fitting * below
    rules = _rules(sheet, first, last, spacing)
    pages: list[list[Line]] = [[]]
    baseline = first - spacing
    for number, row in enumerate(rows):
        extra = (row.scale - 1) * above
        baseline += spacing + (extra if sheet.ruling == "none" else spacing * (extra > 0.25 * spacing))
        if baseline > last + 1e-6 and row.items:
            pages += [[]] if pages[-1] else []
            baseline = first
        if row.items:
            pages[-1].append(line_of(row, baseline, metrics, sheet, np.random.default_rng([seed, number])))
    return [Page(sheet.width, sheet.height, tuple(lines), rules, sheet.pen) for lines in pages]


def _rows(
    paragraphs: list[Paragraph], write: Callable[[list[str]], list[Take]], metrics: StyleMetrics, sheet: Sheet
) -> list[Row]:
    room = min(sheet.box[2], sheet.width - EDGE) - max(sheet.box[0], EDGE) if sheet.wrap else np.inf
    if room < 3 * sheet.size:
        raise OptionError("not one letter fits in the space; use a smaller size or margin, or a larger paper or box")
    pieces = [[Piece(p.marker, 0, True)] * bool(p.marker) + pieces_of(p) for p in paragraphs]
    takes = enumerate(write([piece.text for own in pieces for piece in own]))
    rows = []
    for paragraph, own in zip(paragraphs, pieces):
        size = sheet.size * paragraph.scale
        items = [
            sized(replace(piece, number=number), take, size, metrics, sheet)
            for piece, (number, take) in zip(own, takes)
        ]
        indent = min(paragraph.indent * 1.3 * sheet.size, room / 2)
        align = sheet.align if paragraph.align is None else paragraph.align
        hanging = []
        if paragraph.marker and len(items) > 1:
            marker = items.pop(0)
            indent = max(indent, marker.reach + size)
            hanging = [(-marker.reach - size, marker)]
            items[0] = replace(items[0], piece=replace(items[0].piece, spaces=1), gap=0)
        for row in wrapped(items, room - indent) if items else [[]]:
            rows.append(Row(hanging + row, indent, align, paragraph.scale))
            hanging = []
    return rows


def _rules(sheet: Sheet, first: float, last: float, spacing: float) -> Ink:
    if sheet.ruling == "lined":
        left, right = max(sheet.box[0] - spacing, 0), min(sheet.box[2] + spacing, sheet.width)
        return Ink.of([(left, y), (right, y)] for y in np.arange(first, last + 1e-6, spacing))
    if sheet.ruling == "grid":
        pitch = spacing / 2
        across = [[(0, y), (sheet.width, y)] for y in np.arange(first % pitch, sheet.height, pitch)]
        return Ink.of(
            across + [[(x, 0), (x, sheet.height)] for x in np.arange(sheet.box[0] % pitch, sheet.width, pitch)]
        )
    return Ink.of([])
