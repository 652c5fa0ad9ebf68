"""The routes that write and read pages, and that follow long work."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import BaseModel, Field

import ownhand
from ownhand import Document, Draft, Ink, Plotter, Saving
from ownhand.errors import OptionError
from ownhand.formats.page_sets import numbered
from ownhand.ink.page import Page, Word
from ownhand.studio import keeping, tasks
from ownhand.studio.hand_routes import upload_of

router = APIRouter(prefix="/api")
MOST_CHARACTERS = 50_000


@dataclass
class _Desk:
    """What one browser tab is writing."""

    draft: Draft = field(default_factory=Draft)
    document: Document | None = None
    lock: Lock = field(default_factory=Lock)

    def words(self, page: int) -> list[Word]:
        pages = self.document.pages[page : page + 1] if self.document else ()
        return [word for own in pages for line in own.lines for word in line.words]


@lru_cache(32)
def _desk(tab: str) -> _Desk:
    return _Desk()


class Writing(BaseModel):
    """`again` is the number of a word on the page shown, to be written anew.

    The browser already has the layers in `have`.
    """

    text: str
    hand: str
    page: int = Field(0, ge=0)
    again: int | None = Field(None, ge=0)
    have: list[str] = []
    paper: str = "a4"
    ruling: str = "none"
    align: str = "left"
    pen: str | None = None
    color: str | None = None
    size: float | None = None
    neatness: float = 0.5


def _layers(page: Page, have: set[str]) -> Iterator[tuple[str, str | None]]:
    """The paper and each line as an SVG named by its content, so that a keystroke redraws only what it changed."""
    for part in [replace(page, lines=()), *(replace(page, lines=(line,), rules=Ink.of([])) for line in page.lines)]:
        content = (
            part.ink.points.tobytes() + part.rules.points.tobytes() + repr((part.pen, part.width, part.height)).encode()
        )
        name = hashlib.sha256(content).hexdigest()[:16]
        yield name, None if name in have else Document((part,)).encode("svg", Saving(transparent=True))[0].decode()


@router.post("/desks/{tab}")
def write(tab: str, writing: Writing) -> dict[str, Any]:
    if len(writing.text) > MOST_CHARACTERS:
        raise OptionError(f"the studio takes up to {MOST_CHARACTERS:,} characters; use `ownhand write` for more")
    desk, hand = _desk(tab), keeping.hand_of(writing.hand)
    with desk.lock:
        for word in desk.words(writing.page)[writing.again :][:1] if writing.again is not None else []:
            desk.draft.forget(word)
        desk.document = None
        options = writing.model_dump(exclude={"text", "hand", "page", "again", "have"})
        desk.document = document = ownhand.write(writing.text, hand, draft=desk.draft, **options)
        page = document.pages[number := min(writing.page, len(document.pages) - 1)]
        size = np.array([page.width, page.height] * 2)
        boxes = [
            (w.text, *(np.r_[w.ink.points.min(0), np.ptp(w.ink.points, axis=0)] / size).round(4).tolist())
            for w in desk.words(number)
        ]
    return {
        "size_mm": [page.width, page.height],
        "layers": dict(_layers(page, set(writing.have))),
        "words": boxes,
        "page": number,
        "pages": len(document.pages),
        "color": f"#{bytes(page.pen.colour).hex()}",
        "size": round(writing.size or hand.model.metrics.x_height_mm, 1),
    }


@router.get("/desks/{tab}/{kind}")
def download(tab: str, kind: str, page: int | None = None, animate: bool = False, plotter: bool = False) -> Response:
    """The document as it was last previewed. Several files come as a zip."""
    if not (document := _desk(tab).document):
        raise OptionError("there is nothing to save; type some text")
    chosen = document if page is None else Document(document.pages[page : page + 1] or document.pages[:1])
    contents = chosen.encode(kind, Saving(animate=animate, plotter=Plotter.load("axidraw") if plotter else None))
    if len(contents) == 1:
        return Response(contents[0], media_type="image/svg+xml" if kind == "svg" else "application/octet-stream")
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in zip(numbered(Path(f"page.{kind}"), len(contents)), contents):
            archive.writestr(path.name, content)
    return Response(out.getvalue(), media_type="application/zip")


@router.post("/read")
def read(request: Request, file: UploadFile) -> dict[str, str]:
    return request.app.state.jobs.submit(tasks.read, upload_of(file))


@router.get("/jobs/{job}")
def job_state(request: Request, job: str) -> dict[str, Any]:
    if (result := request.app.state.jobs.result(job)) is None:
        return {"progress": request.app.state.jobs.progress()}
    return {"result": {key: value for key, value in result.items() if key != "file"} | {"job": job}}


@router.get("/jobs/{job}/file")
def job_file(request: Request, job: str) -> Response:
    return Response((request.app.state.jobs.result(job) or {}).get("file", b""), media_type="application/octet-stream")
