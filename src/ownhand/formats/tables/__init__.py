"""Tables: CSV, XLSX and lists of dicts. Rows are read as they are needed, so a long table takes little memory."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ownhand.errors import FileError
from ownhand.formats import files
from ownhand.formats.encodings import text_of
from ownhand.formats.files import PathLike
from ownhand.formats.tables import dicts, separated
from ownhand.formats.tables.grid import Grid

Table = PathLike | Iterable[Mapping[str, Any]]

MOST_BYTES = 100_000_000
_ZIP = b"PK\3\4"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how .xls files and workbooks with a password start


def grids_of(table: Table, encoding: str | None = None) -> list[Grid]:
    """The ways to read `table`: each visible sheet of a workbook, or a text by each separator."""
    if not isinstance(table, str | os.PathLike):
        return [dicts.grid_of(table)]
    data = files.load(table, MOST_BYTES)
    if data.startswith(_COMPOUND_FILE) or Path(table).suffix.lower() in (".ods", ".numbers", ".xlsb"):
        raise FileError("it is locked, or in a format that cannot be read; save it as .xlsx or .csv")
    if data.startswith(_ZIP):
        from ownhand.formats.tables import xlsx

        return xlsx.grids_of(data)
    return separated.grids_of(text_of(data, encoding))
