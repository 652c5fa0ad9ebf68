"""Several cards on one sheet, with marks to cut and fold by. Lengths are in millimetres."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Array, Ink
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import EVEN_TIP, Pen
from ownhand.layout.stationery.folding import FoldedCard
from ownhand.layout.stationery.placing import lines_for, moved
from ownhand.layout.values import PAPERS

_ROUNDING = 1e-6  # of a card; one that fits but for this much still counts
_UNPRINTABLE = 4  # along a sheet's edges, on most printers
_MARK_LENGTH = 4
_MARK_GAP = 1.5  # between a card and its marks, so that a cut that is a little off leaves none of them on it
_LEAST_TRIM = 1  # a card's edge that is nearer than this to the sheet's needs no cut
_DASHES = ((0, 0.2), (0.4, 0.6), (0.8, 1))  # where those of a fold mark start and end, as shares of its length
_MARKS_PEN = Pen((90, 90, 90), 0.15, EVEN_TIP)
_PIXELS_PER_MM = 300 / 25.4  # of a sheet of backgrounds


@dataclass(frozen=True)
class Imposition:
    """A grid of cards that touch, so that one cut serves two, in the middle of a sheet.

    If the cards are `two_sided`, a sheet of backs follows each sheet of fronts, mirrored from left to right.
    """

    sheet: tuple[float, float]
    card: tuple[float, float]
    columns: int
    rows: int
    fold: FoldedCard | None
    two_sided: bool

    @classmethod
    def of(cls, paper: str, width: float, height: float, fold: FoldedCard | None, is_two_sided: bool) -> "Imposition":
        """The sheet is upright, unless it holds more cards on its side."""
        choices = []
        for sheet in (PAPERS[paper], PAPERS[paper][::-1]):
            columns = int(sheet[0] / width + _ROUNDING)
            rows = int(sheet[1] / height + _ROUNDING)
            choices.append(cls(sheet, (width, height), columns, rows, fold, is_two_sided))
        best = max(choices, key=lambda choice: choice.count)
        if not best.count or sorted(best.card) == sorted(best.sheet):
            raise OptionError(
                f"a card of {width:g} x {height:g} mm cannot be cut from {paper} paper; "
                "give the card's size, as in --paper postcard"
            )
        return best

    @property
    def count(self) -> int:
        """The cards on a sheet."""
        return self.columns * self.rows

    @property
    def duplex_advice(self) -> str | None:
        if not self.two_sided:
            return None
        width, height = self.sheet
        return f"Print on both sides at actual size, flipping on the {'long' if width < height else 'short'} edge"

    def sheets(self, pages: Sequence[Page]) -> tuple[Page, ...]:
        """The `pages` of some cards, on as many sheets as they need."""
        sides = 2 if self.two_sided else 1
        sheets = []
        for start in range(0, len(pages), sides * self.count):
            batch = pages[start : start + sides * self.count]
            sheets += [self._sheet(batch[side::sides], is_back=side == 1) for side in range(sides)]
        return tuple(sheets)

    @property
    def _origin(self) -> Array:
        """The top left corner of the grid."""
        return (np.array(self.sheet) - np.multiply(self.card, [self.columns, self.rows])) / 2

    def _sheet(self, cards: Sequence[Page], is_back: bool) -> Page:
        rows, columns = np.divmod(np.arange(len(cards)), self.columns)
        if is_back:
            columns = self.columns - 1 - columns
        corners = self._origin + np.column_stack([columns, rows]) * self.card

        lines = [line for card, corner in zip(cards, corners) for line in lines_for(cards[0], moved(card, corner))]
        marks = Ink.of([] if is_back else self._marks())  # a printer's two sides never line up exactly
        if len(marks):
            lines.append(Line("", (Word("", marks, _MARKS_PEN),), float(self.sheet[1])))
        rules = Ink.chain([card.rules.at(card.rules.points + corner) for card, corner in zip(cards, corners)])
        pictures = tuple((card.background, *corner) for card, corner in zip(cards, corners) if card.background)
        background = _tiled(pictures, self.card, self.sheet) if pictures else None
        width, height = self.sheet
        return Page(width, height, tuple(lines), rules, cards[0].pen, background)

    def _marks(self) -> Iterator[Array]:
        """A stroke at both ends of each cut, and dashes at both ends of each fold."""
        fold_axis = self.fold and (0 if self.fold.opens_sideways else 1)
        for axis, count in enumerate([self.columns, self.rows]):
            edges = self._origin[axis] + self.card[axis] * np.arange(count + 1)
            cuts = edges[(edges > _LEAST_TRIM) & (edges < self.sheet[axis] - _LEAST_TRIM)]
            spans = [(cut, (0.0, 1.0)) for cut in cuts]
            if axis == fold_axis:
                spans += [(edge + self.card[axis] / 2, dash) for edge in edges[:-1] for dash in _DASHES]

            # Where the cards fill the sheet, a mark has to lie on the cut itself.
            start = max(self._origin[1 - axis] - _MARK_GAP - _MARK_LENGTH, _UNPRINTABLE / 2)
            for position, shares in spans:
                near = start + _MARK_LENGTH * np.array(shares)
                for along in (near, self.sheet[1 - axis] - near):
                    points = np.column_stack([np.full(2, position), along])
                    yield points if axis == 0 else points[:, ::-1]


@lru_cache(2)  # every full sheet of fronts is the same, as is every sheet of backs
def _tiled(
    pictures: tuple[tuple[bytes, float, float], ...], card: tuple[float, float], sheet: tuple[float, float]
) -> bytes:
    """A JPEG of the sheet, with each JPEG in `pictures` at the left and top that follow it."""
    from PIL import Image

    def pixels(x: float, y: float) -> tuple[int, int]:
        return round(x * _PIXELS_PER_MM), round(y * _PIXELS_PER_MM)

    canvas = Image.new("RGB", pixels(*sheet), "white")
    for jpeg, left, top in pictures:
        canvas.paste(Image.open(io.BytesIO(jpeg)).resize(pixels(*card)), pixels(left, top))
    out = io.BytesIO()
    canvas.save(out, "JPEG", quality=90, subsampling=0)
    return out.getvalue()
