"""Handwriting in an SVG whose paths are the pen's strokes."""

import io

import numpy as np
import svgelements
from lxml import etree

from ownhand.errors import FileError
from ownhand.formats.limits import few_points
from ownhand.formats.xml import Element
from ownhand.ink import Array, Ink

_MILLIMETRES = 25.4 / 96  # for each CSS pixel
_ALONG = np.linspace(0, 1, 7)[1:]  # points taken on each curve
_OPAQUE = 0.6  # a fainter stroke is a highlighter's


def read(root: Element) -> list[Ink]:
    etree.strip_elements(root, "use", "image", "text", "metadata", etree.Entity)
    data = np.frombuffer(" ".join(root.xpath("//@d | //@points")).encode(), np.uint8)
    numeric = (data >= ord(".")) & (data <= ord("9"))
    few_points(np.count_nonzero(numeric[1:] > numeric[:-1]) / 2)
    strokes: list[list[Array]] = []
    try:
        for shape in svgelements.SVG.parse(io.BytesIO(etree.tostring(root))).elements():
            stroked = (
                isinstance(shape, svgelements.Shape) and shape.stroke is not None and shape.stroke.value is not None
            )
            if stroked and shape.stroke.opacity > _OPAQUE and float(shape.values.get("opacity", 1)) > _OPAQUE:
                for segment in abs(svgelements.Path(shape)):
                    if isinstance(segment, svgelements.Move):
                        strokes.append([np.array([tuple(segment.end)])])
                    else:
                        straight = isinstance(segment, svgelements.Linear)
                        strokes[-1].append(np.asarray(segment.npoint(_ALONG[-1:] if straight else _ALONG)))
    except (ValueError, TypeError, IndexError, AttributeError, ZeroDivisionError) as error:
        raise FileError("the SVG's paths are malformed; export it again") from error
    if not strokes:
        raise FileError("it holds no writing as stroked paths; if its ink is filled shapes, export it as PDF or PNG")
    return [Ink.of(np.vstack(parts) * _MILLIMETRES for parts in strokes)]
