"""Pen ink in PowerPoint and Word files.

Office keeps each stroke or few strokes in an InkML part of its own, with its own origin. A `contentPart` in the slide
or document refers to the part, and gives the box that its ink fills.
"""

import math
import posixpath
import re
from collections.abc import Iterable
from urllib.parse import unquote
from zipfile import ZipFile

import numpy as np
from lxml import etree

from ownhand.errors import FileError, SampleError
from ownhand.formats import xml
from ownhand.formats.files import in_page_order
from ownhand.formats.limits import MOST_POINTS, at_most, few_points
from ownhand.formats.pen import inkml, word_layout
from ownhand.formats.xml import Element
from ownhand.ink import Array, Ink
from ownhand.ink.pressure import pressed

_EMU = 36_000  # Office's units in a millimetre
_DEGREE = 60_000  # Office's units in a degree
_GROUPS = ("grpSp", "wgp")
_INK_PART = re.compile(r"(ppt|word)/ink/[^/]+\.xml")
_MOST_PLACED = 5 * MOST_POINTS  # points in a whole file, where one part may be placed again and again


def is_document(archive: ZipFile) -> bool:
    return any(re.fullmatch(r"(ppt|word)/.+\.xml", name) for name in archive.namelist())


def read(archive: ZipFile, most: int) -> list[Ink]:
    """A page for each slide, or for each page of a document, in millimetres."""
    package = _Package(archive)
    try:
        pages = _slides(package) if package.main.startswith("ppt/") else _document_pages(package)
    except (ValueError, OverflowError) as error:
        raise FileError("the sizes or places of its ink are malformed; save it again") from error
    if not any(map(len, pages)):
        pages = _unplaced(package, most)
    if not any(map(len, pages)):
        raise SampleError(
            "there is no writing in it as pen ink; if its handwriting is a picture or shapes, export it as PDF"
        )
    return pages


class _Package:
    """The parts of an Office file, and the relationships by which they refer to each other."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}  # case does not matter in a part's name
        self._strokes: dict[str, list[inkml.Stroke]] = {}
        self._placed_points = 0
        self.ink_parts = [name for name in self._names if _INK_PART.fullmatch(name)]
        usual = "ppt/presentation.xml" if "ppt/presentation.xml" in self._names else "word/document.xml"
        mains = [name for name in self.related("").values() if name.startswith(("ppt/", "word/"))]
        self.main = mains[0] if mains else usual

    def root(self, name: str) -> Element:
        """The XML of a part, without its fallbacks for old versions of Office. A missing part is empty."""
        if name not in self._names:
            return etree.Element("missing")
        root = xml.parse(self._archive.read(self._names[name]))
        etree.strip_elements(root, "Fallback")
        return root

    def related(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by the id of each relationship."""
        folder, file = posixpath.split(name)
        targets = {}
        for entry in self.root(posixpath.join(folder, "_rels", f"{file}.rels")).iter("Relationship"):
            target = posixpath.join("/", folder, unquote(entry.get("Target", "")))
            targets[entry.get("Id")] = posixpath.normpath(target).lstrip("/").lower()
        return targets

    def strokes(self, name: str | None) -> list[inkml.Stroke]:
        """The strokes of an ink part, each time that it is placed."""
        if name is None or name not in self._names:
            raise FileError("some of its ink is missing from the file; save it again")
        if name not in self._strokes:
            pages = [page for ink in self.root(name).iter("ink") for page in inkml.strokes_by_page(ink)]
            self._strokes[name] = [stroke for page in pages for stroke in page]
        self._placed_points += sum(len(piece) for stroke in self._strokes[name] for piece in stroke.pieces)
        at_most(self._placed_points, _MOST_PLACED, "points")
        return self._strokes[name]


def _slides(package: _Package) -> list[Ink]:
    slide_names = package.related(package.main)
    ordered = [slide_names.get(xml.attribute(entry, "id"), "") for entry in package.root(package.main).iter("sldId")]
    pages = []
    for name in dict.fromkeys(ordered):
        parts = package.root(name).iter("contentPart")
        pages.append(_page(package, package.related(name), [(part, np.zeros(2)) for part in parts]))
    return pages


