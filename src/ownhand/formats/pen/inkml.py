"""W3C InkML, read as pen apps and Office save it, and written as plain traces in millimetres."""

from __future__ import annotations

from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from ownhand.errors import FileError
from ownhand.formats.documents.paths import polyline
from ownhand.formats.limits import few_points
from ownhand.formats.pen.inkml_context import Context, Contexts, id_of, reference
from ownhand.formats.pen.inkml_trace import switch_of
from ownhand.formats.pen.inkml_view import Views
from ownhand.ink import Array, Ink
from ownhand.ink.drawing import width_and_tone
from ownhand.ink.page import Page
from ownhand.ink.pens import Pen, Tip
from ownhand.ink.pressure import pressed, pressure_of

if TYPE_CHECKING:
    from ownhand.formats.xml import Element

# Some readers take units only from a source's resolution, and a context only from each trace's own reference.
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<ink xmlns="http://www.w3.org/2003/InkML">
<annotation type="producer">Ownhand</annotation>
<definitions><context xml:id="mm"><inkSource xml:id="source">
<traceFormat><channel name="X" type="decimal" units="mm"/><channel name="Y" type="decimal" units="mm"/>{}</traceFormat>
<channelProperties>
<channelProperty channel="X" name="resolution" value="1" units="1/mm"/>
<channelProperty channel="Y" name="resolution" value="1" units="1/mm"/>
</channelProperties>
</inkSource></context></definitions>"""
_FORCE = '<channel name="F" type="decimal" min="0" max="1"/>'


@dataclass(frozen=True, eq=False)
class Stroke:
    """The pieces are those of a trace and of the traces that continue it. Their rows are x, y and pressure."""

    pieces: list[Array]
    highlighter: bool

    @property
    def rows(self) -> Array:
        return np.concatenate(self.pieces)


def read(root: Element) -> list[Ink]:
    """One page, or those of a file that Ownhand wrote. Highlighter and hovering traces are left out."""
    return [pressed(stroke.rows for stroke in page if not stroke.highlighter) for page in strokes_by_page(root)]


def strokes_by_page(root: Element) -> list[list[Stroke]]:
    """All that the `ink` element draws, a highlighter's strokes too."""
    for page in root.xpath("traceGroup[annotation[@type='type'] = 'page']") or [root]:
        few_points(sum((trace.text or "").count(",") + 1 for trace in page.iter("trace")))
    try:
        return _Reader(root).pages()
    except (ValueError, RecursionError) as error:
        raise FileError(
            "its contexts or views are malformed, or refer to each other in a circle; export the ink again"
        ) from error


def traces_by_page(root: Element) -> list[list[tuple[Element, Context]]]:
    """The traces that leave ink, each with its context, in a file that has been read and has no views."""
    return _Reader(root).traces()


