"""Learning a note's hand from the note, and working out the edit of each line."""

from dataclasses import dataclass, replace

import numpy as np

from ownhand.engines.mixes import ENGINES
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions, in_a_row
from ownhand.errors import SampleError, TextError
from ownhand.fixing.changes import PlannedWord
from ownhand.fixing.pages import ink_in_pixels
from ownhand.fixing.rewrite import Edit, NewWord, rewritten
from ownhand.formats.pictures.image import Picture
from ownhand.hand.hand import Hand
from ownhand.ink import Ink
from ownhand.ink.geometry import lean
from ownhand.ink.pressure import Motion
from ownhand.learning.lines import label_line, levelled_line
from ownhand.letters.line import LabelledLine
from ownhand.letters.measuring import measure_lines
from ownhand.progress import Progress
from ownhand.reading.lines import RecognisedLine
from ownhand.scripts.text import named

_NEATNESS = 0.4  # of new words, which should be no tidier than their neighbours; chosen by trial

NoteLines = list[tuple[int, RecognisedLine]]
"""Every line of a note, each after the index of its page."""


@dataclass(frozen=True)
class Change:
    """One word that `fix` replaced. Pages, and the lines of each, are counted from 1."""

    page: int
    line: int
    old: str
    new: str


def changes_of(lines: NoteLines, plans: list[list[PlannedWord]]) -> list[Change]:
    changes = []
    page_of_line = [page for page, _ in lines]
    for index, (page, plan) in enumerate(zip(page_of_line, plans)):
        row = index - page_of_line.index(page)
        changes += [Change(page + 1, row + 1, word.old.text, word.new) for word in plan if word.new is not None]
    return changes


def edits_of(
    pages: list[Ink | Picture],
    lines: NoteLines,
    plans: list[list[PlannedWord]],
    rng: np.random.Generator,
    progress: Progress | None,
) -> dict[int, Edit]:
    """The edit of each line that has a word to replace, by the line's index."""
    to_edit = [index for index, plan in enumerate(plans) if any(word.new is not None for word in plan)]
    if not to_edit:
        return {}
    labelled = _labelled_lines(pages, lines, plans)
    for index in to_edit:
        if index not in labelled:
            _, unclear = lines[index]
            raise SampleError(f"the line “{unclear.ctc.text}” is too unclear to change; use a sharper picture")

    measured = measure_lines(list(labelled.values()))
    hand = Hand("", (), HandModel.fit_measured(measured, progress))
    new_text = " ".join(word.new for plan in plans for word in plan if word.new)
    if unknown := sorted(set(new_text) - set(hand.characters + " ")):
        raise TextError(f"cannot write {named(unknown)}; choose another replacement")

    normalised = dict(zip(labelled, measured.inks))
    edits = {}
    for index in to_edit:
        page_index, line = lines[index]
        page = pages[page_index]
        texts = enumerate(word.new for word in plans[index])
        new_words = {word: _written(text, hand, rng) for word, text in texts if text is not None}
        on_page = line.ink_on_page()[0] if isinstance(page, Ink) else ink_in_pixels(line, page)
        edits[index] = rewritten(page, on_page, labelled[index], normalised[index], new_words)
    return edits


def _labelled_lines(
    pages: list[Ink | Picture], lines: NoteLines, plans: list[list[PlannedWord]]
) -> dict[int, LabelledLine]:
    """Those lines that can be cut into the letters of their old words, by their indices."""
    labelled = {}
    for index, ((page_index, line), plan) in enumerate(zip(lines, plans)):
        uncut = levelled_line(line, pages[page_index])
        cut = label_line(uncut, [word.old for word in plan]) if uncut else None
        if cut:
            labelled[index] = cut
    return labelled


def _written(text: str, hand: Hand, rng: np.random.Generator) -> NewWord:
    """A replacement, which may be several words or none."""
    words = text.split()
    if not words:
        return NewWord(text, None)
    written = ENGINES["auto"](hand.model, words, WordOptions(rng, neatness=_NEATNESS))
    row = in_a_row(written, [len(word) for word in words], hand.model.metrics.word_gap)
    if pressure := hand.model.pressure:
        leaning = row.ink.at(lean(row.ink.points, hand.model.metrics.slant))
        width, tone = pressure.width_and_tone(leaning, Motion.of(leaning))
        row = replace(row, ink=replace(row.ink, width=width, tone=tone))
    return NewWord(text, row)
