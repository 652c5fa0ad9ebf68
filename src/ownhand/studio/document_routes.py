"""The routes that list, open, save and delete the studio's documents, and that show the bin."""

import hashlib
import math
import secrets
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response, UploadFile
from pydantic import BaseModel, Field

from ownhand.studio import documents, keeping
from ownhand.studio.documents import Kind
from ownhand.studio.uploads import Upload

router = APIRouter(prefix="/api")
_MEDIA_TYPES = {"page.svg": "image/svg+xml", "page.jpg": "image/jpeg"}  # by the start and the ending of a name


class Edit(BaseModel):
    """A document's new content, and the version that it was made from. With `as_copy`, it becomes a new document."""

    kind: Kind
    title: str
    content: dict[str, Any]
    seen: int = Field(ge=0, lt=2**53)
    as_copy: bool = False


@router.get("/documents")
def listed(kind: Kind) -> list[dict[str, Any]]:
    return documents.listed(kind)


@router.get("/documents/{document}")
def load(document: str) -> dict[str, Any]:
    return documents.load(document)


@router.post("/documents/{document}")
def save(document: str, edit: Edit) -> dict[str, Any]:
    """Answers with the id and version that were saved. An edit of an outdated version gets the `latest` instead."""
    if edit.as_copy:
        copy = secrets.token_hex(8)
        documents.save(edit.kind, copy, edit.title, edit.content)
        documents.copy_attachments(document, copy)
        return {"id": copy, "version": 1}
    if documents.save(edit.kind, document, edit.title, edit.content, edit.seen):
        return {"id": document, "version": edit.seen + 1}
    return {"latest": documents.load(document)}


@router.post("/documents/{document}/bin")
def set_deleted(document: str, deleted: Annotated[bool, Body(embed=True)]) -> None:
    documents.set_deleted(document, deleted)


@router.post("/documents/{document}/erase")
def erase(document: str) -> None:
    documents.erase(document)


@router.post("/documents/{document}/files")
def attach(document: str, file: UploadFile) -> str:
    """Keeps a file with a document. Answers with the attachment's name, which `documents.upload` takes."""
    upload = Upload.of(file)
    name = f"{hashlib.sha256(upload.data).hexdigest()[:16]} {upload.name}"
    documents.attach(document, {name: upload.data})
    return name


@router.get("/documents/{document}/{name}")
def attachment(document: str, name: str) -> Response:
    """Only the studio's own pictures are served as pictures. An uploaded SVG could hold a script."""
    media_type = _MEDIA_TYPES.get(name.partition("-")[0] + Path(name).suffix, "application/octet-stream")
    return Response(documents.required(document, name), media_type=media_type)


@router.get("/bin")
def binned() -> list[dict[str, Any]]:
    """Every deleted thing, the latest first."""
    return sorted(keeping.binned() + documents.binned(), key=lambda thing: -thing["deleted"])


@router.post("/bin/empty")
def empty_bin() -> None:
    keeping.empty_bin(before=math.inf)
    documents.empty_bin(before=math.inf)
