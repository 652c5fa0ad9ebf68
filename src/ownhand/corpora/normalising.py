"""Bringing recordings from many devices to the units that the models work in."""

from dataclasses import replace

import numpy as np

from ownhand.corpora.corpus import Unit, by_writer, group_by
from ownhand.ink import Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import despike, lean, level, resample, slant_of, smooth
from ownhand.letters.line import LabelledLine
from ownhand.scripts import LATIN

_WORDS_IN_A_ROW = 4  # single words that are set side by side to make a line
_WORD_GAP = 1.9  # core heights between them
_LEAST_POINTS = 8  # for each character of a word; a coarser recording has lost its shapes
_SHORTEST_LINE = 4  # characters; a shorter line cannot be levelled
_STEMMED = "BDEFHILPRTbdhklpt!|[]"  # characters whose stems show the writer's slant


def levelled_lines(items: list[LabelledLine], unit: Unit) -> list[LabelledLine]:
    """Pen lines, levelled and in core heights. A writer's single words are set side by side."""
    if unit == Unit.LINE:
        return [replace(line, ink=level(despike(line.ink))) for line in items if len(line.text) >= _SHORTEST_LINE]
    words = [word for word in items if len(word.text) > 1 and len(word.ink.points) > _LEAST_POINTS * len(word.text)]
    return [
        _row_of_words(written[start : start + _WORDS_IN_A_ROW])
        for written in group_by(words, lambda word: word.origin)
        for start in range(0, len(written) - _WORDS_IN_A_ROW + 1, _WORDS_IN_A_ROW)
    ]


def _row_of_words(words: list[LabelledLine]) -> LabelledLine:
    inks, left = [], 0.0
    for word in words:
        ink = level(word.ink)
        inks.append(ink.at(ink.points + np.array([left, 0])))
        left = inks[-1].points[:, 0].max() + _WORD_GAP
    return replace(words[0], text=" ".join(word.text for word in words), ink=level(Ink.chain(inks)))


def placed_characters(characters: list[LabelledLine]) -> list[LabelledLine]:
    """Single characters in x-heights. They were recorded with no baseline, so each is fitted into its usual zone."""
    placed = []
    for character in characters:
        if zone := LATIN.zones.get(character.text):
            points = character.ink.points
            width, height = np.maximum(np.ptp(points, axis=0), 1e-3)
            scale = min((zone.top - zone.bottom) / height, zone.widest / width)
            centred = (points - points.min(0) - [0, height / 2]) * scale
            in_zone = centred - [0, (zone.top + zone.bottom) / 2]
            placed.append(replace(character, ink=resample(character.ink.at(in_zone), LETTER_STEP)))
    return placed


def upright_characters(placed: list[LabelledLine]) -> list[list[LabelledLine]]:
    """Each known writer's placed characters, smoothed, with the slant of their stems taken out."""
    writers = []
    for characters in by_writer(placed):
        slant = slant_of(Ink.chain([character.ink for character in characters if character.text in _STEMMED]))
        inks = [smooth(character.ink.at(lean(character.ink.points, -slant)), 3) for character in characters]
        writers.append([replace(character, ink=ink) for character, ink in zip(characters, inks)])
    return writers


def row_of_characters(placed: list[LabelledLine], rng: np.random.Generator) -> LabelledLine:
    """Placed characters as a levelled line whose cuts are known. Its text has no spaces, though its ink may."""
    inks, left = [], 0.0  # x-heights
    for character in placed:
        points = character.ink.points * rng.uniform(0.85, 1.15, 2) + [left, rng.normal(0, 0.06)]
        inks.append(character.ink.at(points))
        space = 0.8 if rng.random() < 0.15 else 0
        left = points[:, 0].max() + rng.uniform(-0.05, 0.5) + space
    letters = np.repeat(np.arange(len(inks)), [len(ink.points) for ink in inks])
    text = "".join(character.text for character in placed)
    return replace(placed[0], text=text, ink=replace(level(Ink.chain(inks)), letters=letters))
