"""Looking over one character of a hand: dropping its samples, and picking the kind that is borrowed."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from numbers import Integral

import numpy as np

from ownhand.api.writing import hand_of
from ownhand.engines.spline.fitting import picking
from ownhand.engines.spline.fitting.bank import outline_of_form
from ownhand.errors import OptionError, check_flags, check_type
from ownhand.formats.files import PathLike
from ownhand.hand.builtin import built_in
from ownhand.hand.hand import Hand
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import lean
from ownhand.layout.chart import Figure, chart_of
from ownhand.layout.document import Document
from ownhand.learning.corrections import with_letter_dropped
from ownhand.letters.line import LabelledLine, LetterStatus
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_LABEL_HAND = "neat"


@dataclass(frozen=True)
class Sample:
    """One place where the writer wrote a character.

    `status` is `used`, `dropped` by the writer, or `unused`: badly cut, in a doubtful word, or one of too many.
    `line` and `letter` are indices, among the hand's `samples` and among that line's letters.
    """

    number: int
    word: str
    status: str
    line: int
    letter: int


@dataclass(frozen=True)
class Kind:
    """One of the letter bank's ways of writing a character. Its `ink` is in x-heights, as the hand would write it.

    `status` is `picked` by the writer, `used` because it suits the hand best, or `unused`.
    """

    number: int
    status: str
    ink: Ink = field(repr=False, compare=False)


def samples_of(hand: Hand | PathLike, character: str) -> list[Sample]:
    """Every sample of a character, with or without an accent, numbered from 1. Dropping one changes no number."""
    hand, char = _learned(hand), _one(character)
    used = {(form.line, form.letter) for form in hand.model.spline.forms if form.own}
    samples: list[Sample] = []
    for line_index, line in enumerate(hand.samples):
        words = [word for word in line.words for _ in word]
        for index, (written, word, status) in enumerate(zip(letters_of(line.text), words, line.statuses)):
            if char in (written, _plain_of(written)):
                use = "used" if (line_index, index) in used else "unused"
                use = "dropped" if status == LetterStatus.DROPPED else use
                samples.append(Sample(len(samples) + 1, word, use, line_index, index))
    return samples


def _plain_of(char: str) -> str | None:
    """The plain character that a sample of `char` also teaches."""
    return LATIN.lookalikes[char] if char in LATIN.learned_as_plain else LATIN.base_of(char)


def drop_samples(hand: Hand | PathLike, character: str, numbers: Iterable[int], dropped: bool = True) -> Hand:
    """A hand that does not use those of `samples_of`, or with `dropped` false may use them again."""
    hand, char = _learned(hand), _one(character)
    check_type("numbers", numbers, Iterable, "a list of whole numbers")
    check_flags(dropped=dropped)
    samples = samples_of(hand, char)
    lines = list(hand.samples)
    for number in numbers:
        sample = samples[_index_of(number, len(samples), "sample", char)]
        lines[sample.line] = with_letter_dropped(lines[sample.line], sample.letter, dropped)
    return hand.with_lines(lines)


def kinds_of(hand: Hand | PathLike, character: str) -> list[Kind]:
    """The ways in which a character can be borrowed, numbered from 1. Only printable ASCII has any."""
    hand, char = _learned(hand), _one(character)
    model = hand.model.spline
    forms = picking.kinds_for(model, char)
    statuses = ["unused"] * len(forms)
    if forms:
        statuses[picking.kind_in_use(model, char)] = "picked" if char in hand.picks else "used"
    inks = [form.ink.at(lean(form.ink.points, model.metrics.slant)) for form in forms]
    return [Kind(index + 1, statuses[index], ink) for index, ink in enumerate(inks)]


def pick_kind(hand: Hand | PathLike, character: str, number: int | None) -> Hand:
    """A hand that borrows that one of `kinds_of`, or with None the one that suits it best.

    The writer's own samples still come first.
    """
    hand = _learned(hand)
    return replace(hand, picks=picks_with(hand, character, number)).with_lines(list(hand.samples))


def picks_with(hand: Hand, character: str, number: int | None) -> dict[str, Array]:
    """The `picks` of the hand that `pick_kind` gives."""
    char = _one(character)
    picks = {other: outline for other, outline in hand.picks.items() if other != char}
    if number is not None:
        kinds = picking.kinds_in_bank(char)
        picks[char] = outline_of_form(kinds[_index_of(number, len(kinds), "kind", char)])
    return picks


def chart(hand: Hand | PathLike, character: str) -> Document:
    """One page with a character's samples, each in its word, and its kinds. Each has its number and its status."""
    hand, char = _learned(hand), _one(character)
    samples = [_figure_of(sample, hand.samples[sample.line]) for sample in samples_of(hand, char)]
    kinds = [Figure(kind.number, kind.status, kind.ink, Ink.of([])) for kind in kinds_of(hand, char)]
    if not samples and not kinds:
        raise OptionError(f"the hand has no sample of {char}, and the letter bank no kinds; there is nothing to draw")
    return Document((chart_of({"Samples": samples, "Kinds": kinds}, built_in(_LABEL_HAND)),))


def _figure_of(sample: Sample, line: LabelledLine) -> Figure:
    start, end = next(span for span in line.word_spans if sample.letter < span[1])
    letters = np.asarray(line.ink.letters)
    parts = letters == sample.letter, (letters >= start) & (letters < end)
    letter, word = (line.ink.only(part) if part.any() else Ink.of([]) for part in parts)
    return Figure(sample.number, sample.status, letter, word)


def _learned(hand: Hand | PathLike) -> Hand:
    hand = hand_of(hand)
    if not hand.samples:
        raise OptionError(f"{hand.name} is a built-in hand, which cannot be edited; give one that was learned")
    return hand


def _one(character: str) -> str:
    check_type("character", character, str, "a string")
    char = unicodedata.normalize("NFC", character)
    if len(char) != 1 or char.isspace() or not char.isprintable():
        raise OptionError(f"{character[:20]!r} is not one character; give a single letter, digit or sign")
    return char


def _index_of(number: int, count: int, noun: str, char: str) -> int:
    check_type(f"{noun}'s number", number, Integral, "a whole number")
    if not 1 <= number <= count:
        choices = f"give a number from 1 to {count}" if count else "it has none"
        raise OptionError(f"{char} has no {noun} {number}; {choices}")
    return number - 1
