"""The rows of a merge as orders for letters, once all of them are checked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from ownhand import models
from ownhand.api.merging import jobs
from ownhand.api.merging.jobs import Job, Order
from ownhand.api.writing import Prepared
from ownhand.errors import TextError
from ownhand.formats.tables import Table
from ownhand.layout.document import has_file_for_each_page
from ownhand.layout.stationery.design import Role
from ownhand.layout.unwritable import unwritable_in
from ownhand.mailing.digests import digest_of
from ownhand.mailing.inventory import Mailing, MailPiece
from ownhand.mailing.names import file_stems, numbered_stem
from ownhand.mailing.records import Record, records_of
from ownhand.mailing.survey import Survey
from ownhand.mailing.tally import Outcome, Tally
from ownhand.mailing.template import Filled, Template
from ownhand.scripts.text import named

Item = TypeVar("Item")

_MOST_TRIED = 30  # of the longest rows by each measure, which is more than one message names
_ENOUGH_FITTING = 2  # of those, after which the shorter ones are taken to fit too


class Orders:
    """Call `check` first. The table is read again for each use, so that only a few rows are ever held.

    A *batch* is what becomes one piece of the mailing: one row, or all the rows of an imposed sheet.
    """

    def __init__(self, prepared: Prepared, job: Job, pattern: Template) -> None:
        """`pattern` names the files, and may be empty."""
        boxes = job.design.boxes
        self._job = job
        self._pattern = pattern
        self._templates = [Template(box.text) for box in boxes]
        self._whole = Template("\n".join(box.text for box in boxes))
        if not self._whole.names and not pattern.names:
            raise TextError("the template has no fields; put a column's heading in braces, as in {First name}")
        self._entropy = np.random.SeedSequence(prepared.options.seed).entropy
        self.rows_in_batch = job.design.imposition.count if job.design.imposition else 1

        characters = "".join(prepared.hands[index].characters for index in {box.hand for box in boxes})
        has_markup = any(box.options.markup for box in boxes)
        self.survey = Survey(self._whole, pattern, has_markup, partial(unwritable_in, known=characters), named)
        self._skip_unknown = prepared.options.skip_unknown

    def check(self, table: Table, encoding: str | None) -> None:
        """Shows every row to the survey, tries the longest, and settles the name and the hash of each piece."""
        self._records = records_of(table, self._pattern.names | self._whole.names, encoding)
        settings = digest_of([self._job, models.current().hash])
        names, sources, lengths = [], [], []
        for record in filter(self.survey.add, self._records):
            texts = self._texts(record)
            sources.append(digest_of([settings, *self._as_written(texts)]))
            lengths.append(lengths_of(texts))
            if self._pattern.text:
                names.append(self._pattern.filled(record.cells).joined().removesuffix(f".{self._job.kind}"))
        self.survey.refuse_faults(self._skip_unknown)

        self._stems = file_stems(names) if self._pattern.text else _numbered_stems(len(sources))
        if self.rows_in_batch > 1:
            sheets = [digest_of(batch) for batch in grouped(sources, self.rows_in_batch)]
            self.pieces = list(map(MailPiece, _numbered_stems(len(sheets)), sheets))
        else:
            self.pieces = list(map(MailPiece, self._stems, sources))
        if any(box.role != Role.RUNNING_TEXT for box in self._job.design.boxes):
            self._try_longest(lengths)

    def batches(self) -> Iterator[list[Order]]:
        return grouped(self._orders(), self.rows_in_batch)

    def mailing(self, kind: str) -> Mailing:
        pattern, template = digest_of(self._pattern.text), digest_of(self._whole.text)
        return Mailing(self.pieces, kind, has_file_for_each_page(kind), pattern, template)

    def _texts(self, record: Record) -> tuple[Filled, ...]:
        return tuple(template.filled(record.cells) for template in self._templates)

    def _as_written(self, texts: tuple[Filled, ...]) -> list[Filled | str]:
        """Only in Markdown does it matter which parts of a text came from cells."""
        return [text if box.options.markup else text.joined() for box, text in zip(self._job.design.boxes, texts)]

    def _orders(self) -> Iterator[Order]:
        """A letter's seed comes from its name, not its place, so a named letter is the same wherever its row stands."""
        for record, stem in zip(self._records.visible(), self._stems, strict=True):
            seed = int.from_bytes(digest_of([self._entropy, stem])[:8])
            yield Order(record.row, self._texts(record), seed)

    def _try_longest(self, lengths: list[list[int]]) -> None:
        """Refuses rows that are too long for their boxes before any letter is saved."""
        rankings = longest_first(lengths)
        candidates = {index for ranking in rankings for index in ranking}
        orders = {index: order for index, order in enumerate(self._orders()) if index in candidates}

        def attempt(index: int) -> Outcome:
            (trial,) = jobs.run(replace(self._job, kind=None, batches=[[orders[index]]]))
            return trial.outcomes[0]

        outcomes = tried(rankings, attempt)
        tally = Tally()
        tally.add(outcomes)
        tally.refuse_faults(may_be_more=len(outcomes) < len(lengths))


def longest_first(lengths: list[list[int]]) -> list[list[int]]:
    """For each measure in the rows' `lengths_of`, the indices of the longest rows."""
    return np.argsort(-np.array(lengths), axis=0, kind="stable")[:_MOST_TRIED].T.tolist()


def tried(rankings: list[list[int]], attempt: Callable[[int], Outcome]) -> list[Outcome]:
    """Only writing a row shows whether it fits. So the longest by each measure are written, until some do fit."""
    outcomes = {}
    for ranking in rankings:
        fitting = 0
        for index in ranking:
            if index not in outcomes:
                outcomes[index] = attempt(index)
            fitting += not outcomes[index].fault
            if fitting == _ENOUGH_FITTING:
                break
    return [outcomes[index] for index in sorted(outcomes)]


def grouped(items: Iterable[Item], count: int) -> Iterator[list[Item]]:
    """`items` in lists of `count`, of which the last may be shorter."""
    waiting = iter(items)
    while group := list(islice(waiting, count)):
        yield group


def _numbered_stems(count: int) -> list[str]:
    return [numbered_stem(number, count) for number in range(1, count + 1)]


def lengths_of(texts: tuple[Filled, ...]) -> list[int]:
    """For each box: its characters, its lines, and the characters of its longest line."""
    lengths = []
    for text in texts:
        lines = text.joined().split("\n")
        lengths += [sum(map(len, lines)), len(lines), max(map(len, lines))]
    return lengths
