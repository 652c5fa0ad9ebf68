"""Which words of a note to replace, and with what."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ownhand.fixing.spelling import can_be_checked, respelt
from ownhand.reading import transcript
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.decode import Decoded, decode
from ownhand.reading.lexicon import Lexicon
from ownhand.scripts.text import clean

_PUNCTUATED = re.compile(r"(\W*)(.*?)(\W*)$")  # a word, with the punctuation before and after it
_SURE = 0.75  # the least confidence, by the ink alone, that a word is written as it was read
_TRUSTED = 0.3  # the least confidence in an unchanged word whose letters are learned; chosen by trial
_SAME_PLACE = 4  # frames by which the two ends of two readings of one word may differ, in all


class PlannedWord(NamedTuple):
    """A word of the note, and the text that replaces it: None to leave it, or empty to delete it.

    `readings` are what the word may say: as the ink alone spells it, and as the language model would have it.
    """

    old: transcript.TranscribedWord
    new: str | None
    readings: tuple[str, ...] = ()


def parts_of(word: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word itself, and the punctuation after it."""
    before, bare, after = _PUNCTUATED.fullmatch(word).groups()  # type: ignore[union-attr]
    return before, bare, after


def replacement(word: str, wanted: Mapping[str, str], lexicon: Lexicon | None, previous: str = "") -> str | None:
    """`word` as it should be, keeping its capital and its punctuation; None to leave it.

    `wanted` has lower-case keys. With a `lexicon`, spelling is checked too. `previous` is the word before.
    """
    before, bare, after = parts_of(word)
    if word.lower() in wanted and bare != word:
        return wanted[word.lower()]
    new = wanted.get(bare.lower())
    if new is None and lexicon and can_be_checked(bare, previous, lexicon.language):
        new = respelt(bare.lower(), lexicon)
    if new is None:
        return None
    new = in_case_of(bare, new)
    return None if new == bare else before + new + after


def in_case_of(old: str, new: str) -> str:
    """`new` with the capitals of `old`, unless its own case means something, as in `mL`, `iPhone`, `5mg` or `µm`."""
    has_inner_capital = any(word[1:] != word[1:].lower() for word in new.replace("-", " ").split())
    if has_inner_capital or any(char.isnumeric() or char in "µμ@/" for char in new):
        return new
    if old.isupper() and sum(map(str.isalpha, old)) > 1:
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new


def planned_words(
    lines: list[CtcOutput], text: str | None, wanted: dict[str, str], lexicon: Lexicon | None, spelling: bool
) -> list[list[PlannedWord]]:
    """Each line's words with their replacements. `text` is the note's transcript, if it has one."""
    checker = lexicon if spelling else None
    if text is None:
        return [_plan_as_read(line, wanted, lexicon, checker) for line in lines]
    return [_plan_as_typed(words, wanted, checker) for words in transcript.as_transcribed(lines, clean(text))]


def _plan_as_typed(
    words: list[transcript.TranscribedWord], wanted: dict[str, str], checker: Lexicon | None
) -> list[PlannedWord]:
    before = ["", *(word.text for word in words)]
    return [
        PlannedWord(word, replacement(word.text, wanted, checker if word.trusted else None, previous), (word.text,))
        for previous, word in zip(before, words)
    ]


def _plan_as_read(
    line: CtcOutput, wanted: dict[str, str], lexicon: Lexicon | None, checker: Lexicon | None
) -> list[PlannedWord]:
    """The language model mends slips as it reads, so each word is first looked at as the ink alone spells it."""
    literal_words = decode(line, None)
    plan: list[PlannedWord] = []
    for word in decode(line, lexicon):
        literal = _in_same_place(word, literal_words, line.pitch)
        previous = plan[-1].old.text if plan else ""
        new = replacement(literal.text, wanted, checker if literal.confidence > _SURE else None, previous)
        if new is None:
            old = transcript.TranscribedWord(word.text, word.confidence > _TRUSTED)
            new = replacement(word.text, wanted, None)
        else:
            old = transcript.TranscribedWord(literal.text, True)
        plan.append(PlannedWord(old, new, (literal.text, word.text)))
    for index, mark in transcript.marks_among([word.old for word in plan], line):
        plan.insert(index, PlannedWord(mark, None))
    return plan


def _in_same_place(word: Decoded, others: list[Decoded], frame_width: float) -> Decoded:
    """The one of `others` that covers the same ink as `word`, or else `word` itself."""
    for other in others:
        if abs(other.start - word.start) + abs(other.end - word.end) < _SAME_PLACE * frame_width:
            return other
    return word
