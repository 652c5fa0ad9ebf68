"""A text whose words are written, but not yet sized or placed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ownhand.layout.blocks.drawing import task_box
from ownhand.layout.blocks.pieces import Piece, pieces_of
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.rows import Jitter, SizedPiece, WrittenPiece, gap_before, sized_piece, slant_of
from ownhand.layout.text import DONE_TASK, OPEN_TASK, Paragraph

if TYPE_CHECKING:
    from ownhand.layout.maths import Box, Formula

PieceWriter = Callable[[list[str]], list[WrittenPiece]]


class _Order(NamedTuple):
    """A piece, and the places among the engine's words of those that it is made of. A task's box has none."""

    piece: Piece
    numbers: range
    formula: "Formula | None"


@dataclass(frozen=True, eq=False)
class WrittenText:
    """It can be tried at many sizes. If it is `unbroken`, each typed line stays one row, as an address must."""

    paragraphs: list[Paragraph]
    unbroken: bool
    _orders: list[list[_Order]]
    _written: list[WrittenPiece]
    _formulas: "dict[tuple[int, float, float], list[Box]]" = field(default_factory=dict)

    @classmethod
    def of(cls, paragraphs: list[Paragraph], write: PieceWriter, unbroken: bool = False) -> "WrittenText":
        """Writes all the pieces in one call, since the engines are faster in batches."""
        texts: list[str] = []
        orders_by_paragraph = []
        for paragraph in paragraphs:
            formulas = iter(paragraph.formulas)
            orders = []
            for piece in pieces_of(paragraph):
                first = len(texts)
                formula = next(formulas) if piece.style.maths else None
                if formula:
                    texts += formula.texts
                elif piece.text not in (OPEN_TASK, DONE_TASK):
                    texts.append(piece.text)
                orders.append(_Order(piece, range(first, len(texts)), formula))
            orders_by_paragraph.append(orders)
        return cls(paragraphs, unbroken, orders_by_paragraph, write(texts))

    def sized(self, setup: PageSetup) -> Iterator[tuple[Paragraph, list[SizedPiece]]]:
        """Each paragraph with its pieces, at the size and slant of `setup`."""
        for paragraph, orders in zip(self.paragraphs, self._orders):
            x_height = setup.x_height * paragraph.scale
            sized: list[SizedPiece] = []
            for piece, numbers, formula in orders:
                if formula:
                    sized += self._sized_formula(piece, numbers, formula, x_height, setup)
                else:
                    written = self._written[numbers.start] if numbers else _box(piece, numbers.start)
                    sized.append(sized_piece(piece, written, numbers, x_height, setup))
            yield paragraph, sized

    def _sized_formula(
        self, piece: Piece, numbers: range, formula: "Formula", x_height: float, setup: PageSetup
    ) -> Iterator[SizedPiece]:
        """A piece for each stretch that could go on a row of its own. Only the first has the formula's text."""
        gap = gap_before(piece, Jitter(), setup)
        for box in self._stretches(numbers, formula, slant_of(setup), setup.looseness):
            ink = box.ink
            yield SizedPiece(piece, ink, box.width, gap, float(ink.points[:, 0].max()), numbers).scaled(x_height)
            piece = piece._replace(text="", spaces=0, may_start_line=False)
            gap = 0.0

    def _stretches(self, numbers: range, formula: "Formula", slant: float, looseness: float) -> "list[Box]":
        """They are kept, since they do not depend on the size. The formula varies as its written words do."""
        from ownhand.layout.maths import set_formula

        key = (id(formula), slant, looseness)
        if key not in self._formulas:
            written = self._written[numbers.start : numbers.stop]
            seed = np.array([part.jitter.size for part in written]).view(np.uint32).tolist()
            words = [part.word for part in written]
            box = set_formula(formula, words, np.random.default_rng([len(words), *seed]), slant, looseness)
            self._formulas[key] = box.split_at_breaks()
        return self._formulas[key]


def _box(piece: Piece, seed: int) -> WrittenPiece:
    return WrittenPiece(task_box(piece.text == DONE_TASK, np.random.default_rng(seed)), Jitter())
