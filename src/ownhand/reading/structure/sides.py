"""What the rows on one side of a gutter are like, which tells columns, tables and notes apart."""

import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ownhand.ink import Array
from ownhand.reading.structure.markers import is_lone_marker, starts_with_marker
from ownhand.reading.structure.words import Phrase, cut, words_of

OVERHANG = 0.25  # by which the end of a word may reach across a gutter
FACING = 1.0  # by which the heights of two phrases may differ, if they stand side by side
SAME_ROW = 0.4  # and if they are in one row
FLUSH = 0.7  # the mean distance from a column's edge, or from its middle, of the cells that are lined up there
CLOSE = 1.7  # line pitches; rows that are further apart have a blank one between them
_CLEAR_GUTTER = 1.3  # of a wide space: the median gap between the sides, if they have few rows and no figures
FEWEST_ROWS = 3  # of columns or of a table; fewer may be spaces that happen to line up
PAGE_COLUMN = 6  # rows; a column as long as this may have blank lines in it
PROSE = 2.5  # words in the mean row of running text
WORDED = 0.7  # and in that of anything but figures and signs
SOME, MOST = 0.4, 0.65  # shares of the rows
AMOUNT = re.compile(r"\W{0,2}\d")  # as a price, a dose, a date or a time begins


@dataclass(frozen=True)
class Region:
    """Rows from the top. A table has the column of each word of each row."""

    kind: Literal["text", "table", "note"]
    rows: list[Phrase]
    columns: list[list[int]] = field(default_factory=list)


def parts_of(line: Phrase, gap: float) -> list[Phrase]:
    """`line` cut at wider spaces, but not between an item's marker and its text."""
    parts: list[Phrase] = []
    for part in cut(line, gap):
        if parts and is_lone_marker(parts[-1]) and starts_with_marker(Phrase(parts[-1].words + part.words)):
            part = Phrase(parts.pop().words + part.words)
        parts.append(part)
    return parts


def without(phrases: list[Phrase], others: list[Phrase]) -> list[Phrase]:
    taken = set(others)
    return [phrase for phrase in phrases if phrase not in taken]


def heights_of(phrases: list[Phrase]) -> Array:
    return np.array([phrase.y for phrase in phrases])


def misses_of(phrases: list[Phrase], others: list[Phrase]) -> Array:
    """How far each of `phrases` lies above or below the nearest of `others`."""
    return np.abs(heights_of(phrases)[:, None] - heights_of(others)).min(1)


def extent_of(phrases: list[Phrase]) -> tuple[float, float]:
    return min(phrase.left for phrase in phrases), max(phrase.right for phrase in phrases)


def mean_words(rows: list[Phrase]) -> float:
    return sum(any(map(str.isalpha, word.text)) for word in words_of(rows)) / len(rows)


def share_of_amounts(rows: list[Phrase]) -> float:
    """The share of the rows that begin with a figure, other than an item's number."""
    return float(np.mean([bool(AMOUNT.match(row.text)) and not starts_with_marker(row) for row in rows]))


def is_flush(rows: list[Phrase]) -> bool:
    """Whether the rows are lined up by their starts, their ends or their middles."""
    edges = np.array([(row.left, row.right, (row.left + row.right) / 2) for row in rows])
    return bool(np.abs(edges - np.median(edges, axis=0)).mean(0).min() < FLUSH)


def count_wide_spaces(rows: list[Phrase], wide: float) -> int:
    return sum(len(parts_of(row, wide)) - 1 for row in rows)


def is_clear(left: list[Phrase], right: list[Phrase], wide: float) -> bool:
    """Whether the usual gap between the rows of two sides is too wide to be a river of spaces."""
    gap = np.median([row.left for row in right]) - np.median([row.right for row in left])
    return bool(gap > _CLEAR_GUTTER * wide)


def is_parted(left: list[Phrase], right: list[Phrase], wide: float, may_be_narrow: float = SOME) -> bool:
    """Whether the lines that reach both sides have more than a space at the gutter, but for a share of them."""
    ends = {phrase.words[0].line: phrase for phrase in sorted(left, key=lambda phrase: phrase.right)}
    starts = {phrase.words[0].line: phrase for phrase in sorted(right, key=lambda phrase: -phrase.left)}
    pairs = [(ends[line], starts[line]) for line in ends.keys() & starts.keys()]
    narrow = sum(after.left - before.right < wide * before.height for before, after in pairs)
    return narrow <= may_be_narrow * min(len(ends), len(starts))


def columns_among(phrases: list[Phrase], wide: float) -> list[list[Phrase]]:
    """The phrases between the gutters that run past all of them."""
    columns: list[list[Phrase]] = []
    end = -np.inf
    phrases = sorted(phrases, key=lambda phrase: phrase.left)
    for index, phrase in enumerate(phrases):
        if not columns or (phrase.left > end - OVERHANG and is_parted(columns[-1], phrases[index:], wide)):
            columns.append([])
        columns[-1].append(phrase)
        end = max(end, phrase.right)
    return columns
