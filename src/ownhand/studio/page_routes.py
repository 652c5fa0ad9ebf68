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
from ownhand import Document, Draft, Ink, Plotter, Saving
from ownhand.errors import OptionError
from ownhand.formats.page_sets import numbered
from ownhand.ink.page import Page, Word
from ownhand.layout.options import WRITE_OPTIONS, WriteOptions, picked
from ownhand.studio import keeping, tasks
from ownhand.studio.hand_routes import upload_of

router = APIRouter(prefix="/api")
MOST_CHARACTERS = 50_000  # the whole text is laid out again at each keystroke
_MOST_TABS = 32  # whose drafts are kept


@dataclass
class _TabState:
    """What one browser tab is writing."""

    draft: Draft = field(default_factory=Draft)
    document: Document | None = None
    lock: Lock = field(default_factory=Lock)

    def words(self, page_number: int) -> list[Word]:
        """The words on a page of the last preview, or none if it had no such page."""
        if not self.document or page_number >= len(self.document.pages):
            return []
        return [word for line in self.document.pages[page_number].lines for word in line.words]


@lru_cache(_MOST_TABS)
def _state_of(tab: str) -> _TabState:
    return _TabState()


class _PreviewFields(BaseModel):
    """`again` is the number of a word on the page shown, to be written anew.

    The browser already has the layers in `have`.
    """

    text: str
    hand: str
    page: int = Field(0, ge=0)
    again: int | None = Field(None, ge=0)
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


@router.post("/desks/{tab}")
def write(tab: str, request: PreviewRequest) -> dict[str, Any]:
    """Writes the tab's text, and answers with one page of it."""
    if len(request.text) > MOST_CHARACTERS:
        raise OptionError(f"the studio takes up to {MOST_CHARACTERS:,} characters; use `ownhand write` for more")
    state = _state_of(tab)
    hand = keeping.hand_of(request.hand)
    options = picked(WRITE_OPTIONS, request.model_dump())
    with state.lock:
        shown = state.words(request.page)
        if request.again is not None and request.again < len(shown):
            state.draft.forget(shown[request.again])
        state.document = None  # if this text is refused, the last one must not be downloaded in its place
        document = ownhand.write(request.text, hand, draft=state.draft, **options)
        state.document = document
        page_number = min(request.page, len(document.pages) - 1)
        page = document.pages[page_number]
        boxes = [(word.text, *_box_of(word, page)) for word in state.words(page_number)]
    return {
        "size_mm": [page.width, page.height],
        "layers": dict(_layers(page, set(request.have))),
        "words": boxes,
        "page": page_number,
        "pages": len(document.pages),
        "color": f"#{bytes(page.pen.colour).hex()}",
        "size": round(WriteOptions.checked(options).size or hand.model.metrics.x_height_mm, 1),
    }


@router.get("/desks/{tab}/{kind}")
def download(tab: str, kind: str, page: int | None = None, animate: bool = False, plotter: bool = False) -> Response:
    """The document as it was last previewed. Several files come as a zip."""
    document = _state_of(tab).document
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
