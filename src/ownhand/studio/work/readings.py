"""Readings that are kept with their originals, and corrected word by word.

What was read never changes, so a word's id is its place: `page.line.word`. The document holds the corrections by id.
"""

import io
import secrets
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pydantic import TypeAdapter

import ownhand
from ownhand import Ink, Reading
from ownhand.errors import one_of
from ownhand.formats.documents.text_layer import ReadPage, ReadWord, corners_of
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import pages_of
from ownhand.scripts.text import clean
from ownhand.studio import documents
from ownhand.studio.jobs import report
from ownhand.studio.uploads import Upload, as_files
from ownhand.studio.work.checking import svg_of

FORMATS = {"txt": "txt", "pdf": "pdf", "json": "json", "alto": "xml"}
"""Each format that can carry corrections, with its files' ending."""

_PAGES = TypeAdapter(tuple[ReadPage, ...])
_SHOWN_SIZE = 1800, 1800  # pixels, about the most that a screen shows of a picture
_JPEG_QUALITY = 80
_PEN_WIDTH = 0.002  # of the longer side of a pen recording


def read(upload: Upload, language: str) -> dict[str, str]:
    """Reads a file, saves the reading as a document, and returns its id."""
    with as_files([upload]) as (path,):
        reading = ownhand.read(path, language=language, progress=report)
    attachments = {"original": upload.data, "pages.json": _PAGES.dump_json(reading.pages)}
    for number, (page, original) in enumerate(zip(reading.pages, pages_of(upload.data))):
        report("Saving", number, len(reading.pages))
        attachments[_picture_name(page, number)] = _picture(original, page)
    document = secrets.token_hex(8)
    documents.attach(document, attachments)
    documents.save("reading", document, upload.name, {"name": upload.name, "corrections": {}})
    return {"reading": document}


def _picture_name(page: ReadPage, number: int) -> str:
    return f"page-{number + 1}.{'svg' if page.unit == 'ink' else 'jpg'}"


def _picture(original: Ink | Picture, page: ReadPage) -> bytes:
    """All that lies in the page's box, upright."""
    if isinstance(original, Ink):
        extent = np.reshape(page.box, (2, 2))
        return svg_of(original, extent, _PEN_WIDTH * np.ptp(extent, axis=0).max())
    image = Image.fromarray(np.rot90(original.pixels, page.turns))
    image.thumbnail(_SHOWN_SIZE)
    out = io.BytesIO()
    image.save(out, "JPEG", quality=_JPEG_QUALITY)
    return out.getvalue()


def _pages_of(document: str) -> tuple[ReadPage, ...]:
    return _PAGES.validate_json(documents.required(document, "pages.json"))


def pages_to_show(document: str) -> list[dict[str, Any]]:
    shown = []
    for number, page in enumerate(_pages_of(document)):
        lines = [
            [_word_as_json(word, f"{number}.{row}.{column}", page) for column, word in enumerate(line.words)]
            for row, line in enumerate(page.lines)
        ]
        size = np.ptp(corners_of(page.box), axis=0)
        shape = size[::-1] if page.turns % 2 else size
        shown.append({"picture": _picture_name(page, number), "shape": shape.tolist(), "lines": lines})
    return shown


def _word_as_json(word: ReadWord, word_id: str, page: ReadPage) -> dict[str, Any]:
    """Its `box` is its left, top, width and height, as shares of the upright picture."""
    extent = np.reshape(page.box, (2, 2))
    corners = (corners_of(word.box) - extent[0]) / (extent[1] - extent[0])
    for _ in range(page.turns):
        corners = np.c_[corners[:, 1], 1 - corners[:, 0]]
    box = np.r_[corners.min(0), np.ptp(corners, axis=0)].round(4).tolist()
    return {"id": word_id, "text": word.text, "confidence": word.confidence, "box": box}


def corrected(pages: tuple[ReadPage, ...], corrections: Mapping[str, str]) -> tuple[ReadPage, ...]:
    """A word that is corrected to nothing goes, and so does a line with no word left."""
    result = []
    for number, page in enumerate(pages):
        lines = []
        for row, line in enumerate(page.lines):
            words: list[ReadWord] = []
            for column, word in enumerate(line.words):
                text = corrections.get(f"{number}.{row}.{column}")
                words += [word] if text is None else _retyped(word, text, page.turns)
            if words:
                lines.append(replace(line, words=tuple(words)))
        result.append(replace(page, lines=tuple(lines)))
    return tuple(result)


def _retyped(word: ReadWord, text: str, turns: int) -> list[ReadWord]:
    """Several words share the box by their lengths, in the direction of the writing."""
    parts = "".join(char for char in clean(text) if char.isprintable() or char.isspace()).split()
    start, end = (0, 2) if turns % 2 == 0 else (1, 3)  # the box's edges across the writing
    first, last = (word.box[start], word.box[end]) if turns < 2 else (word.box[end], word.box[start])
    counts = np.cumsum([0, *map(len, parts)])
    edges = np.interp(counts, [0, max(counts[-1], 1)], [first, last]).round(3).tolist()
    words = []
    for index, part in enumerate(parts):
        box = list(word.box)
        box[start], box[end] = sorted(edges[index : index + 2])
        words.append(replace(word, text=part, box=(box[0], box[1], box[2], box[3]), confidence=1.0))
    return words


def encode(document: str, corrections: dict[str, str], format: str) -> dict[str, Any]:
    kind = one_of("format", format, FORMATS)
    reading = Reading(corrected(_pages_of(document), corrections), documents.required(document, "original"))
    stem = Path(documents.load(document)["content"]["name"]).stem
    return {"file": reading.encode(kind), "name": f"{stem} (read).{FORMATS[kind]}"}
