"""The rows of a CSV or XLSX file, as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ownhand.errors import FileError, naming
from ownhand.formats import cells, files
from ownhand.formats.files import PathLike

MOST_ROWS = 200_000
TITLE_ROWS = 30  # that may stand above the headings
MOST_UNPACKED = 300_000_000  # bytes

Grid = list[list[str]]


def grids_of(path: PathLike) -> Iterator[Grid]:
    """The ways to read the file: each visible sheet of a workbook, or a text by each separator."""
    with naming(path):
        data = files.load(path)
        if data.startswith(b"\xd0\xcf\x11\xe0") or Path(path).suffix.lower() in (".ods", ".numbers"):
            raise FileError("it is locked, or in a format that cannot be read; save it as .xlsx or .csv")
        for rows in _sheets(data) if data.startswith(b"PK\3\4") else _separated(files.text_of(data)):
            if len(rows) > MOST_ROWS:
                raise FileError(f"it has over {MOST_ROWS:,} rows; split it")
            yield rows


def _separated(text: str) -> Iterator[Grid]:
    for separator in ",;\t|":
        try:
            yield list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise FileError("a cell runs on and on; look for a quotation mark that is not closed") from error


def _sheets(data: bytes) -> Iterator[Grid]:
    import openpyxl

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED:
            raise FileError(f"it unpacks to over {MOST_UNPACKED // 10**6} MB; save the rows that you need as .csv")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in sorted(
            (s for s in book.worksheets if s.sheet_state == "visible"), key=lambda s: s is not book.active
        ):
            sheet.reset_dimensions()  # some programs claim a million rows, and some none
            rows = [
                [cells.shown(cell.value, cell.number_format or "General") for cell in row] for row in sheet.iter_rows()
            ]
            rows = rows[: max((at + 1 for at, row in enumerate(rows) if any(row)), default=0)]
            width = max(map(len, rows), default=0)
            yield [row + [""] * (width - len(row)) if at < TITLE_ROWS else row for at, row in enumerate(rows)]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, TypeError, OSError) as error:
        raise FileError("it is damaged, or is no .xlsx workbook; save it again") from error
