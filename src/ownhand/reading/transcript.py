"""Sharing a transcript out among the lines of a sample, whatever its line breaks and slips."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from ownhand.errors import SampleError
from ownhand.ink import Array
from ownhand.reading.alphabets import alphabets_in
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon_for
from ownhand.scripts import LATIN
from ownhand.scripts.text import first_letters, word_spans

_SURE = 0.4  # the least confidence in a word that has no transcript; each of its letters is checked again
_ALIKE = 0.45  # share of characters that a stretch of reading and of transcript must have in common
_SLIP = 5.5  # mean loss of log-probability for each character, above which the page says another word
_LEAST_FOUND = 0.25  # of the shorter of reading and transcript; with less, the transcript is of something else
_SHORT_STRETCH = 6  # characters; so few may all be misread, and need only be about as many in both
_SHORT_DIFFERENCE = 2  # characters by which short stretches may differ in length
_LENGTH_DIFFERENCE = 3  # characters by which any others may differ
_LENGTH_SHARE = 0.2  # and this share of the transcript's besides
# Past these sizes, matching ignores the commonest items (difflib's `autojunk`), or it would be slow.
_MANY_WORDS = 3000
_MANY_CHARACTERS = 2000
_QUOTED = 40  # characters of the reading that a refusal shows

_ReadWord = tuple[int, str]  # the index of its line, and its text


@dataclass(frozen=True)
class TranscribedWord:
    """A word on the page. One that is not trusted still takes up its ink, but nothing is learned from it."""

    text: str
    trusted: bool


def as_read(lines: list[CtcOutput]) -> list[list[TranscribedWord]]:
    """Each line's words by the recogniser alone."""
    lexicon = lexicon_for("auto", lines)
    alphabets = alphabets_in([line.text for line in lines])
    transcribed = []
    for line, alphabet in zip(lines, alphabets):
        if alphabet:
            transcribed.append([TranscribedWord(char, True) for char in alphabet])
        else:
            transcribed.append([TranscribedWord(word.text, word.confidence > _SURE) for word in decode(line, lexicon)])
    return transcribed


def as_transcribed(lines: list[CtcOutput], transcript: str) -> list[list[TranscribedWord]]:
    """Each line's words by the transcript. Words that both agree on anchor those between them."""
    read = [(row, text) for row, line in enumerate(lines) for text, _ in line.words]
    read_words = [text for _, text in read]
    given_words = transcript.split()
    matcher = SequenceMatcher(
        a=[_plain(word) for word in read_words],
        b=[_plain(word) for word in given_words],
        autojunk=len(given_words) > _MANY_WORDS,
    )
    placed: list[list[TranscribedWord]] = [[] for _ in lines]
    for _, read_start, read_end, given_start, given_end in matcher.get_opcodes():
        for row, word in _placed_stretch(read[read_start:read_end], given_words[given_start:given_end]):
            placed[row].append(word)
    placed = [_without_slips(words, line) for words, line in zip(placed, lines)]

    found = sum(len(word.text) for words in placed for word in words if word.trusted)
    shorter = min(sum(map(len, given_words)), sum(map(len, read_words)))
    if found <= _LEAST_FOUND * shorter:
        seen = " ".join(read_words)[:_QUOTED]
        raise SampleError(f"the transcript does not match the writing, which reads “{seen}”; correct it or remove it")
    return placed


def _plain(word: str) -> str:
    """`word` without case or accents, character for character."""
    return "".join((LATIN.base_of(char) or char).lower()[0] for char in word)


def _placed_stretch(read: list[_ReadWord], given: list[str]) -> list[tuple[int, TranscribedWord]]:
    """The words of one stretch, each with its line: the transcript's if the two are alike, else the reading's."""
    read_letters = _plain("".join(text for _, text in read))
    places = _places_in(read_letters, _plain("".join(given)))
    if places is None:
        return [(row, TranscribedWord(text, False)) for row, text in read]

    # A word goes to the line that its middle letter was read on.
    row_of_letter = np.repeat([row for row, _ in read], [len(text) for _, text in read])
    lengths = np.array([len(word) for word in given])
    middles = np.rint(places[first_letters(lengths) + lengths // 2]).astype(int)
    rows = row_of_letter[np.clip(middles, 0, len(read_letters) - 1)]
    return [(int(row), TranscribedWord(word, True)) for row, word in zip(rows, given)]


def _places_in(read: str, given: str) -> Array | None:
    """For each character of `given`, its fractional index in `read`; None if the two are not the same words."""
    if read == given:
        return np.arange(len(read), dtype=float)
    difference = abs(len(read) - len(given))
    if not read or not given or difference > _LENGTH_DIFFERENCE + _LENGTH_SHARE * len(given):
        return None
    matcher = SequenceMatcher(a=read, b=given, autojunk=len(given) > _MANY_CHARACTERS)
    is_short = max(len(read), len(given)) <= _SHORT_STRETCH and difference <= _SHORT_DIFFERENCE
    if matcher.ratio() < _ALIKE and not is_short:
        return None
    anchors = [
        (block.a + step, block.b + step) for block in matcher.get_matching_blocks() for step in range(block.size)
    ]
    in_read, in_given = np.array([(-1, -1), *anchors, (len(read), len(given))]).T
    return np.interp(np.arange(len(given)), in_given, in_read)


def _without_slips(words: list[TranscribedWord], line: CtcOutput) -> list[TranscribedWord]:
    """`words`, with those no longer trusted that the ink of `line` plainly does not say."""
    if not words:
        return words
    texts = [word.text for word in words]
    text = " ".join(texts)
    letter_losses = line.align(text)[[char != " " for char in text]]
    fits = [bool(letter_losses[start:end].mean() < _SLIP) for start, end in word_spans(texts)]
    return [TranscribedWord(word.text, word.trusted and fit) for word, fit in zip(words, fits)]
