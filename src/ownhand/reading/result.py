"""A page's seen lines as words with boxes, and as strokes with their text."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ownhand.formats.documents.text_layer import Box, Point, ReadLine, ReadPage, ReadWord
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.page import A4_LENGTH, Line, Page, Word
from ownhand.ink.pens import PENS
from ownhand.reading.decode import Decoded, decode
from ownhand.reading.lexicon import lexicon_for
from ownhand.reading.page import PhotoLine, RecognisedLine

Lines = list[tuple[RecognisedLine, list[Decoded]]]


def decoded(lines: list[RecognisedLine], language: str) -> Lines:
    lexicon = lexicon_for(language, [line.ctc for line in lines])
    return [(line, words) for line in lines if (words := decode(line.ctc, lexicon))]


def _extent(page: Ink | Picture) -> Array:
    """The corners (2, 2) of a picture, or of pen ink with a margin."""
    if isinstance(page, Picture):
        return np.array([[0, 0], page.pixels.shape[1::-1]]) * page.scale
    margin = 0.04 * max(float(np.ptp(page.points, axis=0).max()), 1e-3)
    return np.array([page.points.min(0) - margin, page.points.max(0) + margin], float)


def _turns(lines: Lines) -> int:
    dx, dy = sum(
        (line.line_path.middle[-1] - line.line_path.middle[0] for line, _ in lines if isinstance(line, PhotoLine)),
        np.zeros(2),
    )
    return round(np.arctan2(dy, dx) / (np.pi / 2)) % 4


def boxed(page: Ink | Picture, lines: Lines) -> ReadPage:
    """Positions are in the pen's units, or in the pixels of the file, square or not."""
    extent = _extent(page)
    digits, stretch = (3, (1.0, 1.0)) if isinstance(page, Ink) else (0, page.stretch)

    def placed(points: Array) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in (np.clip(points, *extent) / stretch).round(digits).tolist())

    def box(points: Array) -> Box:
        top_left, bottom_right = placed(np.array([points.min(0), points.max(0)]))
        return *top_left, *bottom_right

    read = []
    for line, words in lines:
        top, baseline, bottom = line.guides()
        boxed_words = tuple(
            ReadWord(word.text, box(line.outline(word.start, word.end)), round(word.confidence, 3)) for word in words
        )
        read.append(ReadLine(boxed_words, placed(baseline), placed(np.vstack([top, bottom[::-1]]))))
    return ReadPage(box(extent), "ink" if isinstance(page, Ink) else "pixel", _turns(lines), tuple(read))


def stroked(page: Ink | Picture, lines: Lines) -> Page:
    """The page's own strokes, traced if it is a picture, the right way up and in millimetres."""
    extent, turn = _extent(page), np.linalg.matrix_power([[0, -1], [1, 0]], _turns(lines))
    corners = extent @ turn
    scale = 25.4 / page.dpi if isinstance(page, Picture) and page.dpi else A4_LENGTH / np.ptp(extent, axis=0).max()
    out = []
    for line, words in lines:
        ink, along = line.ink_on_page()
        if len(ink):
            ink = ink.at((ink.points @ turn - corners.min(0)) * scale)
            middles = np.add.reduceat(along, ink.starts) / (ink.ends - ink.starts)
            owner = np.searchsorted([(a.end + b.start) / 2 for a, b in pairwise(words)], middles)[ink.stroke_of_point]
            own = tuple(Word(word.text, ink.only(owner == index)) for index, word in enumerate(words))
            out.append(Line(" ".join(word.text for word in words), own, float(np.percentile(ink.points[:, 1], 80))))
    width, height = (np.ptp(corners, axis=0) * scale).round(1).tolist()
    return Page(width, height, tuple(out), Ink.of([]), replace(PENS["ballpoint"], colour=(0, 0, 0)))
