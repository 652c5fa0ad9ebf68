"""The routes that teach a hand."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Response, UploadFile
from pydantic import BaseModel, Field

import ownhand
from ownhand.hand.report import prompts_for
from ownhand.scripts.repertoire import can_be_taught
from ownhand.studio import keeping
from ownhand.studio.job_routes import TheJobs
from ownhand.studio.uploads import Upload
from ownhand.studio.work import teaching
from ownhand.studio.work.teaching import Stroke, Target
from ownhand.vision.sheet import SENTENCES

router = APIRouter(prefix="/api")
_MOST_DRAWN_LINES = 200  # in one request
_LEARNING = {"kind": "learn", "title": "Learning"}


@router.get("/prompts")
def prompts(hand: str = "", characters: str = "") -> list[str]:
    """What to write on the pad: `characters` one by one, and then sentences, first those that fill `hand`'s gaps."""
    for_gaps = prompts_for(keeping.hand_of(hand).borrowed) if hand else []
    return list(dict.fromkeys([*filter(can_be_taught, characters), *for_gaps, *SENTENCES]))


@router.get("/sheet.pdf")
def sheet(paper: str = "a4", characters: str | None = None) -> Response:
    return Response(ownhand.sheet(paper, characters=characters), media_type="application/pdf")


@router.post("/learn")
def learn(
    jobs: TheJobs,
    files: list[UploadFile],
    hand: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    text: Annotated[str, Form()] = "",
) -> dict[str, str]:
    return jobs.submit(teaching.learn_files, [*map(Upload.of, files)], text, Target(hand, name), **_LEARNING)


class Drawing(BaseModel):
    """The strokes that copied each prompt. They go into `hand`, or into a new one called `name`.

    `sent` comes back with the job, so that whichever tab sees it end knows what to take off the pad.
    """

    sentences: dict[str, list[Stroke]] = Field(min_length=1, max_length=_MOST_DRAWN_LINES)
    hand: str = ""
    name: str = ""
    sent: Any = None


@router.post("/draw")
def draw(jobs: TheJobs, drawing: Drawing) -> dict[str, str]:
    target = Target(drawing.hand, drawing.name)
    return jobs.submit(teaching.learn_drawing, drawing.sentences, target, sent=drawing.sent, **_LEARNING)


@router.post("/questions/{question}")
def answer(
    jobs: TheJobs, question: str, hand: Annotated[str, Body()] = "", name: Annotated[str, Body()] = ""
) -> dict[str, str]:
    """Puts writing that looked like someone else's where the user says."""
    return jobs.submit(teaching.answer, question, Target(hand, name), **_LEARNING)
