"""From the decoder's knots to words: dots that show, even gaps and accents. Lengths are in x-heights."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.forms.accents import places_of
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis.advances import AFTER_OPENER, STOPS
from ownhand.engines.words import POINT_SPACING, WordOptions, WrittenWord, split_into_words
from ownhand.ink import Ink
from ownhand.ink.geometry import extents
from ownhand.ink.knots import through
from ownhand.letters.extraction import floating, sides_of
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

_DOT = 0.065  # across and down
_CLEAR_GAPS = 0.24, 0.48  # a narrower gap lets characters touch, and a wider one looks like a space
_GAPS_BEFORE_STOP = 0.35, 0.9  # one that ends a word stands well out in the space
_ACCENT_WANDER = 0.07, 0.04  # the deviation of an accent's place, across and down


def finish_words(knots: Ink, words: list[str], forms: SplineModel, options: WordOptions) -> list[WrittenWord]:
    """`knots` holds all of `words`. Their accents come from `forms`."""
    knots = _with_clear_gaps(_with_drawn_dots(knots), words, options.letter_spacing - 1)
    inks = split_into_words(through(knots, POINT_SPACING), [len(word) for word in words])
    written = []
    for word, ink in zip(words, inks):
        x = ink.points[:, 0]
        left, right = (
            np.add(sides_of(ink.points), [x.min(), x.max()]) / 2
        )  # overhangs half count, as they crowd a space
        for index, char in enumerate(word):
            if not char.isascii() and accents_of(char) and index in np.asarray(ink.letters):  # else the check fails it
                ink = _with_accents(ink, index, char, forms, options.rng)
        written.append(WrittenWord(ink.at(ink.points - [left, 0]), float(right - left)))
    return written


def _with_drawn_dots(knots: Ink) -> Ink:
    """A single knot becomes a short stroke, or a fine pen would hardly show it."""
    is_dot = knots.ends - knots.starts == 1
    copies = 1 + is_dot[knots.stroke_of_point]
    doubled = knots.taken(np.repeat(np.arange(len(copies)), copies), np.cumsum(copies)[knots.ends - 1])
    doubled.points[doubled.ends[is_dot] - 1] += _DOT
    return doubled


def _stands_alone(word: str, index: int) -> bool:
    """Whether a character needs a clear gap before it. Only a small letter after a letter does not."""
    return index > 0 and not (word[index].islower() and word[index - 1].isalpha())


def _with_clear_gaps(knots: Ink, words: list[str], extra_gap: float) -> Ink:
    """Digits, capitals and marks neither touch the letter before, nor stand so far off as to look like a new word."""
    letters = np.asarray(knots.letters)
    movable = np.array([_stands_alone(word, index) for word in words for index in range(len(word))])
    is_join = (np.diff(letters) > 0) & (np.diff(knots.stroke_of_point) == 0)
    movable[letters[1:][is_join]] = False

    lefts, rights = extents(letters, knots.points[:, 0], len(movable))
    gaps = lefts - np.roll(rights, 1) - extra_gap
    follows_opener = np.roll([char in LATIN.openers for word in words for char in word], 1)
    ends_with_stop = np.array([index == len(word.rstrip(STOPS)) for word in words for index in range(len(word))])
    wanted = np.where(ends_with_stop, gaps.clip(*_GAPS_BEFORE_STOP), gaps.clip(*_CLEAR_GAPS))
    wanted = np.where(follows_opener, AFTER_OPENER, wanted)
    shifts = np.cumsum(movable * (wanted - gaps))  # each word is measured from its own left afterwards
    return knots.at(knots.points + np.outer(shifts[letters], [1, 0]))


def _with_accents(word: Ink, index: int, char: str, forms: SplineModel, rng: np.random.Generator) -> Ink:
    """`word` with the marks of `char` added to its letter `index`."""
    base = LATIN.base_of(char) or char
    in_letter = np.asarray(word.letters) == index
    if LATIN.loses_its_dot(base, LATIN.marks_of(char)):
        letter = word.only(in_letter)
        keep = ~in_letter
        keep[in_letter] = ~floating(letter)[letter.stroke_of_point]
        word, in_letter = word.only(keep), in_letter[keep]
    marks = [shapes[rng.integers(len(shapes))] for shapes in map(forms.forms_of, LATIN.marks_of(char))]
    places = places_of(marks, word.points[in_letter], base)
    wander = rng.normal(0, _ACCENT_WANDER)
    added = Ink.chain([mark.ink.at(mark.ink.points + place + wander) for mark, place in zip(marks, places)])
    return replace(Ink.chain([word, added]), letters=np.r_[word.letters, np.full(len(added.points), index)])
