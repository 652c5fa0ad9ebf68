"""Setting a table: the widths of its columns, and its cells side by side. Lengths are in millimetres."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, zip_longest

import numpy as np

from ownhand.ink import Array
from ownhand.layout.blocks.bands import CELL_MARGIN, Band, Frame, empty_band
from ownhand.layout.blocks.stacking import line_spacing
from ownhand.layout.blocks.wrapping import unbreakable_runs, width_of, wrapped
from ownhand.layout.options import ALIGNMENTS
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.rows import Row, SizedPiece
from ownhand.layout.text import Cell, Paragraph, Table

CellLine = tuple[Cell, Paragraph, list[SizedPiece]]

# In x-heights, and chosen by trial.
_PADDING = 1.2  # between a cell's writing and each upright rule
_GUTTER = 4.0  # between columns that have no rules; wider than any space between words
_OUTSIDE = 0.4  # between the outer rules and the margins, for the rules to stray in
_SPARE = 0.6  # added to a column that has room, so that its rows need not all start at one x
_LEAST_COLUMN = 3.0  # one wide letter
_EXTRA_HEIGHT = 0.6  # added to each line between rules, on plain paper
_WALL_MARGIN = 0.4  # that stays clear of ink beside an upright rule
_LEAST_SHRINK = 0.7  # a table is written this much smaller before a word in it is split
_MOST_SQUEEZE = 0.72  # on ruled paper, loops are squeezed to this share of their height before a row takes two rules
_ROUNDING = 1e-3  # mm


def table_bands(lines: list[CellLine], room: float, setup: PageSetup) -> list[Band]:
    """The table is as narrow as its cells allow. It is wider than `room` only if it cannot be made to fit."""
    table = lines[0][0].table
    empty = empty_band(lines[0][1], room, setup)
    x_height = setup.x_height
    gutter = (2 * _PADDING if table.has_rules else _GUTTER) * x_height
    outside = (_OUTSIDE + _PADDING) * x_height if table.has_rules else 0.0

    least, natural = _needed_widths(lines)
    available = room - empty.indent - 2 * outside - gutter * (len(least) - 1) - _ROUNDING
    shrink = float(np.clip(available / max(least.sum(), _ROUNDING), _LEAST_SHRINK, 1))
    if shrink < 1:
        lines = [(cell, paragraph, [sized.scaled(shrink) for sized in pieces]) for cell, paragraph, pieces in lines]
    natural = natural * shrink + _SPARE * x_height
    if table.has_rules:
        natural = np.maximum(natural, _LEAST_COLUMN * x_height)  # an empty column is for filling in
    widths = _column_widths(least * shrink, natural, available, _LEAST_COLUMN * x_height).tolist()

    spare_width = available - sum(widths) if math.isfinite(room) else 0.0
    left = empty.indent + outside + ALIGNMENTS[setup.options.align] * max(spare_width, 0)
    lefts = list(accumulate((width + gutter for width in widths), initial=left))
    walls = tuple(x - gutter / 2 for x in lefts)
    overhang = _WALL_MARGIN * x_height  # by which a loop may leave its column

    rows_by_cell: dict[int, dict[int, list[Row | None]]] = defaultdict(lambda: defaultdict(list))
    for (_, row, column), paragraph, pieces in lines:
        start, width = lefts[column], widths[column]
        placed_rows = wrapped(pieces, width, x_height * shrink) if pieces else [[]]
        for placed in placed_rows:
            written = Row(placed, start, paragraph.align or 0.0, start - overhang, start + width) if placed else None
            rows_by_cell[row][column].append(written)

    bands = []
    for row, cells in rows_by_cell.items():
        side_by_side = list(zip_longest(*cells.values()))
        is_header = table.has_header and row == 0
        for number, rows in enumerate(side_by_side, 1):
            is_last = number == len(side_by_side)
            band = replace(empty, rows=list(filter(None, rows)), keeps_with_next=is_header or not is_last)
            rules_below = 0 if not is_last else 2 if is_header else 1
            bands.append(_framed(band, table, walls, rules_below, setup) if table.has_rules else band)
    bands[-1] = replace(bands[-1], keeps_with_next=False)
    return bands


def _needed_widths(lines: list[CellLine]) -> tuple[Array, Array]:
    """For each column, the width that splits no word, and the width that wraps no line."""
    least, natural = np.zeros((2, max(cell.column for cell, _, _ in lines) + 1))
    for cell, _, pieces in lines:
        if pieces:
            indent = pieces[0].gap if pieces[0].piece.spaces else 0.0
            natural[cell.column] = max(natural[cell.column], indent + width_of(pieces))
            least[cell.column] = max(least[cell.column], *map(width_of, unbreakable_runs(pieces)))
    return least, natural


def _column_widths(least: Array, natural: Array, available: float, narrowest: float) -> Array:
    """Narrow columns get what they ask for, and the wide ones share the rest equally."""
    if natural.sum() <= available:
        return natural
    if least.sum() <= available + _ROUNDING / 2:
        return _levelled(least + _ROUNDING / (4 * len(least)), natural, available)
    return _levelled(np.minimum(least, narrowest), least, available)


def _levelled(lows: Array, highs: Array, total: float) -> Array:
    """Widths between `lows` and `highs` that are as equal as can be, and add up to `total` if the lows allow it."""
    levels = np.sort(np.concatenate([lows, highs]))
    # The sum grows by one for each column whose level is between its low and its high.
    growing = np.searchsorted(np.sort(lows), levels, "right") - np.searchsorted(np.sort(highs), levels, "right")
    sums = lows.sum() + np.concatenate([[0], np.cumsum(growing[:-1] * np.diff(levels))])
    return np.clip(np.interp(total, sums, levels), lows, highs)


def _framed(band: Band, table: Table, walls: tuple[float, ...], rules_below: int, setup: PageSetup) -> Band:
    """On ruled paper the table's rules are drawn on the printed ones, and the writing stands between them."""
    above, below = (setup.x_height * reach for reach in setup.reach)
    for row in band.rows if band.has_maths else []:
        depths = row.points[row.in_maths, 1]
        above, below = max(above, -float(depths.min(initial=0))), max(below, float(depths.max(initial=0)))
    margin = CELL_MARGIN * setup.x_height
    needed = above + below + 2 * margin
    spacing = line_spacing(setup)
    if setup.is_ruled:
        height = spacing * math.ceil(needed * _MOST_SQUEEZE / spacing)
    elif setup.options.line_spacing and not band.has_maths:
        height = max(spacing, needed * _MOST_SQUEEZE)
    else:
        height = max(spacing, needed + _EXTRA_HEIGHT * setup.x_height)
    lift = height * (below + margin) / needed
    return replace(band, frame=Frame(table, walls, height, lift, rules_below))
