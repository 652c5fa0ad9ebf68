"""The routes that write and read pages, and that follow long work."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import BaseModel, Field, create_model

import ownhand
from ownhand import Document, Ink, Plotter, Saving
from ownhand.errors import OptionError
from ownhand.formats.page_sets import numbered
from ownhand.ink.page import Page, Word
from ownhand.layout.options import WRITE_OPTIONS, WriteOptions, picked
from ownhand.studio import keeping, tasks
from ownhand.studio.drafts import SavedDraft
from ownhand.studio.hand_routes import upload_of

router = APIRouter(prefix="/api")
MOST_CHARACTERS = 50_000  # the whole text is laid out again at each keystroke
_MOST_LETTERS = 32  # whose last preview is kept in memory


@dataclass
class _Desk:
    """A letter's words as they were written, and its last preview."""

    draft: SavedDraft
    document: Document | None = None
    lock: Lock = field(default_factory=Lock)


@lru_cache(_MOST_LETTERS)
def _desk_of(letter: str) -> _Desk:
    return _Desk(SavedDraft(letter))


class _PreviewFields(BaseModel):
    """`again` has the ids of the words to be written anew. The browser already has the layers in `have`.

    If `before_caret` is given, it is the text up to the caret, and the caret's page is shown in place of `page`.
    """

    text: str
    hand: str
    page: int = Field(0, ge=0)
    before_caret: str | None = None
    again: list[str] = []
    have: list[str] = []


# A request may hold any option of `write`, except those that would have the server open a file by its path.
_OPTION_FIELDS: dict[str, Any] = {
    option.name: (option.accepts, option.default) for option in WRITE_OPTIONS if not option.names_file
}
if TYPE_CHECKING:
    PreviewRequest = _PreviewFields
else:
    PreviewRequest = create_model("PreviewRequest", __base__=_PreviewFields, **_OPTION_FIELDS)


def _layers(page: Page, have: set[str]) -> Iterator[tuple[str, str | None]]:
    """The paper and each line as an SVG named by its content, so that a keystroke redraws only what it changed."""
    paper = replace(page, lines=())
    lines = [replace(page, lines=(line,), rules=Ink.of([])) for line in page.lines]
    for layer in [paper, *lines]:
        word_pens = [word.pen for line in layer.lines for word in line.words]
        look = repr((layer.pen, word_pens, layer.width, layer.height)).encode()
        name = hashlib.sha256(layer.ink.points.tobytes() + layer.rules.points.tobytes() + look).hexdigest()[:16]
        if name in have:
            yield name, None
        else:
            (svg,) = Document((layer,)).encode("svg", Saving(transparent=True))
            yield name, svg.decode()


def _box_of(word: Word, page: Page) -> list[float]:
    """The word's left, top, width and height, as shares of the page's width and height."""
    page_size = np.array([page.width, page.height])
    corner = word.ink.points.min(0) / page_size
    extent = np.ptp(word.ink.points, axis=0) / page_size
    return np.concatenate([corner, extent]).round(4).tolist()


def _page_after(text: str, document: Document) -> int:
    """The page that the start of a document's text reaches. Only letters and digits count, to leave out markup."""
    page_ends = np.cumsum([sum(map(str.isalnum, page.text)) for page in document.pages])
    return int(np.searchsorted(page_ends, sum(map(str.isalnum, text))))


@router.post("/desks/{letter}")
def write(letter: str, request: PreviewRequest) -> dict[str, Any]:
    """Writes a letter's text, and answers with one page of it."""
    if len(request.text) > MOST_CHARACTERS:
        raise OptionError(f"the studio takes up to {MOST_CHARACTERS:,} characters; use `ownhand write` for more")
    desk = _desk_of(letter)
    hand = keeping.hand_of(request.hand)
    options = picked(WRITE_OPTIONS, request.model_dump())
    with desk.lock:
        desk.document = None  # if this text is refused, the last one must not be downloaded in its place
        checked = WriteOptions.checked(options)
        desk.draft.open(hand, checked)
        desk.draft.forget_ids(request.again)
        document = ownhand.write(request.text, hand, draft=desk.draft, **options)
        desk.document = document
        wanted = request.page if request.before_caret is None else _page_after(request.before_caret, document)
        page_number = min(wanted, len(document.pages) - 1)
        page = document.pages[page_number]
        drafted = [word for line in page.lines for word in line.words if word.pieces]  # rules and highlights are not
        words = [{"text": word.text, "ids": desk.draft.ids_of(word), "box": _box_of(word, page)} for word in drafted]
    return {
        "size_mm": [page.width, page.height],
        "layers": dict(_layers(page, set(request.have))),
        "words": words,
        "page": page_number,
        "pages": len(document.pages),
        "color": f"#{bytes(page.pen.colour).hex()}",
        "size": round(checked.size or hand.model.metrics.x_height_mm, 1),
        "shrunk_to": document.shrunk_to and round(float(document.shrunk_to), 1),
    }


@router.get("/desks/{letter}/{kind}")
def download(letter: str, kind: str, page: int | None = None, animate: bool = False, plotter: bool = False) -> Response:
    """The document as it was last previewed. Several files come as a zip."""
    document = _desk_of(letter).document
    if not document:
        raise OptionError("there is nothing to save; type some text")
    chosen = document if page is None else Document(document.pages[page : page + 1] or document.pages[:1])
    contents = chosen.encode(kind, Saving(animate=animate, plotter=Plotter.load("axidraw") if plotter else None))
    if len(contents) == 1:
        return Response(contents[0], media_type="image/svg+xml" if kind == "svg" else "application/octet-stream")
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in zip(numbered(Path(f"page.{kind}"), len(contents)), contents):
            archive.writestr(path.name, content)
    return Response(out.getvalue(), media_type="application/zip")


@router.post("/read")
def read(request: Request, file: UploadFile) -> dict[str, str]:
    return request.app.state.jobs.submit(tasks.read, upload_of(file))


@router.get("/jobs/{job}")
def job_state(request: Request, job: str) -> dict[str, Any]:
    """The progress of a job, or its result without any file that it made."""
    result = request.app.state.jobs.result(job)
    if result is None:
        return {"progress": request.app.state.jobs.progress()}
    return {"result": {key: value for key, value in result.items() if key != "file"} | {"job": job}}


@router.get("/jobs/{job}/file")
def job_file(request: Request, job: str) -> Response:
    result = request.app.state.jobs.result(job) or {}
    return Response(result.get("file", b""), media_type="application/octet-stream")
