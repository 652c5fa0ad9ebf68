"""Setting a formula's tree as one box. Lengths are in x-heights, and the amounts were chosen by trial."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ownhand.engines.words import WrittenWord
from ownhand.layout.maths import spacing, structures, symbols, vocabulary
from ownhand.layout.maths.boxes import AXIS, Box, Placed, gathered, tuck
from ownhand.layout.maths.drawing import Freehand
from ownhand.layout.maths.marks import marked
from ownhand.layout.maths.tree import (
    Bracket,
    Drawn,
    Formula,
    Fraction,
    Marked,
    Node,
    Role,
    Root,
    Row,
    Scripts,
    Space,
    Table,
    Written,
)

# Sizes, as shares of that of the writing around.
_SCRIPT_SIZE = 0.66
_DISPLAY_FRACTION_SIZE = 0.94
_INLINE_FRACTION_SIZE = 0.74
_LEAST_SIZE = 0.52  # of the usual size; a pen fills in smaller letters
_GAP_SCATTER = 0.14  # the standard deviation of a gap's logarithm
_BRACKET_OVERHANG = 0.25  # above and below the contents
_LEAST_BRACKET_REACH = (1.7, 0.2)  # the ascent and descent that a bracket takes its contents to have


def set_formula(
    formula: Formula,
    words: Sequence[WrittenWord],
    rng: np.random.Generator,
    slant: float = 0.0,
    looseness: float = 0.75,
) -> Box:
    """The formula in x-heights. `words` are its `texts` as an engine wrote them, upright.

    `slant` is a tangent. Each symbol leans by itself, so that a numerator stays over its denominator: the caller must
    not shear the box. `looseness` is the factor on all scatter, as in `PageSetup`.
    """
    setter = _Setter(words, Freehand(rng, slant, looseness))
    return setter.row(formula.row, _Style(formula.display)).on_baseline()


@dataclass(frozen=True)
class _Style:
    display: bool
    size: float = 1.0
    is_script: bool = False

    def scaled(self, share: float) -> _Style:
        return replace(self, display=False, size=max(self.size * share, _LEAST_SIZE))

    @property
    def for_scripts(self) -> _Style:
        return replace(self.scaled(_SCRIPT_SIZE), is_script=True)

    @property
    def for_fractions(self) -> _Style:
        return self.scaled(_DISPLAY_FRACTION_SIZE if self.display else _INLINE_FRACTION_SIZE)


@dataclass(frozen=True)
class _Setter:
    words: Sequence[WrittenWord]
    freehand: Freehand

    def box(self, node: Node, style: _Style) -> Box:
        size, freehand = style.size, self.freehand
        match node:
            case Written():
                return symbols.written_box(node, self.words[node.number].ink, size, freehand)
            case Drawn():
                return symbols.drawn_box(node, size, style.display, freehand)
            case Bracket():
                reach = (node.height or vocabulary.PLAIN_BRACKET_HEIGHT) * size / 2
                return symbols.bracket_box(node.sign, reach + AXIS * size, reach - AXIS * size, size, freehand)
            case Space():
                return Box(width=node.width * size)
            case Row():
                return self.row(node, style)
            case Fraction():
                numerator = self.box(node.numerator, style.for_fractions)
                denominator = self.box(node.denominator, style.for_fractions)
                return structures.fraction(numerator, denominator, node.has_bar, size, freehand)
            case Root():
                index = self._script(node.index, style.for_scripts)
                return structures.root(self.box(node.body, style), index, size, freehand)
            case Scripts():
                arrange = structures.with_limits if _is_stacked(node, style) else structures.with_scripts
                below, above = self._script(node.below, style), self._script(node.above, style)
                return arrange(self.box(node.base, style), below, above, size, freehand)
            case Marked():
                return marked(self.box(node.body, style), node.mark, size, freehand)
            case Table():
                return structures.table(self._cells(node, style), node, size, freehand)

    def _script(self, node: Node | None, style: _Style) -> Box | None:
        return None if node is None else self.box(node, style.for_scripts)

    def _cells(self, table: Table, style: _Style) -> list[list[Box]]:
        """A cell with no gap before it carries on from its neighbour, as after the `&` of aligned equations."""
        return [
            [self.row(cell, style, follows_operand=not column.gap) for cell, column in zip(row, table.columns)]
            for row in table.rows
        ]

    def row(self, row: Row, style: _Style, follows_operand: bool = False) -> Box:
        items, boxes = self._items_and_boxes(row, style)
        roles = spacing.roles_in(items, follows_operand)
        placed: list[Placed] = []
        breaks = []
        x = 0.0
        part_count = open_brackets = 0
        previous: Node | None = None
        previous_role = Role.ORDINARY if follows_operand else None
        if follows_operand:
            placed.append(Placed(Box()))  # holds the gap before the first item
        for item, role, box in zip(items, roles, boxes):
            if role and previous_role:
                gap = spacing.gap_between(previous, previous_role, item, role, style.is_script)
                x += spacing.at_size(gap, style.size) * float(np.exp(self.freehand.scatter(_GAP_SCATTER)))
                if spacing.may_tuck(previous, item):
                    x -= tuck(placed[-1].box, box)
            may_break = previous_role in (Role.RELATION, Role.BINARY) and role is not Role.RELATION
            if may_break and part_count and box.parts and not open_brackets:
                breaks.append(part_count)
            placed.append(Placed(box, x))
            x += box.width
            part_count += len(box.parts)
            open_brackets = max(open_brackets + (role is Role.OPENING) - (role is Role.CLOSING), 0)
            if role:
                previous, previous_role = item, role
        return replace(gathered(placed), breaks=tuple(breaks))

    def _items_and_boxes(self, row: Row, style: _Style) -> tuple[list[Node], list[Box]]:
        """Sets the items, and then the brackets that grow to fit them.

        An empty row with a style of its own is such a command as `\\displaystyle`, which holds for what follows.
        """
        if row.display is not None:
            style = replace(style, display=row.display)
        items: list[Node] = []
        boxes: list[Box] = []
        for item in row.items:
            if isinstance(item, Row) and not item.items and item.display is not None:
                style = replace(style, display=item.display)
                continue
            items.append(item)
            boxes.append(Box() if _grows(item) else self.box(item, style))
        least_ascent, least_descent = (reach * style.size for reach in _LEAST_BRACKET_REACH)
        ascent = max([least_ascent, *(box.ascent for box in boxes)]) + _BRACKET_OVERHANG * style.size
        descent = max([least_descent, *(box.descent for box in boxes)]) + _BRACKET_OVERHANG * style.size
        for index, item in enumerate(items):
            if isinstance(item, Bracket) and _grows(item):
                boxes[index] = symbols.bracket_box(item.sign, ascent, descent, style.size, self.freehand)
        return items, boxes


def _grows(node: Node) -> bool:
    return isinstance(node, Bracket) and node.height is None


def _is_stacked(scripts: Scripts, style: _Style) -> bool:
    """Whether the scripts stand under and over their base."""
    if scripts.stacked is not None:
        return scripts.stacked
    match scripts.base:
        case Marked(mark=r"\overbrace" | r"\underbrace"):
            return True
        case Written(takes_limits=True):
            return style.display
        case Drawn(sign=sign):
            return style.display and sign in vocabulary.SUMS
    return False
