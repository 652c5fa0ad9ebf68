"""Dividing a page into regions that are read one after another: columns, tables and side notes.

A gutter is an upright strip of paper with writing on both sides, between the nearest words above and below that cross
it. The longest gutter is looked at first. What lies on its two sides says whether they are columns, the cells of a
table, or a text and a note beside it. The parts are then divided in the same way.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ownhand.ink import Array
from ownhand.reading.structure.markers import is_lone_marker, starts_with_marker
from ownhand.reading.structure.words import Phrase, character_width, cut, in_rows, words_of

# Spaces, in the page's usual spaces between words
_USUAL_SPACE = (0.45, 0.85)  # line heights: its bounds, since on a page of tables most spaces are gutters
_MAY_PART = 1.35  # a wider one may be where a gutter is narrow
_PARTS = 2.2  # a wider one is more than a space

_OVERHANG = 0.25  # by which the end of a word may reach across a gutter
_FACING = 1.0  # by which the heights of two phrases may differ, if they stand side by side
_SAME_ROW = 0.4  # and if they are in one row
_FLUSH = 0.7  # the mean distance from a column's edge, or from its middle, of the cells that are lined up there
_CLOSE = 1.7  # line pitches; rows that are further apart have a blank one between them
_SECTION = 150  # phrases, which few pages have
_BLANK_BAND = 3.0  # between the middles of two rows
_MOST_GUTTERS = 400  # that are tried at a time, which bounds the work on a long scroll

_CLEAR_GUTTER = 1.3  # of a wide space: the median gap between the sides, if they have few rows and no figures
_FEWEST_ROWS = 3  # of columns or of a table; fewer may be spaces that happen to line up
_PAGE_COLUMN = 6  # rows; a column as long as this may have blank lines in it
_PROSE = 2.5  # words in the mean row of running text
_WORDED = 0.7  # and in that of anything but figures and signs
_SOME, _MOST = 0.4, 0.65  # shares of the rows
_NOTE_WIDTH = 0.8  # of the text's, at most
_NOTE_ROWS = 0.6  # of the text's, at most
_SMALLER = 0.82  # of the text's size, which sets a note apart
_FAR_OFF = 2.5  # from the end of a row to something that is not more of it
_NOTE_REACH = 2.5  # between the lines of one note
_AMOUNT = re.compile(r"\W{0,2}\d")  # as a price, a dose, a date or a time begins


@dataclass(frozen=True)
class Region:
    """Rows from the top. A table has the column of each word of each row."""

    kind: Literal["text", "table", "note"]
    rows: list[Phrase]
    columns: list[list[int]] = field(default_factory=list)


class _Gutter(NamedTuple):
    """The phrases on its two sides. It is `closed` if writing crosses it further down."""

    left: list[Phrase]
    right: list[Phrase]
    is_closed: bool


def regions_of(lines: list[Phrase]) -> list[Region]:
    """In reading order, with the notes last."""
    level = [line for line in lines if not line.words[0].is_aslant]
    if len(words_of(level)) < len(words_of(lines)) / 2:  # no way is the page's own
        return [Region("text", lines)]
    spaces = [(b.left - a.right) / line.height for line in level for a, b in zip(line.words, line.words[1:])]
    space = float(np.clip(np.median(spaces) if spaces else 0, *_USUAL_SPACE))

    regions: list[Region] = []
    in_margins: list[Phrase] = []
    phrases = [part for line in level for part in _parts(line, _MAY_PART * space)]
    waiting: list[Region | list[Phrase]] = [*reversed(_sections(phrases))]
    while waiting:
        part = waiting.pop()
        if isinstance(part, list):
            waiting += reversed(_divided(part, _PARTS * space)) if part else []
        elif part.kind == "note":
            in_margins += part.rows
        else:
            regions.append(part)
    in_margins.sort(key=lambda row: row.y)
    return regions + _notes(in_margins) + _notes([line for line in lines if line.words[0].is_aslant])


def _sections(phrases: list[Phrase]) -> list[list[Phrase]]:
    """More than a page holds is first cut at blank bands, so that the time grows no faster than the writing."""
    if len(phrases) < 2 * _SECTION:
        return [phrases]
    sections: list[list[Phrase]] = [[]]
    for phrase in sorted(phrases, key=lambda phrase: phrase.y):
        if len(sections[-1]) > _SECTION and phrase.y - sections[-1][-1].y > _BLANK_BAND:
            sections.append([])
        sections[-1].append(phrase)
    return sections


def _parts(line: Phrase, gap: float) -> list[Phrase]:
    """`line` cut at wider spaces, but not between an item's marker and its text."""
    parts: list[Phrase] = []
    for part in cut(line, gap):
        if parts and is_lone_marker(parts[-1]) and starts_with_marker(Phrase(parts[-1].words + part.words)):
            part = Phrase(parts.pop().words + part.words)
        parts.append(part)
    return parts


