"""Sharing a transcript out among the lines of a sample, whatever its line breaks and slips."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from ownhand.errors import SampleError
from ownhand.reading.alphabets import alphabets_in
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon_for
from ownhand.scripts import LATIN

_SURE = 0.4  # the least confidence in a word that has no transcript; each of its letters is checked again
_ALIKE = 0.45  # share of characters that a stretch of reading and of transcript must have in common
_SLIP = 5.5  # mean loss of log-probability for each character, above which the page says another word
_LEAST_FOUND = 0.25  # of the shorter of reading and transcript


@dataclass(frozen=True)
class TranscribedWord:
    """A word on the page. One that is not trusted still takes up its ink, but nothing is learned from it."""

    text: str
    trusted: bool


def as_read(lines: list[CtcOutput]) -> list[list[TranscribedWord]]:
    """Each line's words by the recogniser alone."""
    lexicon = lexicon_for("auto", lines)
    alphabets = alphabets_in([line.text for line in lines])
    return [
        [TranscribedWord(char, True) for char in alphabet]
        if alphabet
        else [TranscribedWord(w.text, w.confidence > _SURE) for w in decode(line, lexicon)]
        for line, alphabet in zip(lines, alphabets)
    ]


def _plain(word: str) -> str:
    return "".join((LATIN.base_of(char) or char).lower()[0] for char in word)


def as_transcribed(lines: list[CtcOutput], transcript: str) -> list[list[TranscribedWord]]:
    """Each line's words by the transcript. Words that both agree on anchor those between them."""
    read = [(row, text) for row, line in enumerate(lines) for text, _ in line.words]
    given = transcript.split()
    placed: list[list[TranscribedWord]] = [[] for _ in lines]
    matcher = SequenceMatcher(None, [_plain(text) for _, text in read], list(map(_plain, given)), len(given) > 3000)
    for _, start, end, first, last in matcher.get_opcodes():
        for row, word in _stretch(read[start:end], given[first:last]):
            placed[row].append(word)
    placed = [_without_slips(words, line) for words, line in zip(placed, lines)]
    found = sum(len(word.text) for words in placed for word in words if word.trusted)
    if found <= _LEAST_FOUND * min(sum(map(len, given)), sum(len(text) for _, text in read)):
        seen = " ".join(text for _, text in read)[:40]
        raise SampleError(f"the transcript does not match the writing, which reads “{seen}”; correct it or remove it")
    return placed


def _stretch(read: list[tuple[int, str]], given: list[str]) -> list[tuple[int, TranscribedWord]]:
    """The words of one stretch, each with its line: the transcript's if the two are alike, else the reading's."""
    ours, theirs = "".join(_plain(text) for _, text in read), _plain("".join(given))
    rows = np.repeat([row for row, _ in read], [len(text) for _, text in read])
    if ours == theirs:
        places = np.arange(len(ours), dtype=float)
    else:
        matcher = SequenceMatcher(None, ours, theirs, len(theirs) > 2000)
        short = max(len(ours), len(theirs)) <= 6 and abs(len(ours) - len(theirs)) <= 2
        unequal = abs(len(ours) - len(theirs)) > 3 + 0.2 * len(theirs)
        if not ours or not theirs or unequal or (matcher.ratio() < _ALIKE and not short):
            return [(row, TranscribedWord(text, False)) for row, text in read]
        pairs = [(b + i, a + i) for a, b, size in matcher.get_matching_blocks() for i in range(size)]
        at_theirs, at_ours = np.array([(-1, -1), *pairs, (len(theirs), len(ours))]).T
        places = np.interp(np.arange(len(theirs)), at_theirs, at_ours)
    sizes = np.array([len(word) for word in given])
    middles = np.clip(np.rint(places[np.cumsum(sizes) - (sizes + 1) // 2]).astype(int), 0, len(ours) - 1)
    return [(int(row), TranscribedWord(word, True)) for row, word in zip(rows[middles], given)]


def _without_slips(words: list[TranscribedWord], line: CtcOutput) -> list[TranscribedWord]:
    if not words:
        return words
    losses = line.align(" ".join(word.text for word in words))
    starts = np.cumsum([0] + [len(word.text) + 1 for word in words])
    fits = [losses[start : start + len(word.text)].mean() < _SLIP for start, word in zip(starts, words)]
    return [TranscribedWord(word.text, word.trusted and bool(fit)) for word, fit in zip(words, fits)]
