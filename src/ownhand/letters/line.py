"""One line of a person's writing with its text: what hands are made from, and what the models are trained on."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache

import numpy as np

from ownhand import models
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample, smooth
from ownhand.letters.metrics import MeasuredPen
from ownhand.letters.transform import PageTransform
from ownhand.scripts.text import word_spans

LEAST_CONFIDENCE = 0.45  # in a letter that is learned: below it, the cut is about as often wrong as right
VOUCHED = 0.95  # the confidence in a letter whose cut the writer has placed
_POINT_SPACING = 0.07  # core heights


class Medium(StrEnum):
    PEN = "pen"  # recorded by a tablet, so the strokes and their order are true
    PHOTO = "photo"  # traced from a photo or a scan


@dataclass(frozen=True)
class Origin:
    """Where a line came from. `name` is that of its corpus, and `writer` is empty where no one knows it."""

    medium: Medium
    name: str = ""
    writer: str = ""


@dataclass(frozen=True)
class SourcePage:
    """What the lines from one page of a sample share. `key` tells it from other pages."""

    key: str
    is_guided: bool  # it had rules or boxes to write in
    is_square_on: bool  # the file's axes are the paper's, as in a scan or a recording and not in a photo


@dataclass(frozen=True)
class Maker:
    """A model that made part of a hand: its id, and the titles of all the `data` that it descends from."""

    model: str
    data: frozenset[str]

    @staticmethod
    def current(name: str) -> Maker:
        """The model of that name in the set that is in use."""
        return _maker_in(models.current(), models.current().folder, name)

    @property
    def is_foreign(self) -> bool:
        """Whether it learned from data that its counterpart in the current set did not, and so may bring other terms.

        A model that was only trained again is not foreign.
        """
        return not self.data <= Maker.current(self.model.partition("@")[0]).data


@lru_cache(16)
def _maker_in(model_set: models.ModelSet, _folder: object, name: str) -> Maker:
    """Sets with the same weights are equal, so the folder tells apart those whose credits differ."""
    if name not in model_set.manifest.models:
        return Maker(name, frozenset())
    lineage = model_set.manifest.lineage(name)
    return Maker(lineage[0].id, frozenset(credit.title for record in lineage for credit in record.data))


class LetterStatus(IntEnum):
    SURE = 0
    UNSURE = 1  # it was hard to cut from its neighbours
    UNTRUSTED = 2  # its word was misread, crossed out or not in the transcript
    DROPPED = 3  # the writer has struck it out of the hand


@dataclass(frozen=True, eq=False)
class LabelledLine:
    """A line gains its parts in turn: a crop if it was photographed, then levelled ink, then its letters.

    The letters are the characters of `text` that are not spaces. Once the line is cut, `ink.letters` gives each point
    the index of its letter, and `confidence` has a value from 0 to 1 for each letter: 0 if its word is not trusted.

    `crop` is bytes of darkness. `pen` and `core_height_mm` are known only for some photos, and `transform` only for a
    line from a user's page. `dropped` has the indices of the letters that the writer struck out. A `corrected` line is
    not replaced when its page is learned again. `letter_numbers` are the letters' indices until the line is retyped.
    `traced_by` and `cut_by` are None where no model did that, and for a corpus's lines.
    """

    text: str
    origin: Origin
    ink: Ink = field(default_factory=lambda: Ink.of([]))
    confidence: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    crop: Array | None = None
    pen: MeasuredPen | None = None
    core_height_mm: float | None = None
    transform: PageTransform | None = None
    dropped: tuple[int, ...] = ()
    corrected: bool = False
    letter_numbers: tuple[int, ...] | None = None
    page: SourcePage | None = None
    given_key: str | None = None
    traced_by: Maker | None = None
    cut_by: Maker | None = None

    @cached_property
    def key(self) -> str:
        """The line's id. It is the same for the same writing, however that is traced or labelled."""
        return self.given_key or hashlib.sha256(self.ink.points.tobytes()).hexdigest()[:16]

    @property
    def is_foreign(self) -> bool:
        """Whether it has ink or cuts from a model that is foreign to the current set."""
        return any(maker.is_foreign for maker in (self.traced_by, self.cut_by) if maker)

    @property
    def letter_ids(self) -> list[str]:
        """A letter keeps its id through every correction but the retyping of its own word."""
        key = self.key
        return [f"{key}-{number}" for number in self.letter_numbers or range(len(self.confidence))]

    @property
    def words(self) -> list[str]:
        return self.text.split()

    @property
    def word_spans(self) -> list[tuple[int, int]]:
        """For each word, the index of its first letter and the index past its last."""
        return word_spans(self.words)

    @property
    def statuses(self) -> Array:
        """Each letter's LetterStatus."""
        statuses = np.where(self.confidence > LEAST_CONFIDENCE, LetterStatus.SURE, LetterStatus.UNSURE)
        statuses[self.confidence == 0] = LetterStatus.UNTRUSTED
        statuses[list(self.dropped)] = LetterStatus.DROPPED
        return statuses

    @property
    def is_vouched_for(self) -> Array:
        """Which letters have a cut that the writer placed."""
        return (self.confidence == np.float32(VOUCHED)) & self.corrected

    @property
    def is_spelt_out(self) -> bool:
        """Whether it is single letters, as in an alphabet, which show nothing of spacing or joins."""
        return len(self.confidence) < 2 * len(self.words)


def evenly_sampled(levelled: Ink) -> Ink:
    """Levelled ink as a line holds it for cutting: at even steps, and without tremor."""
    return as_saved(smooth(resample(levelled, _POINT_SPACING), 2))


def as_saved(ink: Ink) -> Ink:
    """`ink` with its width and tone at the precision of a hand's file, so that saving does not change a hand."""
    if ink.width is None or ink.tone is None:
        return ink
    width, tone = (channel.astype(np.float16).astype(np.float32) for channel in (ink.width, ink.tone))
    return replace(ink, width=width, tone=tone)
