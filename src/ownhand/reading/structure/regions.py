"""Dividing a page into regions that are read one after another: columns, tables and side notes.

The longest gutter is looked at first. What lies on its two sides says whether they are a text and a note beside it,
columns, or the cells of a table. The parts are then divided in the same way.
"""

import numpy as np

from ownhand.reading.structure.gutters import gutters_among, trimmed
from ownhand.reading.structure.markers import starts_with_marker
from ownhand.reading.structure.notes import as_notes, note_among
from ownhand.reading.structure.sides import (
    CLOSE,
    FACING,
    FEWEST_ROWS,
    MOST,
    PAGE_COLUMN,
    PROSE,
    SAME_ROW,
    SOME,
    WORDED,
    Region,
    columns_among,
    count_wide_spaces,
    heights_of,
    is_clear,
    is_flush,
    is_parted,
    mean_words,
    misses_of,
    parts_of,
    share_of_amounts,
    without,
)
from ownhand.reading.structure.tables import table_along, with_long_rows
from ownhand.reading.structure.words import Phrase, in_rows, words_of

# Gaps, in the page's usual spaces between words
_USUAL_SPACE = (0.45, 0.85)  # line heights: its bounds, since on a page of tables most spaces are gutters
_MAY_PART = 1.35  # a wider one may be where a gutter is narrow
_PARTS = 2.2  # a wider one is more than a space

_SECTION = 150  # phrases, which few pages have
_BLANK_BAND = 3.0  # between the middles of two rows


def regions_of(lines: list[Phrase]) -> list[Region]:
    """In reading order, with the notes last."""
    level = [line for line in lines if not line.words[0].is_aslant]
    if len(words_of(level)) < len(words_of(lines)) / 2:  # no way is the page's own
        return [Region("text", lines)]
    spaces = [(b.left - a.right) / line.height for line in level for a, b in zip(line.words, line.words[1:])]
    space = float(np.clip(np.median(spaces) if spaces else 0, *_USUAL_SPACE))

    regions: list[Region] = []
    in_margins: list[Phrase] = []
    phrases = [part for line in level for part in parts_of(line, _MAY_PART * space)]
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
    return regions + as_notes(in_margins) + as_notes([line for line in lines if line.words[0].is_aslant])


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


def _divided(phrases: list[Phrase], wide: float) -> list[Region | list[Phrase]]:
    """The parts that the best gutter makes, in reading order. Those that are lists may be divided again."""
    rows = in_rows(phrases)
    steps = np.diff([row.y for row in rows])
    reach = CLOSE * float(np.median(steps[steps > FACING])) if (steps > FACING).any() else FACING
    for gutter in gutters_among(phrases, wide):
        left, right = trimmed(gutter, reach)
        if not left or not right:
            continue
        if note := note_among(left, right, phrases, reach) or note_among(right, left, phrases, reach):
            return [Region("note", in_rows(note)), without(phrases, note)]
        parts: list[Region | list[Phrase]]
        if _are_columns(left, right, wide, reach):
            inside, parts = left + right, [left, right]
        elif table := table_along(gutter, wide, reach):
            table = with_long_rows(table, rows, reach)
            words = set(words_of(table.rows))
            inside, parts = [phrase for phrase in phrases if phrase.words[0] in words], [table]
        else:
            continue
        middle = np.mean([phrase.y for phrase in inside])
        rest = without(phrases, inside)
        return [[phrase for phrase in rest if phrase.y < middle], *parts, [p for p in rest if p.y >= middle]]
    return [Region("text", rows)]


def _are_columns(left_side: list[Phrase], right_side: list[Phrase], wide: float, reach: float) -> bool:
    """Whether the two sides are read one after the other: they are two texts or lists, and not the cells of rows.

    Either may have columns of its own. The two that meet at the gutter decide, unless another is plainly a table's.
    """
    *further_left, left_side = columns_among(left_side, wide)
    right_side, *further_right = columns_among(right_side, wide)
    others = [in_rows(column) for column in further_left + further_right]
    if any(share_of_amounts(rows) > MOST or mean_words(rows) < WORDED for rows in others if len(rows) > 1):
        return False
    left, right = in_rows(left_side), in_rows(right_side)
    shorter, longer = sorted([left, right], key=len)
    items = [sum(map(starts_with_marker, rows)) for rows in (left, right)]
    if len(shorter) < FEWEST_ROWS and min(items) < 2:
        return False
    if not is_parted(left_side, right_side, wide) or (misses_of(shorter, longer) < FACING).sum() < 2:
        return False
    if min(items) >= 2:
        return True
    if len(shorter) < PAGE_COLUMN:  # so few rows may be the loose ends of others
        is_solid = all(np.diff(heights_of(rows)).max() < reach for rows in (left, right))
        if not (is_solid and is_flush(left) and is_flush(right) and is_clear(left, right, wide)):
            return False
        if not is_parted(left_side, right_side, wide, may_be_narrow=0):
            return False
    if count_wide_spaces(left, wide) + count_wide_spaces(right, wide) >= len(longer) or len(shorter) < len(longer) / 3:
        return False
    fewest_words = min(mean_words(left), mean_words(right))
    if fewest_words < WORDED:
        return False
    if np.mean(misses_of(shorter, longer) > SAME_ROW) > SOME:
        return True
    if (
        max(share_of_amounts(left), share_of_amounts(right)) > MOST
        or np.mean([row.text[-1] in ":=-" for row in left]) > SOME
    ):
        return False
    starts_level = abs(left[0].y - right[0].y) < FACING
    has_no_holes = all(row.y > shorter[-1].y for row, miss in zip(longer, misses_of(longer, shorter)) if miss > FACING)
    is_ragged = starts_level and has_no_holes and len(longer) > len(shorter) + bool(others)
    return is_ragged or min([fewest_words, *map(mean_words, others)]) >= PROSE
