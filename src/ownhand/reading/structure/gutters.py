"""Finding gutters: upright strips of paper with writing on both sides, up to the words that cross them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ownhand.reading.structure.sides import FACING, OVERHANG, PAGE_COLUMN, SAME_ROW, heights_of, misses_of
from ownhand.reading.structure.words import Phrase

_PLACES_TRIED = 4  # across each gap, since the rows above and below may reach into it
_MOST_GUTTERS = 400  # that are tried at a time, which bounds the work on a long scroll


class Gutter(NamedTuple):
    """The phrases on its two sides. It is `closed` if writing crosses it further down."""

    left: list[Phrase]
    right: list[Phrase]
    is_closed: bool


def gutters_among(phrases: list[Phrase], wide: float) -> Iterator[Gutter]:
    """Each gutter beside a wide space, starting with those that have the most rows on both sides.

    `wide` is the least gap that is more than a space between words.
    """
    phrases = sorted(phrases, key=lambda phrase: (phrase.words[0].line, phrase.left))
    places = [(phrase.left, phrase.right, phrase.y, phrase.height, phrase.words[0].line) for phrase in phrases]
    left, right, y, height, line = np.array(places).T
    is_spaced_from_next = (np.roll(line, -1) == line) & (np.abs(np.roll(left, -1) - right) < wide * height)
    found: dict[tuple[bytes, bytes], tuple[int, bool]] = {}
    tried = 0
    for index in range(len(phrases)):
        is_before = (np.abs(y - y[index]) < FACING) & (right < left[index] + 2 * OVERHANG) & (left < left[index])
        if not is_before.any() or tried > _MOST_GUTTERS:
            continue
        before = int(np.where(is_before, right, -np.inf).argmax())
        if line[before] == line[index] and left[index] - right[before] < wide * height[index]:
            continue
        tried += 1
        for x in np.linspace(right[before], left[index], _PLACES_TRIED):
            crossings = y[(left + OVERHANG < x) & (right - OVERHANG > x)]
            top = crossings[crossings < y[index]].max(initial=-np.inf)
            bottom = crossings[crossings >= y[index]].min(initial=np.inf)
            is_left = left + right < 2 * x
            # A line that only has a space there may lie within a table, but a table does not start or end with one.
            is_between = (y > top + SAME_ROW) & (y < bottom - SAME_ROW)
            is_spaced = is_between & is_left & is_spaced_from_next & ~np.roll(is_left, -1)
            is_whole = np.isin(line, line[is_spaced])
            parted = y[is_between & ~is_left & ~is_whole]
            top = y[is_spaced & (y < parted.min(initial=y[index]))].max(initial=top)
            bottom = y[is_spaced & (y > parted.max(initial=y[index]))].min(initial=bottom)
            is_between = (y > top + SAME_ROW) & (y < bottom - SAME_ROW)
            sides = np.flatnonzero(is_between & is_left), np.flatnonzero(is_between & ~is_left)
            support = min(len(np.unique(line[side])) for side in sides)
            found[sides[0].tobytes(), sides[1].tobytes()] = support, bool(np.isfinite(bottom))
    for key, (support, is_closed) in sorted(found.items(), key=lambda item: (-item[1][0], -sum(map(len, item[0])))):
        if support:
            first, second = ([phrases[index] for index in np.frombuffer(side, np.intp)] for side in key)
            yield Gutter(first, second, is_closed)


def trimmed(gutter: Gutter, reach: float) -> tuple[list[Phrase], list[Phrase]]:
    """The two sides, less any lines before or after them that only happen to be too short to cross the gutter.

    Rows that are within `reach` of each other have no blank line between them.
    """
    facing = heights_of(gutter.right)[misses_of(gutter.right, gutter.left) < FACING]
    if not len(facing):
        return [], []
    if len(facing) >= PAGE_COLUMN and not gutter.is_closed:
        reach = np.inf

    def connected(side: list[Phrase]) -> list[Phrase]:
        heights = np.sort(heights_of(side))
        among = heights[(heights > facing.min() - FACING) & (heights < facing.max() + FACING)]
        top, bottom = among.min(), among.max()
        for y in heights:
            bottom = y if 0 < y - bottom < reach else bottom
        for y in heights[::-1]:
            top = y if 0 < top - y < reach else top
        return [phrase for phrase in side if top <= phrase.y <= bottom]

    return connected(gutter.left), connected(gutter.right)
