"""Cutting a paragraph into the pieces that are written in one go, with the places where a line may break."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ownhand.layout.blocks.numbers import inside_numbers
from ownhand.layout.text import PLAIN, Paragraph, Run, Style

_STOPS = ".,;:!?"
_NO_BREAK_SPACE = "\u00a0"
_CHUNK = re.compile(r"(\s*)(\S{1,200})")  # a longer run is no word, and may break anywhere
_WORDS = re.compile(r"\W*[^\W\d_]+(?:[-–—'’][^\W\d_]+)*\W*")  # letters, not an address or a code
_FORMULA = "x"  # stands for a formula while breaks are found, so that it breaks as a word does


class Piece(NamedTuple):
    """Characters that are written in one go, after `spaces` spaces. Most pieces are whole words.

    One that `stays_whole` is a formula or part of a number, and is written smaller before it is broken.
    """

    text: str
    spaces: int
    may_start_line: bool
    style: Style = PLAIN
    stays_whole: bool = False
    takes_hyphen: bool = False


def pieces_of(paragraph: Paragraph) -> list[Piece]:
    """The marker, if any, and then the text, cut at spaces, where a line may break and where the style changes."""
    text, run_starts, runs = _flattened(paragraph)
    in_number = inside_numbers(text)
    pieces: list[Piece] = []
    previous = ""
    for match in _CHUNK.finditer(text):
        gap, chunk = match.groups()
        offset = match.start(2)
        breaks = _breaks_inside(chunk)
        style_changes = run_starts[bisect_right(run_starts, offset) : bisect_left(run_starts, match.end())]
        cuts = sorted({0, len(chunk), *breaks, *(change - offset for change in style_changes)})
        is_words = chunk.isalpha() or bool(_WORDS.fullmatch(chunk))
        for start, end in pairwise(cuts):
            formula, style = runs[bisect_right(run_starts, offset + start) - 1]
            may_break = start in breaks if start else _may_break_between(previous, gap, chunk)
            continues_number = offset + start in in_number
            pieces.append(
                Piece(
                    text=" ".join(formula.split()) if style.maths else chunk[start:end],
                    spaces=0 if start else len(gap),
                    may_start_line=may_break and not continues_number,
                    style=style,
                    stays_whole=style.maths or continues_number or offset + end - 1 in in_number,
                    takes_hyphen=is_words and not style.code,
                )
            )
        previous = chunk[-1]
    return [Piece(marker, spaces=1, may_start_line=True) for marker in paragraph.marker.split()] + pieces


def _flattened(paragraph: Paragraph) -> tuple[str, list[int], list[Run]]:
    """The text with one letter for each formula, and the runs at which the style changes, with their places in it."""
    texts = []
    starts = []
    runs: list[Run] = []
    length = 0
    for run in paragraph.runs:
        if run.style.maths or not runs or run.style != runs[-1].style:
            starts.append(length)
            runs.append(run)
        texts.append(_FORMULA if run.style.maths else run.text)
        length += len(texts[-1])
    return "".join(texts), starts, runs


@lru_cache(4096)
def _breaks(text: str) -> frozenset[int]:
    """Where Unicode's line breaking allows a break. It is slow, so it is asked only about punctuation."""
    from uniseg.linebreak import line_break_boundaries

    return frozenset(line_break_boundaries(text))


def _may_break_between(previous: str, gap: str, chunk: str) -> bool:
    """Whether a line may break at the white space `gap`, which lies between the character `previous` and `chunk`."""
    if not previous:  # the paragraph starts here
        return True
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
