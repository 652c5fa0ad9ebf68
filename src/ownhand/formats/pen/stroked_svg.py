"""Handwriting in an SVG whose paths are the pen's strokes."""

import io
from functools import cache

import numpy as np
import svgelements
from lxml import etree

from ownhand.errors import FileError
from ownhand.formats.limits import few_points
from ownhand.formats.xml import Element, attribute
from ownhand.ink import Array, Ink

_MILLIMETRES = 25.4 / 96  # for each CSS pixel
_ALONG = np.linspace(0, 1, 7)[1:]  # points taken on each curve
_OPAQUE = 0.6  # a fainter stroke is a highlighter's
_NOT_INK = ("image", "text", "metadata", "clipPath", "mask", "marker", "pattern")
_COPY_COST = 20  # points that take about as long to parse as one copied element


def read(root: Element) -> list[Ink]:
    etree.strip_elements(root, *_NOT_INK, etree.Entity)
    for symbol in root.xpath("//symbol"):  # it is drawn only where it is used, but svgelements would draw it in place
        definitions = etree.Element("defs")
        symbol.addprevious(definitions)
        definitions.append(symbol)
    try:
        few_points(_number_count(" ".join(root.xpath("//@d | //@points"))) / 2 + _copied_points(root))
        shapes = svgelements.SVG.parse(io.BytesIO(etree.tostring(root))).elements()
        strokes = [stroke for shape in shapes if _is_pen_stroke(shape) for stroke in _strokes_of(shape)]
    except (ValueError, TypeError, IndexError, AttributeError, ZeroDivisionError, RecursionError) as error:
        raise FileError("the SVG's paths are malformed; export it again") from error
    if not strokes:
        raise FileError("it holds no writing as stroked paths; if its ink is filled shapes, export it as PDF or PNG")
    return [Ink.of(stroke * _MILLIMETRES for stroke in strokes)]


def _strokes_of(shape: svgelements.Shape) -> list[Array]:
    """Points along each of a shape's subpaths, in CSS pixels."""
    strokes: list[list[Array]] = []
    transformed = abs(svgelements.Path(shape))  # svgelements applies a path's transforms in `abs`
    for segment in transformed:
        if isinstance(segment, svgelements.Move):
            strokes.append([np.array([tuple(segment.end)])])
        else:
            places = _ALONG[-1:] if isinstance(segment, svgelements.Linear) else _ALONG
            strokes[-1].append(np.asarray(segment.npoint(places)))
    return [np.vstack(pieces) for pieces in strokes]


def _is_pen_stroke(shape: object) -> bool:
    """Whether it is a shape with an outline that can be seen and is no highlighter's."""
    if not isinstance(shape, svgelements.Shape) or shape.stroke is None or shape.stroke.value is None:
        return False
    if shape.values.get("visibility") in ("hidden", "collapse") or shape.stroke_width == 0:
        return False
    opacity = svgelements.Length(shape.values.get("opacity", 1)).value(relative_length=1)
    return bool(shape.stroke.opacity > _OPAQUE and opacity > _OPAQUE)


def _number_count(text: str) -> int:
    """About how many numbers path data holds: the runs of digits and points, counted without parsing."""
    characters = np.frombuffer(f" {text}".encode(), np.uint8)
    numeric = (characters >= ord(".")) & (characters <= ord("9"))
    return int(np.count_nonzero(numeric[1:] > numeric[:-1]))


def _copied_points(root: Element) -> float:
    """About how many points the `use` elements add, counted without copying. A cycle raises RecursionError."""
    named = {f"#{element.get('id')}": element for element in root.xpath("//*[@id]")}

    @cache
    def size(element: Element) -> float:
        members = list(element.iterchildren("*"))
        if element.tag == "use" and attribute(element, "href") in named:
            members.append(named[attribute(element, "href")])
        points = _number_count(element.get("d") or element.get("points") or "") / 2
        return _COPY_COST + points + sum(map(size, members))

    return sum(map(size, root.iter("use")))
