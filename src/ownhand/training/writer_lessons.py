"""Words for the neural writer to learn from, by writer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from ownhand.cutting.cuts import belief_in, look
from ownhand.cutting.view import view_of
from ownhand.engines.neural.tokens import LetterTokens, tokens_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level
from ownhand.letters.extraction import Letter, letters_in
from ownhand.letters.normalising import normalise
from ownhand.scripts import LATIN
from ownhand.training import corpus
from ownhand.training.cutting import Writer, single_words, upright_characters

SINGLES = "singles"  # the source of words that were made up from single characters
_ROW = 24  # single characters read at a time


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that one person wrote, and the line that each letter is from."""

    source: str
    tracks: LetterTokens
    lines: Array


def _lesson(source: str, lines: list[LetterTokens]) -> Lesson:
    return Lesson(
        source, LetterTokens.chain(lines), np.repeat(np.arange(len(lines)), [len(line.belief) for line in lines])
    )


def lesson_of(writer: Writer) -> Lesson:
    pieced = writer.source.endswith("words")
    samples = [word for line in writer.lines for word in single_words(line)] if pieced else writer.lines
    found = [letters_in(ink, own.text, own.belief)[0] for own, ink in zip(samples, normalise(samples).inks)]
    return _lesson(writer.source, [tokens_of(letters, own.text) for own, letters in zip(samples, found)])


def single_lessons(data: Path, rng: np.random.Generator) -> Iterator[Lesson]:
    """Numbers, codes and nonsense words, for the digits, capitals and signs that prose lacks."""
    for own in upright_characters(data):
        company = rng.choice(list("9Aa"), len(own), p=[0.5, 0.25, 0.25])  # that each sign keeps
        kinds = [_kind(record.text, kind) for record, kind in zip(own, company)]
        order = sorted(rng.permutation(len(own)), key=kinds.__getitem__)
        gap, size, rows = rng.uniform(0.12, 0.45), np.exp(rng.normal(0, 0.1)), []
        for _, group in groupby(order, kinds.__getitem__):
            records = [own[at] for at in group]
            rows += [_row(records[at : at + _ROW], gap, size, rng) for at in range(0, len(records), _ROW)]
        yield _lesson(SINGLES, rows)


def _kind(char: str, otherwise: str) -> str:
    return "9" if char.isdigit() else "A" if char.isupper() else "a" if char.islower() else otherwise


def _row(records: list[corpus.Record], gap: float, size: float, rng: np.random.Generator) -> LetterTokens:
    inks, text, left = [], "", 0.0
    for record in records:
        points = record.ink.points * (size if LATIN.zones[record.text].top > 1.5 else 1)
        points = points * rng.normal(1, 0.03) + [0, rng.normal(0, 0.035)]
        left += gap + rng.normal(0, 0.05) + 0.1 * (not record.text.isalnum())
        inks.append(record.ink.at(points + np.array([left - points[:, 0].min(), 0])))
        text += record.text + " " * (rng.random() < 0.22)
        left += np.ptp(points[:, 0]) + 0.8 * text.endswith(" ")
    labels = np.repeat(np.arange(len(inks)), [len(ink.points) for ink in inks])
    beliefs = belief_in(text, labels, look(view_of(level(Ink.chain(inks)), len(text)))[0])
    letters = [
        Letter(record.text, ink, belief=float(np.sqrt(belief)), place=(0, at))  # no word helps the labeller here
        for at, (record, ink, belief) in enumerate(zip(records, inks, beliefs))
    ]
    return tokens_of(letters, text)
