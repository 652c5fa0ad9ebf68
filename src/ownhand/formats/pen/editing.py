"""Changing a few words of a Xournal++ or InkML file, and nothing else in it.

A word's strokes are found again by their points. A new word is drawn by copies of the old word's longest stroke, so it
has that stroke's colour, tool, layer and mean pressure.
"""

import gzip
import io
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from lxml import etree

from ownhand.formats import files, xml
from ownhand.formats.documents.paths import polyline
from ownhand.formats.documents.pdf import POINTS
from ownhand.formats.pen import archives, inkml, xournal
from ownhand.formats.pen.inkml_context import XML_ID, Context
from ownhand.formats.pen.inkml_trace import tokens_of, values_of
from ownhand.ink import Array, Ink
from ownhand.ink.pressure import pressure_of

_ZIPPED_NOTEBOOK = "content.xml"


class WordEdit(NamedTuple):
    """A word's `old` ink, as it was read. It is replaced by `new`, or if that is None, moved by `shift`."""

    old: Ink
    new: Ink | None
    shift: Array


class _Stroke(NamedTuple):
    """An element, its rows of x, y and perhaps pressure, and a function that writes other rows into it or a copy."""

    element: xml.Element
    rows: Array
    write: Callable[[xml.Element, Array], None]


def edited(data: bytes, pages: Sequence[Sequence[WordEdit]]) -> tuple[str, bytes] | None:
    """The file's usual ending, and the file with the edits of each page that has ink. None for any other format."""
    if data.startswith(b"PK"):
        return _edited_zip(data, pages)
    text = archives.gunzipped(data) if data.startswith(b"\x1f\x8b") else data
    if text.startswith(b"reMarkable"):
        return None
    root = xml.parse(text)
    if root.tag == "xournal":
        return "xopp", gzip.compress(_rewritten(text, root, _xournal_pages(root), pages), mtime=0)
    # A corpus's views and labels would go on naming the old strokes and words.
    if root.tag == "ink" and not root.xpath("//traceView | //annotation[@type='truth'] | //@continuation"):
        return "inkml", _rewritten(text, root, _inkml_pages(root), pages)
    return None


def _edited_zip(data: bytes, pages: Sequence[Sequence[WordEdit]]) -> tuple[str, bytes] | None:
    """A notebook that is zipped with its attachments."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _ZIPPED_NOTEBOOK not in archive.namelist():
            return None
    with files.unzipped(data, files.MOST_BYTES) as archive, zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        for member in archive.infolist():
            content = archive.read(member)
            if member.filename == _ZIPPED_NOTEBOOK:
                root = xml.parse(content)
                content = _rewritten(content, root, _xournal_pages(root), pages)
            copy.writestr(member, content)
    return "xopp", out.getvalue()


def _rewritten(
    text: bytes, root: xml.Element, strokes: list[list[_Stroke]], pages: Sequence[Sequence[WordEdit]]
) -> bytes:
    """`root` has lost its namespaces, so the edits are made on a second parse of `text` that keeps them."""
    whole = xml.parse_with_namespaces(text)
    twin_of = dict(zip(root.iter(), whole.iter(), strict=True))
    for page, edits in zip(filter(None, strokes), pages, strict=True):
        twins = [stroke._replace(element=twin_of[stroke.element]) for stroke in page]
        for edit, members in zip(edits, _strokes_of_words(twins, edits)):
            if edit.new is None:
                for element, rows, write in members:
                    write(element, rows[:, :2] + edit.shift)
            elif members:
                _replace(members, edit.new)
    return etree.tostring(whole, xml_declaration=True, encoding="UTF-8")


def _strokes_of_words(strokes: list[_Stroke], edits: Sequence[WordEdit]) -> list[list[_Stroke]]:
    """A stroke belongs to the word that has most of its points."""
    word_of_point = {tuple(point): word for word, edit in enumerate(edits) for point in edit.old.points.tolist()}
    members: list[list[_Stroke]] = [[] for _ in edits]
    for stroke in strokes if edits else []:
        points = stroke.rows[:, :2].astype(np.float32).tolist()
        ((word, _),) = Counter(word_of_point.get(tuple(point)) for point in points).most_common(1)
        if word is not None:
            members[word].append(stroke)
    return members


def _replace(old: list[_Stroke], new: Ink) -> None:
    model = max(old, key=lambda stroke: len(stroke.rows))
    known = model.rows[:, 2:][~np.isnan(model.rows[:, 2:])]
    pressure = np.ones(len(new.points)) if new.width is None else pressure_of(new.width)
    rows = np.c_[new.points, pressure * known.mean() / pressure.mean()] if known.size and len(new) else new.points
    for stroke_rows in new.split(rows):
        element = deepcopy(model.element)
        for name in "id", XML_ID:
            element.attrib.pop(name, None)
        model.write(element, stroke_rows)
        model.element.addprevious(element)
    for stroke in old:
        group = stroke.element.getparent()
        for part in [stroke.element, *group.findall("{*}annotationXML")]:  # which holds an app's reading of the word
            group.remove(part)


def _xournal_pages(root: xml.Element) -> list[list[_Stroke]]:
    pages = [[(stroke, xournal.rows_of(stroke)) for stroke in xournal.pen_strokes(page)] for page in root.iter("page")]
    return [[_Stroke(element, rows, _write_xournal) for element, rows in page if len(rows)] for page in pages]


def _write_xournal(element: xml.Element, rows: Array) -> None:
    """Rows of only x and y leave the widths as they are."""
    if len(rows) == 1:
        rows = np.vstack([rows, rows])  # Xournal++ needs two points for a dot
    element.text = polyline(rows[:, :2] * POINTS, "%.4f %.4f", " ")
    if rows.shape[1] > 2:
        pen_width = element.get("width").split()[0]
        element.set("width", f"{pen_width} {polyline(rows[:-1, 2] * float(pen_width), '%.4f', ' ')}")


def _inkml_pages(root: xml.Element) -> list[list[_Stroke]]:
    return [
        [_inkml_stroke(trace, context) for trace, context in page if not context.highlighter]
        for page in inkml.traces_by_page(root)
    ]


def _inkml_stroke(trace: xml.Element, context: Context) -> _Stroke:
    text = trace.text
    axes = [channel.index for channel in context.channels]
    origin, *units = context.on_canvas(np.array([[0, 0], [1, 0], [0, 1]]))
    from_canvas = np.linalg.pinv(np.array(units) - origin)
    number = "%.0f" if (values_of(text, axes) % 1 == 0).all() else "%.6f"
    old_rows = context.points(text)

    def write(element: xml.Element, rows: Array) -> None:
        """A moved trace keeps its other channels. In a new one they stay at the first values of the old one."""
        points = [[prefix + value for prefix, value in point] for point in tokens_of(text)]
        if element.getparent() is None:
            points = [list(points[0]) for _ in rows]
        columns = dict(zip(axes, ((rows[:, :2] - origin) @ from_canvas).T))
        if rows.shape[1] > 2 and context.force is not None and context.force < len(points[0]):
            columns[context.force] = np.minimum(rows[:, 2], np.nanmax(old_rows[:, 2]))
        for channel, values in columns.items():
            template = "%.4f" if channel == context.force and np.nanmax(old_rows[:, 2] % 1) > 0 else number
            for point, value in zip(points, values.tolist()):
                point[channel] = "?" if np.isnan(value) else template % value
        element.text = ", ".join(map(" ".join, points))

    return _Stroke(trace, old_rows, write)
