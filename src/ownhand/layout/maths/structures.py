"""Arranging finished boxes as fractions, roots, scripts and tables. Lengths are in x-heights, and y grows downward.

`size` is that of the writing, as a share of the usual. The amounts were chosen by trial, and are for a size of 1.
Each line is drawn first and then kept clear of by its real extent, so no wobble can make it touch a symbol.
"""

from itertools import accumulate

import numpy as np

from ownhand.ink import Ink
from ownhand.layout.maths.boxes import AXIS, Box, Placed, gathered, in_place, tuck
from ownhand.layout.maths.drawing import Freehand
from ownhand.layout.maths.spacing import at_size
from ownhand.layout.maths.tree import Table

_BAR_CLEARANCE = 0.36
_BAR_OVERHANG = 0.25  # at each end
_LEAST_BAR = 1.1
_CENTRING_SCATTER = 0.09  # the standard deviation of what is meant to be centred
_ROOT_CLEARANCE = 0.38
_ROOT_WIDTH = 0.95  # from the start of the tick to the top of the long stroke
_ROOT_FOOT = 0.52  # from the start of the tick to the radical's lowest point
_ROOT_INSET = 0.3  # between the long stroke and the body, or the index
_ROOT_UNSTEADINESS = 0.8
_HOOK = (0.2, 0.15)  # the width and the height of the lead-in to the tick
_MOST_TICK = 1.1  # the height of a radical's short stroke
_SCRIPT_GAP = 0.3
_SCRIPT_SCATTER = 0.06
_LEAST_POWER_RISE = 0.95  # of a power's lowest ink
_POWER_OVERLAP = 0.6  # by which a power reaches below the top of a tall base
_INDEX_TOP = 0.42  # an index reaches no higher than this
_LEAST_INDEX_DROP = 0.42  # of its baseline
_INDEX_OVERLAP = 0.75  # by which an index reaches above the bottom of a deep base
_STACK_GAP = 0.38  # between an operator and its limits, and between a power and an index
_ROW_GAP = 0.85
_LEAST_ROW_ASCENT = 1.5
_LEAST_ROW_DESCENT = 0.2
_RULE_MARGIN = 0.6  # between a table's outer rule and its cells


def fraction(numerator: Box, denominator: Box, has_bar: bool, size: float, freehand: Freehand) -> Box:
    length = max(numerator.width, denominator.width, _LEAST_BAR * size)
    if has_bar:
        length += 2 * _BAR_OVERHANG * size
        bar = Box.around(freehand.line((0, 0), (length, 0), unsteadiness=size))
    else:
        bar = Box(width=length)
    bar = bar.centred_at(AXIS * size)
    above = _over(bar, numerator, at_size(_BAR_CLEARANCE, size), freehand)
    below = _under(bar, denominator, at_size(_BAR_CLEARANCE, size), freehand)
    return gathered([above, Placed(bar), below])


def with_limits(base: Box, below: Box | None, above: Box | None, size: float, freehand: Freehand) -> Box:
    placed = [Placed(base)]
    if below:
        placed.append(_under(base, below, _STACK_GAP * size, freehand))
    if above:
        placed.append(_over(base, above, _STACK_GAP * size, freehand))
    return gathered(placed)


def _over(base: Box, box: Box, gap: float, freehand: Freehand) -> Placed:
    return Placed(box, _centred(base, box, freehand), -base.ascent - gap - box.descent)


def _under(base: Box, box: Box, gap: float, freehand: Freehand) -> Placed:
    return Placed(box, _centred(base, box, freehand), base.descent + gap + box.ascent)


def _centred(base: Box, box: Box, freehand: Freehand) -> float:
    return (base.width - box.width) / 2 + freehand.scatter(_CENTRING_SCATTER)


