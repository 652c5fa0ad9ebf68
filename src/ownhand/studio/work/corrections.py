"""Corrections from a screen that may be out of date. Each applies to what the user saw, or is refused.

An edit gives a hand with other lines or picks, and the old model. `apply` fits it once, after all the edits.
"""

from dataclasses import replace
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from ownhand import Hand
from ownhand.api.editing import picks_with
from ownhand.errors import OptionError, OwnhandError
from ownhand.learning.corrections import with_cut_moved, with_letter_dropped, with_text
from ownhand.letters.line import LabelledLine
from ownhand.scripts.text import clean
from ownhand.studio import documents, keeping
from ownhand.studio.work import snapshots


class DropLetter(BaseModel):
    kind: Literal["drop_letter"]
    line: str
    letter: str
    dropped: bool

    def applied(self, hand: Hand) -> Hand:
        line = line_of(hand, self.line)
        if self.letter not in line.letter_ids:
            raise OptionError("that letter's word was retyped meanwhile; try again")
        return _with_line(hand, with_letter_dropped(line, line.letter_ids.index(self.letter), self.dropped))


class Retype(BaseModel):
    """The edit from `seen` to `text`, made in the line as it is now."""

    kind: Literal["retype"]
    line: str
    seen: str
    text: str

    def applied(self, hand: Hand) -> Hand:
        line = line_of(hand, self.line)
        words = merged(self.seen.split(), clean(self.text).split(), line.words)
        return _with_line(hand, with_text(line, words))


class MoveCut(BaseModel):
    """Moves the cut at `point`, if it is still `between` the letters with those ids, and leaves each some ink."""

    kind: Literal["move_cut"]
    line: str
    point: int
    to: int
    between: tuple[str, str]

    def applied(self, hand: Hand) -> Hand:
        before = line_of(hand, self.line)
        letters = np.asarray(before.ink.letters)
        if self.between != tuple(before.letter_ids[letter] for letter in letters[self.point - 1 : self.point + 1]):
            raise OptionError("that cut has changed meanwhile; try again")
        after = with_cut_moved(before, self.point, self.to)
        if len(np.setdiff1d(letters, np.asarray(after.ink.letters))):
            raise OptionError("that would leave a letter with no ink; to remove a letter, correct the text")
        return _with_line(hand, after)


class RemoveLines(BaseModel):
    """A line stays out if its page is learned again. A whole sample does not, since it would be learned on purpose."""

    kind: Literal["remove_line", "remove_sample"]
    lines: list[str]

    def applied(self, hand: Hand) -> Hand:
        keys = {line_of(hand, key).key for key in self.lines}
        others = tuple(line for line in hand.samples if line.key not in keys)
        forgotten = hand.forgotten | keys if self.kind == "remove_line" else hand.forgotten
        return replace(hand, samples=others, forgotten=forgotten)


class Pick(BaseModel):
    """Without a `number`, the hand borrows the kind that suits it best."""

    kind: Literal["pick"]
    character: str
    number: int | None

    def applied(self, hand: Hand) -> Hand:
        return replace(hand, picks=picks_with(hand, self.character, self.number))


class PutBack(BaseModel):
    kind: Literal["put_back"]
    snapshot: str

    def applied(self, hand: Hand) -> Hand:
        return snapshots.put_back(hand, self.snapshot)


Edit = Annotated[DropLetter | Retype | MoveCut | RemoveLines | Pick | PutBack, Field(discriminator="kind")]


def apply(key: str, edits: list[Edit]) -> list[dict[str, Any]]:
    """Saves the hand with all the edits that still apply. Gives for each the edit to `undo` it, or its `error`."""
    steps: list[tuple[Hand, Hand] | OwnhandError] = []

    def edited(hand: Hand) -> Hand:
        saved = hand
        for edit in edits:
            try:
                after = edit.applied(hand)
                if not after.samples:
                    raise OptionError("a hand needs some writing; delete the whole hand instead")
            except OwnhandError as error:
                steps.append(error)
            else:
                steps.append((hand, after))
                hand = after
        return hand if hand is saved else hand.with_lines(list(hand.samples))

    keeping.change(key, edited)
    answers: list[dict[str, Any]] = []
    for edit, step in zip(edits, steps):
        if isinstance(step, OwnhandError):
            answers.append({"error": str(step)})
            continue
        answers.append({"undo": {"kind": "put_back", "snapshot": snapshots.take(key, *step)}})
        if isinstance(edit, PutBack):
            documents.erase(edit.snapshot)
    return answers


def line_of(hand: Hand, key: str) -> LabelledLine:
    for line in hand.samples:
        if line.key == key:
            return line
    raise OptionError("that line was removed meanwhile")


def _with_line(hand: Hand, corrected: LabelledLine) -> Hand:
    key = corrected.key
    return replace(hand, samples=tuple(corrected if line.key == key else line for line in hand.samples))


class _WordEdit(NamedTuple):
    """`words` take the place of those from `start` up to `end`."""

    start: int
    end: int
    words: tuple[str, ...]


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
