"""reMarkable's version 6 pages. Needs the extra `remarkable`."""

import io
import logging
from collections.abc import Iterator
from typing import Any

import numpy as np

from ownhand.errors import FileError, needing
from ownhand.formats.limits import few_points
from ownhand.ink import Array, Ink

_MILLIMETRES = 25.4 / 226  # for each pixel of the tablet
_POINT_BYTES = 14
_TYPED_LINE = 70  # pixels
_NOT_WRITING = ("ERASE", "HIGHLIGHTER", "SHADER")


def read(data: bytes) -> list[Ink]:
    with needing("remarkable"):
        import rmscene
    if b"version=6" not in data[:43]:
        raise FileError("it is from reMarkable software before version 3; open it on the tablet, or export it as PDF")
    few_points(len(data) / _POINT_BYTES)
    logging.getLogger("rmscene").setLevel(logging.CRITICAL)  # it remarks on every field that new firmware adds
    try:
        tree = rmscene.read_tree(io.BytesIO(data))
        return [Ink.of(stroke * _MILLIMETRES for stroke in _strokes(tree.root, _anchors(tree.root_text)))]
    except Exception as error:  # rmscene has no error of its own, and raises a dozen kinds on a bad file
        raise FileError("the page is damaged or cut short; copy it from the tablet again") from error


def _anchors(text: Any) -> dict[object, float]:
    """The height of each typed character that strokes may be anchored to."""
    from rmscene.text import TextDocument

    heights = {}
    for row, paragraph in enumerate(TextDocument.from_scene_item(text).contents if text else []):
        for anchor in [paragraph.start_id, *(char for part in paragraph.contents for char in part.i)]:
            heights[anchor] = text.pos_y + row * _TYPED_LINE
    return heights


def _strokes(group: Any, anchors: dict[object, float]) -> Iterator[Array]:
    from rmscene.scene_items import Group, Line

    anchored = group.anchor_id is not None and group.anchor_origin_x is not None
    offset = np.array([group.anchor_origin_x.value, anchors.get(group.anchor_id.value, 0)] if anchored else [0, 0])
    for item in group.children.values():
        if isinstance(item, Group) and item.visible.value:
            yield from (stroke + offset for stroke in _strokes(item, anchors))
        elif isinstance(item, Line) and item.points and not item.tool.name.startswith(_NOT_WRITING):
            yield np.array([(point.x, point.y) for point in item.points]) + offset
