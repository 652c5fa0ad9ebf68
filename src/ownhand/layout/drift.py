"""A row as a person sets it down: a little off the margin, climbing and waving. Lengths are in millimetres."""

from dataclasses import dataclass

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Ink
from ownhand.ink.page import Line, Word
from ownhand.layout.options import Sheet
from ownhand.layout.rows import Set
from ownhand.layout.text import Piece
from ownhand.letters.metrics import StyleMetrics

EDGE = 0.5  # of paper that stays clear even with no margin
_ON_RULES = 0.35  # of the drift is left when there are rules to follow


@dataclass(frozen=True, eq=False)
class Row:
    """Pieces by their x, from `indent`. A row with none is a blank line."""

    items: list[tuple[float, Set]]
    indent: float
    align: float
    scale: float

    @property
    def reach(self) -> float:
        return self.indent + max((x + item.reach for x, item in self.items), default=0)


def line_of(row: Row, baseline: float, metrics: StyleMetrics, sheet: Sheet, rng: np.random.Generator) -> Line:
    """The row starts a little off the margin, climbs or sinks, and waves."""
    slack = max(sheet.box[2] - sheet.box[0] - row.reach, 0)
    looseness = (1.25 - sheet.neatness) * sheet.size
    start = (
        sheet.box[0]
        + row.indent
        + row.align * slack
        + (1 - row.align) * min(abs(rng.normal(0, 0.35)) * looseness, slack)
    )
    drift = np.clip(1.6 * metrics.drift, 0.05, 0.25) * looseness * (1 if sheet.ruling == "none" else _ON_RULES)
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
    low, high = EDGE - points.min(0), np.array([sheet.width, sheet.height]) - EDGE - points.max(0)
    if (low > high).any():
        raise OptionError("the writing is too large for the paper; use a smaller size or larger paper")
    points += np.clip(0, low, high)
    parts = np.split(points, np.cumsum([len(word.points) for word in words])[:-1])
    placed = tuple(
        Word("".join(piece.text for piece, _ in group), word.at(part), pieces=tuple(piece.number for piece, _ in group))
        for group, word, part in zip(groups, words, parts)
    )
    return Line(" ".join(word.text for word in placed), placed, baseline)


def _underlines(row: Row, size: float, rng: np.random.Generator) -> list[list[Ink]]:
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
