"""Knowing the lines that are stretches of the alphabet, or of the digits, when a page has no transcript.

Letters out of context are often misread, and most of all their case, so a reading need not match exactly. But `rest`
is as near to `qrst` as a misreading is, so a short inexact match counts only if the lines around it bear it out.
"""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from string import ascii_lowercase, ascii_uppercase

_LETTER_ORDERS = [
    ascii_lowercase,
    ascii_uppercase,
    "".join(letter.upper() + letter for letter in ascii_lowercase),  # AaBbCc
    "".join(letter + letter.upper() for letter in ascii_lowercase),
    ascii_uppercase + ascii_lowercase,
    ascii_lowercase + ascii_uppercase,
]
_ORDERS = [letters + digits for letters in _LETTER_ORDERS for digits in ("0123456789", "1234567890")]
_LENGTHS = range(4, 71)  # characters in a line that may be a stretch
_LEAST_LIKENESS = 0.7  # share of characters that a reading and a stretch have in common
_LONG = 7  # characters in order; words and dates have fewer, as `first` has three and `2023` two
_PUNCTUATED_NUMBER = re.compile(r"\d[^\w\s]\d")


@dataclass(frozen=True)
class _Match:
    """The stretch that is most like a line's reading, and whether that line alone proves it."""

    stretch: str
    is_sure: bool


def alphabets_in(readings: list[str]) -> list[str | None]:
    """For each line's reading, its true characters if they run in order, and otherwise None."""
    matches = [_match(reading) for reading in readings]
    page_has_alphabet = any(match.is_sure for match in matches if match)
    alphabets: list[str | None] = []
    for before, match, after in zip([None, *matches], matches, [*matches[1:], None]):
        is_alphabet = match is not None and (
            match.is_sure
            or _runs_on(before, match)
            or _runs_on(match, after)
            or (page_has_alphabet and len(match.stretch) >= _LONG)
        )
        alphabets.append(match.stretch if match and is_alphabet else None)
    return alphabets


def _runs_on(first: _Match | None, second: _Match | None) -> bool:
    """Whether `second` takes up the letters, or the digits, where `first` leaves off."""
    if first is None or second is None or first.stretch[-1].isdigit() != second.stretch[0].isdigit():
        return False
    return any((first.stretch + second.stretch).lower() in order.lower() for order in _ORDERS)


def _match(reading: str) -> _Match | None:
    seen = "".join(filter(str.isalnum, reading))
    if len(seen) not in _LENGTHS:
        return None
    stretches = [stretch for order in _ORDERS if (stretch := _stretch_of(order, seen))]
    if not stretches:
        return None

    def likeness(stretch: str) -> float:
        return SequenceMatcher(None, seen.lower(), stretch.lower()).ratio()

    # Case only settles ties, since it is so often misread.
    best = max(stretches, key=lambda stretch: likeness(stretch) + 0.1 * SequenceMatcher(None, seen, stretch).ratio())
    if likeness(best) <= _LEAST_LIKENESS:
        return None
    blocks = SequenceMatcher(None, seen.lower(), best.lower()).get_matching_blocks()
    letters_in_order = sum(char.isalpha() for block in blocks for char in best[block.b : block.b + block.size])
    is_exact = seen.lower() == best.lower() and not _PUNCTUATED_NUMBER.search(reading)
    return _Match(best, is_exact or letters_in_order >= _LONG)


def _stretch_of(order: str, seen: str) -> str:
    """The part of `order` that `seen` spans, going by the runs of two or more characters that they share."""
    blocks = SequenceMatcher(None, seen.lower(), order.lower(), autojunk=False).get_matching_blocks()
    anchors = [block for block in blocks if block.size > 1]
    if not anchors:
        return ""
    return order[max(anchors[0].b - anchors[0].a, 0) : anchors[-1].b + len(seen) - anchors[-1].a]
