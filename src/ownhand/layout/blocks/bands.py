"""Bands: the strips across a page that hold one line of writing each. Lengths are in millimetres."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ownhand.layout.blocks.wrapping import wrapped
from ownhand.layout.options import ALIGNMENTS
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.rows import PlacedPiece, Row, SizedPiece
from ownhand.layout.text import Kind, Paragraph, Table

CELL_MARGIN = 0.2  # x-heights that stay clear of ink above and below a table's rule
_MARKER_GAP = 1.3  # x-heights between a list item's marker and its text, about a word's space
_INDENT = 1.3  # x-heights for each space of a paragraph's indent, about the width of a letter


@dataclass(frozen=True)
class Frame:
    """A band's part of a table's rules. Such a band is placed by its lower edge, and its writing is `lift` above that.

    `walls` are the upright rules, measured from the margin. `rules_below` is 0 where the table's row goes on.
    """

    table: Table
    walls: tuple[float, ...]
    height: float
    lift: float
    rules_below: int


@dataclass(frozen=True, eq=False)
class Band:
    """One row of a paragraph, or in a table one row of each cell. A band with no ink is a blank line.

    `scale` is over 1 in a heading. `bars` are the lines beside quotations, measured from the margin.
    """

    rows: list[Row] = field(default_factory=list)
    kind: Kind = Kind.TEXT
    scale: float = 1.0
    indent: float = 0.0
    bars: tuple[float, ...] = ()
    frame: Frame | None = None
    keeps_with_next: bool = False

    @property
    def has_ink(self) -> bool:
        return bool(self.rows or self.frame or self.kind is Kind.RULE)

    @property
    def right(self) -> float:
        """How far it reaches from the margin."""
        return max([row.right for row in self.rows] + [self.frame.walls[-1] if self.frame else 0.0])

    @cached_property
    def has_maths(self) -> bool:
        return any(sized.piece.style.maths for row in self.rows for _, sized in row.pieces)

    @property
    def is_tall(self) -> bool:
        """Whether it may need more room than the line spacing gives."""
        return bool(self.frame) or self.scale > 1 or self.has_maths

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far its ink rises above the height that it is placed at, and falls below it."""
        if self.frame:
            return self.frame.height, 0.0
        above = max((-float(row.points[:, 1].min()) for row in self.rows), default=0.0)
        below = max((float(row.points[:, 1].max()) for row in self.rows), default=0.0)
        return above, below


def empty_band(paragraph: Paragraph, room: float, setup: PageSetup) -> Band:
    """What all the bands of `paragraph` share."""

    def width_of(spaces: int) -> float:
        return min(spaces * _INDENT * setup.x_height, room / 2)

    bars = tuple(dict.fromkeys(width_of(spaces + 1) for spaces in paragraph.quotes))
    is_heading = paragraph.kind is Kind.HEADING
    return Band([], paragraph.kind, paragraph.scale, width_of(paragraph.indent), bars, keeps_with_next=is_heading)


def paragraph_bands(paragraph: Paragraph, pieces: list[SizedPiece], room: float, setup: PageSetup) -> list[Band]:
    """A list item's markers are the first of `pieces`. They hang to the left of the first row."""
    empty = empty_band(paragraph, room, setup)
    if not pieces:
        return [empty]
    x_height = setup.x_height * paragraph.scale
    marker_count = len(paragraph.marker.split())
    hanging: list[PlacedPiece] = []
    overhang = 0.0
    for marker in reversed(pieces[:marker_count]):
        overhang += max(marker.width, marker.right) + _MARKER_GAP * x_height
        hanging.insert(0, PlacedPiece(-overhang, marker))
    pieces = pieces[marker_count:]
    if hanging and pieces:
        new_word = pieces[0].piece._replace(spaces=1)  # or it would form one word with the marker
        pieces[0] = replace(pieces[0], piece=new_word, gap=0)

    indent = max(empty.indent, overhang)
    align = ALIGNMENTS[setup.options.align] if paragraph.align is None else paragraph.align
    first, *rest = wrapped(pieces, room - indent, x_height) if pieces else [[]]
    return [replace(empty, rows=[Row(placed, indent, align)]) for placed in [hanging + first, *rest]]
