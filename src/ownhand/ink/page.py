"""Written pages, in millimetres from the top left corner."""

from dataclasses import dataclass

from ownhand.ink.pens import Marks, Pen, marks_of
from ownhand.ink.strokes import Ink

A4_LENGTH = 297  # millimetres: what the longer side of a page of unknown size is taken to be


@dataclass(frozen=True, eq=False)
class Word:
    """`pen` is set only where it is not the page's. `pieces` tell a `Draft` which word this is."""

    text: str
    ink: Ink
    pen: Pen | None = None
    pieces: tuple[int, ...] = ()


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
        return Ink.chain([word.ink for line in self.lines for word in line.words])

    @property
    def marks(self) -> list[Marks]:
        """All that the pens leave on the paper."""
        inks_of_pen: dict[Pen, list[Ink]] = {}
        for line in self.lines:
            for word in line.words:
                inks_of_pen.setdefault(word.pen or self.pen, []).append(word.ink)
        return [marks for pen, inks in inks_of_pen.items() for marks in marks_of(Ink.chain(inks), pen)]
