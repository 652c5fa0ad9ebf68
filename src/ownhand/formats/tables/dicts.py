"""A Python caller's list of dicts, as a table."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from numbers import Integral, Real
from uuid import UUID

import numpy as np

from ownhand.errors import OptionError
from ownhand.formats.limits import MOST_ROWS
from ownhand.formats.tables.grid import Cell, Grid, Row

_WANTED = "give the path of a CSV or XLSX file, or a list of dicts"


def grid_of(table: object) -> Grid:
    """The keys of all the dicts are the headings, in row 0. The first dict is row 1."""
    if not isinstance(table, Iterable) or isinstance(table, Mapping | bytes):
        raise OptionError(f"the table is of the type {type(table).__name__}; {_WANTED}")
    records: list[Mapping[str, object]] = []
    columns: dict[str, int] = {}
    for number, record in enumerate(table, 1):
        if not isinstance(record, Mapping):
            raise OptionError(f"row {number} of the table is of the type {type(record).__name__}; {_WANTED}")
        if number > MOST_ROWS:
            raise OptionError(f"the table has over {MOST_ROWS:,} rows; split it")
        for key in record:
            if not isinstance(key, str):
                raise OptionError(f"row {number} of the table has the key {key!r}; use the fields' names as keys")
            columns.setdefault(key, len(columns))
        records.append(record)
    if not columns:
        raise OptionError("the table is empty; give a dict for each letter")

    def rows() -> Iterator[Row]:
        yield Row(0, {column: Cell(key) for key, column in columns.items()})
        for number, record in enumerate(records, 1):
            yield Row(number, {columns[key]: Cell(value, _text_of) for key, value in record.items()})

    return Grid(rows, is_sheet=False)


def _text_of(value: object) -> str:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # the missing values of pandas
        return ""
    if isinstance(value, str | Integral | np.bool_ | date | time | UUID):
        return str(value)
    if isinstance(value, Decimal):
        return "" if value.is_nan() else f"{value:f}"
    if isinstance(value, float | np.floating):
        return _float_text(value)
    if isinstance(value, Real):
        return str(value)
    raise OptionError(f"holds a value of the type {type(value).__name__}; give a text, a number, a date or None")


def _float_text(value: float | np.floating) -> str:
    """NaN stands for a missing value. Digits past the fifteenth are the noise of binary arithmetic."""
    if np.isnan(value):
        return ""
    if value.is_integer():
        return str(int(value))
    return np.format_float_positional(value, precision=15, fractional=False, trim="-")
