"""CSV, with any of the usual separators.

The `csv` module cannot say where a quotation mark was opened, and drops the marks of `"Bo" Smith`, so cells are
matched here.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count, islice

from ownhand.errors import FileError
from ownhand.formats.limits import MOST_ROWS, at_most
from ownhand.formats.tables.grid import Cell, Grid, Row

_SEPARATORS = ",;\t|"
_MOST_COLUMNS = 16_384  # as in Excel
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\w\n"])"?[ ,;\t]*\n', re.IGNORECASE)
_FILLED_LINE = re.compile(r"[^\s,;|].*")
_FENCE = re.compile(r"```\w*\s*")  # around a table that was copied from Markdown
_TEXT_FORMULA = re.compile(r'="((?:[^"]|"")*)"')  # how exports keep a leading zero: ="0123"
_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:5\d\d")


def grids_of(text: str) -> list[Grid]:
    """One for each separator, or for the one that a first line such as `sep=;` names."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    filled_lines = islice(_FILLED_LINE.finditer(text), MOST_ROWS + 1)
    at_most(sum(1 for _ in filled_lines), MOST_ROWS, "rows")
    declared = _DECLARED_SEPARATOR.match(text)
    separators, start = (declared[1], declared.end()) if declared else (_SEPARATORS, 0)
    return [Grid(partial(_rows, text, start, separator), separated=True) for separator in separators]


def _cell_pattern(separator: str) -> re.Pattern[str]:
    """Matches one cell and the sign that ends it. A quotation mark that is not closed does not match."""
    sign = re.escape(separator)
    quoted = r'[ ]*=?"(?P<quoted>(?:[^"]++|"")*+)"[ ]*'
    nickname_first = rf'[ ]*"[^"{sign}\n]*[^"{sign}\s]"[^"{sign}\n]*+'
    unquoted = rf'(?![ ]*")[^{sign}\n]*+'
    return re.compile(rf"(?:{quoted}|(?P<plain>{nickname_first}|{unquoted}))(?P<end>{sign}|\n|\Z)")


def _rows(text: str, position: int, separator: str) -> Iterator[Row]:
    pattern = _cell_pattern(separator)
    blank_lines = re.compile(rf"(?:[ {re.escape(separator)}]*+\n)*+")
    number = 0
    width = 0  # the most cells in any row above
    while True:
        blanks = blank_lines.match(text, position)
        assert blanks
        number += text.count("\n", position, blanks.end()) + 1
        start = position = blanks.end()
        if start == len(text):
            return
        cells = {}
        for column in count():
            at_most(column, _MOST_COLUMNS, "columns")
            match = pattern.match(text, position)
            if not match:
                raise _unclosed(text, position)
            quoted = match["quoted"]
            cells[column] = _cell(match["plain"] if quoted is None else quoted.replace('""', '"'))
            position = match.end()
            if match["end"] != separator:
                break
        if _swallows_rows(text[start:position], separator, width):
            raise _unclosed(text, start)
        width = max(width, len(cells))
        if not _FENCE.fullmatch(text, start, position):
            yield Row(number, cells)


def _cell(text: str) -> Cell:
    if formula := _TEXT_FORMULA.fullmatch(text):
        return Cell(formula[1].replace('""', '"'))
    if _ERROR.fullmatch(text.strip()):
        return Cell.error(text.strip())
    return Cell(text)


def _swallows_rows(source: str, separator: str, width: int) -> bool:
    """Whether a row of several lines is really several rows, between two stray quotation marks.

    It is if most of its lines would be whole rows by themselves. A comma before a space is taken to be prose.
    """
    lines = [line for line in source.split("\n") if line.strip()]
    if len(lines) < 2 or width < 2:
        return False
    line_widths = (line.count(separator) - line.count(separator + " ") + 1 for line in lines)
    whole_rows = sum(line_width == width for line_width in line_widths)
    return whole_rows > len(lines) / 2


def _unclosed(text: str, position: int) -> FileError:
    line = text.count("\n", 0, position) + 1
    return FileError(
        f'line {line} has a quotation mark that is not closed at the end of its cell; close it, and type "" for a '
        "quotation mark inside a cell"
    )
