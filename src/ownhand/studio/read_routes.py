"""The routes that read pages, and give a corrected reading as a file."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, UploadFile

from ownhand.reading.languages import LANGUAGES
from ownhand.studio.job_routes import TheJobs
from ownhand.studio.uploads import Upload
from ownhand.studio.work import readings

router = APIRouter(prefix="/api/readings")


@router.get("/choices")
def choices() -> dict[str, Any]:
    return {"languages": [*LANGUAGES], "formats": readings.FORMATS}


@router.post("")
def read(
    jobs: TheJobs, file: UploadFile, language: Annotated[str, Form()] = "auto", clean: Annotated[bool, Form()] = False
) -> dict[str, str]:
    upload = Upload.of(file)
    return jobs.submit(readings.read, upload, language, clean, kind="read", title=f"Reading {upload.name}")


@router.get("/{document}")
def pages(document: str) -> list[dict[str, Any]]:
    return readings.pages_to_show(document)


@router.post("/{document}/{format}")
def download(
    jobs: TheJobs, document: str, format: str, corrections: Annotated[dict[str, str], Body(embed=True)]
) -> dict[str, str]:
    return jobs.submit(readings.encode, document, corrections, format, kind="file", title="Making the file")
