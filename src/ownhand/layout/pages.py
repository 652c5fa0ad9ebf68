"""Paragraphs into rows, and rows onto pages. Lengths are in millimetres."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Ink
from ownhand.ink.page import Line, Page
from ownhand.layout.drift import line_of
from ownhand.layout.options import ALIGNMENTS
from ownhand.layout.page_setup import EDGE, PageSetup
from ownhand.layout.rows import PlacedPiece, Row, SizedPiece, WrittenPiece, sized_piece, wrapped
from ownhand.layout.text import Paragraph, pieces_of

PieceWriter = Callable[[list[str]], list[WrittenPiece]]

_LEAST_HEIGHT = 0.8  # of a line with its longest loops, which a box must have; few lines have the longest both ways
_LEAST_WIDTH = 3  # x-heights, which a box must have for one wide letter
_LEAST_LINE_SPACING = 3.2  # x-heights; at the usual size this is 8 mm, as on ruled paper
_INDENT = 1.3  # x-heights for each space of a paragraph's indent, about the width of a letter
_END_ROOM = 2  # x-heights after the longest row of a widened page, so that it too can stray from the margin
_MOST_OVERHANG = 0.25  # of the line spacing; a heading that is taller by more than this skips a rule
_ROUNDING = 1e-6  # mm; a baseline that is this far past the last still counts as on it
_ADVICE = "use a smaller size or margin, or a larger paper or box"


def lay_out(paragraphs: list[Paragraph], write: PieceWriter, setup: PageSetup, seed: int) -> list[Page]:
    """Each row drifts by its number and `seed`, so that a change to one leaves the others as they were."""
    rows = _rows(paragraphs, write, setup)
    if not setup.options.wrap:
        setup = _widened(setup, rows)
    above, below = (setup.x_height * reach for reach in setup.reach)
    natural_spacing = max(_LEAST_LINE_SPACING * setup.x_height, above + below)
    spacing = setup.options.line_spacing or round(natural_spacing * 2) / 2  # to half a millimetre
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


def _rows(paragraphs: list[Paragraph], write: PieceWriter, setup: PageSetup) -> list[Row]:
    """Writes all the pieces in one call, since the engines are faster in batches, and wraps each paragraph."""
    room = min(setup.right, setup.width - EDGE) - max(setup.left, EDGE) if setup.options.wrap else np.inf
    if room < _LEAST_WIDTH * setup.x_height:
        raise OptionError(f"not one letter fits in the space; {_ADVICE}")
    pieces_by_paragraph = list(map(pieces_of, paragraphs))
    numbered = enumerate(write([piece.text for pieces in pieces_by_paragraph for piece in pieces]))
    rows: list[Row] = []
    for paragraph, pieces in zip(paragraphs, pieces_by_paragraph):
        x_height = setup.x_height * paragraph.scale
        sized = [
            sized_piece(replace(piece, number=number), written, x_height, setup)
            for piece, (number, written) in zip(pieces, numbered)
        ]
        rows += _paragraph_rows(paragraph, sized, room, setup)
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
