"""Written pages, in millimetres from the top left corner."""

import io
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ownhand.ink.drawing import Drawing, drawing_of
from ownhand.ink.highlighter import Highlighter
from ownhand.ink.pens import Colour, Pen, darkness_of
from ownhand.ink.strokes import Array, Ink

A4_LENGTH = 297  # millimetres: what the longer side of a page of unknown size is taken to be
# Ink that could not be seen by darkening its paper covers it instead, as a white or metallic pen does.
_PALE_INK = 0.33  # darkness: silver and gold are paler, and no pen that is learned from a photo is
_DARK_PAPER = 0.7  # darkness, even where it is best lit; white paper in a dim room is about 0.5
_BEST_LIT = 90  # the percentile of a background's brightness that no shadow is taken to reach


class Printing(NamedTuple):
    """Straight lines (n, 2, 2) with round ends that are printed on the paper."""

    lines: Array
    colour: Colour
    width: float


_RULE = (176, 196, 222), 0.15  # the colour, and the width in millimetres
_DOT = (170, 178, 190), 0.45
_MARGIN_LINE = (232, 150, 160), 0.2
_DOT_LENGTH = 0.02  # millimetres; some viewers draw nothing for a line of no length


class PdfPage(NamedTuple):
    """A PDF file, and the index of one of its pages."""

    data: bytes
    number: int


@dataclass(frozen=True, eq=False)
class Word:
    """`pen` is set only where it is not the page's. `pieces` tell a `Draft` which word this is.

    A drawn rule or a highlight is a word with no text.
    """

    text: str
    ink: Ink
    pen: Pen | None = None
    pieces: tuple[int, ...] = ()

    @property
    def pen_ink(self) -> Ink:
        """Its strokes for a writing pen, which underlines where a highlighter would mark."""
        return self.pen.as_underline(self.ink) if isinstance(self.pen, Highlighter) else self.ink


@dataclass(frozen=True, eq=False)
class Line:
    """`baseline` is the height that the writer aimed for; the words drift about it."""

    text: str
    words: tuple[Word, ...]
    baseline: float


@dataclass(frozen=True, eq=False)
class Page:
    """`rules` are printed on the paper: straight strokes of two points, or dots.

    Ruled paper may have an upright `margin_line` at that x. `background` is a JPEG of the paper. If that shows a page
    of a PDF, `background_pdf` is the page itself, for the formats that can hold it.
    """

    width: float
    height: float
    lines: tuple[Line, ...]
    rules: Ink
    pen: Pen
    background: bytes | None = None
    background_pdf: PdfPage | None = None
    margin_line: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def ink(self) -> Ink:
        """The strokes of all the words. Letters count within each word."""
        return Ink.chain([word.pen_ink for line in self.lines for word in line.words])

    @property
    def stroke_pens(self) -> list[Pen]:
        """The writing pen of each stroke of `ink`."""
        words = (word for line in self.lines for word in line.words)
        pens = ((word, None if isinstance(word.pen, Highlighter) else word.pen) for word in words)
        return [pen or self.pen for word, pen in pens for _ in range(len(word.ink))]

    @property
    def printing(self) -> list[Printing]:
        """The rules, the dots and the margin line, as far as the paper has them."""
        rules = self.rules
        if not len(rules):
            return []
        lines = np.stack([rules.points[rules.starts], rules.points[rules.ends - 1]], 1)
        is_dot = rules.ends - rules.starts == 1
        lines[is_dot, 1, 0] += _DOT_LENGTH
        parts = [Printing(lines[~is_dot], *_RULE), Printing(lines[is_dot], *_DOT)]
        if (x := self.margin_line) is not None:
            parts.append(Printing(np.array([[[x, 0], [x, self.height]]]), *_MARGIN_LINE))
        return [part for part in parts if len(part.lines)]

    @property
    def shows_pressure(self) -> bool:
        """Whether the line's swelling and fading are a real writer's, and not only an average one's."""
        words = (word for line in self.lines for word in line.words)
        return any((word.pen or self.pen).pressure or word.ink.width is not None for word in words)

    @property
    def inks(self) -> dict[Pen, Ink]:
        """The strokes of each pen that has any. Highlighters come first, to lie under the writing."""
        inks_of_pen: dict[Pen, list[Ink]] = {}
        for line in self.lines:
            for word in line.words:
                inks_of_pen.setdefault(word.pen or self.pen, []).append(word.ink)
        pens = sorted(inks_of_pen, key=lambda pen: not isinstance(pen, Highlighter))
        inks = {pen: Ink.chain(inks_of_pen[pen]) for pen in pens}
        return {pen: ink for pen, ink in inks.items() if len(ink)}

    @property
    def drawings(self) -> list[Drawing]:
        """What each pen leaves on the paper."""
        return [drawing_of(ink, pen, self.is_covered_by(pen)) for pen, ink in self.inks.items()]

    def is_covered_by(self, pen: Pen) -> bool:
        """Whether a pen's ink covers this paper. Any other multiplies it, and so does a highlighter on light paper."""
        is_pale = pen.colour == self.pen.colour and darkness_of(pen.colour) < _PALE_INK
        return is_pale or (self.background is not None and _is_dark(self.background))


@lru_cache(maxsize=1)  # the pages of a document mostly share one background
def _is_dark(jpeg: bytes) -> bool:
    from PIL import Image

    image = Image.open(io.BytesIO(jpeg))
    image.draft("L", (1, 1))  # decodes it at an eighth of its size
    return bool(1 - np.percentile(np.asarray(image.convert("L")), _BEST_LIT) / 255 > _DARK_PAPER)
