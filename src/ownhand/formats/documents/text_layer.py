"""Read pages as the formats for readings need them. Boxes are left, top, right and bottom, in the page's units."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ownhand.ink import Array

Box = tuple[float, float, float, float]
Point = tuple[float, float]
BlockKind = Literal["heading", "paragraph", "item", "table", "note"]

BULLET, OPEN_TASK, DONE_TASK = "-", "[ ]", "[x]"
"""The markers of the items that are not numbered."""

_DOUBTFUL = 0.8  # the chance of being right below which a word is worth checking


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

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < _DOUBTFUL

    def shown(self, mark_doubtful: bool) -> str:
        """The text, with `[?]` after it if it is to be marked."""
        return f"{self.text}[?]" if mark_doubtful and self.is_doubtful else self.text


@dataclass(frozen=True)
class ReadLine:
    """`baseline` runs the way that the line is read. `polygon` goes along its top, and back along its bottom."""

    words: tuple[ReadWord, ...]
    baseline: tuple[Point, ...] = field(default=(), repr=False)
    polygon: tuple[Point, ...] = field(default=(), repr=False)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words if word.text)

    @property
    def box(self) -> Box:
        return around([word.box for word in self.words])

    @property
    def outline(self) -> tuple[Point, ...]:
        """The polygon, or the box of a line that has none."""
        return self.polygon or tuple((x, y) for x, y in corners_of(self.box).tolist())


@dataclass(frozen=True)
class ReadBlock:
    """A part of a page's structure. `lines` and `wrapped` are indices into the page's lines.

    `level` is a heading's rank or a block's indent, from 0. The `wrapped` lines run on from the line before them.
    An item's `marker` is one of the three above, or its number as in `2.` or `b)`. It may be the first word too, which
    `has_marker_word` says. Each line of a table is a row, and `columns` has the column of each of its words.
    """

    kind: BlockKind
    lines: tuple[int, ...]
    level: int = 0
    marker: str = ""
    has_marker_word: bool = False
    wrapped: tuple[int, ...] = ()
    columns: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class ReadPage:
    """`unit` is `pixel` for a picture, and `ink` for pen input. `blocks` hold each line once, in order.

    `turns` is the quarter turns anticlockwise that right it, after it is flipped left to right if it is `mirrored`.
    A cleaned page has a `sheet`: rows of the places in the source where an even grid over the page lies.
    """

    box: Box
    unit: str
    turns: int
    lines: tuple[ReadLine, ...]
    blocks: tuple[ReadBlock, ...] = ()
    mirrored: bool = False
    sheet: tuple[tuple[Point, ...], ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self.lines and not self.blocks:
            object.__setattr__(self, "blocks", (ReadBlock("paragraph", tuple(range(len(self.lines)))),))

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines if line.text)

    def unwrapped(self, block: ReadBlock) -> list[list[ReadWord]]:
        """The words between each two line breaks that the writer meant, less an item's marker."""
        parts: list[list[ReadWord]] = [[]]
        for index in block.lines:
            first = int(block.has_marker_word and index == block.lines[0])
            words = [word for word in self.lines[index].words[first:] if word.text]
            if index not in block.wrapped:
                parts.append([])
            elif words and parts[-1] and _is_broken(before := parts[-1][-1]):
                confidence = min(before.confidence, words[0].confidence)
                words[0] = ReadWord(parts[-1].pop().text + words[0].text, before.box, confidence)
            parts[-1] += words
        return [part for part in parts if part]

    def cells(self, table: ReadBlock) -> list[list[list[ReadWord]]]:
        """The words of each cell of each row. All rows have the same length."""
        count = max(map(max, table.columns)) + 1
        rows: list[list[list[ReadWord]]] = [[[] for _ in range(count)] for _ in table.lines]
        for row, index, columns in zip(rows, table.lines, table.columns):
            for word, column in zip(self.lines[index].words, columns):
                row[column] += [word] * bool(word.text)
        return rows

    def has_header(self, table: ReadBlock) -> bool:
        """Whether the first row names the columns: it has no digits, over a column in which most cells have some."""
        header, *body = (
            [any(char.isdigit() for word in cell for char in word.text) for cell in row] for row in self.cells(table)
        )
        return not any(header) and any(sum(column) > len(column) / 2 for column in zip(*body))

    def corrected(self, line: int, word: int, text: str) -> "ReadPage":
        """The page with other text for one word, which is then sure. An empty word keeps its place and is not shown."""
        words, lines = list(self.lines[line].words), list(self.lines)
        words[word] = replace(words[word], text=text, confidence=1.0)
        lines[line] = replace(lines[line], words=tuple(words))

        def renewed(block: ReadBlock) -> ReadBlock:
            is_marker = block.has_marker_word and (line, word) == (block.lines[0], 0)
            return replace(block, marker=text or BULLET) if is_marker else block

        return replace(self, lines=tuple(lines), blocks=tuple(map(renewed, self.blocks)))


def _is_broken(word: ReadWord) -> bool:
    """Whether it ends its line with a hyphen, and so goes on without a space."""
    return word.text.endswith("-") and word.text[-2:-1].isalpha()
