"""Xournal++ notebooks, which are XML in a gzip or a zip."""

import gzip

import numpy as np

from ownhand.errors import FileError
from ownhand.formats import xml
from ownhand.formats.documents.paths import polyline
from ownhand.formats.documents.pdf import POINTS
from ownhand.formats.limits import few_points
from ownhand.ink import Ink
from ownhand.ink.page import Page


def read(root: xml.Element) -> list[Ink]:
    """The pen's strokes in millimetres, without the highlighter's and the eraser's."""
    return [_ink_of(page) for page in root.iter("page")]


def _ink_of(page: xml.Element) -> Ink:
    texts = [stroke.text or "" for stroke in page.iter("stroke") if stroke.get("tool", "pen") == "pen"]
    few_points(sum(text.count(" ") for text in texts) / 2)
    try:
        return Ink.of(np.array(text.split(), float) / POINTS for text in texts)
    except ValueError as error:
        raise FileError("a stroke's coordinates are malformed; save the notebook again") from error


def write(pages: list[Page]) -> bytes:
    parts = ['<?xml version="1.0" standalone="no"?>', '<xournal creator="Ownhand" fileversion="4">']
    for page in pages:
        width = page.pen.width * POINTS
        pen = f'<stroke tool="pen" color="#{bytes(page.pen.colour).hex()}ff" width="{width:.2f}">'
        parts.append(f'<page width="{page.width * POINTS:.2f}" height="{page.height * POINTS:.2f}">')
        parts.append('<background type="solid" color="#ffffffff" style="plain"/><layer>')
        for stroke in page.ink.strokes:
            points = stroke if len(stroke) > 1 else np.vstack([stroke, stroke])  # Xournal++ needs two for a dot
            parts.append(f"{pen}{polyline(points * POINTS, '%.3f %.3f', ' ')}</stroke>")
        parts.append("</layer></page>")
    return gzip.compress("\n".join([*parts, "</xournal>\n"]).encode(), compresslevel=6, mtime=0)
