"""Reading a layout: the boxes of a card or form, as a TOML file or as the same data in Python."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ownhand.errors import FileError, OptionError, as_path, check_type, naming, within
from ownhand.formats.files import load_text
from ownhand.layout.options import WRITE_OPTIONS, WriteOptions

MOST_BOXES = 500
MOST_PAGES = 200
# These options concern the paper as a whole, so a box cannot have its own.
_PAGE_OPTIONS = {
    "paper", "landscape", "margin", "background", "envelope", "return_address", "fold", "impose", "layout", "seed",
    "skip_unknown", "scanned",
}  # fmt: skip
_BOX_OPTIONS = {option.name: option for option in WRITE_OPTIONS if option.name not in _PAGE_OPTIONS}
_SPELLINGS = {"colour": "color"}


@dataclass(frozen=True)
class LayoutBox:
    """One box as the user gave it. Without a `text` or a `hand`, it takes the command's. `page` counts from 1."""

    text: str | None
    hand: Any
    page: int
    options: Mapping[str, Any]

    def options_over(self, shared: WriteOptions) -> WriteOptions:
        return replace(shared, **self.options)


@dataclass(frozen=True)
class Layout:
    """`paper` is as the user gave it, or None."""

    paper: Any
    boxes: tuple[LayoutBox, ...]

    @property
    def hands(self) -> list[Any]:
        """The distinct hands that the boxes name."""
        hands = [box.hand for box in self.boxes if box.hand is not None]
        return [hand for index, hand in enumerate(hands) if hands.index(hand) == index]


def layout_of(source: Any) -> Layout:
    """The layout in a TOML file, in a dict like that file, or in a list of its boxes."""
    if not isinstance(source, str | os.PathLike):
        return _layout(source if isinstance(source, Mapping) else {"box": source}, None)
    text = load_text(source)
    with naming(source):
        try:
            return _layout(tomllib.loads(text), Path(source).parent)
        except OptionError as error:
            raise FileError(str(error)) from error
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise FileError(f"it is no layout ({error}); see docs/stationery.md") from error


def _layout(table: Mapping[str, Any], folder: Path | None) -> Layout:
    """Options beside `paper` hold for every box that does not give its own."""
    shared = _with_plain_keys(table)
    paper = shared.pop("paper", None)
    WriteOptions.checked({} if paper is None else {"paper": paper})
    entries = shared.pop("box", None)
    if not isinstance(entries, list | tuple) or not entries or not all(isinstance(box, Mapping) for box in entries):
        raise OptionError("the layout has no boxes; start each with a line [[box]]")
    if len(entries) > MOST_BOXES:
        raise OptionError(f"the layout has over {MOST_BOXES} boxes; split it")
    _refuse_unknown_keys(shared)
    boxes = []
    for number, entry in enumerate(entries, 1):
        with naming(f"box {number}"):
            boxes.append(_box(shared | _with_plain_keys(entry), folder))
    return Layout(paper, tuple(boxes))


def _box(entry: dict[str, Any], folder: Path | None) -> LayoutBox:
    _refuse_unknown_keys(entry)
    text = entry.pop("text", None)
    check_type("text", text, str | None, "a string, in quotes")
    page = entry.pop("page", 1)
    check_type("page", page, int, "a whole number")
    within("page", page, 1, MOST_PAGES)
    hand = entry.pop("hand", None)
    if folder and hand is not None and (folder / as_path(hand)).is_file():
        hand = folder / hand
    if entry.get("box") is None:
        raise OptionError("it has no place; add box = [X, Y, width, height], in millimetres from the top left")
    options = {name: _BOX_OPTIONS[name].checked(value) for name, value in entry.items() if value is not None}
    return LayoutBox(text, hand, page, options)


def _with_plain_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """`Line-Spacing` is `line_spacing`."""
    keys = (str(key).lower().replace("-", "_") for key in table)
    return {_SPELLINGS.get(key, key): value for key, value in zip(keys, table.values())}


def _refuse_unknown_keys(table: Mapping[str, Any]) -> None:
    known = ["text", "hand", "page", *_BOX_OPTIONS]
    for key in table:
        if key in _PAGE_OPTIONS:
            raise OptionError(f"“{key}” cannot be set there; give it to the command, as --{key.replace('_', '-')}")
        if key not in known:
            near = get_close_matches(key, known, n=1)
            advice = f"did you mean “{near[0]}”?" if near else "see docs/stationery.md"
            raise OptionError(f"there is no key “{key}”; {advice}")
