"""Read pages as the formats for readings need them. Boxes are left, top, right and bottom, in the page's units."""

from dataclasses import dataclass, field

import numpy as np

from ownhand.ink import Array

Box = tuple[float, float, float, float]
Point = tuple[float, float]


def corners_of(box: Box) -> Array:
    """The corners (4, 2), clockwise from the top left."""
    left, top, right, bottom = box
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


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
    """`baseline` runs the way that the line is read. `polygon` goes along its top, and back along its bottom."""

    words: tuple[ReadWord, ...]
    baseline: tuple[Point, ...] = field(default=(), repr=False)
    polygon: tuple[Point, ...] = field(default=(), repr=False)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Box:
        return around([word.box for word in self.words])

    @property
    def outline(self) -> tuple[Point, ...]:
        """The polygon, or the box of a line that has none."""
        return self.polygon or tuple((x, y) for x, y in corners_of(self.box).tolist())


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