def _notes(lines: list[Phrase]) -> list[Region]:
    """Lines that are near each other make one note."""
    notes: list[Region] = []
    for line in lines:
        near = (note for note in notes if any(_distance(line, row) < _NOTE_REACH for row in note.rows))
        if note := next(near, None):
            note.rows.append(line)
        else:
            notes.append(Region("note", [line]))
    return notes


def _distance(first: Phrase, second: Phrase) -> float:
    return min(np.hypot(a.left - b.left, a.y - b.y) for a in first.words for b in second.words)


def _divided(phrases: list[Phrase], wide: float) -> list[Region | list[Phrase]]:
    """The parts that the best gutter makes, in reading order. Those that are lists may be divided again."""
    rows = in_rows(phrases)
    steps = np.diff([row.y for row in rows])
    reach = _CLOSE * float(np.median(steps[steps > _FACING])) if (steps > _FACING).any() else _FACING
    for gutter in _gutters(phrases, wide):
        left, right = _trimmed(gutter, reach)
        if not left or not right:
            continue
        if note := _note_among(left, right, phrases, reach) or _note_among(right, left, phrases, reach):
            return [Region("note", in_rows(note)), _without(phrases, note)]
        parts: list[Region | list[Phrase]]
        if _are_columns(left, right, wide, reach):
            inside, parts = left + right, [left, right]
        elif table := _table(gutter, wide, reach):
            table = _with_long_rows(table, rows, reach)
            words = set(words_of(table.rows))
            inside, parts = [phrase for phrase in phrases if phrase.words[0] in words], [table]
        else:
            continue
        middle = np.mean([phrase.y for phrase in inside])
        rest = _without(phrases, inside)
        return [[phrase for phrase in rest if phrase.y < middle], *parts, [p for p in rest if p.y >= middle]]
    return [Region("text", rows)]


def _without(phrases: list[Phrase], others: list[Phrase]) -> list[Phrase]:
    taken = set(others)
    return [phrase for phrase in phrases if phrase not in taken]


def _gutters(phrases: list[Phrase], wide: float) -> Iterator[_Gutter]:
    """Each gutter beside a wide space, starting with those that have the most rows on both sides."""
    phrases = sorted(phrases, key=lambda phrase: (phrase.words[0].line, phrase.left))
    left, right, y, line = np.array([(p.left, p.right, p.y, p.words[0].line) for p in phrases]).T
    is_spaced_from_next = (np.roll(line, -1) == line) & (np.abs(np.roll(left, -1) - right) < wide)
    found: dict[tuple[bytes, bytes], tuple[int, bool]] = {}
    tried = 0
    for index in range(len(phrases)):
        is_before = (np.abs(y - y[index]) < _FACING) & (right < left[index] + 2 * _OVERHANG) & (left < left[index])
        if not is_before.any() or tried > _MOST_GUTTERS:
            continue
        before = int(np.where(is_before, right, -np.inf).argmax())
        if line[before] == line[index] and left[index] - right[before] < wide * phrases[index].height:
            continue
        tried += 1
        for x in np.linspace(right[before], left[index], 4):
            crossings = y[(left + _OVERHANG < x) & (right - _OVERHANG > x)]
            top = crossings[crossings < y[index]].max(initial=-np.inf)
            bottom = crossings[crossings >= y[index]].min(initial=np.inf)
            is_left = left + right < 2 * x
            # A line that only has a space there may lie within a table, but a table does not start or end with one.
            is_between = (y > top + _SAME_ROW) & (y < bottom - _SAME_ROW)
            is_spaced = is_between & is_left & is_spaced_from_next & ~np.roll(is_left, -1)
            is_whole = np.isin(line, line[is_spaced])
            parted = y[is_between & ~is_left & ~is_whole]
            top = y[is_spaced & (y < parted.min(initial=y[index]))].max(initial=top)
            bottom = y[is_spaced & (y > parted.max(initial=y[index]))].min(initial=bottom)
            is_between = (y > top + _SAME_ROW) & (y < bottom - _SAME_ROW)
            sides = np.flatnonzero(is_between & is_left), np.flatnonzero(is_between & ~is_left)
            support = min(len(np.unique(line[side])) for side in sides)
            found[sides[0].tobytes(), sides[1].tobytes()] = support, bool(np.isfinite(bottom))
    for key, (support, is_closed) in sorted(found.items(), key=lambda item: (-item[1][0], -sum(map(len, item[0])))):
        if support:
            first, second = ([phrases[index] for index in np.frombuffer(side, np.intp)] for side in key)
            yield _Gutter(first, second, is_closed)


