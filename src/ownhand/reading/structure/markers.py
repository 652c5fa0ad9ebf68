"""Finding the bullets, boxes and numbers that begin the items of lists."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ownhand.formats.documents.text_layer import BULLET, DONE_TASK, OPEN_TASK
from ownhand.reading.structure.appearance import Appearance, Drawn, Shape
from ownhand.reading.structure.words import Phrase

_SIGN = re.compile(  # before a figure, most of these are arithmetic
    r"([-–—=]?>|\+)(?! ?[\d=+(])|[-–—](?![\d.,>-])|\*(?![\d*])|[•·°→✓]"
)
_NUMBER = re.compile(r"\(?(?P<count>\d{1,2}|[a-zA-Z]|[ivx]{2,4})(\)\.?|[.-](?![\d.]|\w\.))")
_BARE_NUMBER = re.compile(r"(?P<count>\d{1,2})$")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii".split()
_MISREAD = re.compile(
    r"[•·°*.,:'`|_]{1,2}|[oO0DQae][.,]?|[IiLl1CEFJMUVvXx\[\]()]{1,2}"
)  # what a ring or a box is read as
_ALIKE = ({Shape.DASH, Shape.DOT}, {Shape.RING, Shape.DOT}, {Shape.BOX, Shape.TICKED_BOX})

_SAME_INDENT = 1.2  # between the markers of one list
_FURTHEST_ITEM = 15  # rows between two items of one list
_LEAST_BARE = 3  # numbers with no stop or bracket that must count up, or they may be quantities


class Item(NamedTuple):
    """A row, and the `marker` that makes it an item, if any. That starts at `left`, and may be its first word."""

    row: Phrase
    left: float
    marker: str = ""
    has_marker_word: bool = False


def starts_with_marker(phrase: Phrase) -> bool:
    """Whether its text alone suggests an item."""
    match = _SIGN.match(phrase.text) or _NUMBER.match(phrase.text)
    return match is not None and any(map(str.isalnum, phrase.text[match.end() :]))


def is_lone_marker(phrase: Phrase) -> bool:
    return bool(_SIGN.fullmatch(phrase.text) or _NUMBER.fullmatch(phrase.text))


def items_of(rows: list[Phrase], appearance: Appearance) -> list[Item]:
    """Each row of one column. A marker that could be something else counts only if its list bears it out."""
    drawn = [appearance.mark_before(row) for row in rows]
    numbers = [_NUMBER.match(row.text) or _BARE_NUMBER.match(row.words[0].text) for row in rows]
    items = []
    for index, row in enumerate(rows):
        nearby = range(max(index - _FURTHEST_ITEM, 0), min(index + _FURTHEST_ITEM + 1, len(rows)))
        mark, number = drawn[index], numbers[index]
        peers = [other for other in nearby if abs(rows[other].left - row.left) < _SAME_INDENT]
        listed = {peer: found for peer in peers if (found := numbers[peer])}
        if number and _is_counted(index, listed, row.text[number.end() :].strip()[:1].isupper()):
            items.append(_written_item(row, number[0], _as_number(number[0])))
        elif mark and _is_marker(mark, row, [drawn[other] for other in nearby if other != index]):
            items.append(_drawn_item(row, mark))
        elif sign := _SIGN.match(row.text):
            items.append(_written_item(row, sign[0], BULLET))
        elif appearance.has_bullet(row):
            items.append(Item(row, row.left - _SAME_INDENT / 2, BULLET))
        else:
            items.append(Item(row, row.left))
    return [
        Item(row, row.left) if item.marker and appearance.is_printed(row) else item for row, item in zip(rows, items)
    ]


def _counts(number: re.Match[str]) -> set[tuple[str, int]]:
    """Each way in which a number could be counting, with its value. `i` is a letter and a Roman numeral."""
    count = number["count"].lower()
    if count.isdigit():
        return {("digits", int(count))}
    letters = {("letters", ord(count) - ord("a") + 1)} if len(count) == 1 else set()
    return letters | ({("roman", _ROMAN.index(count) + 1)} if count in _ROMAN else set())


def _is_counted(index: int, numbers: dict[int, re.Match[str]], is_capitalised: bool) -> bool:
    """Whether the number on the row at `index` counts items, given all the `numbers` at its indent, by their rows.

    A quantity is seldom followed by a word that `is_capitalised`.
    """
    number = numbers[index]

    def is_in_step(row: int) -> bool:
        """One number between the two may have been missed."""
        steps = (
            value - own for way, value in _counts(numbers[row]) for own_way, own in _counts(number) if way == own_way
        )
        return any(0 < step * (1 if row > index else -1) <= min(abs(row - index), 2) for step in steps)

    in_step = [numbers[row] for row in numbers if row != index and is_in_step(row)]
    if number.re is _NUMBER:
        return bool(in_step) or ")" in number[0] or number[0] == "1."
    values = [int(other["count"]) for other in numbers.values() if other["count"].isdigit()]
    is_whole = len(values) >= _LEAST_BARE and values == list(range(1, len(values) + 1))
    all_count_up = is_whole or (len(values) > _LEAST_BARE and all(0 < b - a <= 2 for a, b in pairwise(values)))
    return all_count_up or any(other.re is _NUMBER or is_capitalised for other in in_step)


def _as_number(written: str) -> str:
    """`2`, `2-` and `2).` as `2.`, `2.` and `2)`."""
    bare = written.rstrip(".-")
    return bare if bare.endswith(")") else f"{bare}."


def _written_item(row: Phrase, written: str, marker: str) -> Item:
    """The item whose text starts with `written`, which is made a word of its own."""
    first, *others = row.words
    if not any(map(str.isalnum, row.text[len(written) :])):
        return Item(row, row.left)
    if rest := first.text[len(written) :]:
        x = first.left + (first.right - first.left) * len(written) / len(first.text)
        others.insert(0, first.moved(rest, x, first.right))
        first = first.moved(written, first.left, x)
    return Item(Phrase((first, *others)), row.left, marker, has_marker_word=True)


def _is_marker(mark: Drawn, row: Phrase, nearby: list[Drawn | None]) -> bool:
    """A dot may be a speck and a ring may be a letter, so each needs another of its kind above or below."""
    if mark.is_first_word and (mark.shape is Shape.DASH or len(row.words) < 2):
        return False
    if mark.is_first_word and not _MISREAD.fullmatch(row.words[0].text):
        return False
    kinds = {shape for alike in _ALIKE if mark.shape in alike for shape in alike}
    has_peer = any(other and other.shape in kinds and abs(other.left - mark.left) < _SAME_INDENT for other in nearby)
    return has_peer or (mark.shape is Shape.DASH and row.text[0].isalpha())


def _drawn_item(row: Phrase, mark: Drawn) -> Item:
    """Whatever the mark was read as is dropped, unless it is such a sign as people type for one."""
    marker = {Shape.BOX: OPEN_TASK, Shape.TICKED_BOX: DONE_TASK}.get(mark.shape, BULLET)
    if not mark.is_first_word and (sign := _SIGN.match(row.text)):
        return _written_item(row, sign[0], marker)
    if mark.shape is Shape.DASH:  # a character, which the recogniser missed
        dash = replace(row.words[0].moved(BULLET, mark.left, min(mark.right, row.left)), confidence=1.0)
        return Item(Phrase((dash, *row.words)), mark.left, BULLET, has_marker_word=True)
    return Item(Phrase(row.words[mark.is_first_word :]), mark.left, marker)
