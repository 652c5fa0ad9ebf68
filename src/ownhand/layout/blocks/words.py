"""The words of a row, with what is drawn under, through and over them. Lengths are in millimetres."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from ownhand.ink import Ink
from ownhand.ink.highlighter import Highlighter
from ownhand.ink.page import Word
from ownhand.ink.pens import Pen
from ownhand.layout.blocks import drawing
from ownhand.layout.rows import PlacedPiece, Row
from ownhand.layout.text import PLAIN

_PEN_STROKES = {"underlined": drawing.underline, "struck": drawing.crossing_out}


def words_of(row: Row, x_height: float, pen: Pen, rng: np.random.Generator) -> tuple[list[Word], str]:
    """The words, measured from the row's indent and baseline, and their text.

    An underline or a crossing-out belongs to the word where it ends. A highlight is a word with no text.
    """
    inks = [[sized.ink.at(sized.ink.points + np.array([x, 0], np.float32))] for x, sized in row.pieces]
    highlights = []
    if any(sized.piece.style != PLAIN for _, sized in row.pieces):
        for style, draw in _PEN_STROKES.items():
            for last, left, right in _stretches(row.pieces, style):
                inks[last].append(draw(left, right, x_height, rng))
        for _, left, right in _stretches(row.pieces, "highlighted"):
            stroke = drawing.highlight(left, right, x_height, rng)
            highlights.append(Word("", stroke, Highlighter.of(drawing.HIGHLIGHT_WIDTH * x_height)))

    words = []
    text = ""
    for start, end in _word_spans(row.pieces):
        pieces = [sized for _, sized in row.pieces[start:end]]
        parts = [ink for piece_inks in inks[start:end] for ink in piece_inks]
        colour = pieces[0].piece.style.colour
        words.append(
            Word(
                "".join(sized.piece.text for sized in pieces),
                parts[0] if len(parts) == 1 else Ink.chain(parts),
                None if colour is None else replace(pen, colour=colour),
                tuple(dict.fromkeys(number for sized in pieces for number in sized.numbers)),
            )
        )
        text += (" " if text and pieces[0].piece.spaces else "") + words[-1].text
    return words + highlights, text


def _word_spans(pieces: list[PlacedPiece]) -> Iterator[tuple[int, int]]:
    """A word ends at a space, and where the pen is changed."""
    start = 0
    for index in range(1, len(pieces)):
        piece = pieces[index].sized.piece
        if piece.spaces or piece.style.colour != pieces[start].sized.piece.style.colour:
            yield start, index
            start = index
    yield start, len(pieces)


def _stretches(pieces: list[PlacedPiece], style: str) -> Iterator[tuple[int, float, float]]:
    """For each run of pieces that have the `style`: the index of its last piece, and where it starts and ends."""
    for has_style, run in groupby(enumerate(pieces), lambda item: getattr(item[1].sized.piece.style, style)):
        if has_style:
            indices, placed = zip(*run)
            yield indices[-1], placed[0].x, placed[-1].x + placed[-1].sized.width
