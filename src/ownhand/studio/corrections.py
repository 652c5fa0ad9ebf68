"""Corrections from a screen that may be out of date. Each applies to what the user saw, or is refused."""

from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

import ownhand
from ownhand import Hand
from ownhand.errors import OptionError
from ownhand.learning.corrections import with_cut_moved, with_text
from ownhand.letters.line import LabelledLine
from ownhand.scripts.text import clean


class _WordEdit(NamedTuple):
    """`words` take the place of those from `start` up to `end`."""

    start: int
    end: int
    words: tuple[str, ...]


def retype(hand: Hand, line: str, text: str, seen: str | None) -> Hand:
    """Makes the edit from `seen` to `text` in the line as it is now. Ink that was dropped stays dropped."""
    before = _line_of(hand, line)
    typed = clean(text).split()
    words = typed if seen is None else merged(seen.split(), typed, before.words)
    after = _with_drops_of(before, with_text(before, words))
    return Hand.fit(hand.name, [after if other is before else other for other in hand.samples])


def move_cut(hand: Hand, line: str, point: int, to: int, between: tuple[str, str] | None) -> Hand:
    """Moves the cut at `point`, if it is still `between` the letters with those ids, and leaves each some ink."""
    before = _line_of(hand, line)
    after = with_cut_moved(before, point, to)
    letters = np.asarray(before.ink.letters)
    neighbours = tuple(before.letter_ids[letter] for letter in letters[point - 1 : point + 1])
    if between is not None and between != neighbours:
        raise OptionError("that cut has changed meanwhile; try again")
    if len(np.setdiff1d(letters, np.asarray(after.ink.letters))):
        raise OptionError("that would leave a letter with no ink; to remove a letter, correct the text")
    return ownhand.move_cut(hand, line, point, to)


def merged(seen: list[str], typed: list[str], present: list[str]) -> list[str]:
    """A three-way merge: `seen` with the edits that made `typed`, and those that made `present`."""
    words: list[str] = []
    position = 0
    last_start = None
    for edit in sorted(_edits(seen, typed) | _edits(seen, present)):
        if edit.start < position or edit.start == last_start:
            raise OptionError(f"that word was changed meanwhile, and the line now says “{' '.join(present)}”")
        words += [*seen[position : edit.start], *edit.words]
        position = edit.end
        last_start = edit.start
    return words + seen[position:]


def _edits(old: list[str], new: list[str]) -> set[_WordEdit]:
    """The edits from `old` to `new`. Where as many words go as come, each is an edit of its own."""
    edits = set()
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        words = tuple(new[new_start:new_end])
        if len(words) == end - start:
            edits |= {_WordEdit(at, at + 1, (word,)) for at, word in enumerate(words, start) if word != old[at]}
        elif action != "equal":
            edits.add(_WordEdit(start, end, words))
    return edits


def _with_drops_of(before: LabelledLine, after: LabelledLine) -> LabelledLine:
    """`after`, in which a letter is also dropped if most of its ink was dropped `before`."""
    was_dropped = np.isin(np.asarray(before.ink.letters), before.dropped)
    letters = np.asarray(after.ink.letters)
    candidates = np.unique(letters[was_dropped]).tolist()
    inherited = {letter for letter in candidates if letter >= 0 and was_dropped[letters == letter].mean() > 0.5}
    return replace(after, dropped=tuple(sorted(inherited.union(after.dropped))))


def _line_of(hand: Hand, key: str) -> LabelledLine:
    lines = {line.key: line for line in hand.samples}
    if key not in lines:
        raise OptionError("that line was removed meanwhile")
    return lines[key]
