"""The whiteboard recordings of IAM-OnDB."""

from ownhand.errors import FileError
from ownhand.formats.xml import Element
from ownhand.ink import Ink


def read(root: Element) -> list[Ink]:
    try:
        strokes = [[(float(p.get("x")), float(p.get("y"))) for p in s.iter("Point")] for s in root.iter("Stroke")]
    except (TypeError, ValueError) as error:
        raise FileError("a point has no numeric x and y; export the recording again") from error
    return [Ink.of(strokes)]
