"""Setting written pieces side by side, and wrapping them into rows. Lengths are in millimetres."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ownhand.engines.words import WrittenWord
from ownhand.ink import Ink
from ownhand.layout.options import Sheet
from ownhand.layout.text import Piece
from ownhand.letters.metrics import StyleMetrics

_WANDER = np.array([0.035, 0.035, 0.06])  # of a word's size, slant and foot, in x-heights
_LEAST_SPACE = 0.7  # x-heights by which a space is wider than the gaps inside words, however cramped the writer


@dataclass(frozen=True, eq=False)
class Set:
    """A piece at its size and slant, on y = 0. `gap` lies before it; `reach` is the right of its ink."""

    piece: Piece
    ink: Ink
    width: float
    gap: float
    reach: float


Take = tuple[WrittenWord, list[float]]
"""A piece as the engine wrote it, and four standard normal numbers for its size, slant, foot and gap."""


def sized(piece: Piece, take: Take, size: float, metrics: StyleMetrics, sheet: Sheet) -> Set:
    written, noise = take
    looseness = 1.25 - sheet.neatness
    grown, leaned, lifted = (_WANDER * looseness * noise[:3]).tolist()
    scale = size * (1 + grown)
    slant = float(np.tan(np.clip(np.arctan(metrics.slant) + np.radians(sheet.slant), -1.1, 1.1))) + leaned
    points = written.ink.points @ np.array([[scale, 0], [-slant * scale, scale]], np.float32)
    points[:, 1] += lifted * size
    least = max(metrics.letter_gap, 0.1) + _LEAST_SPACE * (1 + 0.4 * sum(not char.islower() for char in piece.text[:2]))
    space = max(metrics.word_gap * np.exp(metrics.word_scatter * looseness * noise[3]), least) * sheet.word_spacing
    gap = size * (piece.spaces * space if piece.spaces else max(metrics.letter_gap, 0.25))
    return Set(piece, written.ink.at(points), written.width * scale, gap, float(points[:, 0].max()))


def wrapped(items: list[Set], room: float) -> Iterator[list[tuple[float, Set]]]:
    """Rows no wider than `room`, as each piece's x. A run that fits no row is broken between letters."""
    row: list[tuple[float, Set]] = []
    x = min(items[0].gap, room / 2) if items[0].piece.spaces else 0.0  # an indent
    waiting = items[::-1]
    while waiting:
        item = waiting.pop()
        left = x + item.gap * bool(row)
        if left + item.reach <= room or (not row and not left and len(item.piece.text) == 1):
            row.append((left, item))
            x = left + item.width
            continue
        waiting.append(item)
        while len(row) > 1 and not waiting[-1].piece.free and any(other.piece.free for _, other in row[1:]):
            waiting.append(row.pop()[1])
        if not (row and waiting[-1].piece.free) and (halves := _broken(item, room - left, forced=not left)):
            row.append((left, halves[0]))
            waiting[-1] = halves[1]
        if row:
            yield row
        row, x = [], 0.0
    if row:
        yield row


def _broken(item: Set, room: float, forced: bool) -> tuple[Set, Set] | None:
    """As many letters as fit `room` and the rest, which starts with no punctuation if that can be helped."""
    letters, x, text = np.asarray(item.ink.letters), item.ink.points[:, 0], item.piece.text
    fitting = min(int(letters[x > room].min(initial=len(text))), len(text) - 1)
    if not fitting and not forced:
        return None
    count = next((count for count in range(fitting, 0, -1) if text[count].isalnum()), max(fitting, 1))
    head, rest = item.ink.only(letters < count), item.ink.only(letters >= count)
    shift, reach = float(rest.points[:, 0].min()), float(head.points[:, 0].max())
    rest = Ink(rest.points - np.array([shift, 0], np.float32), rest.ends, np.asarray(rest.letters) - count)
    return (
        Set(replace(item.piece, text=text[:count]), head, reach, item.gap, reach),
        Set(
            replace(item.piece, text=text[count:], spaces=0, free=True), rest, item.width - shift, 0, item.reach - shift
        ),
    )
