"""A page's recognised lines as words with boxes, and as strokes with their text."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from ownhand.formats.documents.text_layer import Box, Point, ReadBlock, ReadLine, ReadPage, ReadWord
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.page import A4_LENGTH, Line, Page, Word
from ownhand.ink.pens import PENS
from ownhand.reading.dates import with_slashes
from ownhand.reading.decode import Decoded, decode
from ownhand.reading.lexicon import lexicon_for
from ownhand.reading.lines import RecognisedLine
from ownhand.reading.page import quarter_turns
from ownhand.reading.structure.blocks import Block, blocks_of
from ownhand.reading.structure.words import Lines, Phrase

_INK_MARGIN = 0.04  # of the longer side of pen ink, which comes with no paper around it
_ABOVE_BASELINE = 80  # the percentage of a line's points that is taken to lie above its baseline
_MM_PER_INCH = 25.4
_QUARTER_TURN = ((0, -1), (1, 0))


def decoded(lines: list[RecognisedLine], language: str) -> Lines:
    """Each line with its words. A line that has none is left out."""
    lexicon = lexicon_for(language, [line.ctc for line in lines])
    read = ((line, decode(line.ctc, lexicon)) for line in lines)
    return [(line, [with_slashes(word, line.ctc) for word in words]) for line, words in read if words]


def _extent(page: Ink | Picture) -> Array:
    """The corners (2, 2) of a picture, or of pen ink with a margin."""
    if isinstance(page, Picture):
        return np.array([[0, 0], page.pixels.shape[1::-1]]) * page.scale
    margin = _INK_MARGIN * max(float(np.ptp(page.points, axis=0).max()), 1e-3)
    return np.array([page.points.min(0) - margin, page.points.max(0) + margin], float)


def boxed(page: Ink | Picture, lines: Lines, is_flipped: bool = False) -> ReadPage:
    """The words with their boxes. Positions are in the pen's units, or in the pixels of the file, square or not.

    `is_flipped` says that `page` is the mirror image of its file.
    """
    extent = _extent(page)
    digits = 3 if isinstance(page, Ink) else 0
    stretch = (1.0, 1.0) if isinstance(page, Ink) else page.stretch

    def placed(points: Array) -> tuple[Point, ...]:
        if is_flipped:
            points = np.c_[extent[1, 0] - points[:, 0], points[:, 1]]
        return tuple((x, y) for x, y in (np.clip(points, *extent) / stretch).round(digits).tolist())

    def box(points: Array) -> Box:
        (left, top), (right, bottom) = placed(np.array([points.min(0), points.max(0)]))
        return min(left, right), top, max(left, right), bottom

    read: list[ReadLine] = []
    blocks = []
    for block in blocks_of(lines, page if isinstance(page, Ink) else None):
        blocks.append(_numbered(block, len(read)))
        for row in block.rows:
            top, baseline, bottom = _guides(row, lines)
            words = tuple(ReadWord(word.text, box(word.outline), round(word.confidence, 3)) for word in row.words)
            read.append(ReadLine(words, placed(baseline), placed(np.vstack([top, bottom[::-1]]))))
    unit = "ink" if isinstance(page, Ink) else "pixel"
    return ReadPage(box(extent), unit, quarter_turns(line for line, _ in lines), tuple(read), tuple(blocks), is_flipped)


def _numbered(block: Block, first: int) -> ReadBlock:
    """`block`, whose first row is the line with the index `first`."""
    return ReadBlock(
        block.kind,
        tuple(range(first, first + len(block.rows))),
        block.level,
        block.marker,
        block.has_marker_word,
        wrapped=tuple(first + index for index in block.wrapped),
        columns=tuple(map(tuple, block.columns)),
    )


def _guides(row: Phrase, lines: Lines) -> Array:
    """The top, baseline and bottom (3, n, 2) of a row, which may be made of parts of several recognised lines."""
    parts = []
    for index, group in groupby(row.words, key=lambda word: word.line):
        line, all_words = lines[index]
        first, *_, last = [*group] * 2
        guides = np.array(line.guides())
        way = guides[1, -1] - guides[1, 0]
        along = guides[1] @ way
        start = (first.outline @ way).min() if first.index else along[0]
        end = (last.outline @ way).max() if last.index < len(all_words) - 1 else along[-1]
        places = np.linspace(start, end, len(along))
        parts.append([np.transpose([np.interp(places, along, values) for values in guide.T]) for guide in guides])
    return np.concatenate(parts, axis=1)


def stroked(page: Ink | Picture, lines: Lines) -> Page:
    """The page's own strokes, traced if it is a picture, the right way up and in millimetres."""
    extent = _extent(page)
    turn = np.linalg.matrix_power(_QUARTER_TURN, quarter_turns(line for line, _ in lines))
    corners = extent @ turn
    if isinstance(page, Picture) and page.dpi:
        scale = _MM_PER_INCH / page.dpi
    else:
        scale = A4_LENGTH / np.ptp(extent, axis=0).max()

    page_lines = []
    for line, words in lines:
        ink, along = line.ink_on_page()
        if len(ink):
            upright = ink.at((ink.points @ turn - corners.min(0)) * scale)
            page_lines.append(_line_of_words(upright, along, words))
    width, height = (np.ptp(corners, axis=0) * scale).round(1).tolist()
    return Page(width, height, tuple(page_lines), Ink.of([]), replace(PENS["ballpoint"], colour=(0, 0, 0)))


def _line_of_words(ink: Ink, along: Array, words: list[Decoded]) -> Line:
    """Each stroke goes to the word that its middle lies in. `along` is each point's share of the way along the line."""
    stroke_middles = np.add.reduceat(along, ink.starts) / (ink.ends - ink.starts)
    word_borders = [(before.end + after.start) / 2 for before, after in pairwise(words)]
    word_of_point = np.searchsorted(word_borders, stroke_middles)[ink.stroke_of_point]
    inked_words = tuple(Word(word.text, ink.only(word_of_point == index)) for index, word in enumerate(words))
    baseline = float(np.percentile(ink.points[:, 1], _ABOVE_BASELINE))
    return Line(" ".join(word.text for word in words), inked_words, baseline)
