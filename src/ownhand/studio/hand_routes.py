"""The routes that list, teach, check and keep hands."""

import time
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Body, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field, FiniteFloat

import ownhand
from ownhand import Hand
from ownhand.errors import OptionError
from ownhand.formats.pictures.image import png_of
from ownhand.hand.report import prompts_for
from ownhand.letters.line import LabelledLine
from ownhand.scripts.text import letters_of
from ownhand.studio import keeping, tasks
from ownhand.vision.sheet import SENTENCES

router = APIRouter(prefix="/api")
_DOUBTFUL = 0.6  # a word is marked for checking if the mean confidence in its letters is lower; chosen by trial
_REPORT_LINES = 3  # the summary at the top of a hand's report
_MOST_DRAWN_LINES = 200  # in one request
_PREVIEW_TEXT = "Lovely to hear from you"
_CORRECTION_FIELDS = {
    "drop_letter": {"letter", "dropped"},
    "drop_line": set(),
    "move_cut": {"point", "to", "between"},
    "retype": {"text", "seen"},
}


def upload_of(file: UploadFile) -> tasks.Upload:
    return file.filename or "file", file.file.read()


@router.get("/hands")
def hands() -> list[dict[str, Any]]:
    """The user's hands, and then the built-in ones."""
    keeping.empty_bin(time.time() - keeping.BIN_SECONDS)
    saved = [{"key": path.stem, "name": name, "own": True} for name, path in ownhand.saved_hands().items()]
    built_in = [
        {"key": name, "name": name, "own": False, "about": about} for name, about in ownhand.built_in_hands().items()
    ]
    return saved + built_in


@router.get("/bin")
def deleted_hands() -> dict[str, str]:
    return keeping.binned()


@router.get("/hands/{key}/preview.svg")
def preview(key: str) -> Response:
    """One line in the hand. Without wrapping, the small paper widens to fit it."""
    hand = keeping.hand_of(key)
    document = ownhand.write(_PREVIEW_TEXT, hand, seed=1, paper="20x20mm", margin=1, size=2.5, wrap=False)
    (svg,) = document.encode("svg", ownhand.Saving(transparent=True))
    return Response(svg, media_type="image/svg+xml")


@router.get("/hands/{key}/file")
def export(key: str) -> Response:
    return Response(keeping.path_of(key).read_bytes(), media_type="application/zip")


@router.get("/prompts")
def prompts(hand: str = "") -> list[str]:
    """Sentences to copy: those that fill the gaps of `hand`, or else those of the printed sheet."""
    for_gaps = prompts_for(keeping.hand_of(hand).borrowed) if hand else []
    return for_gaps or list(SENTENCES)


@router.get("/sheet.pdf")
def sheet(paper: str = "a4") -> Response:
    return Response(ownhand.sheet(paper), media_type="application/pdf")


@router.get("/hands/{key}")
def details(key: str) -> dict[str, Any]:
    """Each line's ink and cuts, and which of its letters the hand uses."""
    hand: Hand = keeping.hand_of(key)
    used = {(form.line, form.letter) for form in hand.model.spline.forms if form.own}
    lines = []
    for number, sample in enumerate(hand.samples):
        used_letters = [letter for letter in range(len(sample.confidence)) if (number, letter) in used]
        lines.append(_as_json(sample) | {"used": used_letters})
    return {
        "name": hand.name,
        "report": ownhand.describe(hand).splitlines()[:_REPORT_LINES],
        "borrowed": hand.borrowed,
        "prompts": prompts_for(hand.borrowed),
        "lines": lines,
    }


def _as_json(sample: LabelledLine) -> dict[str, Any]:
    """A line as the browser draws it. Each word comes with whether it is doubtful."""
    is_doubtful = [bool(sample.confidence[start:end].mean() < _DOUBTFUL) for start, end in sample.word_spans]
    line = {
        "key": sample.key,
        "words": list(zip(sample.words, is_doubtful)),
        "chars": list(letters_of(sample.text)),
        "ids": sample.letter_ids,
        "points": sample.ink.points.astype(float).round(2).tolist(),
        "ends": sample.ink.ends.tolist(),
        "letters": np.asarray(sample.ink.letters).tolist(),
        "dropped": sample.dropped,
    }
    if sample.crop is None:
        return line
    return line | {"picture": tasks.data_url(png_of(255 - sample.crop), "image/png")}


@router.post("/learn")
def learn(
    request: Request,
    files: list[UploadFile],
    hand: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    text: Annotated[str, Form()] = "",
) -> dict[str, str]:
    return request.app.state.jobs.submit(tasks.learn_files, list(map(upload_of, files)), text, hand, name)


_Stroke = list[tuple[FiniteFloat, FiniteFloat, FiniteFloat]] | list[tuple[FiniteFloat, FiniteFloat]]
"""Each point's x and y, with or without pressure."""


class Drawing(BaseModel):
    """Each of `lines` is a prompt and the strokes that copied it. They go into `hand`, or a new one called `name`."""

    lines: list[tuple[str, list[_Stroke]]] = Field(min_length=1, max_length=_MOST_DRAWN_LINES)
    hand: str = ""
    name: str = ""


@router.post("/draw")
def draw(request: Request, drawing: Drawing) -> dict[str, str]:
    return request.app.state.jobs.submit(tasks.learn_drawing, drawing.lines, drawing.hand, drawing.name)


class Correction(BaseModel):
    """The key of a line, and the arguments of any of the functions that correct one.

    `seen` is the text that was edited, and `between` has the ids of the letters on each side of a cut.
    """

    line: str
    letter: str | int = 0
    dropped: bool = True
    point: int = 0
    to: int = 0
    between: tuple[str, str] | None = None
    text: str = ""
    seen: str | None = None


@router.post("/hands/{key}/correct/{kind}")
def correct(
    request: Request, key: str, kind: Literal["drop_letter", "drop_line", "move_cut", "retype"], change: Correction
) -> dict[str, str]:
    arguments = change.model_dump(include=_CORRECTION_FIELDS[kind])
    return request.app.state.jobs.submit(tasks.correct, key, kind, change.line, arguments)


@router.post("/import")
def import_hand(request: Request, file: UploadFile) -> dict[str, str]:
    return request.app.state.jobs.submit(tasks.import_hand, upload_of(file))


@router.post("/hands/{key}/rename")
def rename(key: str, name: Annotated[str, Body(embed=True)]) -> str:
    """Answers with the name that the hand was given, which is numbered if it was taken."""
    if not name.strip():
        raise OptionError("a hand needs a name, so it has kept the one that it had")
    keeping.change(key, lambda hand: replace(hand, name=name))
    return keeping.hand_of(key).name


@router.post("/hands/{key}/delete")
def delete(key: str) -> None:
    keeping.delete(key)


@router.post("/hands/{key}/undelete")
def undelete(key: str) -> None:
    keeping.undelete(key)


@router.post("/hands/{key}/font/{kind}")
def font(request: Request, key: str, kind: str) -> dict[str, str]:
    return request.app.state.jobs.submit(tasks.font, key, kind)
