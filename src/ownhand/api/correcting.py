"""A writer's corrections to their hand. Each gives a new hand. A line is named by its sample's `key`."""

from dataclasses import replace
from difflib import SequenceMatcher
from numbers import Integral

import numpy as np

from ownhand.cutting.cuts import cut
from ownhand.engines.spline.fitting.fit import fit
from ownhand.errors import OptionError, SampleError, check_type
from ownhand.hand.hand import Hand
from ownhand.letters.line import LabelledLine
from ownhand.scripts.text import clean

_VOUCHED = 0.95  # the belief in a letter whose cut the writer has placed


def _line(hand: Hand, line: str) -> LabelledLine:
    check_type("hand", hand, Hand, "a Hand")
    check_type("line", line, str, "a sample's key")
    if not (found := [sample for sample in hand.samples if sample.key == line]):
        raise OptionError("that line is no longer in the hand; reload it")
    return found[0]


def _with(hand: Hand, line: str, new: LabelledLine | None) -> Hand:
    samples = [
        own
        for sample in hand.samples
        if (own := (new and replace(new, corrected=True)) if sample.key == line else sample)
    ]
    if not samples:
        raise OptionError("a hand needs at least one line; delete the whole hand instead")
    return Hand(hand.name, tuple(samples), fit(samples))


def drop_line(hand: Hand, line: str) -> Hand:
    """Forgets a line."""
    return _with(hand, _line(hand, line).key, None)


def drop_letter(hand: Hand, line: str, letter: int, dropped: bool = True) -> Hand:
    """Stops using one letter of a line, or with `dropped` false allows it again."""
    sample = _line(hand, line)
    check_type("letter", letter, Integral, "a whole number")
    if not 0 <= letter < len(sample.belief):
        raise OptionError("that letter is not in the line; reload the hand")
    letter = int(letter)
    return _with(
        hand,
        line,
        replace(sample, dropped=tuple(sorted({*sample.dropped} - {letter} | ({letter} if dropped else set())))),
    )


def retype(hand: Hand, line: str, text: str) -> Hand:
    """Gives a line its true text, and cuts the words that have changed again."""
    check_type("text", text, str, "a string")
    sample, words = _line(hand, line), clean(text).split()
    if not words or len(text) > 1000 or not (result := cut(sample.ink, " ".join(words))):
        raise SampleError("that text cannot be fitted to this line's ink; type just what the line says")
    letters, belief, dropped = np.array(result[0].letters), result[1].astype(np.float32), []
    old = sample.text.split()
    was_at, now_at = (np.cumsum([0, *map(len, own)]).tolist() for own in (old, words))
    for a, b, size in SequenceMatcher(None, old, words, False).get_matching_blocks() if sample.corrected else []:
        first, last, shift = was_at[a], was_at[a + size], now_at[b] - was_at[a]  # keep the corrections in these
        own = np.isin(np.asarray(sample.ink.letters), range(first, last))
        letters[own] = np.asarray(sample.ink.letters)[own] + shift
        belief[first + shift : last + shift] = np.maximum(
            belief[first + shift : last + shift], sample.belief[first:last]
        )
        dropped += [letter + shift for letter in sample.dropped if first <= letter < last]
    ink = replace(sample.ink, letters=letters)
    return _with(hand, line, replace(sample, text=" ".join(words), ink=ink, belief=belief, dropped=tuple(dropped)))


def move_cut(hand: Hand, line: str, point: int, to: int) -> Hand:
    """Moves the cut that lies just before one point of a line's ink, so that it lies just before another."""
    sample = _line(hand, line)
    for place in (point, to):
        check_type("point", place, Integral, "a whole number")
    letters, belief = np.array(sample.ink.letters), sample.belief.copy()
    if not (0 < point < len(letters) and 0 <= to <= len(letters)) or letters[point - 1] == letters[point]:
        raise OptionError("there is no cut there now; reload the hand")
    belief[letters[point - 1 : point + 1]] = _VOUCHED
    letters[min(point, to) : max(point, to)] = letters[point - (to > point)]
    return _with(hand, line, replace(sample, ink=replace(sample.ink, letters=letters), belief=belief))
