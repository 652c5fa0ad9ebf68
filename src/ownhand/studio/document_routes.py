"""The routes that list, open, save and delete the studio's documents."""

import secrets
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from ownhand.errors import OptionError
from ownhand.studio import documents
from ownhand.studio.documents import Kind

router = APIRouter(prefix="/api/documents")
_MEDIA_TYPES = {".svg": "image/svg+xml", ".jpg": "image/jpeg"}


class Edit(BaseModel):
    """A document's new content, and the version that it was made from."""

    kind: Kind
    title: str
    content: dict[str, Any]
    seen: int = Field(ge=0, lt=2**53)


@router.get("")
def listed(kind: Kind) -> list[dict[str, Any]]:
    return documents.listed(kind)


@router.get("/{document}")
def load(document: str) -> dict[str, Any]:
    return documents.load(document)


@router.post("/{document}")
def save(document: str, edit: Edit) -> dict[str, Any]:
    """Answers with the id and version that were saved. An edit of an outdated version becomes a new document."""
    if documents.save(edit.kind, document, edit.title, edit.content, edit.seen):
        return {"id": document, "version": edit.seen + 1}
    copy = secrets.token_hex(8)
    documents.save(edit.kind, copy, edit.title, edit.content)
    documents.copy_attachments(document, copy)
    return {"id": copy, "version": 1}


@router.post("/{document}/bin")
def set_deleted(document: str, deleted: Annotated[bool, Body(embed=True)]) -> None:
    documents.set_deleted(document, deleted)


@router.get("/{document}/{name}")
def attachment(document: str, name: str) -> Response:
    data = documents.attachment(document, name)
    if data is None:
        raise OptionError("that file is no longer here; reload the page")
    return Response(data, media_type=_MEDIA_TYPES.get(Path(name).suffix, "application/octet-stream"))