def _document_pages(package: _Package) -> list[Ink]:
    styles = package.root(posixpath.join(posixpath.dirname(package.main), "styles.xml"))
    related = package.related(package.main)
    return [_page(package, related, parts) for parts in word_layout.ink_by_page(package.root(package.main), styles)]


def _unplaced(package: _Package, most: int) -> list[Ink]:
    """Ink outside the slides or the body, such as in a header or in notes: a page for each part."""
    at_most(len(package.ink_parts), most, "pages")
    names = sorted(package.ink_parts, key=in_page_order)
    return [pressed(stroke.rows for stroke in package.strokes(name) if not stroke.highlighter) for name in names]


@np.errstate(all="ignore")  # an absurd number becomes infinite, and is refused as that
def _page(package: _Package, related: dict[str, str], parts: Iterable[tuple[Element, Array]]) -> Ink:
    """The ink of `contentPart` elements, each moved by the millimetres that come with it."""
    page, points = [], 0
    for part, shift in parts:
        strokes = package.strokes(related.get(xml.attribute(part, "id")))
        if not strokes:
            continue
        every_point = np.concatenate([stroke.rows[:, :2] for stroke in strokes])  # the box holds a highlighter's too
        points += len(every_point)
        few_points(points)
        matrix = _placement(part, every_point.min(axis=0), np.ptp(every_point, axis=0))
        for stroke in strokes:
            if not stroke.highlighter:
                rows = stroke.rows
                page.append(np.c_[rows[:, :2] @ matrix[:2, :2].T + matrix[:2, 2] + shift, rows[:, 2]])
    return pressed(page)


def _placement(part: Element, corner: Array, size: Array) -> Array:
    """The 3 x 3 matrix that takes ink with these bounds through its own box and those of its groups."""
    transforms = [part.find("xfrm"), *(group.find("grpSpPr/xfrm") for group in part.iterancestors(*_GROUPS))]
    # In Word the drawing says where its outermost shape is, unless that shape is on a canvas.
    drawing = next(part.iterancestors("inline", "anchor", "wpc"), None)
    placed_by_drawing = drawing is not None and drawing.tag != "wpc"

    matrix = np.eye(3)
    for depth, transform in enumerate(transforms):
        at_origin = placed_by_drawing and depth == len(transforms) - 1
        if transform is None or transform.find("ext") is None:
            if drawing is not None and at_origin and depth == 0:
                matrix = _onto_box(drawing, corner, size, np.zeros(2), _pair(drawing.find("extent"), "cx", "cy"))
            continue
        box_corner = np.zeros(2) if at_origin else _pair(transform.find("off"), "x", "y")
        box_size = _pair(transform.find("ext"), "cx", "cy")
        if depth > 0:  # a group's members have coordinates of their own
            corner, size = _pair(transform.find("chOff"), "x", "y"), _pair(transform.find("chExt"), "cx", "cy")
        matrix = _onto_box(transform, corner, size, box_corner, box_size) @ matrix
    return matrix


def _onto_box(transform: Element, corner: Array, size: Array, box_corner: Array, box_size: Array) -> Array:
    """The matrix that stretches bounds onto a box, and flips and turns them about its centre as `transform` says."""
    scale = np.divide(box_size, size, out=np.ones(2), where=(size > 0) & (box_size > 0))
    flips = [-1 if transform.get(name) in ("1", "true") else 1 for name in ("flipH", "flipV")]
    angle = math.radians(float(transform.get("rot", 0)) / _DEGREE)  # clockwise
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    matrix = np.eye(3)
    matrix[:2, :2] = rotation * scale * flips
    matrix[:2, 2] = box_corner + box_size / 2 - matrix[:2, :2] @ (corner + size / 2)
    return matrix


def _pair(element: Element | None, first: str, second: str) -> Array:
    """Two lengths, in millimetres."""
    return np.array([float(xml.attribute(element, name, "0")) for name in (first, second)]) / _EMU
