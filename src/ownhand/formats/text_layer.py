"""Read pages as the formats for readings need them. Boxes are left, top, right and bottom, in the page's units."""

from dataclasses import dataclass

Box = tuple[float, float, float, float]


def around(boxes: list[Box]) -> Box:
    left, top, right, bottom = zip(*boxes)
    return min(left), min(top), max(right), max(bottom)


@dataclass(frozen=True)
class ReadWord:
    """`confidence` is the chance, from 0 to 1, that `text` is right."""

    text: str
    box: Box
    confidence: float


@dataclass(frozen=True)
class ReadLine:
    words: tuple[ReadWord, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Box:
        return around([word.box for word in self.words])


@dataclass(frozen=True)
class ReadPage:
    """`unit` is `pixel` for a picture, and `ink` for pen input.

    `turns` is the quarter turns anticlockwise that right it.
    """

    box: Box
    unit: str
    turns: int
    lines: tuple[ReadLine, ...]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)
