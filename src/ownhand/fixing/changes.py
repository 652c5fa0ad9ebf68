"""Which words of a note to replace, and with what."""

import re
from collections.abc import Mapping
from functools import cache

from spellchecker import SpellChecker

from ownhand.reading import transcript
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import Lexicon
from ownhand.scripts.text import clean

_CORE = re.compile(r"(\W*)(.*?)(\W*)$")
_COMMON = 1e-5  # share of running text above which a word is right, whatever the dictionary says
_BRITISH = [
    ("our", "or"),
    ("ise", "ize"),
    ("isi", "izi"),
    ("isa", "iza"),
    ("yse", "yze"),
    ("tre", "ter"),
    ("elled", "eled"),
]
_SURE = 0.8  # the least confidence, by the ink alone, that a word is written as it was read

Planned = list[tuple[transcript.TranscribedWord, str | None]]


def replacement(word: str, wanted: Mapping[str, str], lexicon: Lexicon | None) -> str | None:
    """`word` as it should be, keeping its capital and its punctuation; None to leave it.

    `wanted` has lower-case keys.
    """
    before, core, after = _CORE.fullmatch(word).groups()  # type: ignore[union-attr]
    if word.lower() in wanted and core != word:
        return wanted[word.lower()]
    new = wanted.get(core.lower())
    if new is None and lexicon and core.isalpha() and core.islower() and len(core) > 2:  # a capital may be a name
        new = _respelt(core, lexicon)
    if new is None:
        return None
    new = _in_case_of(core, new)
    return None if new == core else before + new + after


def _in_case_of(old: str, new: str) -> str:
    """`new` with the capitals of `old`, unless its own case means something, as in `mL`, `iPhone`, `5mg` or `µm`."""
    has_inner_capital = any(word[1:] != word[1:].lower() for word in new.replace("-", " ").split())
    if has_inner_capital or any(char.isnumeric() or char in "µμ@/" for char in new):
        return new
    if old.isupper() and sum(map(str.isalpha, old)) > 1:
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language, distance=1)


def _respelt(word: str, lexicon: Lexicon) -> str | None:
    """The commonest word one slip away, if no dictionary has `word`. British spellings are no slips."""
    dictionary = _dictionary(lexicon.language)
    if dictionary.known([word, *(word.replace(*pair) for pair in _BRITISH)]) or lexicon.share(word) > _COMMON:
        return None
    best = max(sorted(dictionary.candidates(word) or [word]), key=lexicon.share)
    return best if lexicon.share(best) > 10 * lexicon.share(word) else None


def planned_words(
    lines: list[CtcOutput], text: str | None, wanted: dict[str, str], lexicon: Lexicon | None, spelling: bool
) -> list[Planned]:
    """Each line's words with their replacements.

    The language model mends slips as it reads, so the ink is asked too.
    """
    checker = lexicon if spelling else None
    if text is not None:
        given = transcript.as_transcribed(lines, clean(text))
        return [
            [(word, replacement(word.text, wanted, checker if word.trusted else None)) for word in own] for own in given
        ]
    planned = []
    for line in lines:
        by_ink, own = decode(line, None), []
        for word in decode(line, lexicon):
            same = (
                other for other in by_ink if abs(other.start - word.start) + abs(other.end - word.end) < 4 * line.pitch
            )
            plain = next(same, word)
            new = replacement(plain.text, wanted, checker if plain.confidence > _SURE else None)
            old = word.text if new is None else plain.text
            own.append(
                (
                    transcript.TranscribedWord(old, new is not None or word.confidence > 0.3),
                    replacement(old, wanted, None) if new is None else new,
                )
            )
        planned.append(own)
    return planned


def not_found(wanted: Mapping[str, str], lines: list[Planned]) -> set[str]:
    """The words to replace that the note does not have."""
    texts = [word.text.lower() for line in lines for word, _ in line]
    return wanted.keys() - {*texts, *(_CORE.sub(r"\2", text) for text in texts)}
