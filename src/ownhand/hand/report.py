"""Telling a writer what was learned, and what to write next."""

import math
import string
from collections import Counter

from ownhand.hand.hand import Hand
from ownhand.letters.line import LetterStatus
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_MOST_PLACES = 7  # that fit a line


def prompts_for(missing: str) -> list[str]:
    """Short sentences that hold every letter, digit and common mark among `missing`, small letters first."""
    known = LATIN.prompts
    prompts = _covering(set(missing) & set(LATIN.small_letters), known.sentences)
    if set(missing) & set(string.digits):
        prompts.append(known.with_digits)
    places = [place for place in known.places if place[0] in missing]
    for start in range(0, len(places), _MOST_PLACES):
        prompts.append(known.list_of_places.format(", ".join(places[start : start + _MOST_PLACES])))
    if set(missing) & set(known.marks):
        prompts.append(known.with_marks)
    return prompts


def _covering(letters: set[str], sentences: tuple[str, ...]) -> list[str]:
    """A few of `sentences` that hold all of `letters`, chosen greedily."""
    chosen: list[str] = []
    wanted = set(letters)
    while True:
        best = max(sentences, key=lambda sentence: len(wanted.intersection(sentence)))
        if wanted.isdisjoint(best):
            return chosen
        chosen.append(best)
        wanted -= set(best)


def _unused_letters(hand: Hand) -> dict[str, int]:
    """How many letters were not learned, by the reason."""
    statuses = Counter(status for line in hand.samples for status in line.statuses.tolist())
    return {
        "in words that were unsure or crossed out": statuses[LetterStatus.UNTRUSTED],
        "badly traced, or hard to cut from their neighbours": hand.model.spline.unsound,
        "that you removed": statuses[LetterStatus.DROPPED],
    }


def _written_by_hand(hand: Hand) -> str:
    """The writer's own characters: plain ones, then any others that their samples show."""
    shown = {char for line in hand.samples for char in letters_of(line.text)}
    only_alike = set(LATIN.lookalikes) - {form.char for form in hand.model.spline.forms}  # written as a plain one
    others = sorted(shown - set(LATIN.plain) - only_alike)
    return "".join(filter(hand.owns, [*LATIN.plain, *others]))


def not_redone(hand: Hand) -> list[str]:
    """A line on what another model set made of the hand, or none."""
    return [f"Not redone: {remains}"] if (remains := hand.foreign_remains) else []


def report(hand: Hand) -> str:
    model = hand.model
    slant = round(math.degrees(math.atan(model.metrics.slant)))
    habits = f"Slant {slant}°, {model.spline.joins.share:.0%} of pairs of letters joined"
    if not hand.samples:
        return "\n".join([f"{hand.name}: built in", habits, *not_redone(hand)])
    letters = sum(len(sample.confidence) for sample in hand.samples)
    dropped = ", ".join(f"{count} {reason}" for reason, count in _unused_letters(hand).items() if count)
    lines = [
        f"{hand.name}: learned from {hand.words} words, {letters} letters",
        habits,
        f"Dropped:  {dropped or 'nothing'}",
        f"Own:      {_written_by_hand(hand)}",
        f"Borrowed: {hand.borrowed or 'nothing'}",
        *not_redone(hand),
    ]
    if hand.picks:
        lines.append(f"Picked:   {''.join(sorted(hand.picks))}")
    if prompts := prompts_for(hand.borrowed):
        lines.append(f"To fill the gaps, write this and learn it with --add: {' '.join(prompts)}")
    return "\n".join(lines)
