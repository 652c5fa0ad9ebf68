"""Telling whether a gutter runs through a table, and finding its rows and cells."""

from itertools import pairwise

import numpy as np

from ownhand.reading.structure.gutters import Gutter
from ownhand.reading.structure.sides import (
    AMOUNT,
    CLOSE,
    FEWEST_ROWS,
    FLUSH,
    MOST,
    PAGE_COLUMN,
    PROSE,
    SAME_ROW,
    Region,
    columns_among,
    count_wide_spaces,
    extent_of,
    heights_of,
    is_clear,
    is_flush,
    is_parted,
    mean_words,
    share_of_amounts,
)
from ownhand.reading.structure.words import Phrase, in_rows, words_of


def table_along(gutter: Gutter, wide: float, reach: float) -> Region | None:
    """The longest table that has this gutter between two of its columns, if any."""
    left_words = set(words_of(gutter.left))
    rows = in_rows(gutter.left + gutter.right)
    is_full = np.array([row.words[0] in left_words and row.words[-1] not in left_words for row in rows])
    if not is_full.any():
        return None
    # A table ends at its last full row, and before a gap that is far wider than those between its own rows.
    full = np.flatnonzero(is_full)
    steps = np.diff(heights_of(rows)[full])
    runs = np.split(full, np.flatnonzero(steps > max(2 * CLOSE * np.median(steps) if len(steps) else 0, reach)) + 1)
    run = max(runs, key=len)
    rows = rows[run[0] : run[-1] + 1]
    words = set(words_of(rows))
    left, right = ([phrase for phrase in side if phrase.words[0] in words] for side in gutter[:2])
    if len(run) < 2 or len(run) < MOST * len(rows) or not is_parted(left, right, wide):
        return None

    columns = columns_among(left, wide) + columns_among(right, wide)
    cells = [in_rows(column) for column in columns]
    if len(run) < FEWEST_ROWS and len(columns) < 3:
        return None
    if count_wide_spaces([cell for column in cells for cell in column], wide) > len(rows) / 2:
        return None  # the writer leaves wide spaces everywhere
    if sum(map(is_flush, cells)) < max(len(cells) - 1, 2) or sum(map(len, cells)) < MOST * len(rows) * len(cells):
        return None
    has_amounts = any(
        share_of_amounts(column) > MOST and len(words_of(column)) < PROSE * len(column) for column in cells
    )
    has_amounts &= mean_words(cells[-1]) < PROSE or is_clear(cells[-2], cells[-1], wide)
    if not has_amounts and len(run) < PAGE_COLUMN:
        are_apart = all(is_clear(before, after, wide) for before, after in pairwise(cells))
        if not are_apart or len(run) < max(len(rows), FEWEST_ROWS):
            return None
    borders = [(extent_of(before)[1] + extent_of(after)[0]) / 2 for before, after in pairwise(columns)]
    return Region("table", rows, [np.searchsorted(borders, _middles(row)).tolist() for row in rows])


def _middles(row: Phrase) -> list[float]:
    return [(word.left + word.right) / 2 for word in row.words]


def with_long_rows(table: Region, rows: list[Phrase], reach: float) -> Region:
    """A table of names and amounts takes in those of the page's `rows` next to it whose long names cross its gutter."""
    amounts = [Phrase(row.words[columns.index(1) :]) for row, columns in zip(table.rows, table.columns) if 1 in columns]
    if max(map(max, table.columns)) > 1 or not amounts or share_of_amounts(amounts) < MOST:
        return table
    columns_of_row = dict(zip(table.rows, table.columns))
    taken = set(words_of(table.rows))
    rows = [row for row in rows if taken.isdisjoint(row.words)]
    before = [row for row in reversed(rows) if row.y < table.rows[0].y - SAME_ROW]
    after = [row for row in rows if row.y > table.rows[-1].y + SAME_ROW]
    for last, others in ((table.rows[0], before), (table.rows[-1], after)):
        for row in others:
            figures = [index for index, word in enumerate(row.words) if index and AMOUNT.match(word.text)]
            ends_in_amount = figures and len(row.words) - figures[-1] <= max(len(cell.words) for cell in amounts)
            if not ends_in_amount or abs(row.y - last.y) > reach or abs(row.left - last.left) > FLUSH:
                break
            columns_of_row[row] = [int(index >= figures[-1]) for index in range(len(row.words))]
            last = row
    in_order = sorted(columns_of_row, key=lambda row: row.y)
    return Region("table", in_order, [columns_of_row[row] for row in in_order])
