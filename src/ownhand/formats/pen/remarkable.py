"""reMarkable's version 6 pages, and the `.rmdoc` notebooks that hold them. Needs the extra `remarkable`."""

import io
import json
import logging
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import numpy as np

from ownhand.errors import FileError, SampleError, naming, needing
from ownhand.formats.limits import at_most, few_points
from ownhand.ink import Array, Ink
from ownhand.ink.pressure import pressed

_MILLIMETRES = 25.4 / 226  # for each pixel of the tablet
_POINT_BYTES = 14
_TYPED_LINE = 70  # pixels
_NOT_WRITING = ("ERASE", "HIGHLIGHTER", "SHADER")
_DAMAGED = "the page is damaged or cut short; copy it from the tablet again"
_TYPED = "there is no writing in it, only typed text; give a page that is written with the pen"


def read(data: bytes) -> list[Ink]:
    """One `.rm` page."""
    ink, has_typing = _page(data)
    if has_typing and not len(ink):
        raise SampleError(_TYPED)
    return [ink]


def contents_of(archive: ZipFile) -> str | None:
    """The name of the member that lists a notebook's pages, if the archive is a notebook."""
    names = [name for name in archive.namelist() if name.endswith(".content") and not name.startswith("__MACOSX/")]
    if len(names) > 1:
        raise FileError("it is an archive of several reMarkable notebooks; export each one by itself")
    return names[0] if names else None


def read_notebook(archive: ZipFile, contents: str, most: int) -> list[Ink]:
    """The pages in the notebook's order. A page that was never written on has no file."""
    document = contents.removesuffix(".content")
    members = set(archive.namelist())
    files = []
    for index, page_id in enumerate(_page_ids(archive.read(contents))):
        names = (f"{document}/{page_id}.rm", f"{document}/{index}.rm")  # early software numbered its files
        files += [(index + 1, name) for name in names if name in members][:1]
    at_most(len(files), most, "pages")

    pages = []
    for number, name in files:
        with naming(f"page {number}"):
            pages.append(_page(archive.read(name)))
    if not any(len(ink) for ink, _ in pages):
        if members & {f"{document}.pdf", f"{document}.epub"}:
            raise SampleError("there is no writing with the pen on its PDF or e-book; export it as PDF to read that")
        if any(has_typing for _, has_typing in pages):
            raise SampleError(_TYPED)
    return [ink for ink, _ in pages]


def _page_ids(contents: bytes) -> list[str]:
    """A deleted page stays in the list with a mark, and a moved page stays in its place with a new sort key."""
    try:
        listing = json.loads(contents)
        if not listing.get("cPages"):  # the list of a notebook made before version 3
            return list(dict.fromkeys(listing.get("pages") or []))
        pages = [page for page in listing["cPages"].get("pages") or [] if not page.get("deleted", {}).get("value")]
        pages.sort(key=lambda page: page.get("idx", {}).get("value", ""))
        return list(dict.fromkeys(page["id"] for page in pages))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise FileError("the notebook's list of pages is damaged; export it from the tablet again") from error


def _page(data: bytes) -> tuple[Ink, bool]:
    """The pen's strokes in millimetres, and whether the page has typed text."""
    with needing("remarkable"):
        import rmscene
    if not data.startswith(b"reMarkable .lines"):
        raise FileError(_DAMAGED)
    if b"version=6" not in data[:43]:
        raise FileError("it is from reMarkable software before version 3; open it on the tablet, or export it as PDF")
    few_points(len(data) / _POINT_BYTES)
    logging.getLogger("rmscene").setLevel(logging.CRITICAL)  # it remarks on every field that new firmware adds
    try:
        tree = rmscene.read_tree(io.BytesIO(data))
        units = [_MILLIMETRES, _MILLIMETRES, 1]
        ink = pressed(stroke * units for stroke in _strokes(tree.root, _anchors(tree.root_text)))
        typed = tree.root_text.items.values() if tree.root_text else []
        return ink, any(isinstance(part, str) and part.strip() for part in typed)
    except Exception as error:  # rmscene has no error of its own, and raises a dozen kinds on a bad file
        raise FileError(_DAMAGED) from error


def _anchors(text: Any) -> dict[object, float]:
    """The height of each typed character that strokes may be anchored to."""
    from rmscene.text import TextDocument

    heights = {}
    for row, paragraph in enumerate(TextDocument.from_scene_item(text).contents if text else []):
        for anchor in [paragraph.start_id, *(char for part in paragraph.contents for char in part.i)]:
            heights[anchor] = text.pos_y + row * _TYPED_LINE
    return heights


def _strokes(group: Any, anchors: dict[object, float]) -> Iterator[Array]:
    """Rows of x and y in pixels, and pressure."""
    from rmscene.scene_items import Group, Line

    anchored = group.anchor_id is not None and group.anchor_origin_x is not None
    offset = np.zeros(3)
    if anchored:
        offset[:2] = group.anchor_origin_x.value, anchors.get(group.anchor_id.value, 0)
    for item in group.children.values():
        if isinstance(item, Group) and item.visible.value:
            yield from (stroke + offset for stroke in _strokes(item, anchors))
        elif isinstance(item, Line) and item.points and not item.tool.name.startswith(_NOT_WRITING):
            yield np.array([(point.x, point.y, point.pressure) for point in item.points]) + offset
