"""Finding a template's fields in a table, and checking every row."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ownhand.alphabet import clean
from ownhand.errors import FileError, TextError
from ownhand.formats.files import PathLike
from ownhand.formats.table import Grid, grids_of
from ownhand.mailing.template import key_of

_TITLE_ROWS = 30  # that may stand above the headings
_REPORTED = 5  # faults named in one message


@dataclass(frozen=True)
class Record:
    """`row` is the number that a spreadsheet shows."""

    row: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Records:
    """The rows under the `top` one, which has the `headings`. Empty rows and repeated headings are passed over."""

    grid: Grid
    top: int
    headings: list[str]
    keys: tuple[str, ...]

    def __iter__(self) -> Iterator[Record]:
        columns = [key_of(cell) for cell in self.headings]
        for number, row in enumerate(islice(self.grid.rows(), self.top + 1, None), self.top + 2):
            if not any(cell.strip() for cell in row) or row == self.headings:
                continue
            if self.grid.separated and any(cell.strip() for cell in row[len(columns) :]):
                raise FileError(f"row {number} has more cells than headings; put quotes around a cell with a separator")
            given = dict(zip(columns, row))
            yield Record(number, {key: clean(given.get(key, "")).strip() for key in self.keys})


def records_of(path: PathLike, names: dict[str, str], encoding: str | None = None) -> Records:
    """The table, by the row that names most of the fields. Titles may stand above it."""
    best, records = (-1, 0), None
    for grid in grids_of(path, encoding):
        for at, row in enumerate(islice(grid.rows(), _TITLE_ROWS)):
            fit = len(names.keys() & map(key_of, row)), sum(map(bool, row))
            if not records or fit[0] > best[0] or (fit > best and (grid is not records.grid or not fit[0])):
                best, records = fit, Records(grid, at, row, tuple(names))
    if records is None or not best[1]:
        raise FileError("it is empty; give a table with a row of headings")
    columns = [key_of(cell) for cell in records.headings]
    for key, name in names.items():
        if columns.count(key) != 1:
            fault, found = "two columns are" if key in columns else "no column is", filter(None, records.headings)
            raise FileError(f"{fault} called “{name}”; its headings are {', '.join(found)[:200]}")
    return records


def checked(records: Records, names: dict[str, str], required: set[str], written: set[str], known: str | None) -> int:
    """Counts the rows. Refuses empty cells that are `required`, and characters not `known` in those `written`."""
    faults, writable, count = [], set(known or ""), 0
    for record in records:
        count += 1
        for key, cell in record.cells.items():
            strange = next((char for char in cell if char not in writable and not char.isspace()), None)
            if strange and known and key in written:
                faults.append(f"row {record.row}: “{names[key]}” has “{strange}” (U+{ord(strange):04X}), not writable")
            elif not cell and key in required:
                faults.append(f"row {record.row}: “{names[key]}” is empty")
    if faults:
        more = f"; and {len(faults) - _REPORTED} more" * (len(faults) > _REPORTED)
        advice = "Correct the rows, or allow for them with {Field?} or --skip-unknown"
        raise TextError(f"{'; '.join(faults[:_REPORTED])}{more}. {advice}")
    if not count:
        raise FileError("there is no row under its headings; add one")
    return count
