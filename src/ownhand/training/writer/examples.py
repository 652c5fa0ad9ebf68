"""Each writer's letters as tokens, for the neural writer to learn from."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ownhand.corpora.corpus import by_writer, group_by
from ownhand.corpora.labelling import split_words
from ownhand.corpora.normalising import upright_characters
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.cutting.labeller import confidence_in
from ownhand.engines.neural.tokens import LetterTokens, tokens_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level
from ownhand.learning.printed import handwritten
from ownhand.letters.extraction import Letter, letters_in
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.letters.normalising import normalise
from ownhand.scripts import LATIN

SINGLE_CHARACTERS = Origin(Medium.PEN, "words of single characters")
_ROW = 24  # single characters that are read at a time
_WORD_END_ODDS = 0.22  # after each single character
_TALL = 1.5  # x-heights: a character whose zone reaches higher is sized with the capitals
_WORST_LINES = 0.1  # share of each corpus's lines that is left out, since a wrong label makes a low confidence


@dataclass(frozen=True, eq=False)
class Example:
    """All that one person wrote, and the number of the line that each letter is from."""

    origin: Origin
    tokens: LetterTokens
    line_numbers: Array


def _example(origin: Origin, lines: list[LetterTokens]) -> Example:
    line_numbers = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return Example(origin, LetterTokens.chain(lines), line_numbers)


def well_cut_writers(lines: list[LabelledLine], rows_of_words: set[str]) -> list[list[LabelledLine]]:
    """Each writer's handwritten lines, less those that were cut worst. Rows of single words are taken apart again."""
    writers = []
    for corpus in group_by(lines, lambda line: line.origin.name):
        least = np.quantile([line.confidence.mean() for line in corpus], _WORST_LINES)
        writers += by_writer(line for line in corpus if line.confidence.mean() >= least)
    writers = [
        [word for line in written for word in split_words(line)] if written[0].origin.name in rows_of_words else written
        for written in map(handwritten, writers)
        if written
    ]
    return [written for written in writers if written]


def _example_of_writer(lines: list[LabelledLine]) -> Example:
    inks = normalise(lines).inks
    letters = [letters_in(ink, line.text, line.confidence)[0] for line, ink in zip(lines, inks)]
    return _example(lines[0].origin, [tokens_of(found, line.text) for line, found in zip(lines, letters)])


def examples_of_writers(writers: list[list[LabelledLine]]) -> list[Example]:
    return map_on_all_cores(_example_of_writer, writers, batch=10)


def examples_of_characters(characters: list[LabelledLine], seed: int) -> list[Example]:
    """Numbers, codes and nonsense words, for the digits, capitals and signs that prose lacks."""
    writers = list(enumerate(upright_characters(characters)))
    return map_on_all_cores(partial(_example_of_characters, seed), writers, batch=10)


def _company(char: str, rng: np.random.Generator) -> str:
    """Whether a character is set among digits, capitals or small letters. A sign may keep any company."""
    if char.isalnum():
        return "digits" if char.isdigit() else "capitals" if char.isupper() else "small letters"
    return str(rng.choice(["digits", "capitals", "small letters"], p=[0.5, 0.25, 0.25]))


def _example_of_characters(seed: int, numbered: tuple[int, list[LabelledLine]]) -> Example:
    number, characters = numbered
    rng = np.random.default_rng([seed, number])
    gap = rng.uniform(0.12, 0.45)  # x-heights
    capital_size = np.exp(rng.normal(0, 0.1))
    shuffled = [characters[index] for index in rng.permutation(len(characters))]
    rows = [
        _row_of_words(group[start : start + _ROW], gap, capital_size, rng)
        for group in group_by(shuffled, lambda character: _company(character.text, rng))
        for start in range(0, len(group), _ROW)
    ]
    return _example(SINGLE_CHARACTERS, rows)


def _row_of_words(
    characters: list[LabelledLine], gap: float, capital_size: float, rng: np.random.Generator
) -> LetterTokens:
    """Lengths are in x-heights."""
    inks, text, left = [], "", 0.0
    for character in characters:
        size = (capital_size if LATIN.zones[character.text].top > _TALL else 1) * rng.normal(1, 0.03)
        points = character.ink.points * size + [0, rng.normal(0, 0.035)]
        left += gap + rng.normal(0, 0.05) + (0 if character.text.isalnum() else 0.1)
        inks.append(character.ink.at(points + np.array([left - points[:, 0].min(), 0])))
        ends_word = rng.random() < _WORD_END_ODDS
        text += character.text + " " * ends_word
        left += np.ptp(points[:, 0]) + 0.8 * ends_word

    letter_of_point = np.repeat(np.arange(len(inks)), [len(ink.points) for ink in inks])
    row = level(Ink.chain(inks))
    confidence = np.sqrt(confidence_in(replace(row, letters=letter_of_point), text))  # no word helps it here
    letters = [
        Letter(character.text, ink, confidence=float(confidence[index]), place=(0, index))
        for index, (character, ink) in enumerate(zip(characters, inks))
    ]
    return tokens_of(letters, text)
