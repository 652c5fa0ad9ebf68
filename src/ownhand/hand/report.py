"""Telling a writer what was learned, and what to write next."""

import math
import string
from collections import Counter

from ownhand.hand.hand import Hand
from ownhand.letters.line import LetterStatus
from ownhand.scripts import LATIN

_SENTENCES = (
    "Six lazy foxes just quit.",
    "We expect a very big crowd.",
    "Keep the jam for my quiz.",
    "Five dozen boxes came by.",
    "I would like to thank her.",
    "A vague joke might do.",
)
_PLACES = (
    "Athens Berlin Cairo Dublin Egypt France Ghana Hanoi India Japan Kenya Lima Malta Norway Oslo Peru Qatar Rome "
    "Spain Tokyo Utah Venice Wales Xiamen York Zurich"
).split()
_MOST_PLACES = 7  # that fit a line


def prompts_for(missing: str) -> list[str]:
    """Short sentences that hold every letter, digit and common mark among `missing`, small letters first."""
    wanted, prompts = set(missing) & set(LATIN.small_letters), []
    while wanted & set(best := max(_SENTENCES, key=lambda sentence: len(wanted & set(sentence)))):
        prompts.append(best)
        wanted -= set(best)
    if set(missing) & set(string.digits):
        prompts.append("Add 10, 24, 35, 68 and 79.")
    places = [place for place in _PLACES if place[0] in missing]
    prompts += [f"We saw {', '.join(places[at : at + _MOST_PLACES])}." for at in range(0, len(places), _MOST_PLACES)]
    return prompts + ["Yes! Isn't it well-made (or not)?"] * bool(set(missing) & set("!?'-()"))


def _unused_letters(hand: Hand) -> dict[str, int]:
    """How many letters were not learned, by the reason."""
    statuses = Counter(status for line in hand.samples for status in line.statuses.tolist())
    return {
        "in words that were unsure or crossed out": statuses[LetterStatus.UNTRUSTED],
        "hard to cut from their neighbours": statuses[LetterStatus.UNSURE],
        "of an odd size": hand.model.spline.rejections.misshapen,
        "hard to read alone": hand.model.spline.rejections.illegible,
        "that you removed": statuses[LetterStatus.DROPPED],
    }


def report(hand: Hand) -> str:
    model = hand.model
    slant = round(math.degrees(math.atan(model.metrics.slant)))
    habits = f"Slant {slant}°, {model.spline.joins.share:.0%} of pairs of letters joined"
    if not hand.samples:
        return f"{hand.name}: built in\n{habits}"
    letters = sum(len(sample.confidence) for sample in hand.samples)
    dropped = ", ".join(f"{count} {reason}" for reason, count in _unused_letters(hand).items() if count)
    lines = [
        f"{hand.name}: learned from {hand.words} words, {letters} letters",
        habits,
        f"Dropped:  {dropped or 'nothing'}",
    ]
    lines += [f"Own:      {''.join(filter(hand.owns, LATIN.plain))}", f"Borrowed: {hand.borrowed or 'nothing'}"]
    if prompts := prompts_for(hand.borrowed):
        lines.append(f"To fill the gaps, write this and learn it with --add: {' '.join(prompts)}")
    return "\n".join(lines)
