"""The whiteboard recordings of IAM-OnDB."""

from ownhand.errors import FileError
from ownhand.formats.xml import Element
from ownhand.ink import Ink


def read(root: Element) -> list[Ink]:
    try:
        strokes = [_points_of(stroke) for stroke in root.iter("Stroke")]
    except (TypeError, ValueError) as error:
        raise FileError("a point has no numeric x and y; export the recording again") from error
    return [Ink.of(strokes)]


def _points_of(stroke: Element) -> list[tuple[float, float]]:
    return [(float(point.get("x")), float(point.get("y"))) for point in stroke.iter("Point")]
