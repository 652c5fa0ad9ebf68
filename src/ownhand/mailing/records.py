"""Finding a template's fields in a table, and reading them from each row."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ownhand.errors import FileError, OptionError
from ownhand.formats.tables import Table, grids_of
from ownhand.formats.tables.grid import CellError, Grid, Row
from ownhand.mailing.template import key_of
from ownhand.scripts.text import clean

_TITLE_ROWS = 30  # that may stand above the headings
_LISTED_HEADINGS = 200  # characters of them in a message


@dataclass(frozen=True)
class Record:
    """The text of a row's fields by their keys. `row` is the number that a spreadsheet shows.

    `faults` says why a field has no text. A `hidden` row is not read.
    """

    row: int
    cells: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    hidden: bool = False


@dataclass(frozen=True)
class Records:
    """The rows under the `headings`. Empty rows and repeated headings are passed over.

    `columns` gives the column of each field by its key. Only those cells are read, so only they can have faults.
    """

    grid: Grid
    headings: Row
    columns: dict[str, int]

    def __iter__(self) -> Iterator[Record]:
        for row in self.grid.rows():
            if row.number <= self.headings.number or (self.grid.is_sheet and self._is_padding(row)):
                continue
            if row.hidden:
                yield Record(row.number, hidden=True)
            elif self.grid.separated and self._is_shifted(row):
                raise FileError(
                    f"row {row.number} has more cells than headings; put quotes around a cell with a separator"
                )
            else:
                yield self._record(row)

    def visible(self) -> Iterator[Record]:
        return (record for record in self if not record.hidden)

    def _is_padding(self, row: Row) -> bool:
        """Whether the row is empty, repeats the headings, or is the lower part of headings that are merged."""
        continues_headings = any(
            area.top <= self.headings.number and area.holds(row.number, column)
            for area, _ in row.merged
            for column in self.columns.values()
        )
        repeats_headings = len(row.cells) == len(self.headings.cells) and all(
            row.cell(column).value == heading.value for column, heading in self.headings.cells.items()
        )
        return row.is_blank or continues_headings or repeats_headings

    def _is_shifted(self, row: Row) -> bool:
        """Whether a separator inside a cell has made one cell too many.

        An empty last cell may only be a separator that ends the line. It counts if a space shows where a cell was
        cut, as in `Smith, John`.
        """
        surplus = list(row.cells.values())[len(self.headings.cells) :]
        if not all(cell.is_blank for cell in surplus):
            return True
        return bool(surplus) and _has_leading_space(row) and not _has_leading_space(self.headings)

    def _record(self, row: Row) -> Record:
        record = Record(row.number)
        first, last = min(self.headings.cells), max(self.headings.cells)
        if first < last and any(area.left <= first and last <= area.right for area, _ in row.merged):
            record.faults[next(iter(self.columns))] = "is merged across the whole table, as a title is"
            return record
        for key, column in self.columns.items():
            try:
                text = row.cell(column).text().strip()
            except CellError as error:
                record.faults[key] = str(error)
            except OptionError as error:
                raise OptionError(f"row {row.number}: “{self.headings.cell(column).text()}” {error}") from error
            else:
                record.cells[key] = text if clean(text).strip() else ""
        return record


def _has_leading_space(row: Row) -> bool:
    return any(cell.value.startswith(" ") and not cell.is_blank for cell in row.cells.values())


class _Fit(NamedTuple):
    """How many of the template's fields a row names, and how many headings it has in all. More is better."""

    fields: int
    headings: int


@dataclass(frozen=True)
class _Candidate:
    """A row that may hold the headings."""

    grid: Grid
    row: Row
    headings: dict[int, str]
    fit: _Fit


def records_of(table: Table, names: dict[str, str], encoding: str | None = None) -> Records:
    """The table, by the row that names most of the fields. `names` has those as they were typed, by their keys."""
    best = best_candidate(grids_of(table, encoding), set(names))
    columns = {}
    for key, name in names.items():
        matches = [column for column, heading in best.headings.items() if key_of(heading) == key]
        if len(matches) != 1:
            fault = "two columns are" if matches else "no column is"
            headings = ", ".join(" ".join(heading.split()) for heading in best.headings.values())
            raise FileError(f"{fault} called “{name}”; its headings are {headings[:_LISTED_HEADINGS]}")
        columns[key] = matches[0]
    return Records(best.grid, best.row, columns)


def best_candidate(grids: list[Grid], keys: set[str]) -> _Candidate:
    """The first sheet that names every field, or the separator that finds most headings."""
    best = None
    first_error = None
    for grid in grids:
        try:
            candidate = _candidate_in(grid, keys)
        except FileError as error:
            if not grid.separated:
                raise
            first_error = first_error or error  # a wrong separator makes sound quotation marks look unclosed
            continue
        if candidate and (best is None or candidate.fit > best.fit):
            best = candidate
        if best and best.fit.fields == len(keys) and not grid.separated:
            break
    if first_error and (best is None or (not best.fit.fields and best.fit.headings < 2)):
        raise first_error
    if best is None:
        raise FileError("it is empty; give a table with a row of headings")
    return best


def _candidate_in(grid: Grid, keys: set[str]) -> _Candidate | None:
    """The first row that names most fields. If none names any, the fullest is the one to show to the user."""
    best = None
    for row in islice(grid.rows(), _TITLE_ROWS if grid.is_sheet else 1):
        headings = headings_in(row)
        named = len(keys.intersection(map(key_of, headings.values())))
        candidate = _Candidate(grid, row, headings, _Fit(named, len(headings)))
        if headings and (best is None or named > best.fit.fields or (not named and candidate.fit > best.fit)):
            best = candidate
        if named == len(keys):
            break
    return best


def headings_in(row: Row) -> dict[int, str]:
    """The row's texts by column. A merged cell heads the first of its columns."""
    headings = {}
    for column in sorted({*row.cells, *(area.left for area, _ in row.merged)}):
        if any(area.left < column <= area.right for area, _ in row.merged):
            continue
        try:
            text = row.cell(column).text().strip()
        except CellError:
            continue
        if text:
            headings[column] = text
    return headings