def _heights(phrases: list[Phrase]) -> Array:
    return np.array([phrase.y for phrase in phrases])


def _misses(phrases: list[Phrase], others: list[Phrase]) -> Array:
    """How far each of `phrases` lies above or below the nearest of `others`."""
    return np.abs(_heights(phrases)[:, None] - _heights(others)).min(1)


def _trimmed(gutter: _Gutter, reach: float) -> tuple[list[Phrase], list[Phrase]]:
    """The two sides, less any lines before or after them that only happen to be too short to cross the gutter."""
    facing = _heights(gutter.right)[_misses(gutter.right, gutter.left) < _FACING]
    if not len(facing):
        return [], []
    if len(facing) >= _PAGE_COLUMN and not gutter.is_closed:
        reach = np.inf

    def trimmed(side: list[Phrase], reach_above: float) -> list[Phrase]:
        heights = np.sort(_heights(side))
        among = heights[(heights > facing.min() - _FACING) & (heights < facing.max() + _FACING)]
        top, bottom = among.min(), among.max()
        for y in heights:
            bottom = y if 0 < y - bottom < reach else bottom
        for y in heights[::-1]:
            top = y if 0 < top - y < reach_above else top
        return [phrase for phrase in side if top <= phrase.y <= bottom]

    return trimmed(gutter.left, reach), trimmed(gutter.right, reach)


def _extent(phrases: list[Phrase]) -> tuple[float, float]:
    return min(phrase.left for phrase in phrases), max(phrase.right for phrase in phrases)


def _mean_words(rows: list[Phrase]) -> float:
    return sum(any(map(str.isalpha, word.text)) for word in words_of(rows)) / len(rows)


def _size_of(phrases: list[Phrase]) -> float:
    """Neither the height of lines nor the width of characters is sure alone."""
    return float(np.median([word.height for word in words_of(phrases)]) * character_width(phrases)) ** 0.5


def _amounts(rows: list[Phrase]) -> float:
    """The share of the rows that begin with a figure, other than an item's number."""
    return float(np.mean([bool(_AMOUNT.match(row.text)) and not starts_with_marker(row) for row in rows]))


def _is_flush(rows: list[Phrase]) -> bool:
    """Whether the rows are lined up by their starts, their ends or their middles."""
    edges = np.array([(row.left, row.right, (row.left + row.right) / 2) for row in rows])
    return bool(np.abs(edges - np.median(edges, axis=0)).mean(0).min() < _FLUSH)


def _note_among(side: list[Phrase], text: list[Phrase], page: list[Phrase], reach: float) -> list[Phrase]:
    """The phrases of `side` that make a note in the margin of `text`; none if they are part of its rows."""
    body = in_rows(_without(page, side))
    if len(body) < _FEWEST_ROWS or _mean_words(in_rows(text)) < _PROSE:
        return []
    lefts, rights = np.array([(row.left, row.right) for row in body]).T
    start, end = np.percentile(lefts, 20), np.percentile(rights, 70)

    side = sorted(side, key=lambda phrase: phrase.y)
    for group in np.split(np.arange(len(side)), np.flatnonzero(np.diff(_heights(side)) > reach) + 1):
        note = [side[index] for index in group]
        rows, (left, right) = in_rows(note), _extent(note)
        is_in_margin = right < start + _OVERHANG or left > end - _OVERHANG
        is_minor = right - left < _NOTE_WIDTH * (end - start) and len(rows) <= _NOTE_ROWS * len(body)
        if not is_in_margin or not is_minor or _amounts(rows) > _SOME or _mean_words(rows) < _WORDED:
            continue
        is_smaller = _size_of(note) < _SMALLER * _size_of(text)
        is_out_of_step = _misses(rows, text).max() > _SAME_ROW
        runs_on = len(rows) >= _FEWEST_ROWS and not any(row.text.endswith(":") for row in rows)
        is_labels = right < start + _OVERHANG and not any(row.text[0].islower() for row in rows)
        stands_out = is_smaller or is_out_of_step or _interrupts(rows[0], body, reach) or (runs_on and not is_labels)
        if stands_out and len(words_of(rows)) > 1 and _misses(rows, text).min() < _FACING:
            return note
    return []


