"""A page of numbered figures in rows, for choosing among letters. Lengths are in millimetres."""

from typing import NamedTuple

import numpy as np

from ownhand.engines.mixes import by_plain_forms
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions
from ownhand.ink import Ink
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import EVEN_TIP, Pen

_PAGE_WIDTH = 210  # as A4
_MARGIN = 12
_X_HEIGHT = 4.0  # of a figure; larger than writing, so that a bad cut shows
_LABEL_X_HEIGHT = 1.8
_LABEL_ROOM = 6  # from a figure's foot to its label's baseline
_GAP = 7  # between figures, and between rows
_TEXT = Pen((40, 40, 40), 0.25, EVEN_TIP)
_CONTEXT = Pen((200, 200, 200), 0.3, EVEN_TIP)
_IN_USE = Pen((26, 43, 124), 0.45, EVEN_TIP)
_PENS = {"unused": Pen((214, 120, 40), 0.45, EVEN_TIP), "dropped": Pen((200, 40, 40), 0.45, EVEN_TIP)}


class Figure(NamedTuple):
    """A letter and the `context` that is drawn faintly behind it, both in x-heights. Either may have no ink."""

    number: int
    status: str
    letter: Ink
    context: Ink


class _Cell(NamedTuple):
    """A figure and its label, with their left edge at x = 0 and the label's baseline at y = 0."""

    words: list[Word]
    width: float
    height: float


def chart_of(sections: dict[str, list[Figure]], label_model: HandModel) -> Page:
    """Each section that has figures under its heading, on a page as tall as they need."""
    lines = []
    y = float(_MARGIN)
    for heading, figures in sections.items():
        if not figures:
            continue
        rows = [[_cell_of([], heading, label_model)], *_in_rows([_figure_cell(one, label_model) for one in figures])]
        for row in rows:
            y += max(cell.height for cell in row)
            lefts = np.cumsum([_MARGIN, *(cell.width + _GAP for cell in row)])
            words = [_moved(word, left, y) for left, cell in zip(lefts, row) for word in cell.words]
            lines.append(Line(" ".join(word.text for word in words if word.text), tuple(words), y))
            y += _GAP
    return Page(_PAGE_WIDTH, round(y + _MARGIN - _GAP), tuple(lines), Ink.of([]), _TEXT)


def _figure_cell(figure: Figure, label_model: HandModel) -> _Cell:
    layers = [(figure.context, _CONTEXT), (figure.letter, _PENS.get(figure.status, _IN_USE))]
    layers = [(ink, pen) for ink, pen in layers if len(ink)]
    drawn = []
    if layers:
        points = np.concatenate([ink.points for ink, _ in layers])
        left_foot = np.array([points[:, 0].min(), points[:, 1].max()])
        scale = min(_X_HEIGHT, (_PAGE_WIDTH - 2 * _MARGIN) / max(np.ptp(points[:, 0]), 1))
        drawn = [Word("", ink.at((ink.points - left_foot) * scale - [0, _LABEL_ROOM]), pen) for ink, pen in layers]
    label = str(figure.number) if figure.status == "unused" else f"{figure.number} {figure.status}"
    return _cell_of(drawn, label, label_model)


def _cell_of(drawn: list[Word], label: str, label_model: HandModel) -> _Cell:
    words = list(drawn)
    x = 0.0
    texts = label.split()
    for text, written in zip(texts, by_plain_forms(label_model, texts, WordOptions(np.random.default_rng(0)))):
        words.append(Word(text, written.ink.at((written.ink.points + np.array([x, 0])) * _LABEL_X_HEIGHT)))
        x += written.width + label_model.metrics.word_gap
    points = np.concatenate([word.ink.points for word in words])
    return _Cell(words, float(points[:, 0].max()), -float(points[:, 1].min()))


def _in_rows(cells: list[_Cell]) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    x = np.inf
    for cell in cells:
        if x + cell.width > _PAGE_WIDTH - _MARGIN:
            rows.append([])
            x = _MARGIN
        rows[-1].append(cell)
        x += cell.width + _GAP
    return rows


def _moved(word: Word, x: float, y: float) -> Word:
    return Word(word.text, word.ink.at(word.ink.points + np.array([x, y])), word.pen)