def with_scripts(base: Box, below: Box | None, above: Box | None, size: float, freehand: Freehand) -> Box:
    """`base` with an index and a power at its right."""
    scripts = []
    highest_free = np.inf  # the y under which a power would meet the index
    if below:
        top = max(-_INDEX_TOP * size, base.descent - _INDEX_OVERLAP * size - below.height / 2)
        drop = max(top + below.ascent, _LEAST_INDEX_DROP * size) + freehand.scatter(_SCRIPT_SCATTER) * size
        scripts.append(below.lowered(drop))
        highest_free = drop - below.ascent - _STACK_GAP * size
    if above:
        rise = max(_LEAST_POWER_RISE * size, base.ascent - _POWER_OVERLAP * size)
        bottom = min(-rise + freehand.scatter(_SCRIPT_SCATTER) * size, highest_free)
        scripts.append(above.lowered(bottom - above.descent))
    beside = [Placed(script, base.width + at_size(_SCRIPT_GAP, size) - tuck(base, script)) for script in scripts]
    return gathered([Placed(base), *beside])


def root(body: Box, index: Box | None, size: float, freehand: Freehand) -> Box:
    clearance = at_size(_ROOT_CLEARANCE, size)
    top = -max(body.ascent, size) - clearance
    bottom = max(body.descent, 0)
    width = _ROOT_WIDTH * size
    tick_top = bottom - min((bottom - top) / 2, _MOST_TICK * size)
    corners = [
        (0, tick_top + _HOOK[1] * size),
        (_HOOK[0] * size, tick_top),
        (_ROOT_FOOT * size, bottom),
        (width, top),
        (width + body.width + 2 * clearance, top),
    ]
    radical = freehand.line(*corners, unsteadiness=_ROOT_UNSTEADINESS * size)
    x, y = radical.points.T
    long_stroke_right = float(x[y > top + clearance].max(initial=width))
    body_left = long_stroke_right + _ROOT_INSET * size
    sag = float(y[x > body_left].max(initial=top)) - top
    placed = [in_place(radical)._replace(y=-sag), Placed(body, body_left)]
    if index:
        index_bottom = tick_top - clearance
        long_stroke_left = float(x[y < tick_top - clearance / 2].min())
        index_left = long_stroke_left - _ROOT_INSET * size - index.width
        placed.insert(0, Placed(index, index_left, index_bottom - sag - index.descent))
    return gathered(placed)


def table(cells: list[list[Box]], layout: Table, size: float, freehand: Freehand) -> Box:
    """The `cells` of `layout`, centred on the axis."""
    widths = [0.0] * len(layout.columns)
    for row in cells:
        for index, cell in enumerate(row):
            widths[index] = max(widths[index], cell.width)
    gaps = [column.gap * size for column in layout.columns[1:]]
    lefts = list(accumulate((width + gap for width, gap in zip(widths, gaps)), initial=0.0))

    placed = []
    row_gap = _ROW_GAP * size
    row_edges = [0.0]  # halfway between the rows
    for row in cells:
        baseline = row_edges[-1] + row_gap / 2 + max(_LEAST_ROW_ASCENT * size, *(cell.ascent for cell in row))
        for cell, column, left, width in zip(row, layout.columns, lefts, widths):
            if column.gap:  # a cell with no gap before it strays with its neighbour
                stray = freehand.scatter(_CENTRING_SCATTER) * size
            placed.append(Placed(cell, left + column.align * (width - cell.width) + stray, baseline))
        row_edges.append(baseline + max(_LEAST_ROW_DESCENT * size, *(cell.descent for cell in row)) + row_gap / 2)

    margin = _RULE_MARGIN * size
    between = [left - gap / 2 for left, gap in zip(lefts[1:], gaps)]
    column_edges = [-margin, *between, lefts[-1] + widths[-1] + margin]
    ends = [((column_edges[rule], 0.0), (column_edges[rule], row_edges[-1])) for rule in layout.column_rules]
    ends += [((-margin, row_edges[rule]), (column_edges[-1], row_edges[rule])) for rule in layout.row_rules]
    if ends:
        placed.append(in_place(Ink.chain([freehand.line(start, end, unsteadiness=size) for start, end in ends])))
    return gathered(placed).centred_at(AXIS * size)