def _interrupts(note: Phrase, text: list[Phrase], reach: float) -> bool:
    """Whether `note` is far to the right of a row of `text` whose sentence goes on in the next."""
    index = int(_misses(text, [note]).argmin())
    row, following = text[index], text[index + 1 : index + 2]
    goes_on = any(after.y - row.y < reach and after.text[0].islower() for after in following)
    return goes_on and len(row.words) > _PROSE and note.left - row.right > _FAR_OFF


def _wide_spaces(rows: list[Phrase], wide: float) -> int:
    return sum(len(_parts(row, wide)) - 1 for row in rows)


def _are_columns(left_side: list[Phrase], right_side: list[Phrase], wide: float, reach: float) -> bool:
    """Whether the two sides are read one after the other: they are two texts or lists, and not the cells of rows.

    Either may have columns of its own. The two that meet at the gutter decide, unless another is plainly a table's.
    """
    *further_left, left_side = _columns(left_side, wide)
    right_side, *further_right = _columns(right_side, wide)
    others = [in_rows(column) for column in further_left + further_right]
    if any(_amounts(rows) > _MOST or _mean_words(rows) < _WORDED for rows in others if len(rows) > 1):
        return False
    left, right = in_rows(left_side), in_rows(right_side)
    shorter, longer = sorted([left, right], key=len)
    items = [sum(map(starts_with_marker, rows)) for rows in (left, right)]
    if len(shorter) < _FEWEST_ROWS and min(items) < 2:
        return False
    if not _is_parted(left_side, right_side, wide) or (_misses(shorter, longer) < _FACING).sum() < 2:
        return False
    if min(items) >= 2:
        return True
    if len(shorter) < _PAGE_COLUMN:  # so few rows may be the loose ends of others
        is_solid = all(np.diff(_heights(rows)).max() < reach for rows in (left, right))
        if not (is_solid and _is_flush(left) and _is_flush(right) and _is_clear(left, right, wide)):
            return False
        if not _is_parted(left_side, right_side, wide, may_be_narrow=0):
            return False
    if _wide_spaces(left, wide) + _wide_spaces(right, wide) >= len(longer) or len(shorter) < len(longer) / 3:
        return False
    fewest_words = min(_mean_words(left), _mean_words(right))
    if fewest_words < _WORDED:
        return False
    if np.mean(_misses(shorter, longer) > _SAME_ROW) > _SOME:
        return True
    if max(_amounts(left), _amounts(right)) > _MOST or np.mean([row.text[-1] in ":=-" for row in left]) > _SOME:
        return False
    starts_level = abs(left[0].y - right[0].y) < _FACING
    has_no_holes = all(row.y > shorter[-1].y for row, miss in zip(longer, _misses(longer, shorter)) if miss > _FACING)
    is_ragged = starts_level and has_no_holes and len(longer) > len(shorter) + bool(others)
    return is_ragged or min([fewest_words, *map(_mean_words, others)]) >= _PROSE


def _is_clear(left: list[Phrase], right: list[Phrase], wide: float) -> bool:
    """Whether the usual gap between the rows of two sides is too wide to be a river of spaces."""
    gap = np.median([row.left for row in right]) - np.median([row.right for row in left])
    return bool(gap > _CLEAR_GUTTER * wide)


def _is_parted(left: list[Phrase], right: list[Phrase], wide: float, may_be_narrow: float = _SOME) -> bool:
    """Whether the lines that reach both sides have more than a space at the gutter, but for a share of them."""
    ends = {phrase.words[0].line: phrase for phrase in sorted(left, key=lambda phrase: phrase.right)}
    starts = {phrase.words[0].line: phrase for phrase in sorted(right, key=lambda phrase: -phrase.left)}
    pairs = [(ends[line], starts[line]) for line in ends.keys() & starts.keys()]
    narrow = sum(after.left - before.right < wide * before.height for before, after in pairs)
    return narrow <= may_be_narrow * min(len(ends), len(starts))


