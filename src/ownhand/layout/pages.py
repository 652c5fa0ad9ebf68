"""Paragraphs into rows, and rows onto pages. Lengths are in millimetres."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Ink
from ownhand.ink.page import Line, Page
from ownhand.layout.drift import line_of
from ownhand.layout.options import ALIGNMENTS
from ownhand.layout.page_setup import EDGE, PageSetup
from ownhand.layout.rows import PlacedPiece, Row, SizedPiece, WrittenPiece, sized_piece, wrapped
from ownhand.layout.text import Paragraph, Piece, pieces_of

PieceWriter = Callable[[list[str]], list[WrittenPiece]]

_LEAST_HEIGHT = 0.8  # of a line with its longest loops, which a box must have; few lines have the longest both ways
_LEAST_WIDTH = 3  # x-heights, which a box must have for one wide letter
_LEAST_LINE_SPACING = 3.2  # x-heights; at the usual size this is 8 mm, as on ruled paper
_INDENT = 1.3  # x-heights for each space of a paragraph's indent, about the width of a letter
_END_ROOM = 2  # x-heights after the longest row of a widened page, so that it too can stray from the margin
_MOST_OVERHANG = 0.25  # of the line spacing; a heading that is taller by more than this skips a rule
_ROUNDING = 1e-6  # mm; a baseline that is this far past the last still counts as on it
_ADVICE = "use a smaller size or margin, or a larger paper or box"


@dataclass(frozen=True, eq=False)
class WrittenText:
    """A text whose words are written but not yet sized or placed, so that it can be tried at many sizes.

    If it is `unbroken`, each typed line stays one row, as an address must.
    """

    paragraphs: list[Paragraph]
    pieces: list[list[tuple[Piece, WrittenPiece]]]
    unbroken: bool

    @classmethod
    def of(cls, paragraphs: list[Paragraph], write: PieceWriter, unbroken: bool = False) -> "WrittenText":
        """Writes all the pieces in one call, since the engines are faster in batches."""
        pieces_by_paragraph = list(map(pieces_of, paragraphs))
        numbered = enumerate(write([piece.text for pieces in pieces_by_paragraph for piece in pieces]))
        written_pieces = [
            [(replace(piece, number=number), written) for piece, (number, written) in zip(pieces, numbered)]
            for pieces in pieces_by_paragraph
        ]
        return cls(paragraphs, written_pieces, unbroken)


@dataclass(frozen=True)
class Extent:
    """The room that a text needs in one setup, once it is wrapped to that setup's width.

    `height` is that of a box that would hold all of it. `fits` says that the setup's box is wide and high enough.
    `splits_word` says that a word was wider than a whole row, and so was broken.
    """

    width: float
    height: float
    fits: bool
    splits_word: bool


def lay_out(paragraphs: list[Paragraph], write: PieceWriter, setup: PageSetup, seed: int) -> list[Page]:
    """Writes the `paragraphs` and puts them on pages."""
    return pages_of(WrittenText.of(paragraphs, write), setup, seed)


def extent_of(text: WrittenText, setup: PageSetup) -> Extent:
    """Measures without drawing. It never refuses a box for being too small."""
    least_room = _LEAST_WIDTH * setup.x_height
    rows = _rows(text, max(_room(setup), least_room), setup)
    above, below = (setup.x_height * reach for reach in setup.reach)
    spacing = _spacing(setup, above, below)
    descent = sum(spacing + _headroom(row, above, spacing, setup) for row in rows) - spacing
    width = max(least_room, *(row.right for row in rows))
    height = EDGE + above + descent + below
    fits = width <= _room(setup) + _ROUNDING and height <= setup.bottom - setup.top + _ROUNDING
    splits_word = sum(len(row.pieces) for row in rows) > sum(map(len, text.pieces))
    return Extent(width, height, fits, splits_word)


def pages_of(text: WrittenText, setup: PageSetup, seed: int) -> list[Page]:
    """Each row drifts by its number and `seed`, so that a change to one leaves the others as they were."""
    room = _room(setup)
    if room < _LEAST_WIDTH * setup.x_height:
        raise OptionError(f"not one letter fits in the space; {_ADVICE}")
    rows = _rows(text, room, setup)
    excess = max(row.right for row in rows) - room
    if text.unbroken and excess > _ROUNDING:
        raise OptionError(f"a line that must stay whole is {np.ceil(excess):g} mm too long; {_ADVICE}")
    if not setup.options.wrap:
        setup = _widened(setup, rows)
    above, below = (setup.x_height * reach for reach in setup.reach)
    spacing = _spacing(setup, above, below)
    first, last = _first_and_last_baselines(setup, above, below)

    pages: list[list[Line]] = [[]]
    baseline = first - spacing
    for number, row in enumerate(rows):
        baseline += spacing + _headroom(row, above, spacing, setup)
        if not row.pieces:
            continue
        if baseline > last + _ROUNDING:
            baseline = first
            if pages[-1]:
                pages.append([])
        pages[-1].append(line_of(row, baseline, setup, np.random.default_rng([seed, number])))
    rules = _rules(setup, first, last, spacing)
    return [Page(setup.width, setup.height, tuple(lines), rules, setup.pen) for lines in pages]


def _widened(setup: PageSetup, rows: list[Row]) -> PageSetup:
    """The setup with whole millimetres added on the right, until the longest row fits."""
    needed = max(row.right for row in rows) + _END_ROOM * setup.x_height
    lacking = max(np.ceil(needed - (setup.right - setup.left)), 0)
    return replace(setup, width=setup.width + lacking, right=setup.right + lacking)


def _first_and_last_baselines(setup: PageSetup, above: float, below: float) -> tuple[float, float]:
    """`above` and `below` are how far the loops reach from the baseline. In a low box they may stick out a little."""
    share_that_fits = min((setup.bottom - setup.top - EDGE) / (above + below), 1)
    if share_that_fits < _LEAST_HEIGHT:
        raise OptionError(f"not one line fits in the space; {_ADVICE}")
    return setup.top + share_that_fits * above + EDGE, setup.bottom - share_that_fits * below


def _headroom(row: Row, above: float, spacing: float, setup: PageSetup) -> float:
    """The extra space over a heading. On ruled paper it is a whole line or nothing."""
    overhang = (row.scale - 1) * above
    if not setup.is_ruled:
        return overhang
    return spacing if overhang > _MOST_OVERHANG * spacing else 0.0


def _spacing(setup: PageSetup, above: float, below: float) -> float:
    natural_spacing = max(_LEAST_LINE_SPACING * setup.x_height, above + below)
    return setup.options.line_spacing or round(natural_spacing * 2) / 2  # to half a millimetre


def _room(setup: PageSetup) -> float:
    """The width that a row may take."""
    return min(setup.right, setup.width - EDGE) - max(setup.left, EDGE) if setup.options.wrap else np.inf


def _rows(text: WrittenText, room: float, setup: PageSetup) -> list[Row]:
    rows: list[Row] = []
    for paragraph, pieces in zip(text.paragraphs, text.pieces):
        x_height = setup.x_height * paragraph.scale
        sized = [sized_piece(piece, written, x_height, setup) for piece, written in pieces]
        rows += _paragraph_rows(paragraph, sized, np.inf if text.unbroken else room, setup)
    return rows


def _paragraph_rows(paragraph: Paragraph, pieces: list[SizedPiece], room: float, setup: PageSetup) -> Iterator[Row]:
    """A list item's marker is the first of `pieces`. It hangs one x-height to the left of the first row."""
    indent = min(paragraph.indent * _INDENT * setup.x_height, room / 2)
    align = ALIGNMENTS[setup.options.align] if paragraph.align is None else paragraph.align
    if not pieces:
        yield Row([], indent, align, paragraph.scale)
        return
    hanging = []
    if paragraph.marker and len(pieces) > 1:
        marker, first, *rest = pieces
        overhang = marker.right + setup.x_height * paragraph.scale
        indent = max(indent, overhang)
        hanging = [PlacedPiece(-overhang, marker)]
        new_word = replace(first.piece, spaces=1)  # or it would form one word with the marker
        pieces = [replace(first, piece=new_word, gap=0), *rest]
    for placed in wrapped(pieces, room - indent):
        yield Row(hanging + placed, indent, align, paragraph.scale)
        hanging = []


def _rules(setup: PageSetup, first: float, last: float, spacing: float) -> Ink:
    """The lines printed on the paper. Every baseline from `first` to `last` lies on one."""
    if setup.options.ruling == "lined":
        left = max(setup.left - spacing, 0)
        right = min(setup.right + spacing, setup.width)
        return Ink.of([(left, y), (right, y)] for y in np.arange(first, last + _ROUNDING, spacing))
    if setup.options.ruling == "grid":
        pitch = spacing / 2
        across = [[(0, y), (setup.width, y)] for y in np.arange(first % pitch, setup.height, pitch)]
        down = [[(x, 0), (x, setup.height)] for x in np.arange(setup.left % pitch, setup.width, pitch)]
        return Ink.of(across + down)
    return Ink.of([])
