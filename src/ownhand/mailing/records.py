"""Finding a template's fields in a table, and checking every row."""

from dataclasses import dataclass

from ownhand.alphabet import clean
from ownhand.errors import FileError, TextError
from ownhand.formats.files import PathLike
from ownhand.formats.table import TITLE_ROWS, Grid, grids_of
from ownhand.mailing.template import key_of

_REPORTED = 5  # faults named in one message


@dataclass(frozen=True)
class Record:
    """`row` is the number that a spreadsheet shows."""

    row: int
    cells: dict[str, str]


def records_of(path: PathLike, names: dict[str, str]) -> list[Record]:
    """The rows under the one that names the fields. Titles above it, and empty rows, are passed over."""
    best: tuple[tuple[int, int], Grid, int] | None = None
    for grid in grids_of(path):
        for at, row in enumerate(grid[:TITLE_ROWS]):
            fit = len(names.keys() & map(key_of, row)), sum(map(bool, row))
            if best is None or fit[0] > best[0][0] or (fit > best[0] and (grid is not best[1] or not fit[0])):
                best = fit, grid, at
    if best is None or not best[0][1]:
        raise FileError(f"{path}: it is empty; give a table with a row of headings")
    _, grid, top = best
    headings = [key_of(cell) for cell in grid[top]]
    for key, name in names.items():
        if headings.count(key) != 1:
            fault = "two columns are" if key in headings else "no column is"
            raise FileError(
                f"{path}: {fault} called “{name}”; its headings are {', '.join(filter(None, grid[top]))[:200]}"
            )
    records = []
    for number, row in enumerate(grid[top + 1 :], top + 2):
        if any(cell.strip() for cell in row[len(headings) :]):
            raise FileError(
                f"{path}: row {number} has more cells than headings; put quotes around a cell that holds a separator"
            )
        if any(cell.strip() for cell in row) and row != grid[top]:
            given = dict(zip(headings, row))
            records.append(Record(number, {key: clean(given.get(key, "")).strip() for key in names}))
    if not records:
        raise FileError(f"{path}: there is no row under its headings; add one")
    return records


def check(
    records: list[Record], names: dict[str, str], required: set[str], written: set[str], known: str | None
) -> None:
    """Refuses, by row, empty cells that are `required`, and characters not `known` in those that are `written`."""
    faults, writable = [], set(known or "")
    for record in records:
        for key, cell in record.cells.items():
            strange = (
                [char for char in cell if char not in writable and not char.isspace()]
                if known and key in written
                else []
            )
            if strange:
                faults.append(
                    f"row {record.row}: “{names[key]}” has “{strange[0]}” (U+{ord(strange[0]):04X}), not writable"
                )
            elif not cell and key in required:
                faults.append(f"row {record.row}: “{names[key]}” is empty")
    if faults:
        more = f"; and {len(faults) - _REPORTED} more" * (len(faults) > _REPORTED)
        advice = "Correct the rows, or allow for them with {Field?} or --skip-unknown"
        raise TextError(f"{'; '.join(faults[:_REPORTED])}{more}. {advice}")
