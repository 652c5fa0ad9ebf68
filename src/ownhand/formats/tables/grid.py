"""What every kind of table is read into: rows of cells, each of which can give its text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ownhand.errors import FileError


class CellError(FileError):
    """A cell has no text that can be trusted. The message goes on from the cell's name, as in “holds the error…”."""


class Area(NamedTuple):
    """A rectangle of cells, with its edges included. Rows count from 1 and columns from 0."""

    top: int
    left: int
    bottom: int
    right: int

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


class Cell(NamedTuple):
    """A stored value and the function that shows it. Only a cell whose text is asked for can be refused."""

    value: Any
    show: Callable[[Any], str] = str

    def text(self) -> str:
        """What a spreadsheet shows. Raises `CellError` where that cannot be told."""
        return self.show(self.value)

    @property
    def is_blank(self) -> bool:
        return isinstance(self.value, str) and not self.value.strip()

    @classmethod
    def refused(cls, cause: str) -> "Cell":
        return cls(cause, _refuse)

    @classmethod
    def error(cls, name: str) -> "Cell":
        """A formula that failed, with a `name` such as #N/A."""
        return cls.refused(f"holds the error {name}")


BLANK = Cell("")


def _refuse(cause: str) -> str:
    raise CellError(cause)


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows. `merged` has the merged cells that lie in or across the row."""

    number: int
    cells: dict[int, Cell]
    hidden: bool = False
    merged: tuple[tuple[Area, Cell], ...] = ()

    def cell(self, column: int) -> Cell:
        """The cell that is seen in `column`."""
        for area, cell in self.merged:
            if area.holds(self.number, column):
                return cell
        return self.cells.get(column, BLANK)

    @property
    def is_blank(self) -> bool:
        return all(cell.is_blank for cell in self.cells.values())


@dataclass(frozen=True)
class Grid:
    """`rows` starts from the top each time. Where cells are `separated` by a sign, one too many shifts the rest.

    In a grid that `is_sheet`, titles may stand above the headings, and empty rows and headings among the rest.
    """

    rows: Callable[[], Iterator[Row]]
    separated: bool = False
    is_sheet: bool = True