def _table(gutter: _Gutter, wide: float, reach: float) -> Region | None:
    """The longest table that has this gutter between two of its columns, if any."""
    left_words = set(words_of(gutter.left))
    rows = in_rows(gutter.left + gutter.right)
    is_full = np.array([row.words[0] in left_words and row.words[-1] not in left_words for row in rows])
    if not is_full.any():
        return None
    # A table ends at its last full row, and before a gap that is far wider than those between its own rows.
    full = np.flatnonzero(is_full)
    steps = np.diff(_heights(rows)[full])
    runs = np.split(full, np.flatnonzero(steps > max(2 * _CLOSE * np.median(steps) if len(steps) else 0, reach)) + 1)
    run = max(runs, key=len)
    rows = rows[run[0] : run[-1] + 1]
    words = set(words_of(rows))
    left, right = ([phrase for phrase in side if phrase.words[0] in words] for side in gutter[:2])
    if len(run) < 2 or len(run) < _MOST * len(rows) or not _is_parted(left, right, wide):
        return None

    columns = _columns(left, wide) + _columns(right, wide)
    cells = [in_rows(column) for column in columns]
    if len(run) < _FEWEST_ROWS and len(columns) < 3:
        return None
    if _wide_spaces([cell for column in cells for cell in column], wide) > len(rows) / 2:
        return None  # the writer leaves wide spaces everywhere
    if sum(map(_is_flush, cells)) < max(len(cells) - 1, 2) or sum(map(len, cells)) < _MOST * len(rows) * len(cells):
        return None
    has_amounts = any(_amounts(column) > _MOST and len(words_of(column)) < _PROSE * len(column) for column in cells)
    has_amounts &= _mean_words(cells[-1]) < _PROSE or _is_clear(cells[-2], cells[-1], wide)
    if not has_amounts and len(run) < _PAGE_COLUMN:
        is_clear = all(_is_clear(before, after, wide) for before, after in pairwise(cells))
        if not is_clear or len(run) < max(len(rows), _FEWEST_ROWS):
            return None
    borders = [(_extent(before)[1] + _extent(after)[0]) / 2 for before, after in pairwise(columns)]
    return Region("table", rows, [np.searchsorted(borders, _middles(row)).tolist() for row in rows])


def _middles(row: Phrase) -> list[float]:
    return [(word.left + word.right) / 2 for word in row.words]


def _with_long_rows(table: Region, rows: list[Phrase], reach: float) -> Region:
    """A table of names and amounts takes in those of the page's `rows` next to it whose long names cross its gutter."""
    amounts = [Phrase(row.words[columns.index(1) :]) for row, columns in zip(table.rows, table.columns) if 1 in columns]
    if max(map(max, table.columns)) > 1 or not amounts or _amounts(amounts) < _MOST:
        return table
    columns_of_row = dict(zip(table.rows, table.columns))
    before = [row for row in reversed(rows) if row.y < table.rows[0].y - _SAME_ROW]
    after = [row for row in rows if row.y > table.rows[-1].y + _SAME_ROW]
    for last, others in ((table.rows[0], before), (table.rows[-1], after)):
        for row in others:
            figures = [index for index, word in enumerate(row.words) if index and _AMOUNT.match(word.text)]
            ends_in_amount = figures and len(row.words) - figures[-1] <= max(len(cell.words) for cell in amounts)
            if not ends_in_amount or abs(row.y - last.y) > reach or abs(row.left - last.left) > _FLUSH:
                break
            columns_of_row[row] = [int(index >= figures[-1]) for index in range(len(row.words))]
            last = row
    in_order = sorted(columns_of_row, key=lambda row: row.y)
    return Region("table", in_order, [columns_of_row[row] for row in in_order])


def _columns(phrases: list[Phrase], wide: float) -> list[list[Phrase]]:
    """The phrases between the gutters that run past all of them."""
    columns: list[list[Phrase]] = []
    end = -np.inf
    phrases = sorted(phrases, key=lambda phrase: phrase.left)
    for index, phrase in enumerate(phrases):
        if not columns or (phrase.left > end - _OVERHANG and _is_parted(columns[-1], phrases[index:], wide)):
            columns.append([])
        columns[-1].append(phrase)
        end = max(end, phrase.right)
    return columns
