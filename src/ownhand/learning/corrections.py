"""A writer's corrections to one line."""

import hashlib
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from ownhand.cutting.cuts import cut
from ownhand.errors import OptionError, SampleError
from ownhand.letters.line import VOUCHED, LabelledLine
from ownhand.scripts.text import word_spans

_LONGEST_TEXT = 1000  # characters; no line holds more


def with_letter_dropped(line: LabelledLine, index: int, is_dropped: bool) -> LabelledLine:
    dropped = {*line.dropped, index} if is_dropped else {*line.dropped} - {index}
    return replace(line, dropped=tuple(sorted(dropped)), corrected=True)


def with_text(line: LabelledLine, words: list[str]) -> LabelledLine:
    """`line` cut again as `words`. Words that have not changed keep their letters' ids and their corrections.

    Ink that was dropped stays dropped, whatever letter it has become.
    """
    text = " ".join(words)
    result = cut(line.ink, text) if 0 < len(text) <= _LONGEST_TEXT else None
    if result is None:
        raise SampleError("that text cannot be fitted to this line's ink; type just what the line says")
    letters = np.array(result[0].letters)
    confidence = result[1].astype(np.float32)
    numbers = _fresh_numbers(line, text, len(confidence))
    old_letters = np.asarray(line.ink.letters)
    old_numbers = line.letter_numbers or tuple(range(len(line.confidence)))

    dropped = []
    for old, new in _unchanged_letters(line.words, words):
        shift = new.start - old.start
        numbers[new] = old_numbers[old]
        dropped += [index + shift for index in line.dropped if old.start <= index < old.stop]
        if line.corrected:
            in_words = (old_letters >= old.start) & (old_letters < old.stop)
            letters[in_words] = old_letters[in_words] + shift
            confidence[new] = np.maximum(confidence[new], line.confidence[old])
    was_dropped = np.isin(old_letters, line.dropped)
    dropped += [letter for letter in set(letters[was_dropped].tolist()) if was_dropped[letters == letter].mean() > 0.5]
    return replace(
        line,
        text=text,
        ink=replace(line.ink, letters=letters),
        confidence=confidence,
        dropped=tuple(sorted(set(dropped))),
        corrected=True,
        letter_numbers=tuple(numbers),
    )


def _unchanged_letters(old_words: list[str], new_words: list[str]) -> list[tuple[slice, slice]]:
    """For each run of words that both texts have, its letters in the old one and in the new."""
    old_spans, new_spans = word_spans(old_words), word_spans(new_words)
    blocks = SequenceMatcher(None, old_words, new_words, autojunk=False).get_matching_blocks()
    return [
        (slice(old_spans[old][0], old_spans[old + size - 1][1]), slice(new_spans[new][0], new_spans[new + size - 1][1]))
        for old, new, size in blocks
        if size
    ]


def _fresh_numbers(line: LabelledLine, text: str, count: int) -> list[int]:
    """Numbers that no letter of the line has had, yet are the same whenever this edit is made."""
    first = int.from_bytes(hashlib.sha256(f"{line.letter_ids} {text}".encode(errors="replace")).digest()[:6])
    return list(range(first, first + count))


def with_cut_moved(line: LabelledLine, point: int, to: int) -> LabelledLine:
    """Moves the cut that lies just before one point, so that it lies just before another."""
    letters = np.array(line.ink.letters)
    if not (0 < point < len(letters) and 0 <= to <= len(letters)) or letters[point - 1] == letters[point]:
        raise OptionError("there is no cut there now; reload the hand")
    before, after = letters[point - 1], letters[point]
    confidence = line.confidence.copy()
    confidence[[before, after]] = VOUCHED
    if to > point:
        letters[point:to] = before
    else:
        letters[to:point] = after
    return replace(line, ink=replace(line.ink, letters=letters), confidence=confidence, corrected=True)
