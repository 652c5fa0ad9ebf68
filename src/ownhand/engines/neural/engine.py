"""Writing words with the network. Accents, and rare signs, come from the hand's forms."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ownhand.engines.model import HandModel
from ownhand.engines.neural.decoding import knots_for
from ownhand.engines.neural.tokens import LetterTokens, codes_of, tokens_of
from ownhand.engines.spline.forms.accents import floating, loses_its_dot, marks_of, places_of
from ownhand.engines.spline.forms.composition import ACCENTED
from ownhand.engines.spline.synthesis import assembly as spline
from ownhand.engines.words import STEP, WrittenWord, divided, in_a_row
from ownhand.ink import Ink
from ownhand.ink.geometry import extents
from ownhand.ink.knots import through
from ownhand.letters.extraction import letters_in, sides_of
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

_BATCH = 384  # words at a time
_GAPS, _AROUND_SIGNS = (0.16, 0.48), 0.36  # x-heights
_DOT = 0.065  # x-heights across and down
_KNOWN = re.escape(LATIN.common + "’”" + ACCENTED)
_RUNS = re.compile(f"([{_KNOWN}]{{1,24}})|[^{_KNOWN}]+")  # longer words are rare, and would hold up their batch
_SHOWN = (
    "The quick brown fox jumps over the lazy dog, and Five or Six big jet planes zoomed away at 10:45 on 23 May 1986."
)


def write(
    model: HandModel, words: list[str], rng: np.random.Generator, neatness: float, letter_spacing: float
) -> list[WrittenWord]:
    runs = [_runs_of(word) for word in words]
    ours, others = ([text for parts in runs for text, known in parts if known == side] for side in (True, False))
    order, found = np.argsort([len(run) for run in ours], kind="stable").tolist(), dict[int, WrittenWord]()
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        found.update(zip(batch, _written(model, [ours[at] for at in batch], rng, neatness, letter_spacing)))
    parts = iter(spline.write(model, others, rng, neatness, letter_spacing)), (found[at] for at in range(len(ours)))
    gap = max(model.metrics.letter_gap, _AROUND_SIGNS) * letter_spacing
    return [in_a_row([next(parts[known]) for _, known in word], [len(text) for text, _ in word], gap) for word in runs]


def _runs_of(word: str) -> list[tuple[str, bool]]:
    """The parts of `word`, each with whether the network writes it.

    A letter that the network lacks, such as `ı` or `ß`, sends its whole word to the forms, or gaps would split it.
    """
    runs = [(match[0], bool(match[1])) for match in _RUNS.finditer(word)]
    lacks_a_letter = any(char.isalpha() for text, known in runs if not known for char in text)
    return [(word, False)] if lacks_a_letter else runs


@lru_cache(8)
def references_of(model: HandModel) -> LetterTokens:
    """The writer's own letters. A hand that has only forms shows the network a sentence written with them."""
    if len(model.references.codes):
        return model.references
    words = _SHOWN.split()
    return tokens_in(words, spline.write(model, words, np.random.default_rng(0), 0.5, 1))


def tokens_in(words: list[str], written: list[WrittenWord]) -> LetterTokens:
    """Our own writing, as references."""
    found = [letters_in(own.ink, word, np.ones(len(word)))[0] for word, own in zip(words, written)]
    return LetterTokens.chain([*map(tokens_of, found, words)])


def _written(
    model: HandModel, words: list[str], rng: np.random.Generator, neatness: float, spacing: float
) -> list[WrittenWord]:
    knots = knots_for(references_of(model), codes_of(words), rng, neatness, spacing - 1)
    knots = _evenly_spaced(_dots_drawn(knots), words, spacing - 1)
    written = []
    for word, ink in zip(words, divided(through(knots, STEP), [len(word) for word in words])):
        x = ink.points[:, 0]
        left, right = np.add(sides_of(ink.points), [x.min(), x.max()]) / 2  # overhangs crowd a space
        for index in (at for at, char in enumerate(word) if not char.isascii() and accents_of(char)):
            ink = _accented(ink, index, word[index], model, rng)
        written.append(WrittenWord(ink.at(ink.points - [left, 0]), float(right - left)))
    return written


def _dots_drawn(knots: Ink) -> Ink:
    """A single knot becomes a short stroke, or a fine pen would hardly show it."""
    dots = knots.ends - knots.starts == 1
    counts = 1 + dots[knots.stroke_of_point]
    points, ends = np.repeat(knots.points, counts, axis=0), np.cumsum(counts)[knots.ends - 1]
    points[ends[dots] - 1] += _DOT
    return Ink(points, ends, np.repeat(np.asarray(knots.letters), counts))


def _evenly_spaced(knots: Ink, words: list[str], extra: float) -> Ink:
    """Digits, capitals and marks neither touch the letter before, nor stand so far off as to look like a new word."""
    letters = np.asarray(knots.letters)
    left, right = extents(letters, knots.points[:, 0], sum(map(len, words)))
    free = np.array(
        [at > 0 and not (char.islower() and word[at - 1].isalpha()) for word in words for at, char in enumerate(word)]
    )
    free[letters[1:][(np.diff(letters) > 0) & (np.diff(knots.stroke_of_point) == 0)]] = False
    gaps = left - np.roll(right, 1) - extra
    shifts = np.cumsum(free * (gaps.clip(*_GAPS) - gaps))  # a word is measured from its own left afterwards
    return knots.at(knots.points + np.outer(shifts[letters], [1, 0]))


def _accented(word: Ink, index: int, char: str, model: HandModel, rng: np.random.Generator) -> Ink:
    """`word` with the marks of `char` added to its letter `index`."""
    base = LATIN.base_of(char) or char
    in_letter = np.asarray(word.letters) == index
    if loses_its_dot(base, marks_of(char)):
        letter, keep = word.only(in_letter), ~in_letter
        keep[in_letter] = ~floating(letter)[letter.stroke_of_point]
        word, in_letter = word.only(keep), in_letter[keep]
    marks = [shapes[rng.integers(len(shapes))] for shapes in map(model.forms_of, marks_of(char))]
    places = places_of(marks, word.points[in_letter], base)
    wander = rng.normal(0, [0.07, 0.04])
    added = Ink.chain([mark.ink.at(mark.ink.points + place + wander) for mark, place in zip(marks, places)])
    return replace(Ink.chain([word, added]), letters=np.r_[word.letters, np.full(len(added.points), index)])
