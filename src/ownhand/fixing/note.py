"""Learning a note's hand from the note, and working out the edit of each line."""

from dataclasses import dataclass

import numpy as np

from ownhand.engines.mixes import ENGINES
from ownhand.engines.words import WordOptions, WrittenWord, in_a_row
from ownhand.errors import SampleError, TextError
from ownhand.fixing.changes import Planned
from ownhand.fixing.rewrite import Edit, rewritten
from ownhand.formats.pictures.image import Picture
from ownhand.hand.hand import Hand
from ownhand.ink import Ink
from ownhand.learning.lines import label_line, levelled_line
from ownhand.letters.normalising import normalise
from ownhand.progress import Progress
from ownhand.reading.page import RecognisedLine
from ownhand.scripts.text import named


@dataclass(frozen=True)
class Change:
    page: int
    line: int
    old: str
    new: str


def edits_of(
    pages: list[Ink | Picture],
    lines: list[tuple[int, RecognisedLine]],
    words: list[Planned],
    rng: np.random.Generator,
    progress: Progress | None,
) -> tuple[dict[int, Edit], list[Change]]:
    inks = [line.strokes() for _, line in lines]
    uncut = [levelled_line(line, pages[number]) for number, line in lines]
    found = {
        at: line and label_line(line, [word for word, _ in own]) for at, (own, line) in enumerate(zip(words, uncut))
    }
    samples = {at: sample for at, sample in found.items() if sample}
    todo = [at for at, own in enumerate(words) if any(new is not None for _, new in own)]
    if not todo:
        return {}, []
    if unclear := [at for at in todo if at not in samples]:
        raise SampleError(f"the line “{lines[unclear[0]][1].ctc.text}” is too unclear to change; use a sharper picture")
    hand = Hand.fit("", list(samples.values()), progress)
    replacements = " ".join(new for line in words for _, new in line if new)
    if unknown := sorted(set(replacements) - set(hand.characters + " ")):
        raise TextError(f"cannot write {named(unknown)}; choose another replacement")
    normalised, edits, changes = dict(zip(samples, normalise(list(samples.values())).inks)), {}, []
    for at in todo:
        number, line = lines[at]
        page, new = pages[number], {index: text for index, (_, text) in enumerate(words[at]) if text is not None}
        written = {index: (text, _phrase(text, hand, rng)) for index, text in new.items()}
        on_page = line.ink_on_page()[0]
        extent = None if isinstance(page, Ink) else np.array([[0, 0], page.pixels.shape[1::-1]])
        on_page = on_page if isinstance(page, Ink) else on_page.at(on_page.points / page.scale)
        edits[at] = rewritten(inks[at], on_page, samples[at], normalised[at], written, extent)
        row = sum(on == number for on, _ in lines[: at + 1])
        changes += [Change(number + 1, row, words[at][index][0].text, text) for index, text in new.items()]
    return edits, changes


def _phrase(text: str, hand: Hand, rng: np.random.Generator) -> WrittenWord | None:
    if not (words := text.split()):
        return None
    written = ENGINES["auto"](hand.model, words, WordOptions(rng, neatness=0.4))
    return in_a_row(written, [len(word) for word in words], hand.model.metrics.word_gap)
