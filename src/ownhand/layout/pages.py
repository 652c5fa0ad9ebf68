"""A written text onto pages. Lengths are in millimetres."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Ink
from ownhand.ink.page import Line, Page, Word
from ownhand.layout.blocks.bands import Band, paragraph_bands
from ownhand.layout.blocks.drift import line_of
from ownhand.layout.blocks.rules import drawn_rules
from ownhand.layout.blocks.stacking import PlacedBand, Stacker, line_spacing
from ownhand.layout.blocks.tables import table_bands
from ownhand.layout.blocks.written import WrittenText
from ownhand.layout.course import Course
from ownhand.layout.page_setup import EDGE, PageSetup
from ownhand.layout.text import Kind

_LEAST_HEIGHT = 0.8  # of a line with its longest loops, which a box must have; few lines have the longest both ways
_LEAST_WIDTH = 3  # x-heights, which a box must have for one wide letter
_END_ROOM = 2  # x-heights after the longest row of a widened page, so that it too can stray from the margin
_ROUNDING = 1e-6  # mm; ink that is this far past a limit still counts as inside it
_MOST_QUOTED = 30  # characters of a line in a message
_ADVICE = "use a smaller size or margin, or a larger paper or box"


@dataclass(frozen=True)
class Extent:
    """The room that a text needs in one setup, once it is wrapped to that setup's width.

    `height` is that of a box that would hold all of it, or its longest part between page breaks.
    `fits` says that the setup's box is wide and high enough.
    `splits_word` says that a word was wider than a whole row, and so was broken.
    """

    width: float
    height: float
    fits: bool
    splits_word: bool


def extent_of(text: WrittenText, setup: PageSetup) -> Extent:
    """Measures without drawing. It never refuses a box for being too small."""
    least_room = _LEAST_WIDTH * setup.x_height
    bands = _bands(text, max(_room(setup), least_room), setup)
    above, below = (setup.x_height * reach for reach in setup.reach)
    stacker = Stacker(setup, setup.top + EDGE + above, below, bottom=np.inf)
    width = max(least_room, *(band.right for band in bands))
    height = max(stacker.foot(page[-1]) for page in stacker.pages(bands)) - setup.top
    fits = width <= _room(setup) + _ROUNDING and height <= setup.bottom - setup.top + _ROUNDING
    first_pieces = (row.pieces[0].sized.piece for band in bands for row in band.rows)
    return Extent(width, height, fits, splits_word=not all(piece.may_start_line for piece in first_pieces))


def pages_of(text: WrittenText, setup: PageSetup, seed: int) -> list[Page]:
    """Each line drifts by its number and `seed`, so that a change to one leaves the others as they were."""
    room = _room(setup)
    if room < _LEAST_WIDTH * setup.x_height:
        raise OptionError(f"not one letter fits in the space; {_ADVICE}")
    course = _course_of(text, setup)
    bands = _bands(text, room - course.margin_room, setup)
    _refuse_too_wide(bands, room, text.unbroken)
    if not setup.options.wrap:
        setup = _widened(setup, bands)
    above, below = (setup.x_height * reach + course.sway for reach in setup.reach)
    first, last = _first_and_last_baselines(setup, above, below)
    rules = _rules(setup, first, last, line_spacing(setup))
    pages = Stacker(setup, first, setup.bottom - last, setup.bottom).pages(bands)
    return [Page(setup.width, setup.height, _lines(page, course, setup, seed), rules, setup.pen) for page in pages]


def _course_of(text: WrittenText, setup: PageSetup) -> Course:
    """Tables, drawn rules and formulas are set square and close to their neighbours, so a text with any stays level."""
    for paragraph in text.paragraphs:
        if paragraph.cell or paragraph.quotes or paragraph.formulas or paragraph.kind is Kind.RULE:
            return Course()
    return Course.of(setup, line_spacing(setup))


def _room(setup: PageSetup) -> float:
    """The width that a row may take."""
    return min(setup.right, setup.width - EDGE) - max(setup.left, EDGE) if setup.options.wrap else np.inf


def _bands(text: WrittenText, room: float, setup: PageSetup) -> list[Band]:
    if text.unbroken:
        room = np.inf
    bands: list[Band] = []
    for table, group in groupby(text.sized(setup), lambda sized: sized[0].cell and sized[0].cell.table):
        if table:
            cells = [(paragraph.cell, paragraph, pieces) for paragraph, pieces in group if paragraph.cell]
            bands += table_bands(cells, room, setup)
        else:
            bands += [band for paragraph, pieces in group for band in paragraph_bands(paragraph, pieces, room, setup)]
    return bands


def _refuse_too_wide(bands: list[Band], room: float, unbroken: bool) -> None:
    """Any other row is too wide only by part of one letter, and is squeezed."""
    for band in bands:
        excess = max([band.right - room, *(row.right - row.end for row in band.rows if band.has_maths)])
        is_table = bool(band.frame) or any(np.isfinite(row.end) for row in band.rows)
        if excess > _ROUNDING and (unbroken or is_table or band.has_maths):
            start = " ".join(sized.piece.text for row in band.rows for _, sized in row.pieces)[:_MOST_QUOTED]
            what = "a line that must stay whole" if unbroken else "a table" if is_table else "a formula"
            raise OptionError(f"{what} is {np.ceil(excess):g} mm too wide, at “{start}”; {_ADVICE}")


def _lines(page: list[PlacedBand], course: Course, setup: PageSetup, seed: int) -> tuple[Line, ...]:
    """Rules that are drawn by hand follow their line's words, as one more word that has no text."""
    drawn = drawn_rules(page, setup, seed)
    lines = []
    steady = replace(course, play=0)  # beside a heading, which has only the room that it needs
    for index, (number, band, baseline) in enumerate(page):
        is_crowded = any(placed.band.is_tall for placed in page[max(index - 1, 0) : index + 2])
        line = line_of(band, baseline, steady if is_crowded else course, setup, np.random.default_rng([seed, number]))
        if number in drawn:
            line = replace(line, words=(*line.words, Word("", drawn[number])))
        if line.words:
            lines.append(line)
    return tuple(lines)


def _widened(setup: PageSetup, bands: list[Band]) -> PageSetup:
    """The setup with whole millimetres added on the right, until the longest row fits."""
    needed = max(band.right for band in bands) + _END_ROOM * setup.x_height
    lacking = max(np.ceil(needed - (setup.right - setup.left)), 0)
    return replace(setup, width=setup.width + lacking, right=setup.right + lacking)


def _first_and_last_baselines(setup: PageSetup, above: float, below: float) -> tuple[float, float]:
    """`above` and `below` are how far the loops reach from the baseline. In a low box they are squeezed a little."""
    share_that_fits = min((setup.bottom - setup.top - EDGE) / (above + below), 1)
    if share_that_fits < _LEAST_HEIGHT:
        raise OptionError(f"not one line fits in the space; {_ADVICE}")
    return setup.top + share_that_fits * above + EDGE, setup.bottom - share_that_fits * below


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
