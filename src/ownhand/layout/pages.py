"""Rows onto pages, with the drift of a human line. Lengths are in millimetres."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ownhand.errors import OptionError
from ownhand.hand.manner import Manner
from ownhand.ink import Ink
from ownhand.ink.page import Line, Page, Word
from ownhand.layout.options import Sheet
from ownhand.layout.rows import Set, Take, sized, wrapped
from ownhand.layout.text import Paragraph, Piece, pieces_of

_EDGE = 0.5  # of paper that stays clear even with no margin
_SQUEEZE = 0.8  # of a line's height with its longest loops, which a box must have
_ON_RULES = 0.35  # of the drift is left when there are rules to follow


@dataclass(frozen=True, eq=False)
class _Row:
    """Pieces by their x, from `indent`. A row with none is a blank line."""

    items: list[tuple[float, Set]]
    indent: float
    align: float
    scale: float

    @property
    def reach(self) -> float:
        return self.indent + max((x + item.reach for x, item in self.items), default=0)


def lay_out(
    paragraphs: list[Paragraph], write: Callable[[list[str]], list[Take]], manner: Manner, sheet: Sheet, seed: int
) -> list[Page]:
    """Each row drifts by its own number and `seed`, so that a change to one leaves the others as they were."""
    rows = _rows(paragraphs, write, manner, sheet)
    left, top, right, bottom = sheet.box
    if not sheet.wrap:
        lacking = max(np.ceil(max(row.reach for row in rows) + 2 * sheet.size - (right - left)), 0)
        sheet = replace(sheet, width=sheet.width + lacking, box=(left, top, right + lacking, bottom))
    above, below = (sheet.size * reach for reach in sheet.reach)
    spacing = sheet.line_spacing or round(max(3.2 * sheet.size, above + below) * 2) / 2
    if (fitting := min((bottom - top - _EDGE) / (above + below), 1)) < _SQUEEZE:
        raise OptionError("not one line fits in the space; use a smaller size or margin, or a larger paper or box")
    first, last = top + fitting * above + _EDGE, bottom - fitting * below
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
            pages[-1].append(_line(row, baseline, manner, sheet, np.random.default_rng([seed, number])))
    return [Page(sheet.width, sheet.height, tuple(lines), rules, sheet.pen) for lines in pages]


def _rows(
    paragraphs: list[Paragraph], write: Callable[[list[str]], list[Take]], manner: Manner, sheet: Sheet
) -> list[_Row]:
    room = min(sheet.box[2], sheet.width - _EDGE) - max(sheet.box[0], _EDGE) if sheet.wrap else np.inf
    if room < 3 * sheet.size:
        raise OptionError("not one letter fits in the space; use a smaller size or margin, or a larger paper or box")
    pieces = [[Piece(p.marker, 0, True)] * bool(p.marker) + pieces_of(p) for p in paragraphs]
    takes = enumerate(write([piece.text for own in pieces for piece in own]))
    rows = []
    for paragraph, own in zip(paragraphs, pieces):
        size = sheet.size * paragraph.scale
        items = [
            sized(replace(piece, number=number), take, size, manner, sheet) for piece, (number, take) in zip(own, takes)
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
            rows.append(_Row(hanging + row, indent, align, paragraph.scale))
            hanging = []
    return rows


def _line(row: _Row, baseline: float, manner: Manner, sheet: Sheet, rng: np.random.Generator) -> Line:
    """The row starts a little off the margin, climbs or sinks, and waves."""
    slack = max(sheet.box[2] - sheet.box[0] - row.reach, 0)
    looseness = (1.25 - sheet.neatness) * sheet.size
    start = (
        sheet.box[0]
        + row.indent
        + row.align * slack
        + (1 - row.align) * min(abs(rng.normal(0, 0.35)) * looseness, slack)
    )
    drift = np.clip(1.6 * manner.drift, 0.05, 0.25) * looseness * (1 if sheet.ruling == "none" else _ON_RULES)
    climb, phases = np.clip(rng.normal(0, 1.5), -3, 3) * drift / (70 * sheet.size), rng.uniform(0, 2 * np.pi, 2)
    groups: list[list[tuple[Piece, Ink]]] = []
    for (x, item), underline in zip(row.items, _underlines(row, sheet.size, rng)):
        groups += [[]] if item.piece.spaces or not groups else []
        moved = item.ink.at(item.ink.points + np.array([x, 0], np.float32))
        groups[-1].append((item.piece, Ink.chain([moved, *underline]) if underline else moved))
    words = [group[0][1] if len(group) == 1 else Ink.chain([ink for _, ink in group]) for group in groups]
    points = np.concatenate([word.points for word in words])
    along = np.minimum(points[:, 0], 90 * sheet.size) - min(sheet.box[2] - sheet.box[0], 90 * sheet.size) / 2
    waves = np.sin(points[:, 0] / (6.5 * sheet.size) + phases[0]) + 0.5 * np.sin(
        points[:, 0] / (2.7 * sheet.size) + phases[1]
    )
    points += np.c_[np.full(len(points), start), baseline + climb * along + 0.8 * drift * waves]
    low, high = _EDGE - points.min(0), np.array([sheet.width, sheet.height]) - _EDGE - points.max(0)
    if (low > high).any():
        raise OptionError("the writing is too large for the paper; use a smaller size or larger paper")
    points += np.clip(0, low, high)
    parts = np.split(points, np.cumsum([len(word.points) for word in words])[:-1])
    placed = tuple(
        Word("".join(piece.text for piece, _ in group), word.at(part), pieces=tuple(piece.number for piece, _ in group))
        for group, word, part in zip(groups, words, parts)
    )
    return Line(" ".join(word.text for word in placed), placed, baseline)


def _underlines(row: _Row, size: float, rng: np.random.Generator) -> list[list[Ink]]:
    """For each piece, the stroke under the emphasised stretch that it ends, if it ends one."""
    out: list[list[Ink]] = []
    start = None
    for index, (x, item) in enumerate(row.items):
        out.append([])
        if item.piece.underlined:
            start = x if start is None else start
            if index + 1 == len(row.items) or not row.items[index + 1][1].piece.underlined:
                along = np.linspace(0, 1, 4 + int((x + item.width - start) / size))
                sag, slope = rng.uniform(-0.5, 0.2), rng.normal(0, 0.08)
                depth = size * (0.52 + sag * along * (1 - along) + slope * (along - 0.5))
                out[-1] = [Ink.of([np.c_[start + along * (x + item.width - start), depth]])]
                start = None
    return out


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
