"""A text as paragraphs of pieces, with the places where a line may break."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

_TAB = 4  # spaces
_CHUNK = re.compile(r"(\s*)(\S{1,200})")  # a longer run is no word, and may break anywhere


@dataclass(frozen=True)
class Paragraph:
    """One line of the source, which may wrap. `underlined` holds the indices of the characters to underline.

    `indent` is in spaces and holds for every line of it; `marker`, such as a bullet, hangs to the left of that.
    """

    text: str
    underlined: frozenset[int] = field(default_factory=frozenset)
    scale: float = 1.0
    align: float | None = None
    indent: int = 0
    marker: str = ""


@dataclass(frozen=True)
class Piece:
    """Characters that are written in one go, after `spaces` spaces. A line may start with it if it is `free`."""

    text: str
    spaces: int
    free: bool
    underlined: bool = False
    number: int = 0  # among all the pieces of a text


def plain(text: str) -> list[Paragraph]:
    """Line breaks, blank lines and indents are kept."""
    return [expanded(Paragraph(line)) for line in text.rstrip().split("\n")]


def expanded(paragraph: Paragraph) -> Paragraph:
    """`paragraph` with spaces for its tabs, and none at its end."""
    underlined = paragraph.underlined
    if underlined and "\t" in paragraph.text:
        moved = set()
        column = 0
        for at, char in enumerate(paragraph.text):
            if at in underlined:
                moved.add(column)
            column += _TAB - column % _TAB if char == "\t" else 1
        underlined = frozenset(moved)
    return replace(paragraph, text=paragraph.text.expandtabs(_TAB).rstrip(), underlined=underlined)


@lru_cache(4096)
def _breaks(text: str) -> frozenset[int]:
    """Where Unicode's line breaking allows a break. It is slow, so it is asked only about punctuation."""
    from uniseg.linebreak import line_break_boundaries

    return frozenset(line_break_boundaries(text))


def pieces_of(paragraph: Paragraph) -> list[Piece]:
    pieces: list[Piece] = []
    for match in _CHUNK.finditer(paragraph.text):
        gap, chunk = match.groups()
        last = pieces[-1].text[-1] if pieces else "a"
        free = "\u00a0" not in gap
        if gap == " " * len(gap) and not (chunk[0].isalnum() and (last.isalnum() or last in ".,;:!?")):
            free = 1 + len(gap[:1]) in _breaks(last + gap[:1] + chunk[:2])
            free = free and not (last == "«" or chunk[0] == "»")  # French spaces its quotes
        inner = set() if chunk.rstrip(".,;:!?").replace("'", "").isalnum() else _breaks(chunk)
        marks = (
            [match.start(2) + at in paragraph.underlined for at in range(len(chunk))] if paragraph.underlined else []
        )
        starts = sorted({0, *inner, *(at for at in range(1, len(marks)) if marks[at] != marks[at - 1])} - {len(chunk)})
        for start, end in zip(starts, [*starts[1:], len(chunk)]):
            spaces, may_break = (0, start in inner) if start else (len(gap), free)
            pieces.append(Piece(chunk[start:end], spaces, may_break, bool(marks and marks[start])))
    return pieces
