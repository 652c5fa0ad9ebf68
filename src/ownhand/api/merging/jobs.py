"""The part of a merge that a worker does: from the cells of some rows to finished files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ownhand import models
from ownhand.api.composing import BoxText, compose
from ownhand.errors import TextError, naming
from ownhand.formats.plotters import Plotter
from ownhand.hand import file as hand_file
from ownhand.hand.hand import Hand
from ownhand.layout.document import Document
from ownhand.layout.fields import placeholder
from ownhand.layout.options import Saving
from ownhand.layout.stationery.design import Design
from ownhand.mailing.proof import thumbnails_of
from ownhand.mailing.tally import Outcome
from ownhand.mailing.template import Filled


class Order(NamedTuple):
    """One letter to write, with a text for each box of the design."""

    row: int
    texts: tuple[Filled, ...]
    seed: int


class Written(NamedTuple):
    """A letter, or a sheet of cards: its files, unless a row was refused, and how each row came out."""

    files: list[bytes]
    outcomes: list[Outcome]
    plotting_seconds: float = 0.0


@dataclass(frozen=True)
class Job:
    """Some letters, with all that a worker on another machine needs.

    Each of `batches` is one letter, or the cards of one sheet. Without a `kind` of file, they are only tried.
    """

    hands: tuple[bytes, ...]
    design: Design
    kind: str | None
    saving: Saving
    wants_thumbnails: bool = False
    batches: Sequence[Sequence[Order]] = ()


def packed(hand: Hand) -> bytes:
    """A hand for a `Job`, without its samples."""
    return hand_file.encode(hand_file.HandFile("", (), hand.model, models.current().hash))


def run(job: Job) -> list[Written]:
    """Each of the job's batches."""
    hands = _unpacked(job.hands)
    plotter = job.saving.plotter_for(job.kind) if job.kind else None
    return [_written(batch, job, hands, plotter) for batch in job.batches]


def encoded(cards: Document, job: Job, plotter: Plotter | None) -> tuple[list[bytes], float]:
    """The files of one batch, and the seconds that they take to plot."""
    if job.kind is None:
        return [], 0.0
    if job.design.imposition:
        cards = replace(cards, pages=job.design.imposition.sheets(cards.pages))
    return cards.encode(job.kind, job.saving), sum(map(plotter.seconds, cards.pages)) if plotter else 0.0


def box_text_of(text: Filled) -> BoxText:
    return BoxText(text.joined(map(placeholder, range(len(text.values)))), text.values)


@lru_cache(1)
def _unpacked(hands: tuple[bytes, ...]) -> list[Hand]:
    unpacked = []
    for data in hands:
        model = hand_file.decode(data).model
        assert model
        unpacked.append(Hand("", (), model))
    return unpacked


def _written(batch: Sequence[Order], job: Job, hands: Sequence[Hand], plotter: Plotter | None) -> Written:
    documents, outcomes = [], []
    for row, filled_texts, seed in batch:
        with naming(f"row {row}"):
            try:
                document = compose(job.design, hands, [*map(box_text_of, filled_texts)], np.random.default_rng(seed))
            except TextError as error:  # the other rows go on, so that one message can name all such rows
                outcomes.append(Outcome(row, fault=str(error)))
                continue
        thumbnails = thumbnails_of(document.pages) if job.wants_thumbnails else ()
        documents.append(document)
        outcomes.append(Outcome(row, len(document.pages), document.shrunk_to, document.skipped, thumbnails))
    if len(documents) < len(batch):
        return Written([], outcomes)
    with naming(f"row {batch[0].row}"):
        files, seconds = encoded(Document.join(documents), job, plotter)
    return Written(files, outcomes, seconds)
