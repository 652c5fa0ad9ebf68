"""Plain text as paragraphs. Line breaks, blank lines and indents are kept, tabs line up, and form feeds end pages."""

import re
from collections.abc import Iterator
from itertools import groupby

from ownhand.layout.text import FORM_FEED, Cell, Kind, Paragraph, Run, Table, lines_of

_TABS = re.compile(r"\t[\t ]*")


def plain(text: str) -> list[Paragraph]:
    paragraphs = []
    for number, page in enumerate(FORM_FEED.split(text.rstrip())):
        if number:
            paragraphs.append(Paragraph(kind=Kind.PAGE_BREAK))
        for is_tabbed, lines in _grouped([line.rstrip() for line in page.split("\n")]):
            if is_tabbed and sum(map(bool, lines)) > 1:  # a single line has nothing to line up with
                paragraphs += _cells(lines)
            else:
                paragraphs += lines_of(Paragraph((Run("\n".join(lines)),)))
    return paragraphs


def _grouped(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """Runs of lines, each with whether its lines belong in columns.

    Columns start at a line with a tab between two words. They go on over blank lines, and over a line that starts
    with a tab and directly follows one of theirs.
    """
    flags = []
    in_columns = False
    for previous, line in zip(["", *lines], lines):
        goes_on = not line or (line.startswith("\t") and bool(previous))
        in_columns = "\t" in line.lstrip() or (in_columns and goes_on)
        flags.append(in_columns)
    for is_tabbed, group in groupby(zip(flags, lines), key=lambda flagged: flagged[0]):
        yield is_tabbed, [line for _, line in group]


def _cells(lines: list[str]) -> Iterator[Paragraph]:
    """A spreadsheet puts as many tabs in every line, and two of them enclose an empty cell.

    A typist presses the key until the columns meet, so where the counts differ, several tabs in a row count as one.
    """
    table = Table(has_rules=False)
    counts_agree = len({line.count("\t") for line in lines if line}) == 1
    for row, line in enumerate(lines):
        for column, text in enumerate(line.split("\t") if counts_agree else _TABS.split(line)):
            yield from lines_of(Paragraph((Run(text.lstrip() if column else text),), cell=Cell(table, row, column)))
