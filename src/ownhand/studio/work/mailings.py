"""A mail merge in which each row can be seen, corrected or left out before any file is made."""

import io
import zipfile
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from ownhand import Document, Hand
from ownhand.api.composing import compose
from ownhand.api.merging.jobs import box_text_of
from ownhand.api.merging.orders import grouped, lengths_of, longest_first, tried
from ownhand.errors import FileError, OptionError, TextError, naming
from ownhand.formats.documents import pdf
from ownhand.formats.tables import grids_of
from ownhand.layout.stationery.design import Role
from ownhand.layout.unwritable import refusal, unwritable_in
from ownhand.mailing.digests import digest_of
from ownhand.mailing.records import Record, best_candidate, headings_in, records_of
from ownhand.mailing.tally import Outcome, Tally
from ownhand.mailing.template import Filled, Template, key_of
from ownhand.progress import counted
from ownhand.scripts.text import named
from ownhand.studio import documents, keeping
from ownhand.studio.jobs import report
from ownhand.studio.uploads import as_files
from ownhand.studio.work.stationery import Settings, Stationery

MOST_ROWS = 10_000  # all are held in memory, and checked after each edit
_NEARLY_FULL = 0.75  # of the columns
PartName = Literal["letter", "envelope"]
Problems = dict[int, list[str]]
"""What is wrong, by the number of the row."""


class Spreadsheet(BaseModel):
    """`table` names one of the document's attachments."""

    table: str
    encoding: str | None = None


class PartSettings(Settings):
    text: str


class Mailing(Spreadsheet):
    """`fixes` replace cells, by row number and field key. The spreadsheet itself is never changed."""

    hand: str
    parts: dict[PartName, PartSettings] = Field(min_length=2)
    fixes: dict[int, dict[str, str]] = Field(default_factory=dict)
    left_out: list[int] = Field(default_factory=list)
    seed: int = 0


@lru_cache(4)
def headings_of(document: str, table: str, encoding: str | None) -> list[str]:
    """Those of the first row that is nearly as full as the fullest near the top.

    A title has far fewer cells. Headings may lack one or two, as over a column of row numbers or of remarks.
    """
    with as_files([documents.upload(document, table)]) as (path,), naming(path):
        fullest = best_candidate(grids_of(path, encoding), {"{}"})  # no heading can be that field
        columns = sorted(fullest.headings)
        for row in fullest.grid.rows():
            headings = headings_in(row)
            lacks_only_first = len(headings) > 1 and sorted(headings) == columns[1:]
            if lacks_only_first or len(headings) >= _NEARLY_FULL * len(columns):
                break
    return [" ".join(heading.split()) for heading in headings.values()]


@lru_cache(4)
def _records_in(document: str, table: str, encoding: str | None, names: tuple[tuple[str, str], ...]) -> list[Record]:
    records = []
    with as_files([documents.upload(document, table)]) as (path,), naming(path):
        for record in records_of(path, dict(names), encoding):
            records.append(record)
            if len(records) > MOST_ROWS:
                raise FileError(f"it has over {MOST_ROWS:,} rows; split it")
        if all(record.hidden for record in records):
            raise FileError("there is no visible row under its headings; add one, or change the filter")
    return records


class Part:
    """The letters or the envelopes."""

    def __init__(self, document: str, hand: Hand, settings: PartSettings, seed: object) -> None:
        self.stationery = Stationery.of(document, hand, settings, settings.text)
        self.template = Template("\n".join(self.stationery.texts))
        self.skip_unknown = settings.skip_unknown
        self._templates = [*map(Template, self.stationery.texts)]
        self._characters = hand.characters
        self._seed = seed
        self.unwritable = unwritable_in(self.template.fixed_text, self._characters)

    def written(self, record: Record) -> Document:
        """The same each time, whatever becomes of the other rows."""
        _, design, hands, _ = self.stationery.prepared
        rng = np.random.default_rng(int.from_bytes(digest_of([self._seed, record.row])))
        return compose(design, hands, [*map(box_text_of, self._texts(record))], rng)

    def _texts(self, record: Record) -> tuple[Filled, ...]:
        return tuple(template.filled(defaultdict(str, record.cells)) for template in self._templates)

    def faults_in(self, record: Record) -> list[str]:
        """What can be told from a row's cells, without writing it."""
        faults = []
        for key, name in self.template.names.items():
            cell = record.cells.get(key, "")
            if key in record.faults:
                faults.append(f"“{name}” {record.faults[key]}")
            elif not cell and key in self.template.required:
                faults.append(f"“{name}” is empty")
            elif not self.skip_unknown and (unwritable := unwritable_in(cell, self._characters)):
                faults.append(f"“{name}” has {named(unwritable)}, which the hand cannot write")
        return faults

    def too_long(self, records: list[Record]) -> list[Outcome]:
        """Those of the longest rows that do not fit their boxes."""

        def attempt(index: int) -> Outcome:
            try:
                return Outcome(records[index].row, len(self.written(records[index]).pages))
            except TextError as error:
                return Outcome(records[index].row, fault=str(error))

        if not records or all(box.role == Role.RUNNING_TEXT for box in self.stationery.prepared.design.boxes):
            return []
        rankings = longest_first([lengths_of(self._texts(record)) for record in records])
        return [outcome for outcome in tried(rankings, attempt) if outcome.fault]


