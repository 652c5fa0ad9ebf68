"""Sharing a transcript out among the lines of a sample, whatever its line breaks and slips."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from ownhand.errors import SampleError
from ownhand.ink import Array
from ownhand.reading.alphabets import alphabets_in
from ownhand.reading.ctc import CROSSED_OUT, CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon_for
from ownhand.scripts import LATIN
from ownhand.scripts.text import first_letters, word_spans

# The least confidence in a word that has no transcript, on a hard page and on an easy one, by their mean confidence.
# Each letter is checked again, but a hand that is hard to read fools that check in the same ways as the recogniser.
_PAGE_CONFIDENCES, _SURE = (0.5, 0.75), (0.8, 0.35)
_ALIKE = 0.45  # share of characters that a stretch of reading and of transcript must have in common
_SLIP = 5.5  # mean loss of log-probability for each character, above which the page says another word
_SURELY_OTHER = 0.9  # the confidence in that other word at which it is learned in place of the transcript's
_SHORTEST_SLIP = 3  # characters; in a shorter word, one odd letter may be read surely and wrongly
_LEAST_FOUND = 0.25  # of the shorter of reading and transcript; with less, the transcript is of something else
_SHORT_STRETCH = 6  # characters; so few may all be misread, and need only be about as many in both
_SHORT_DIFFERENCE = 2  # characters by which short stretches may differ in length
_LENGTH_DIFFERENCE = 3  # characters by which any others may differ
_LENGTH_SHARE = 0.2  # and this share of the transcript's besides
# Past these sizes, matching ignores the commonest items (difflib's `autojunk`), or it would be slow.
_MANY_WORDS = 3000
_MANY_CHARACTERS = 2000
_QUOTED = 40  # characters of the reading that a refusal shows

_TELLS_CASE = set(LATIN.small_letters) - set("".join(LATIN.twins))
_CASE_CONTEXT = 4  # letters that the case of its line and page counts as, in deciding a word's
_TELLING_LINE = 10  # such letters, for a line to show whether it is in capitals
_STRAY_CAPITALS = 0.1  # share of them that may be read as capitals in a line of small letters

# A crossing-out stands for as many letters as would fill it.
_LETTER_FRAMES = 2.5  # the usual width of a letter
_BESIDE_A_MARK = 1.5  # letter widths from its end to the middle of the next letter
_LONGEST_MARK = 12  # letters; more room than that is bare paper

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
    decoded = [decode(line, lexicon) for line in lines]
    confidences = [word.confidence for words in decoded for word in words]
    sure = float(np.interp(sum(confidences) / max(len(confidences), 1), _PAGE_CONFIDENCES, _SURE))
    transcribed = []
    for line, line_words, alphabet in zip(lines, decoded, alphabets):
        if alphabet:
            transcribed.append([TranscribedWord(char, True) for char in alphabet])
        else:
            words = [TranscribedWord(word.text, word.confidence > sure) for word in line_words]
            transcribed.append(_with_marks(words, line))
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
    return [_with_marks(words, line) for words, line in zip(_in_case_of_ink(placed, lines), lines)]


def _with_marks(words: list[TranscribedWord], line: CtcOutput) -> list[TranscribedWord]:
    marked = list(words)
    for index, mark in marks_among(words, line):
        marked.insert(index, mark)
    return marked


def marks_among(words: list[TranscribedWord], line: CtcOutput) -> list[tuple[int, TranscribedWord]]:
    """An untrusted word for each crossing-out and bullet, so that its ink is not cut into the letters of `words`.

    Each comes with the index at which to insert it, the last first.
    """
    if not words or not line.marks:
        return []
    letter_frames = line.letter_frames
    letter_width = float(np.median(np.diff(letter_frames))) if len(letter_frames) > 1 else _LETTER_FRAMES
    bounds = np.r_[-_BESIDE_A_MARK * letter_width, letter_frames, len(line.scores) + _BESIDE_A_MARK * letter_width]
    word_edges = np.cumsum([0, *(len(word.text) for word in words)])
    found = []
    for mark in reversed(line.marks):
        before = int(np.searchsorted(letter_frames, mark.frame))
        room = (bounds[before + 1] - bounds[before]) / letter_width - 2 * _BESIDE_A_MARK
        length = int(np.clip(round(room), 1, _LONGEST_MARK)) if mark.kind == CROSSED_OUT else 1
        index = int(np.abs(word_edges / word_edges[-1] * len(letter_frames) - before).argmin())
        found.append((index, TranscribedWord(mark.kind * length, False)))
    return found


def _in_case_of_ink(placed: list[list[TranscribedWord]], lines: list[CtcOutput]) -> list[list[TranscribedWord]]:
    """The words, in capitals where the page has them so. People who write in capitals do not type in them."""
    counts = [_capitals_read(words, line) for words, line in zip(placed, lines)]
    page_share = _share_of_capitals(np.vstack(counts))
    line_shares = [_share_of_capitals(line) for line in counts if line[:, 1].sum() >= _TELLING_LINE]
    if page_share > 0.5 and min(line_shares, default=0) > _STRAY_CAPITALS:  # the small letters were all misread
        return [[_capitalised(word) for word in words] for words in placed]
    cased = []
    for words, word_counts in zip(placed, counts):
        around = (page_share + _share_of_capitals(word_counts)) / 2
        capitals, letters = word_counts.T
        in_capitals = (capitals + _CASE_CONTEXT * around) / (letters + _CASE_CONTEXT) > 0.5
        cased.append([_capitalised(word) if is_so else word for word, is_so in zip(words, in_capitals)])
    return cased


def _capitals_read(words: list[TranscribedWord], line: CtcOutput) -> Array:
    """For each word (n, 2): how many of its small letters were read as capitals, and how many were read at all.

    Letters such as `s` and `o`, whose capitals have the same shape, tell nothing and are not counted.
    """
    given = "".join(word.text for word in words)
    read = line.text.replace(" ", "")
    word_of_letter = np.repeat(np.arange(len(words)), [len(word.text) for word in words])
    counts = np.zeros((len(words), 2))
    matcher = SequenceMatcher(a=_plain(read), b=_plain(given), autojunk=len(given) > _MANY_CHARACTERS)
    for block in matcher.get_matching_blocks():
        for step in range(block.size):
            if given[block.b + step] in _TELLS_CASE:
                counts[word_of_letter[block.b + step]] += read[block.a + step].isupper(), 1
    return counts


def _share_of_capitals(counts: Array) -> float:
    capitals, letters = counts.sum(0)
    return float(capitals / (letters + 1))


def _capitalised(word: TranscribedWord) -> TranscribedWord:
    """Letter for letter, so `ß` stays as it is."""
    return replace(word, text="".join(char.upper() if len(char.upper()) == 1 else char for char in word.text))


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
    """`words`, with those no longer trusted that the ink of `line` plainly does not say.

    Where it plainly says another word, as when the writer swapped two digits, that word is taken instead.
    """
    if not words:
        return words
    texts = [word.text for word in words]
    text = " ".join(texts)
    letter_losses = line.align(text)[[char != " " for char in text]]
    fits = [bool(letter_losses[start:end].mean() < _SLIP) for start, end in word_spans(texts)]
    read = line.words if len(line.words) == len(words) else [("", 0.0)] * len(words)
    checked = []
    for word, fit, (seen, confidence) in zip(words, fits, read):
        can_be_read = len(word.text) >= _SHORTEST_SLIP and set(word.text) <= set(line.alphabet)
        if not fit and can_be_read and confidence > _SURELY_OTHER:
            checked.append(TranscribedWord(seen, True))
        else:
            checked.append(replace(word, trusted=word.trusted and fit))
    return checked
