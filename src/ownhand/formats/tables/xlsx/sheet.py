"""A worksheet's rows, one at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache, cached_property, partial

from ownhand.formats.tables.display import Value
from ownhand.formats.tables.grid import BLANK, Area, Cell, CellError, Row
from ownhand.formats.tables.xlsx.package import is_set, refusing_damage
from ownhand.formats.tables.xlsx.strings import STRUCK_OUT, string_of, unescaped
from ownhand.formats.tables.xlsx.workbook import Workbook
from ownhand.formats.xml import Element

_LAST_ROW, _LAST_COLUMN = 1_048_576, "XFD"
_AREA = re.compile(r"([A-Z]*)(\d*)(?::([A-Z]*)(\d*))?")
_UNCALCULATED = Cell.refused("is a formula with no saved value (open the workbook in a spreadsheet and save it)")


@dataclass(frozen=True)
class _Settings:
    """`merged` lists the merged cells by their top row. `conditional` has the number formats that rules can apply.

    `totals` are the total rows of the sheet's tables, which are no records.
    """

    merged: dict[int, list[Area]]
    conditional: list[tuple[Area, str]]
    hides_zeros: bool
    totals: list[Area]


class Sheet:
    def __init__(self, workbook: Workbook, part: str) -> None:
        self._workbook = workbook
        self._part = part

    def rows(self) -> Iterator[Row]:
        number = 0
        merged: tuple[tuple[Area, Cell], ...] = ()
        with refusing_damage():
            for element in self._workbook.package.elements(self._part, "row"):
                number = int(element.get("r", number + 1))
                cells = self._cells(element, number)
                continuing = [(area, cell) for area, cell in merged if area.bottom >= number]
                starting = [(area, cells.get(area.left, BLANK)) for area in self._settings.merged.get(number, ())]
                merged = (*continuing, *starting)
                hidden = is_set(element, "hidden") or float(element.get("ht", 1)) == 0
                yield Row(number, cells, hidden, merged)

    @cached_property
    def _settings(self) -> _Settings:
        root = self._workbook.package.sheet_without_cells(self._part)
        merged = defaultdict(list)
        for merge in root.iterfind("mergeCells/mergeCell"):
            area = _area_of(merge.attrib["ref"])
            merged[area.top].append(area)
        conditional = []
        for rule in root.iterfind("conditionalFormatting/cfRule"):
            if code := self._workbook.conditional_codes.get(int(rule.get("dxfId", -1))):
                conditional += [(_area_of(area), code) for area in rule.getparent().attrib["sqref"].split()]
        view = root.find("sheetViews/sheetView")
        hides_zeros = view is not None and view.get("showZeros") in ("0", "false")
        totals = [] if root.find("tableParts/tablePart") is None else list(self._totals())
        return _Settings(merged, conditional, hides_zeros, totals)

    def _totals(self) -> Iterator[Area]:
        package = self._workbook.package
        for link in package.links(self._part).values():
            if link.kind == "table":
                table = package.root(link.part)
                area = _area_of(table.attrib["ref"])
                yield area._replace(top=area.bottom + 1 - int(table.get("totalsRowCount", 0)))

    def _cells(self, row: Element, number: int) -> dict[int, Cell]:
        cells = {}
        column = -1
        for element in row.iterchildren("{*}c"):
            reference = element.get("r")
            column = _column_of(reference.rstrip("0123456789")) if reference else column + 1
            value = self._value(element)
            if value == "" or any(area.holds(number, column) for area in self._settings.totals):
                continue
            style = self._workbook.styles[int(element.get("s", 0))]
            if isinstance(value, Cell):
                cells[column] = value
            elif style.struck_out:
                cells[column] = STRUCK_OUT
            else:
                cells[column] = Cell(value, partial(self._shown, style.code, number, column))
        return cells

    def _value(self, cell: Element) -> Value | Cell:
        """What is stored in `cell`, or a refused cell if that is not what a spreadsheet would show."""
        kind = cell.get("t", "n")
        children = {child.tag.rpartition("}")[2]: child for child in cell.iterchildren("{*}*")}
        if "is" in children:
            return string_of(children["is"])
        saved = (children["v"].text or "") if "v" in children else None
        if "f" in children:
            missing = saved is None or (not saved and kind != "str")
            placeholder = self._workbook.needs_calculating and saved in ("0", "")
            if missing or placeholder:
                return _UNCALCULATED
        if not saved:
            return ""
        match kind:
            case "n":
                return float(saved)
            case "s":
                return self._workbook.strings[int(saved)]
            case "b":
                return saved.strip() in ("1", "true")
            case "e":
                return Cell.error(saved)
            case "d":
                return _serial_of(saved, self._workbook.display.epoch)
            case _:
                return unescaped(saved)

    def _shown(self, code: str, row: int, column: int, value: Value) -> str:
        shown = partial(self._workbook.display.shown, value, hide_zero=self._settings.hides_zeros)
        text = shown(code)
        for area, conditional_code in self._settings.conditional:
            if area.holds(row, column) and shown(conditional_code) != text:
                raise CellError("has a number format that depends on conditional formatting")
        return text


@cache
def _column_of(letters: str) -> int:
    """0 for A, and 26 for AA."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters} names no column")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1


def _area_of(reference: str) -> Area:
    """From a reference such as `B2`, `B2:C5` or `B:B`."""
    match = _AREA.fullmatch(reference.replace("$", "").upper())
    if not match:
        raise ValueError(f"{reference} names no cells")
    left, top, right, bottom = match.groups()
    if right is None:
        right, bottom = left, top
    return Area(int(top or 1), _column_of(left or "A"), int(bottom or _LAST_ROW), _column_of(right or _LAST_COLUMN))


def _serial_of(iso: str, epoch: datetime) -> float:
    """The days since `epoch`, for a date or a time of day that a strict workbook stores as ISO 8601."""
    is_time = ":" in iso[:4]
    moment = datetime.combine(epoch, time.fromisoformat(iso)) if is_time else datetime.fromisoformat(iso)
    return (moment.replace(tzinfo=None) - epoch) / timedelta(days=1)
