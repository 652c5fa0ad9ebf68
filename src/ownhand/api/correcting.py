"""A writer's corrections to their hand. Each gives a new hand. A line is named by its sample's `key`."""

from dataclasses import replace
from numbers import Integral

from ownhand.errors import OptionError, check_type
from ownhand.hand.hand import Hand
from ownhand.learning import corrections
from ownhand.letters.line import LabelledLine
from ownhand.scripts.text import clean


def _line_of(hand: Hand, key: str) -> LabelledLine:
    check_type("hand", hand, Hand, "a Hand")
    check_type("line", key, str, "a sample's key")
    for line in hand.samples:
        if line.key == key:
            return line
    raise OptionError("that line is no longer in the hand; reload it")


def _with_line(hand: Hand, corrected: LabelledLine) -> Hand:
    return hand.with_lines([corrected if line.key == corrected.key else line for line in hand.samples])


def drop_line(hand: Hand, line: str) -> Hand:
    """Forgets a line. It stays out if its page is learned again."""
    key = _line_of(hand, line).key
    others = [other for other in hand.samples if other.key != key]
    if not others:
        raise OptionError("a hand needs at least one line; delete the whole hand instead")
    return replace(hand, forgotten=hand.forgotten | {key}).with_lines(others)


def drop_letter(hand: Hand, line: str, letter: int | str, dropped: bool = True) -> Hand:
    """Stops using one letter of a line, or with `dropped` false allows it again.

    `letter` is its index among the line's characters that are not spaces, or one of the line's `letter_ids`.
    """
    found = _line_of(hand, line)
    check_type("letter", letter, Integral | str, "a whole number or a letter's id")
    names: list[int] | list[str] = found.letter_ids if isinstance(letter, str) else list(range(len(found.confidence)))
    for index, name in enumerate(names):
        if name == letter:
            return _with_line(hand, corrections.with_letter_dropped(found, index, dropped))
    raise OptionError("that letter is not in the line; reload the hand")


def retype(hand: Hand, line: str, text: str) -> Hand:
    """Gives a line its true text, and cuts the words that have changed again."""
    check_type("text", text, str, "a string")
    return _with_line(hand, corrections.with_text(_line_of(hand, line), clean(text).split()))


def move_cut(hand: Hand, line: str, point: int, to: int) -> Hand:
    """Moves the cut that lies just before one point of a line's ink, so that it lies just before another."""
    found = _line_of(hand, line)
    for place in (point, to):
        check_type("point", place, Integral, "a whole number")
    return _with_line(hand, corrections.with_cut_moved(found, point, to))
