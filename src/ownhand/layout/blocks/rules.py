"""The rules that are drawn by hand: of tables, beside quotations and across the page. Lengths are in millimetres."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ownhand.ink import Ink
from ownhand.layout.blocks.drawing import freehand_line
from ownhand.layout.blocks.drift import box_of
from ownhand.layout.blocks.stacking import PlacedBand
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.text import Kind

# In x-heights, and chosen by trial. A rule's error is less than the margin that the writing keeps from it.
_LEVEL_ERROR = 0.18
_UPRIGHT_ERROR = 0.35
_RULE_HEIGHT = 0.8  # above the baseline, of a rule across the page
_BAR_REACH = (1.8, 0.6)  # of a quotation's bar, above its first baseline and below its last

Point = tuple[float, float]
Rule = tuple[int, Point, Point]  # the number of the band that it is drawn after, and its ends


def drawn_rules(page: list[PlacedBand], setup: PageSetup, seed: int) -> dict[int, Ink]:
    """The rules of one page, by the number of the band that they are drawn after."""
    ends_by_band = defaultdict(list)
    for number, start, end in [*_across(page, setup), *_bars(page, setup), *_frames(page, setup)]:
        ends_by_band[number].append((start, end))
    inks = {}
    for number, ends in ends_by_band.items():
        rng = np.random.default_rng([seed, number, 1])
        strokes = []
        for start, end in ends:
            error = _LEVEL_ERROR if start[1] == end[1] else _UPRIGHT_ERROR
            strokes.append(np.clip(freehand_line(start, end, error, setup.x_height, rng), *box_of(setup)))
        inks[number] = Ink.of(strokes)
    return inks


def _across(page: list[PlacedBand], setup: PageSetup) -> Iterator[Rule]:
    for number, band, baseline in page:
        if band.kind is Kind.RULE:
            y = baseline - _RULE_HEIGHT * setup.x_height
            yield number, (setup.left + band.indent, y), (setup.right, y)


def _bars(page: list[PlacedBand], setup: PageSetup) -> Iterator[Rule]:
    above, below = (reach * setup.x_height for reach in _BAR_REACH)
    for x in sorted({x for placed in page for x in placed.band.bars}):
        for is_quoted, group in groupby(page, lambda placed, x=x: x in placed.band.bars):  # type: ignore[misc]
            if is_quoted:
                quotation = list(group)
                first, last = quotation[0], quotation[-1]
                top = first.baseline - (first.band.reach[0] if first.band.is_tall else above)
                yield last.number, (setup.left + x, top), (setup.left + x, last.baseline + below)


def _frames(page: list[PlacedBand], setup: PageSetup) -> Iterator[Rule]:
    """A table that goes on to another page is closed on this one."""
    for _, group in groupby(page, lambda placed: placed.band.frame and placed.band.frame.table):
        framed = [(placed, placed.band.frame) for placed in group if placed.band.frame]
        if not framed:
            continue
        (first, first_frame), (last, _) = framed[0], framed[-1]
        walls = [setup.left + x for x in first_frame.walls]
        top = first.baseline - first_frame.height
        inner = [placed.baseline for placed, frame in framed[:-1] for _ in range(frame.rules_below)]
        yield from ((last.number, (walls[0], y), (walls[-1], y)) for y in [top, *inner, last.baseline])
        yield from ((last.number, (x, top), (x, last.baseline)) for x in walls)
