"""W3C InkML, read as pen apps and Office save it, and written as plain traces in millimetres."""

from __future__ import annotations

from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from ownhand.errors import FileError
from ownhand.formats.inkml_trace import values_of
from ownhand.formats.limits import few_points
from ownhand.formats.paths import polyline
from ownhand.ink import Array, Ink
from ownhand.ink.page import Page

if TYPE_CHECKING:
    from ownhand.formats.xml import Element

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PARTS = {"contextRef", "inkSourceRef", "traceFormatRef", "brushRef", "canvasTransformRef"}
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}


@dataclass(frozen=True)
class _Context:
    channels: tuple[int, int] = (0, 1)  # where X and Y stand in a point
    signs: tuple[float, float] = (1, 1)
    scales: tuple[float, float] = (1, 1)
    matrix: tuple[float, ...] = (1, 0, 0, 0, 1, 0)  # onto the canvas, as two rows
    highlighter: bool = False


def read(root: Element) -> list[Ink]:
    """One page, or those of a file that Ownhand wrote. Highlighter and hovering traces are left out."""
    named = {
        name: e for e in root.iter("*") if (name := e.get(_XML_ID) or e.get("id")) and not e.tag.startswith("trace")
    }
    named |= {name: e for e in root.iter("traceFormat") if (name := e.get(_XML_ID) or e.get("id"))}
    viewed = {view.get("traceDataRef", "").lstrip("#") for view in root.iter("traceView")}
    for page in root.xpath("traceGroup[annotation[@type='type'] = 'page']") or [root]:
        few_points(sum((trace.text or "").count(",") + 1 for trace in page.iter("trace")))
    pages: list[list[Array]] = [[]]

    def visit(parent: Element, context: _Context, drawn: bool) -> None:
        for element in parent.iterchildren("*"):
            shown = drawn or (element.get(_XML_ID) or element.get("id")) in viewed
            if element.tag == "definitions":
                visit(element, _Context(), False)
            elif element.tag == "traceGroup":
                if element.findtext("annotation[@type='type']") == "page":
                    pages.append([])
                visit(element, _referred(context, element, named), shown)
            elif element.tag == "trace" and shown:
                own = _referred(context, element, named)
                if not own.highlighter and element.get("type") != "penUp" and (element.text or "").strip():
                    points = _points(element.text, own)
                    goes_on = element.get("continuation") in ("middle", "end") and pages[-1]
                    pages[-1].append(np.vstack([pages[-1].pop(), points]) if goes_on else points)
            elif drawn:
                context = _applied(context, element, named)

    try:
        visit(root, _Context(), True)
    except (ValueError, RecursionError) as error:
        raise FileError(
            "its contexts are malformed or refer to each other in a circle; export the ink again"
        ) from error
    return [Ink.of(strokes) for strokes in pages if strokes]


@np.errstate(all="ignore")  # an absurd number becomes infinite, and is refused as that
def _points(text: str, context: _Context) -> Array:
    points = values_of(text, list(context.channels)) * context.signs * context.scales
    points = points[~np.isnan(points).any(1)]
    matrix = np.reshape(context.matrix, (2, 3))
    return points @ matrix[:, :2].T + matrix[:, 2]


def _referred(context: _Context, element: Element, named: dict[str, Element]) -> _Context:
    for attribute in sorted(_PARTS.intersection(element.keys()), key=lambda name: name != "contextRef"):
        if (target := named.get(element.get(attribute).lstrip("#"))) is not None:
            context = _applied(context, target, named)
    return context


def _applied(context: _Context, element: Element, named: dict[str, Element]) -> _Context:
    """`context` as changed by a context, source, format, brush or transform. Other elements change nothing."""
    if element.tag in ("context", "inkSource"):
        context = _referred(context, element, named)
        for child in element.iterchildren("*"):
            context = _applied(context, child, named)
    elif element.tag == "traceFormat":
        channels = element.findall("channel") or element.findall("*/channel")
        names = [channel.get("name", "").upper() for channel in channels]
        if "X" not in names or "Y" not in names:
            raise FileError("its trace format has no X and Y channels; export the ink again")
        x, y = names.index("X"), names.index("Y")
        across, down = (-1 if channels[index].get("orientation") == "-ve" else 1 for index in (x, y))
        context = replace(context, channels=(x, y), signs=(across, down))
    elif element.tag == "channelProperties":
        context = replace(context, scales=(_scale(element, "X"), _scale(element, "Y")))
    elif element.tag == "brush":
        traits = {trait.get("name"): trait.get("value", "0") for trait in element.iter("brushProperty")}
        marks = traits.get("rasterOp") == "maskPen" or (
            traits.get("tip") == "rectangle" and traits.get("transparency", "0") != "0"
        )
        context = replace(context, highlighter=marks)
    elif element.tag == "canvasTransform" and (affine := element.findtext("mapping/affine")):
        rows = [[float(value) for value in row.split()] for row in affine.split(",") if row.strip()]
        if len(rows) >= 2 and min(map(len, rows)) >= 3:
            context = replace(context, matrix=tuple(row[column] for row in rows[:2] for column in (0, 1, -1)))
    return context


def _scale(properties: Element, channel: str) -> float:
    """Millimetres for each unit of a channel. Tablets may count X and Y differently."""
    resolution = properties.find(f"channelProperty[@channel='{channel}'][@name='resolution']")
    if resolution is None:
        return 1.0
    unit = _MILLIMETRES.get(resolution.get("units", "").removeprefix("1/"), 1)
    return unit / (float(resolution.get("value", "1")) or 1)


def write(pages: list[Page]) -> bytes:
    """Groups nest page > line > word, each with its type and its text."""

    def group(kind: str, text: str, inside: list[str]) -> str:
        notes = (
            f'<annotation type="type">{kind}</annotation><annotation type="truth">{escape(text, False)}</annotation>'
        )
        return "\n".join([f"<traceGroup>{notes}", *inside, "</traceGroup>"])

    def traces(ink: Ink) -> list[str]:
        return [f"<trace>{polyline(stroke, '%.3f %.3f', ', ')}</trace>" for stroke in ink.strokes]

    groups = []
    for page in pages:
        lines = [
            group("line", line.text, [group("word", w.text, traces(w.ink)) for w in line.words]) for line in page.lines
        ]
        groups.append(group("page", page.text, lines))
    channels = "".join(f'<channel name="{name}" type="decimal" units="mm"/>' for name in "XY")
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<ink xmlns="http://www.w3.org/2003/InkML">'
    producer = '<annotation type="producer">Ownhand</annotation>'
    return "\n".join([head, producer, f"<traceFormat>{channels}</traceFormat>", *groups, "</ink>\n"]).encode()
