"""Readings that are kept with their originals, and corrected word by word.

What was read never changes, so a word's id is its place: `page.line.word`. The document holds the corrections by id.
"""

import io
import secrets
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

import ownhand
from ownhand import Ink, Reading
from ownhand.errors import OptionError, one_of
from ownhand.formats.documents.text_layer import ReadPage, ReadWord, corners_of
from ownhand.formats.samples import pages_of
from ownhand.progress import counted
from ownhand.scripts.text import clean
from ownhand.studio import documents
from ownhand.studio.jobs import report
from ownhand.studio.uploads import Upload, as_files
from ownhand.studio.work.checking import svg_of

FORMATS = {"txt": "txt", "docx": "docx", "md": "md", "pdf": "pdf", "json": "json", "alto": "xml"}
"""Each format that can carry corrections, with its files' ending."""

_SHOWN_SIZE = 1800, 1800  # pixels, about the most that a screen shows of a picture
_JPEG_QUALITY = 80
_PEN_WIDTH = 0.002  # of the longer side of a pen recording


def read(upload: Upload, language: str, as_scan: bool) -> dict[str, str]:
    """Reads a file, saves the reading as a document, and returns its id."""
    attachments = {"original": upload.data}
    with as_files([upload]) as (path,):
        reading = ownhand.read(path, language=language, clean=as_scan, progress=report)
        attachments["reading.json"] = reading.encode("json")
        inks = (original for original in pages_of(path) if isinstance(original, Ink))
        for number, (page, picture) in enumerate(zip(counted(reading.pages, "Saving", report), reading.pictures())):
            attachments[_picture_name(page, number)] = _jpeg_of(picture, page) if picture else _svg_of(next(inks), page)
    document = secrets.token_hex(8)
    documents.attach(document, attachments)
    documents.save("reading", document, upload.name, {"name": upload.name, "corrections": {}})
    return {"reading": document}


def _picture_name(page: ReadPage, number: int) -> str:
    return f"page-{number + 1}.{'svg' if page.unit == 'ink' else 'jpg'}"


def _svg_of(ink: Ink, page: ReadPage) -> bytes:
    extent = np.reshape(page.box, (2, 2))
    return svg_of(ink, extent, _PEN_WIDTH * np.ptp(extent, axis=0).max())


def _jpeg_of(picture: Image.Image, page: ReadPage) -> bytes:
    """The picture the right way up."""
    picture.thumbnail(_SHOWN_SIZE)
    unmirrored = ImageOps.mirror(picture) if page.mirrored else picture
    out = io.BytesIO()
    unmirrored.rotate(90 * page.turns, expand=True).save(out, "JPEG", quality=_JPEG_QUALITY)
    return out.getvalue()


def pages_to_show(document: str) -> list[dict[str, Any]]:
    shown = []
    for number, page in enumerate(Reading.from_json(documents.required(document, "reading.json")).pages):
        lines = [
            [_word_as_json(word, f"{number}.{row}.{column}", page) for column, word in enumerate(line.words)]
            for row, line in enumerate(page.lines)
        ]
        blocks = [{"kind": block.kind, "lines": [lines[row] for row in block.lines]} for block in page.blocks]
        size = np.ptp(corners_of(page.box), axis=0)
        shape = size[::-1] if page.turns % 2 else size
        shown.append({"picture": _picture_name(page, number), "shape": shape.tolist(), "blocks": blocks})
    return shown


def _word_as_json(word: ReadWord, word_id: str, page: ReadPage) -> dict[str, Any]:
    """Its `box` is its left, top, width and height, as shares of the upright picture."""
    extent = np.reshape(page.box, (2, 2))
    across, down = ((corners_of(word.box) - extent[0]) / (extent[1] - extent[0])).T
    if page.mirrored:
        across = 1 - across
    for _ in range(page.turns):
        across, down = down, 1 - across
    box = np.round([across.min(), down.min(), np.ptp(across), np.ptp(down)], 4).tolist()
    return {"id": word_id, "text": word.text, "doubtful": word.is_doubtful, "box": box}


def encode(document: str, corrections: dict[str, str], format: str) -> dict[str, Any]:
    kind = one_of("format", format, FORMATS)
    upload = Upload(documents.load(document)["content"]["name"], documents.required(document, "original"))
    with as_files([upload]) as (path,):
        reading = Reading.from_json(documents.required(document, "reading.json"), path)
        for word_id, text in corrections.items():
            printable = "".join(char for char in clean(text) if char.isprintable() or char.isspace())
            reading = reading.corrected(*_place_of(word_id), printable)
        return {"file": reading.encode(kind), "name": f"{Path(upload.name).stem} (read).{FORMATS[kind]}"}


def _place_of(word_id: str) -> tuple[int, int, int]:
    try:
        page, line, word = map(int, word_id.split("."))
    except ValueError as error:
        raise OptionError("the request was malformed; reload the page") from error
    return page, line, word
