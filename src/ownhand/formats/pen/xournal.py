"""Xournal++ notebooks, which are XML in a gzip or a zip."""

import gzip

import numpy as np

from ownhand.errors import FileError
from ownhand.formats import xml
from ownhand.formats.documents.paths import polyline
from ownhand.formats.documents.pdf import POINTS
from ownhand.formats.limits import few_points
from ownhand.ink import Array, Ink
from ownhand.ink.drawing import width_and_tone
from ownhand.ink.highlighter import Highlighter
from ownhand.ink.page import Page
from ownhand.ink.pens import Pen
from ownhand.ink.pressure import pressed


def read(root: xml.Element) -> list[Ink]:
    """The pen's strokes in millimetres, without the highlighter's and the eraser's."""
    return [_ink_of(page) for page in root.iter("page")]


def pen_strokes(page: xml.Element) -> list[xml.Element]:
    return [stroke for stroke in page.iter("stroke") if stroke.get("tool", "pen") == "pen"]


def _ink_of(page: xml.Element) -> Ink:
    strokes = pen_strokes(page)
    few_points(sum((stroke.text or "").count(" ") for stroke in strokes) / 2)
    try:
        return pressed(map(rows_of, strokes))
    except ValueError as error:
        raise FileError("a stroke's coordinates are malformed; save the notebook again") from error


def rows_of(stroke: xml.Element) -> Array:
    """Each point's x, y and pressure. A stroke's `width` is the pen's, and then perhaps that of each segment."""
    points = np.array((stroke.text or "").split(), float).reshape(-1, 2) / POINTS
    try:
        widths = np.array(stroke.get("width", "").split(maxsplit=len(points) + 1)[: len(points) + 1], float)
    except ValueError:  # the writing can do without
        return points
    if len(widths) < 2 or not widths[0] > 0:
        return points
    pressure = widths[1:] / widths[0]
    return np.c_[points, np.pad(pressure, (0, len(points) - len(pressure)), "edge")]


def write(pages: list[Page]) -> bytes:
    parts = ['<?xml version="1.0" standalone="no"?>', '<xournal creator="Ownhand" fileversion="4">']
    for page in pages:
        parts.append(f'<page width="{page.width * POINTS:.2f}" height="{page.height * POINTS:.2f}">')
        parts.append('<background type="solid" color="#ffffffff" style="plain"/><layer>')
        for pen, ink in page.inks.items():
            parts += _strokes(ink, pen)
        parts.append("</layer></page>")
    return gzip.compress("\n".join([*parts, "</xournal>\n"]).encode(), compresslevel=6, mtime=0)


def _strokes(ink: Ink, pen: Pen) -> list[str]:
    usual_width = pen.width * POINTS
    widths = usual_width * width_and_tone(ink, pen)[0]
    tool, opacity = ("highlighter", "7f") if isinstance(pen, Highlighter) else ("pen", "ff")
    strokes = []
    for rows in ink.split(np.c_[ink.points * POINTS, widths]):
        if len(rows) == 1:
            rows = np.vstack([rows, rows])  # Xournal++ needs two points for a dot
        segment_widths = polyline(rows[:-1, 2], "%.2f", " ")
        look = f'tool="{tool}" color="#{bytes(pen.colour).hex()}{opacity}" width="{usual_width:.2f} {segment_widths}"'
        strokes.append(f"<stroke {look}>{polyline(rows[:, :2], '%.3f %.3f', ' ')}</stroke>")
    return strokes
