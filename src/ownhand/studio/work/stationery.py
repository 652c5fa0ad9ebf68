"""The options of `write` as the browser sends them, opened once and then used for every keystroke."""

import json
import tomllib
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel, create_model

import ownhand
from ownhand import Document, Hand
from ownhand.api.writing import Prepared, prepare
from ownhand.errors import FileError, naming
from ownhand.formats.encodings import text_of
from ownhand.layout.options import WRITE_OPTIONS, picked
from ownhand.studio import documents, keeping
from ownhand.studio.uploads import Upload, as_files

_TYPED = "\ufdd2"  # stands in a design for the text that is being typed. It is a noncharacter, so no layout has it


class _Files(BaseModel):
    """The names of a document's attachments, in place of the options that would open a file by its path."""

    background_file: str | None = None
    layout_file: str | None = None


_OPTIONS: dict[str, Any] = {
    option.name: (option.accepts, option.default) for option in WRITE_OPTIONS if not option.names_file
}
if TYPE_CHECKING:

    class Settings(_Files):
        seed: int | None
        skip_unknown: bool

else:
    Settings = create_model("Settings", __base__=_Files, **_OPTIONS)


class Stationery(NamedTuple):
    """A design with the text of each of its boxes. It leaves gaps for unknown characters, whatever the settings say."""

    prepared: Prepared
    texts: list[str]

    @classmethod
    def of(cls, document: str, hand: Hand, settings: Settings, text: str) -> "Stationery":
        chosen = settings.model_dump(include=set(Settings.model_fields)) | {"skip_unknown": True}
        prepared = _prepared(document, hand, json.dumps(chosen), _TYPED if text.strip() else "")
        return cls(prepared, [text if box.text == _TYPED else box.text for box in prepared.design.boxes])

    @property
    def cards_on_a_sheet(self) -> int:
        imposition = self.prepared.design.imposition
        return imposition.count if imposition else 1

    def sheets_of(self, cards: list[Document]) -> Document:
        """`cards` as they are printed."""
        whole, imposition = Document.join(cards), self.prepared.design.imposition
        return replace(whole, pages=imposition.sheets(whole.pages)) if imposition else whole


@lru_cache(8)
def _prepared(document: str, hand: Hand, settings: str, text: str) -> Prepared:
    """Opening a photo of paper and finding its rules takes far longer than a keystroke may."""
    chosen = json.loads(settings)
    options = picked(WRITE_OPTIONS, chosen)
    if chosen["layout_file"]:
        options["layout"] = _layout_in(documents.upload(document, chosen["layout_file"]))
    if not chosen["background_file"]:
        return prepare(text, hand, options)
    with as_files([documents.upload(document, chosen["background_file"])]) as (path,):
        return prepare(text, hand, options | {"background": path})


def _layout_in(upload: Upload) -> dict[str, Any]:
    """A layout in which each `hand` is one of the studio's, so that it opens no other file."""
    with naming(upload.name):
        try:
            return _with_hands(tomllib.loads(text_of(upload.data)))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise FileError(f"it is no layout ({error})") from error


def _with_hands(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_with_hands, value)]
    if not isinstance(value, dict):
        return value
    return {key: _hand_called(item) if key.lower() == "hand" else _with_hands(item) for key, item in value.items()}


def _hand_called(name: object) -> Hand:
    keys = {built_in: built_in for built_in in ownhand.built_in_hands()}
    keys |= {saved.casefold(): path.stem for saved, path in ownhand.saved_hands().items()}
    if str(name).casefold() not in keys:
        raise FileError(f"there is no hand called “{name}” in the studio; import it, or change the layout")
    return keeping.hand_of(keys[str(name).casefold()])
