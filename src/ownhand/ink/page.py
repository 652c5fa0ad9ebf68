"""Written pages, in millimetres from the top left corner."""

import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ownhand.ink.drawing import Drawing, drawing_of
from ownhand.ink.highlighter import Highlighter
from ownhand.ink.pens import Pen, darkness_of
from ownhand.ink.strokes import Ink

A4_LENGTH = 297  # millimetres: what the longer side of a page of unknown size is taken to be
# Ink that could not be seen by darkening its paper covers it instead, as a white or metallic pen does.
_PALE_INK = 0.33  # darkness: silver and gold are paler, and no pen that is learned from a photo is
_DARK_PAPER = 0.7  # darkness, even where it is best lit; white paper in a dim room is about 0.5
_BEST_LIT = 90  # the percentile of a background's brightness that no shadow is taken to reach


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
    """`rules` are printed on the paper: straight strokes of two points. `background` is a JPEG of the paper."""

    width: float
    height: float
    lines: tuple[Line, ...]
    rules: Ink
    pen: Pen
    background: bytes | None = None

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
        is_pale = pen == self.pen and darkness_of(pen.colour) < _PALE_INK
        return is_pale or (self.background is not None and _is_dark(self.background))


@lru_cache(maxsize=1)  # the pages of a document mostly share one background
def _is_dark(jpeg: bytes) -> bool:
    from PIL import Image

    image = Image.open(io.BytesIO(jpeg))
    image.draft("L", (1, 1))  # decodes it at an eighth of its size
    return bool(1 - np.percentile(np.asarray(image.convert("L")), _BEST_LIT) / 255 > _DARK_PAPER)
