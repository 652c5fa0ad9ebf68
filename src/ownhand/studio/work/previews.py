"""A written page as the browser draws it."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ownhand import Document, Ink, Saving
from ownhand.api.composing import BoxText, compose
from ownhand.ink.page import Page, Word
from ownhand.studio.work.stationery import Stationery


def preview_of(document: Document, number: int, have: list[str]) -> dict[str, Any]:
    """The page of that `number`, or else the last. The browser already has the layers that `have` names."""
    number = min(number, len(document.pages) - 1)
    page = document.pages[number]
    return {
        "size_mm": [page.width, page.height],
        "layers": dict(_layers(page, set(have))),
        "page": number,
        "pages": len(document.pages),
        "color": f"#{bytes(page.pen.colour).hex()}",
        "shrunk_to": document.shrunk_to and round(float(document.shrunk_to), 1),
    }


def blank(stationery: Stationery) -> Document:
    """The paper with nothing on it."""
    _, design, hands, _ = stationery.prepared
    dots = compose(design, hands, [BoxText(".")] * len(design.boxes), np.random.default_rng(0))
    return Document((replace(stationery.sheets_of([dots]).pages[0], lines=()),))


def _layers(page: Page, have: set[str]) -> Iterator[tuple[str, str | None]]:
    """The paper and each line as an SVG named by its content, so that a keystroke redraws only what it changed.

    The paper's grain is left out. It is finer than a screen's pixels, and its mask would repaint the whole page.
    """
    page = replace(page, pen=replace(page.pen, tip=replace(page.pen.tip, tooth=0)))
    paper = replace(page, lines=())
    lines = [replace(page, lines=(line,), rules=Ink.of([])) for line in page.lines]
    for layer in [paper, *lines]:
        words = [word for line in layer.lines for word in line.words]
        look = layer.pen.colour, layer.pen.width, layer.pen.tip, [word.pen for word in words]
        sheet = layer.width, layer.height, layer.margin_line, hash(layer.background)
        digest = hashlib.sha256(repr((look, sheet)).encode())
        for ink in [layer.rules, *(word.ink for word in words)]:
            digest.update(ink.points.tobytes())
        name = digest.hexdigest()[:16]
        if name in have:
            yield name, None
        else:
            (svg,) = Document((layer,)).encode("svg", Saving(transparent=layer is not paper))
            yield name, svg.decode()


def box_of(word: Word, page: Page) -> list[float]:
    """The word's left, top, width and height, as shares of the page's width and height."""
    left, top = word.ink.points.min(0).tolist()
    right, bottom = word.ink.points.max(0).tolist()
    shares = left / page.width, top / page.height, (right - left) / page.width, (bottom - top) / page.height
    return [round(share, 4) for share in shares]


def place_of_caret(before_caret: str, document: Document) -> tuple[int, Word | None]:
    """The page and the word that the start of a text reaches. Only letters and digits count, to leave out markup."""
    remaining = sum(map(str.isalnum, before_caret))
    found: tuple[int, Word | None] = 0, None
    for number, page in enumerate(document.pages):
        for word in (word for line in page.lines for word in line.words if word.pieces):
            found = number, word
            remaining -= sum(map(str.isalnum, word.text))
            if remaining <= 0:
                return found
    return found
