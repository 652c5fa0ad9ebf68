"""The routes that follow long work."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from ownhand.studio.jobs import Jobs

router = APIRouter(prefix="/api/jobs")


async def _jobs_of(request: Request) -> Jobs:
    return request.app.state.jobs


TheJobs = Annotated[Jobs, Depends(_jobs_of)]


@router.get("")
def listed(jobs: TheJobs) -> list[dict[str, Any]]:
    return jobs.listed()


@router.get("/{job}/file")
def file(jobs: TheJobs, job: str) -> Response:
    return Response(jobs.file(job), media_type="application/octet-stream")


@router.post("/{job}/cancel")
def cancel(jobs: TheJobs, job: str) -> None:
    jobs.cancel(job)


@router.post("/{job}/dismiss")
def dismiss(jobs: TheJobs, job: str) -> None:
    jobs.dismiss(job)
