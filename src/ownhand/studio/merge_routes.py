"""The routes of a mail merge."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from ownhand.errors import TextError
from ownhand.studio.job_routes import TheJobs
from ownhand.studio.page_routes import unwritable_json
from ownhand.studio.work import mailings, previews
from ownhand.studio.work.mailings import Mailing, Merge, PartName, Spreadsheet

router = APIRouter(prefix="/api/mailings")


@router.post("/{document}/headings")
def headings(document: str, spreadsheet: Spreadsheet) -> list[str]:
    return mailings.headings_of(document, spreadsheet.table, spreadsheet.encoding)


@router.post("/{document}/rows")
def rows(document: str, mailing: Mailing) -> dict[str, Any]:
    """Each visible row's number and label, and what is wrong with any."""
    merge = Merge(document, mailing)
    labels = [[record.row, next(filter(None, record.cells.values()), "")] for record in merge.records]
    return {"rows": labels, "hidden": merge.hidden, "problems": merge.problems()}


class RowRequest(Mailing):
    """The page to show. The browser already has the layers in `have`."""

    part: PartName
    row: int
    page: int = Field(0, ge=0)
    have: list[str] = Field(default_factory=list)


@router.post("/{document}/preview")
def preview(document: str, request: RowRequest) -> dict[str, Any]:
    """One page of a row's letter or envelope, just as it will be downloaded. A row with a `problem` is blank."""
    merge = Merge(document, request)
    record = next((record for record in merge.records if record.row >= request.row), merge.records[-1])
    part = merge.parts[request.part]
    options = part.stationery.prepared.options
    answer: dict[str, Any] = {
        "row": record.row,
        "cells": [[key, name, record.cells.get(key, "")] for key, name in merge.names.items()],
        "size": round(options.size or merge.hand.model.metrics.x_height_mm, 1),
        **unwritable_json(part.unwritable),
    }
    try:
        written = part.written(record)
    except TextError as error:
        written = previews.blank(part.stationery)
        answer["problem"] = str(error) if part.template.text.strip() else ""
    return answer | previews.preview_of(written, request.page, request.have)


class DownloadRequest(Mailing):
    wanted: list[PartName] = Field(min_length=1)


@router.post("/{document}/write")
def write(jobs: TheJobs, document: str, request: DownloadRequest) -> dict[str, str]:
    mailing = Mailing.model_validate(request.model_dump())
    return jobs.submit(mailings.write, document, mailing, request.wanted, kind="merge", title="Writing", of=document)
