"""A text as paragraphs of pieces, with the places where a line may break."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

_TAB = 4  # spaces
_STOPS = ".,;:!?"
_NO_BREAK_SPACE = "\u00a0"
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
    """Characters that are written in one go, after `spaces` spaces. Most pieces are whole words."""

    text: str
    spaces: int
    may_start_line: bool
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
        for index, char in enumerate(paragraph.text):
            if index in underlined:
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
    """The marker, if any, and then the text, cut at spaces, where a line may break and where underlining changes."""
    pieces: list[Piece] = []
    for match in _CHUNK.finditer(paragraph.text):
        gap, chunk = match.groups()
        offset = match.start(2)
        previous = pieces[-1].text[-1] if pieces else "a"  # the first chunk counts as following a plain word
        breaks = _breaks_inside(chunk)
        starts = sorted({0, *breaks, *_underline_changes(paragraph, offset, len(chunk))} - {len(chunk)})
        for start, end in pairwise([*starts, len(chunk)]):
            spaces = 0 if start else len(gap)
            may_start_line = start in breaks if start else _may_break_between(previous, gap, chunk)
            pieces.append(Piece(chunk[start:end], spaces, may_start_line, offset + start in paragraph.underlined))
    if paragraph.marker:
        pieces.insert(0, Piece(paragraph.marker, spaces=0, may_start_line=True))
    return pieces


def _may_break_between(previous: str, gap: str, chunk: str) -> bool:
    """Whether a line may break at the white space `gap`, which lies between the character `previous` and `chunk`."""
    if gap.strip(" "):  # it holds more than plain spaces
        return _NO_BREAK_SPACE not in gap
    if chunk[0].isalnum() and (previous.isalnum() or previous in _STOPS):
        return True
    if previous == "«" or chunk[0] == "»":  # French puts spaces inside its quotation marks
        return False
    before = previous + gap[:1]
    return len(before) in _breaks(before + chunk[:2])


def _breaks_inside(chunk: str) -> frozenset[int]:
    is_plain_word = chunk.rstrip(_STOPS).replace("'", "").isalnum()
    return frozenset() if is_plain_word else _breaks(chunk)


def _underline_changes(paragraph: Paragraph, offset: int, length: int) -> list[int]:
    """Where underlining starts or stops inside the `length` characters at `offset`, counted from there."""
    if not paragraph.underlined:
        return []
    is_underlined = [offset + index in paragraph.underlined for index in range(length)]
    return [index for index in range(1, length) if is_underlined[index] != is_underlined[index - 1]]
