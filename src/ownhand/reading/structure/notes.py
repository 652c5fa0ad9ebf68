"""Telling a note in the margin from the ends of the rows beside it."""

import numpy as np

from ownhand.reading.structure.sides import (
    FACING,
    FEWEST_ROWS,
    OVERHANG,
    PROSE,
    SAME_ROW,
    SOME,
    WORDED,
    Region,
    extent_of,
    heights_of,
    mean_words,
    misses_of,
    share_of_amounts,
    without,
)
from ownhand.reading.structure.words import Phrase, character_width, in_rows, words_of

_MARGINS = (20, 70)  # the percentiles of the rows' starts and ends past which a note lies
_NOTE_WIDTH = 0.8  # of the text's, at most
_NOTE_ROWS = 0.6  # of the text's, at most
_SMALLER = 0.82  # of the text's size, which sets a note apart
_FAR_OFF = 2.5  # from the end of a row to something that is not more of it
_NOTE_REACH = 2.5  # between the lines of one note


def note_among(side: list[Phrase], text: list[Phrase], page: list[Phrase], reach: float) -> list[Phrase]:
    """The phrases of `side` that make a note in the margin of `text`; none if they are part of its rows."""
    body = in_rows(without(page, side))
    if len(body) < FEWEST_ROWS or mean_words(in_rows(text)) < PROSE:
        return []
    lefts, rights = np.array([(row.left, row.right) for row in body]).T
    start, end = np.percentile(lefts, _MARGINS[0]), np.percentile(rights, _MARGINS[1])

    side = sorted(side, key=lambda phrase: phrase.y)
    for group in np.split(np.arange(len(side)), np.flatnonzero(np.diff(heights_of(side)) > reach) + 1):
        note = [side[index] for index in group]
        rows, (left, right) = in_rows(note), extent_of(note)
        is_in_margin = right < start + OVERHANG or left > end - OVERHANG
        is_minor = right - left < _NOTE_WIDTH * (end - start) and len(rows) <= _NOTE_ROWS * len(body)
        if not is_in_margin or not is_minor or share_of_amounts(rows) > SOME or mean_words(rows) < WORDED:
            continue
        is_smaller = _size_of(note) < _SMALLER * _size_of(text)
        is_out_of_step = misses_of(rows, text).max() > SAME_ROW
        runs_on = len(rows) >= FEWEST_ROWS and not any(row.text.endswith(":") for row in rows)
        is_labels = right < start + OVERHANG and not any(row.text[0].islower() for row in rows)
        stands_out = is_smaller or is_out_of_step or _interrupts(rows[0], body, reach) or (runs_on and not is_labels)
        if stands_out and len(words_of(rows)) > 1 and misses_of(rows, text).min() < FACING:
            return note
    return []


def _size_of(phrases: list[Phrase]) -> float:
    """Neither the height of lines nor the width of characters is sure alone."""
    return float(np.median([word.height for word in words_of(phrases)]) * character_width(phrases)) ** 0.5


def _interrupts(note: Phrase, text: list[Phrase], reach: float) -> bool:
    """Whether `note` is far to the right of a row of `text` whose sentence goes on in the next."""
    index = int(misses_of(text, [note]).argmin())
    row, following = text[index], text[index + 1 : index + 2]
    goes_on = any(after.y - row.y < reach and after.text[0].islower() for after in following)
    return goes_on and len(row.words) > PROSE and note.left - row.right > _FAR_OFF


def as_notes(lines: list[Phrase]) -> list[Region]:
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
