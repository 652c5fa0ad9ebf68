"""The rows of a CSV or XLSX file, as text. They are read as they are needed, so a long table takes little memory."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ownhand.errors import FileError
from ownhand.formats import cells, files
from ownhand.formats.files import PathLike
from ownhand.formats.limits import MOST_ROWS, at_most

MOST_BYTES = 100_000_000
MOST_UNPACKED = 300_000_000  # bytes
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    SyntaxError,
    TypeError,
    OSError,
    RuntimeError,
)
_FILLED_LINE = re.compile(rb"[^\s,;|][^\r\n]*")
_DAMAGED = "it is damaged, or is no .xlsx workbook; save it again"


@dataclass(frozen=True)
class Grid:
    """`rows` starts from the top each time. Where cells are `separated` by a sign, one too many shifts the rest."""

    rows: Callable[[], Iterator[list[str]]]
    separated: bool


def grids_of(path: PathLike, encoding: str | None = None) -> list[Grid]:
    """The ways to read the file: each visible sheet of a workbook, or a text by each separator."""
    data = files.load(path, MOST_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0") or Path(path).suffix.lower() in (".ods", ".numbers"):
        raise FileError("it is locked, or in a format that cannot be read; save it as .xlsx or .csv")
    if data.startswith(b"PK\3\4"):
        return [Grid(partial(_rows_of, sheet), False) for sheet in _sheets(data)]
    utf8 = (data.decode(encoding) if encoding else files.text_of(data)).encode()
    at_most(sum(1 for _ in islice(_FILLED_LINE.finditer(utf8), MOST_ROWS + 1)), MOST_ROWS, "rows")
    return [Grid(partial(_separated, utf8, separator), True) for separator in ",;\t|"]


def _separated(utf8: bytes, separator: str) -> Iterator[list[str]]:
    try:
        lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise FileError("a cell runs on and on; look for a quotation mark that is not closed") from error


def _sheets(data: bytes) -> list[Any]:
    import openpyxl

    try:
        with files.unzipped(data, MOST_UNPACKED) as archive:  # counted here, since cells are slow to parse
            for xml in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
                at_most(min(xml.count(b"</row>"), xml.count(b"</v>") + xml.count(b"</is>")), MOST_ROWS, "rows")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return sorted((s for s in book.worksheets if s.sheet_state == "visible"), key=lambda s: s is not book.active)
    except _DAMAGE as error:
        raise FileError(_DAMAGED) from error


def _rows_of(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs claim a million rows, and some none
    try:
        for row in sheet.iter_rows():
            yield [cells.shown(cell.value, cell.number_format or "General") for cell in row]
    except _DAMAGE as error:
        raise FileError(_DAMAGED) from error
