"""Knowing a line that is a stretch of the alphabet, or of the digits, when it has no transcript."""

from difflib import SequenceMatcher
from string import ascii_lowercase, ascii_uppercase

from ownhand.reading.frames import Frames

_PAIRS = list(zip(ascii_uppercase, ascii_lowercase))
_ORDERS = [ascii_lowercase, ascii_uppercase, "".join(a + b for a, b in _PAIRS), "".join(b + a for a, b in _PAIRS)]
_ORDERS += [ascii_uppercase + ascii_lowercase, ascii_lowercase + ascii_uppercase]
_ORDERS = [order + digits for order in _ORDERS for digits in ("0123456789", "1234567890")]


def alphabet_in(line: Frames) -> str | None:
    """The characters of `line`, if they run in order.

    Letters out of context are often misread, and most of all their case.
    """
    seen, best, most = "".join(filter(str.isalnum, line.text)), None, 0.0
    for order in _ORDERS if 4 <= len(seen) <= 70 else []:
        blocks = SequenceMatcher(None, seen.lower(), order.lower(), False).get_matching_blocks()[:-1]
        anchors = [block for block in blocks if block.size > 1]
        if anchors:
            own = order[max(anchors[0].b - anchors[0].a, 0) : anchors[-1].b + len(seen) - anchors[-1].a]
            alike = SequenceMatcher(None, seen.lower(), own.lower()).ratio()
            score = alike + 0.1 * SequenceMatcher(None, seen, own).ratio()
            best, most = (own, score) if alike > 0.7 and score > most else (best, most)
    return best