class Merge:
    """A mailing with its hand and its spreadsheet open. `records` are the visible rows, with the user's fixes."""

    def __init__(self, document: str, mailing: Mailing) -> None:
        self.hand = keeping.hand_of(mailing.hand)
        self.parts = {
            name: Part(document, self.hand, settings, [mailing.seed, name, settings.seed])
            for name, settings in mailing.parts.items()
        }
        self.used = {name: part for name, part in self.parts.items() if part.template.text.strip()}
        self.names = {key: name for part in self.used.values() for key, name in part.template.names.items()}
        first_heading = headings_of(document, mailing.table, mailing.encoding)[0]
        columns = self.names or {key_of(first_heading): first_heading}
        rows = _records_in(document, mailing.table, mailing.encoding, tuple(columns.items()))
        self.records = [_fixed(record, mailing.fixes.get(record.row)) for record in rows if not record.hidden]
        self.hidden = len(rows) - len(self.records)
        left_out = set(mailing.left_out)
        self.wanted = [record for record in self.records if record.row not in left_out]

    def problems(self) -> Problems:
        """Of the rows that are not left out. A row's problem holds up both parts, so that they stay in step."""
        problems: Problems = {}
        for record in self.wanted:
            if faults := [fault for part in self.used.values() for fault in part.faults_in(record)]:
                problems[record.row] = list(dict.fromkeys(faults))
        sound = [record for record in self.wanted if record.row not in problems]
        for name, part in self.used.items():
            for outcome in part.too_long(sound):
                problems.setdefault(outcome.row, []).append(f"the {name}: {outcome.fault}")
        return problems


def _fixed(record: Record, fixes: dict[str, str] | None) -> Record:
    if not fixes:
        return record
    cells = record.cells | {key: text.strip() for key, text in fixes.items()}
    return replace(record, cells=cells, faults={key: fault for key, fault in record.faults.items() if key not in fixes})


def write(document: str, mailing: Mailing, wanted: list[PartName]) -> dict[str, Any]:
    """A PDF of each `wanted` part, in a zip if there are two. If any row has `problems`, there is no file."""
    merge = Merge(document, mailing)
    if not merge.wanted or not merge.used.keys() >= set(wanted):
        raise OptionError("there is nothing to write; type the text, and leave some rows in")
    problems = merge.problems()
    files = {}
    notices: list[str] = []
    for name in [] if problems else wanted:
        tally = Tally()
        files[f"{name}s.pdf"] = _pdf_of(name, merge.parts[name], merge.wanted, tally, problems)
        notices += filter(None, [*tally.warnings(""), tally.shrinking_notice()])
    if problems:
        return {"problems": problems}

    stem = Path(documents.upload(document, mailing.table).name).stem
    if len(files) == 1:
        ((file_name, file),) = files.items()
        return {"file": file, "name": f"{stem} {file_name}", "notices": notices}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for file_name, file in files.items():
            archive.writestr(file_name, file)
    return {"file": out.getvalue(), "name": f"{stem}.zip", "notices": notices}


def _pdf_of(name: str, part: Part, records: list[Record], tally: Tally, problems: Problems) -> bytes:
    """Notes in `tally` how each row came out, and in `problems` those that could not be written."""
    if part.unwritable and not part.skip_unknown:
        with naming(f"the {name}"):
            raise refusal(part.unwritable)
    sheets = []
    for batch in grouped(counted(records, f"{name}s", report), part.stationery.cards_on_a_sheet):
        cards = []
        for record in batch:
            try:
                card = part.written(record)
            except TextError as error:
                problems.setdefault(record.row, []).append(f"the {name}: {error}")
            else:
                cards.append(card)
                tally.add([Outcome(record.row, len(card.pages), card.shrunk_to)])
        if not problems:
            sheets += part.stationery.sheets_of(cards).encode("pdf")
    return b"" if problems else pdf.joined(sheets)