class _Reader:
    """Walks the document in order. A trace under `definitions` is drawn only where a view shows it."""

    def __init__(self, root: Element) -> None:
        self._contexts = Contexts(root)
        self._views = Views(root) if root.find(".//definitions//trace") is not None else None
        self._context_of: dict[Element, Context] = {}
        self._drawn: list[list[Element]] = [[]]  # the traces and views of each page
        self._walk(root, self._contexts.default, drawn=True)

    def pages(self) -> list[list[Stroke]]:
        pages = [self._strokes(elements) for elements in self._drawn]
        return [strokes for strokes in pages if strokes]

    def traces(self) -> list[list[tuple[Element, Context]]]:
        pages = [[(trace, self._context_of[trace]) for trace in traces] for traces in self._drawn]
        return [[(trace, context) for trace, context in page if _pieces(trace, context, [])] for page in pages]

    def _walk(self, parent: Element, context: Context, drawn: bool) -> None:
        for element in parent.iterchildren("*"):
            if element.tag == "definitions":
                self._walk(element, self._contexts.default, drawn=False)
            elif element.tag == "traceGroup":
                if drawn and element.findtext("annotation[@type='type']") == "page":
                    self._drawn.append([])
                self._walk(element, self._contexts.of(element, context), drawn)
            elif element.tag == "trace":
                self._context_of[element] = self._contexts.of(element, context)
            elif drawn:
                context = self._contexts.after(element, context)
            if drawn and element.tag in ("trace", "traceView"):
                self._drawn[-1].append(element)

    def _shown(self, elements: list[Element]) -> dict[Element, list[range]]:
        """Each trace of a page once, in order, with the ranges of its points that are shown. No range means all."""
        traces = {element for element in elements if element.tag == "trace"}
        shown: dict[Element, list[range]] = {}
        for element in elements:
            if element in traces:
                shown[element] = []
            elif self._views:
                for span in self._views.spans(element):
                    if span.trace not in traces and span.trace in self._context_of:  # else the view only labels it
                        shown.setdefault(span.trace, []).append(span.points)
        return shown

    def _strokes(self, elements: list[Element]) -> list[Stroke]:
        strokes: list[Stroke] = []
        stroke_ending: dict[str | None, Stroke] = {}  # by the id of its last trace
        for trace, ranges in self._shown(elements).items():
            context = self._context_of[trace]
            pieces = _pieces(trace, context, ranges)
            if not pieces:
                continue
            prior = None
            if name := reference(trace, "priorRef"):
                prior = stroke_ending.pop(name, None)
            elif strokes and trace.get("continuation") in ("middle", "end"):
                prior = strokes[-1]
            if prior:
                prior.pieces.append(pieces.pop(0))
            strokes += [Stroke([piece], bool(context.highlighter)) for piece in pieces]
            stroke_ending[id_of(trace)] = prior if prior and not pieces else strokes[-1]
        return strokes


def _pieces(trace: Element, context: Context, ranges: list[range]) -> list[Array]:
    """The runs of a trace's points that are within `ranges`, if there are any, and where the pen touches."""
    text = trace.text or ""
    if trace.get("type") == "penUp" or not text.strip(", \t\r\n"):
        return []
    points = context.points(text)
    inked = np.full(len(points), not ranges)
    for shown in ranges:
        inked[shown.start : shown.stop] = True
    if context.tip_switch is not None:
        touching = switch_of(text, context.tip_switch)
        if touching.any() or trace.get("type") == "indeterminate":  # else the device left the channel unused
            inked &= touching
    known: Array = np.all(~np.isnan(points[:, :2]), axis=1)
    if inked.all():
        return [points[known]] if known.any() else []
    indices = np.flatnonzero(inked)
    runs = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
    return [points[run[known[run]]] for run in runs if known[run].any()]


def write(pages: list[Page]) -> bytes:
    """Groups nest page > line > word, each with its type and its text.

    Traces have pressure after X and Y if it was learned from the writer, or came with the ink.
    """
    has_pressure = any(page.shows_pressure for page in pages)
    groups = []
    for page in pages:
        lines = []
        for line in page.lines:
            words = []
            for word in line.words:
                traces = _traces(word.pen_ink, (word.pen or page.pen) if has_pressure else None)
                words.append(_group("word", word.text, traces))
            lines.append(_group("line", line.text, words))
        groups.append(_group("page", page.text, lines))
    return "\n".join([_HEAD.format(_FORCE if has_pressure else ""), *groups, "</ink>\n"]).encode()


def _group(kind: str, text: str, members: list[str]) -> str:
    notes = f'<annotation type="type">{kind}</annotation><annotation type="truth">{escape(text, False)}</annotation>'
    return "\n".join([f"<traceGroup>{notes}", *members, "</traceGroup>"])


def _traces(ink: Ink, pen: Pen | None) -> list[str]:
    """With a `pen`, each point has the pressure of the hand that holds it."""
    rows, template = ink.points, "%.3f %.3f"
    if pen and len(ink):
        width, _ = width_and_tone(ink, replace(pen, tip=Tip()))
        rows, template = np.c_[rows, pressure_of(width)], "%.3f %.3f %.2f"
    return [f'<trace contextRef="#mm">{polyline(stroke, template, ", ")}</trace>' for stroke in ink.split(rows)]
