"""Replacing several words at once, or only one occurrence: `on Friday` and `the#2`."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from ownhand.errors import OptionError, TextError
from ownhand.fixing.changes import PlannedWord, in_case_of, parts_of
from ownhand.reading.transcript import TranscribedWord

_OCCURRENCE = re.compile(r"(.*\S)#([1-9]\d{0,5})")
_MOST_SUGGESTIONS = 3


def with_phrases(plans: list[list[PlannedWord]], wanted: Mapping[str, str]) -> list[list[PlannedWord]]:
    """`plans` with those of `wanted` carried out that are more than a plain word. All must be in the note.

    A phrase may run over the end of a line. It takes the place of any replacement of its single words.
    """
    words = [word for plan in plans for word in plan]
    planned = list(words)
    taken: dict[int, str] = {}
    for key, new in wanted.items():
        old, starts, is_plain = _found(key, words)
        for start in [] if is_plain else starts:
            span = range(start, start + len(old))
            if clash := next((taken[index] for index in span if index in taken), None):
                raise OptionError(f"“{clash}” and “{key}” overlap in the note; give one replacement for both")
            taken |= dict.fromkeys(span, key)
            planned[start : span.stop] = _replaced(words[start : span.stop], old, new)
    in_order = iter(planned)
    return [[next(in_order) for _ in plan] for plan in plans]


def _found(key: str, words: list[PlannedWord]) -> tuple[list[str], list[int], bool]:
    """The words that `key` names, where each wanted occurrence starts, and whether it is a plain word."""
    old = key.split()
    if starts := list(_occurrences(old, words)):
        return old, starts, len(old) == 1
    if numbered := _OCCURRENCE.fullmatch(key):
        old, number = numbered[1].split(), int(numbered[2])
        starts = list(_occurrences(old, words))
        if number <= len(starts):
            return old, [starts[number - 1]], False
        if starts:
            raise TextError(f"“{key}” was not found; the note has only {len(starts)} of “{numbered[1]}”")
    raise TextError(f"“{' '.join(old)}” was not found; {_advice(old, words)}")


def _occurrences(old: list[str], words: list[PlannedWord]) -> Iterator[int]:
    """Where each starts. They do not overlap."""
    free = 0
    for start in range(len(words) - len(old) + 1):
        if start >= free and all(_reading_as(text, words[start + index]) for index, text in enumerate(old)):
            yield start
            free = start + len(old)


def _reading_as(text: str, word: PlannedWord) -> str | None:
    """The reading of `word` that is `text`, with or without its punctuation."""
    readings = (reading for reading in word.readings if text in (reading.lower(), parts_of(reading)[1].lower()))
    return next(readings, None)


def _advice(old: list[str], words: list[PlannedWord]) -> str:
    bare = [parts_of(word.old.text)[1].lower() for word in words]
    runs = {" ".join(bare[start : start + len(old)]) for start in range(len(bare))}
    near = get_close_matches(" ".join(old), sorted(runs), _MOST_SUGGESTIONS)
    if not near:
        return "see what `ownhand read` makes of the note"
    return f"did you mean {' or '.join(f'“{text}”' for text in near)}?"


def _replaced(words: list[PlannedWord], old: list[str], new: str) -> list[PlannedWord]:
    """The words of one occurrence with their replacements. Those that begin or end both phrases keep their ink."""
    readings = [_reading_as(text, word) or text for text, word in zip(old, words)]
    new_words = new.split()
    start, stop = 0, len(old)
    while stop - start > 1 and new_words and new_words[0].lower() == old[start]:
        start, new_words = start + 1, new_words[1:]
    while stop - start > 1 and new_words and new_words[-1].lower() == old[stop - 1]:
        stop, new_words = stop - 1, new_words[:-1]

    # Punctuation that the user did not name stays around the replacement.
    before, bare, _ = parts_of(readings[start])
    _, _, after = parts_of(readings[stop - 1])
    before = "" if old[start].startswith(before) else before
    after = "" if old[stop - 1].endswith(after) else after
    text = before + in_case_of(bare, " ".join(new_words)) + after

    result = list(words)
    for index in range(start, stop):
        replacement = text if index == start else ""
        is_same = replacement == readings[index]
        result[index] = PlannedWord(TranscribedWord(readings[index], True), None if is_same else replacement)
    return result
