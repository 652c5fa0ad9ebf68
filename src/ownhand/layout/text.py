"""A text as paragraphs of styled runs. Plain text and Markdown both become this."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from ownhand.ink.pens import Colour

if TYPE_CHECKING:
    from ownhand.layout.maths import Formula

OPEN_TASK = "☐"
DONE_TASK = "☑"
FORM_FEED = re.compile(r"\n?\f\n?")  # editors put it on a line of its own, which is no blank line
_TAB = 4  # spaces


class Style(NamedTuple):
    """`colour` is set only where the ink is not the page's."""

    underlined: bool = False
    struck: bool = False
    highlighted: bool = False
    colour: Colour | None = None
    code: bool = False
    maths: bool = False


PLAIN = Style()


class Run(NamedTuple):
    """Text in one style. A run of maths is one formula, with its dollar signs."""

    text: str
    style: Style = PLAIN


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    FORMULA = auto()  # on a line of its own
    GAP = auto()  # between two blocks of Markdown
    RULE = auto()
    PAGE_BREAK = auto()


@dataclass(frozen=True, eq=False)
class Table:
    """What the cells of one table share. Without rules, it is only columns that line up."""

    has_rules: bool
    has_header: bool = False


class Cell(NamedTuple):
    table: Table
    row: int
    column: int


@dataclass(frozen=True)
class Paragraph:
    """One line of the source, which may wrap. The lines of a table follow each other, row by row.

    `indent` is in spaces and holds for every line of it; `marker`, such as a bullet, hangs to the left of that.
    `quotes` holds the indent of each quotation that it lies in. `formulas` are its runs of maths, once parsed.
    """

    runs: tuple[Run, ...] = ()
    kind: Kind = Kind.TEXT
    scale: float = 1.0
    align: float | None = None
    indent: int = 0
    marker: str = ""
    quotes: tuple[int, ...] = ()
    cell: Cell | None = None
    formulas: "tuple[Formula, ...]" = ()

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @property
    def is_blank(self) -> bool:
        return not (self.runs or self.marker or self.kind is Kind.RULE)


def lines_of(paragraph: Paragraph) -> list[Paragraph]:
    """`paragraph` cut at its line breaks, with spaces for its tabs, and none at the end of a line."""
    lines: list[list[Run]] = [[]]
    for run in paragraph.runs:
        first, *rest = [run.text] if run.style.maths else run.text.split("\n")
        lines[-1].append(Run(first, run.style))
        lines += [[Run(text, run.style)] for text in rest]
    return [
        replace(paragraph, runs=_tidied(runs), marker="" if number else paragraph.marker)
        for number, runs in enumerate(lines)
    ]


def _tidied(runs: list[Run]) -> tuple[Run, ...]:
    tidied = []
    column = 0
    for text, style in runs:
        past_stop = column % _TAB
        expanded = (" " * past_stop + text).expandtabs(_TAB)[past_stop:]
        column += len(expanded)
        if expanded:
            tidied.append(Run(expanded, style))
    while tidied and tidied[-1].text.isspace():
        tidied.pop()
    if tidied:
        tidied[-1] = Run(tidied[-1].text.rstrip(), tidied[-1].style)
    return tuple(tidied)
