"""The routes that list, check and keep hands."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response, UploadFile

import ownhand
from ownhand import Hand, models
from ownhand.errors import OptionError
from ownhand.formats.pictures.image import png_of
from ownhand.studio import keeping
from ownhand.studio.job_routes import TheJobs
from ownhand.studio.uploads import Upload
from ownhand.studio.work import checking, corrections, hand_files

router = APIRouter(prefix="/api")
_PREVIEW_TEXT = "Lovely to hear from you"
_LASTING = {"Cache-Control": "private, max-age=86400"}  # for an address that changes whenever its content does


@router.get("/hands")
def hands() -> list[dict[str, Any]]:
    """The user's hands, and then the built-in ones. A `version` changes whenever that hand would write otherwise."""
    model_set = models.current().hash
    saved = [
        {"key": path.stem, "name": name, "own": True, "version": f"{keeping.version_of(path)}-{model_set}"}
        for name, path in ownhand.saved_hands().items()
    ]
    built_in = [
        {"key": name, "name": name, "own": False, "about": about, "version": model_set}
        for name, about in ownhand.built_in_hands().items()
    ]
    return saved + built_in


@router.get("/hands/{key}/preview.svg")
def preview(key: str) -> Response:
    """One line in the hand. Without wrapping, the small paper widens to fit it. Then its foot is cut off."""
    hand = keeping.hand_of(key)
    page = ownhand.write(_PREVIEW_TEXT, hand, seed=1, paper="20x20mm", margin=1, size=2.5, wrap=False).pages[0]
    cropped = replace(page, height=float(page.ink.points[:, 1].max()) + 1)
    (svg,) = ownhand.Document((cropped,)).encode("svg", ownhand.Saving(transparent=True))
    return Response(svg, media_type="image/svg+xml", headers=_LASTING)


@router.get("/hands/{key}/file")
def export(key: str) -> Response:
    keeping.hand_of(key)  # waits for a change that is being saved
    return Response(keeping.path_of(key).read_bytes(), media_type="application/zip")


@router.get("/hands/{key}")
def details(key: str) -> dict[str, Any]:
    return checking.details_of(keeping.hand_of(key))


@router.get("/hands/{key}/samples")
def samples(key: str) -> list[dict[str, Any]]:
    return checking.samples_of(keeping.hand_of(key))


@router.get("/hands/{key}/kinds")
def kinds(key: str, character: str) -> list[dict[str, Any]]:
    return checking.kinds_of(keeping.hand_of(key), character)


@router.get("/hands/{key}/lines/{line}/ink.svg")
def line_ink(key: str, line: str) -> Response:
    svg = checking.svg_of(corrections.line_of(keeping.hand_of(key), line).ink)
    return Response(svg, media_type="image/svg+xml")  # not lasting: another model set traces the line afresh


@router.get("/hands/{key}/lines/{line}/photo.png")
def line_photo(key: str, line: str) -> Response:
    crop = corrections.line_of(keeping.hand_of(key), line).crop
    if crop is None:
        raise OptionError("that line was not photographed")
    return Response(png_of(255 - crop), media_type="image/png", headers=_LASTING)


@router.post("/hands/{key}/correct")
def correct(key: str, edits: list[corrections.Edit]) -> list[dict[str, Any]]:
    """Answers for each edit with the one that would `undo` it, or with the `error` that it was refused for."""
    return corrections.apply(key, edits)


@router.post("/hands/{key}/rename")
def rename(key: str, name: Annotated[str, Body()], seen: Annotated[str, Body()]) -> str:
    """Answers with the name that the hand was given, which is numbered if it was taken."""

    def renamed(hand: Hand) -> Hand:
        if hand.name != seen:
            raise OptionError(f"that hand was renamed “{hand.name}” meanwhile; try again")
        return replace(hand, name=name)

    if not name.strip():
        raise OptionError("a hand needs a name, so it has kept the one that it had")
    keeping.change(key, renamed)
    return keeping.hand_of(key).name


@router.post("/hands/{key}/delete")
def delete(key: str) -> None:
    keeping.delete(key)


@router.post("/hands/{key}/undelete")
def undelete(key: str) -> None:
    keeping.undelete(key)


@router.post("/import")
def import_hand(jobs: TheJobs, file: UploadFile) -> dict[str, str]:
    return jobs.submit(hand_files.import_hand, Upload.of(file), kind="import", title="Importing")


@router.post("/hands/{key}/font/{format}")
def font(jobs: TheJobs, key: str, format: Literal["ttf", "otf", "woff2"]) -> dict[str, str]:
    return jobs.submit(hand_files.font, key, format, kind="file", title="Making the font")
