"""The routes that preview a letter, and give it as files."""

import io
import zipfile
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from ownhand import Document, Plotter, Saving, models
from ownhand.api.composing import BoxText, compose
from ownhand.engines.mixes import ENGINES
from ownhand.errors import OptionError, TextError, one_of
from ownhand.formats.page_sets import numbered
from ownhand.formats.plotters import PROFILES
from ownhand.ink.pens import PENS
from ownhand.layout.options import RULINGS, SHEETS
from ownhand.layout.unwritable import refusal, unwritable_in
from ownhand.layout.values import CARDS, ENVELOPES, PAPERS
from ownhand.models.choice import DEFAULT
from ownhand.scripts.repertoire import can_be_taught
from ownhand.studio import keeping
from ownhand.studio.work import previews
from ownhand.studio.work.drafts import SavedDraft
from ownhand.studio.work.stationery import Settings, Stationery

router = APIRouter(prefix="/api")
MOST_CHARACTERS = 50_000  # the whole text is laid out again at each keystroke
_MOST_LETTERS = 32  # whose words are kept in memory


@dataclass
class _Desk:
    """A letter's words as they were written. One request at a time may use them."""

    draft: SavedDraft
    lock: Lock = field(default_factory=Lock)


@lru_cache(_MOST_LETTERS)
def _desk_of(letter: str) -> _Desk:
    return _Desk(SavedDraft(letter))


class Letter(Settings):
    """`takes` names the wanted take of each piece that was written again."""

    text: str
    hand: str
    takes: dict[str, str] = Field(default_factory=dict)


class PreviewRequest(Letter):
    """The browser already has the layers in `have`.

    If `before_caret` is given, it is the text up to the caret, and the caret's page is shown in place of `page`.
    """

    page: int = Field(0, ge=0)
    before_caret: str | None = None
    have: list[str] = Field(default_factory=list)


@router.get("/choices")
def choices() -> dict[str, Any]:
    """What the options can be."""
    sheets = [name for name in PAPERS if name not in CARDS | ENVELOPES]
    return {
        "paper": {"Sheets": sheets, "Cards": [*CARDS], "Envelopes": [*ENVELOPES]},
        "pen": [*PENS],
        "ruling": RULINGS,
        "impose": SHEETS,
        "engine": [*ENGINES],
        "plotters": {name: Plotter.load(name).language for name in PROFILES},
    }


def _stationery_of(letter: str, request: Letter) -> Stationery:
    if len(request.text) > MOST_CHARACTERS:
        raise OptionError(f"the studio takes up to {MOST_CHARACTERS:,} characters; write it in parts")
    return Stationery.of(letter, keeping.hand_of(request.hand), request, request.text)


def _written(stationery: Stationery, request: Letter, draft: SavedDraft) -> Document:
    """With `impose`, the first card on the sheet is the draft's, and the others are written afresh."""
    options, design, hands, _ = stationery.prepared
    style = f"{request.hand} {options.engine} {options.neatness} {options.letter_spacing}"
    if options.seed is not None:
        style += f" {options.seed}"
    if (model_set := models.current().folder.name) != DEFAULT:  # a set's terms apply to the words that it wrote
        style += f" {model_set}"
    rng = draft.open(style, hands[design.boxes[0].hand], request.takes)
    texts = [*map(BoxText, stationery.texts)]
    cards = [compose(design, hands, texts, rng, draft)]
    if len(cards[0].pages) == design.page_count:
        cards += [compose(design, hands, texts, rng) for _ in range(stationery.cards_on_a_sheet - 1)]
    return stationery.sheets_of(cards)


def unwritable_json(characters: str) -> dict[str, list[str]]:
    return {"unwritable": [*characters], "teachable": [*filter(can_be_taught, characters)]}


@router.post("/desks/{letter}")
def preview(letter: str, request: PreviewRequest) -> Response:
    return JSONResponse(_preview(letter, request))  # FastAPI's own encoder would walk every word


def _preview(letter: str, request: PreviewRequest) -> dict[str, Any]:
    """One page of a letter, with its words. If the text is the `problem`, the page is blank."""
    stationery = _stationery_of(letter, request)
    options, _, (hand, *_), _ = stationery.prepared
    answer: dict[str, Any] = {"size": round(options.size or hand.model.metrics.x_height_mm, 1)}
    desk = _desk_of(letter)
    with desk.lock:
        try:
            document = _written(stationery, request, desk.draft)
        except TextError as error:
            answer |= unwritable_json(unwritable_in(request.text, hand.characters))
            answer |= previews.preview_of(previews.blank(stationery), 0, request.have)
            return answer | {"words": [], "problem": str(error) if request.text.strip() else ""}

        number, caret_word = request.page, None
        if request.before_caret is not None:
            number, caret_word = previews.place_of_caret(request.before_caret, document)
        answer |= previews.preview_of(document, number, request.have) | unwritable_json(document.skipped)
        page = document.pages[answer["page"]]
        answer["caret"] = caret_word and previews.box_of(caret_word, page)
        words = {}
        for word in (word for line in page.lines for word in line.words if word.pieces):  # a rule has none
            if word.pieces not in words:  # the other cards on a sheet repeat the first one's numbers
                ids = {"ids": desk.draft.ids_of(word), "letters": desk.draft.letters_of(word)}
                words[word.pieces] = {"text": word.text, "box": previews.box_of(word, page), **ids}
    return answer | {"words": [*words.values()]}


class Download(Letter):
    """`page` asks for one page only. With `ink_only`, the picture of the paper is left out."""

    page: int | None = Field(None, ge=0)
    ink_only: bool = False
    dpi: float = Saving.dpi
    transparent: bool = False
    animate: bool = False
    scanned: bool = False
    plotter: str | None = None


def _encoded(letter: str, request: Download, format: str) -> tuple[Document, list[bytes]]:
    desk = _desk_of(letter)
    stationery = _stationery_of(letter, request)
    with desk.lock:
        document = _written(stationery, request, desk.draft)
    if document.skipped and not request.skip_unknown:
        raise refusal(document.skipped)
    pages = document.pages if request.page is None else document.pages[request.page :][:1] or document.pages[:1]
    if request.ink_only:
        pages = tuple(replace(page, background=None, background_pdf=None) for page in pages)
    plotter = Plotter.load(one_of("plotter", request.plotter, PROFILES)) if request.plotter else None
    saving = Saving(request.dpi, request.transparent, plotter, request.animate, request.scanned)
    return document, Document(pages).encode(format, saving)


@router.post("/desks/{letter}/print")
def pages_to_print(letter: str, request: Download) -> dict[str, Any]:
    document, svgs = _encoded(letter, request, "svg")
    return {"size_mm": [document.pages[0].width, document.pages[0].height], "pages": [svg.decode() for svg in svgs]}


@router.post("/desks/{letter}/{format}")
def download(letter: str, format: str, request: Download) -> Response:
    """The letter as it is previewed. Several files come as a zip."""
    _, contents = _encoded(letter, request, format)
    if len(contents) == 1:
        return Response(contents[0], media_type="image/svg+xml" if format == "svg" else "application/octet-stream")
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in zip(numbered(Path(f"page.{format}"), len(contents)), contents):
            archive.writestr(path.name, content)
    return Response(out.getvalue(), media_type="application/zip")
