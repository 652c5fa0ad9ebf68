"""Opening anything that holds handwriting. A file's kind is told by its first bytes, never by its ending.

To add a format, write its reader in a file under `pen/` or `pictures/`, and add a line to one of the three tables here.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeGuard, TypeVar, runtime_checkable

import numpy as np
from PIL import Image

from ownhand.errors import FileError, OptionError, naming
from ownhand.formats import xml
from ownhand.formats.documents import pdf
from ownhand.formats.files import PathLike, in_page_order, load
from ownhand.formats.limits import MOST_PAGES, at_most, few_points
from ownhand.formats.pen import archives, iam_ondb, inkml, remarkable, xournal
from ownhand.formats.pictures import image
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.page import Page


@runtime_checkable
class WrittenPages(Protocol):
    """Pages that Ownhand wrote, such as a `Document`."""

    @property
    def pages(self) -> Sequence[Page]: ...


Source = PathLike | bytes | Image.Image | Array | Ink | WrittenPages
Reader = TypeVar("Reader")


class Format(NamedTuple, Generic[Reader]):
    """`name` is for messages. `endings` are those that are looked for in a folder of samples, parted by spaces.

    `mark` is how a file is recognised: a pattern for its first bytes, or for XML the tag of its root.
    """

    name: str
    endings: str
    mark: bytes
    read: Reader


def _read_svg(root: xml.Element) -> list[Ink]:
    from ownhand.formats.pen import stroked_svg  # slow to import

    return stroked_svg.read(root)


def _read_inkml(root: xml.Element) -> list[Ink]:
    """Office may wrap its ink in other XML, so this is tried for any root that no other format has."""
    inks = list(root.iter("ink"))
    if not inks:
        raise FileError(f"this XML holds no pen ink; {_ADVICE}")
    return [page for ink in inks for page in inkml.read(ink)]


# These readers take a file's bytes, and the most pages that it may have.
_PICTURE_FORMATS: list[Format[Callable[[bytes, int], Iterator[Picture]]]] = [
    Format("JPEG", ".jpg .jpeg", rb"\xff\xd8", image.read),
    Format("PNG", ".png", rb"\x89PNG", image.read),
    Format("WebP", ".webp", rb"RIFF....WEBP", image.read),
    Format("TIFF", ".tif .tiff", rb"II[*+]\0|MM\0[*+]", image.read),
    Format("HEIC", ".heic", rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", image.read_heic),
    Format("PDF", ".pdf", rb".{0,1024}%PDF-", pdf.read),
]
_PEN_FORMATS: list[Format[Callable[[bytes, int], list[Ink]]]] = [
    Format("reMarkable", ".rm .rmdoc", rb"reMarkable \.lines", lambda data, _: remarkable.read(data)),
    # Zipped notebooks go this way too. Office files have no endings, since in a folder they are far more often typed.
    Format("PowerPoint or Word", "", rb"PK(\x03\x04|\x05\x06)", archives.read_zip),
]
# These take the root of some XML, which may have been gzipped.
_XML_FORMATS: list[Format[Callable[[xml.Element], list[Ink]]]] = [
    Format("InkML", ".inkml .xml", b"ink", _read_inkml),
    Format("SVG", ".svg", b"svg", _read_svg),
    Format("Xournal++", ".xopp .xoj", b"xournal", xournal.read),
    Format("IAM-OnDB", "", b"WhiteboardCaptureSession", iam_ondb.read),
]

_FORMATS: list[Format] = [*_PICTURE_FORMATS, *_XML_FORMATS, *_PEN_FORMATS]
ENDINGS = [ending for kind in _FORMATS for ending in kind.endings.split()]
PEN_ENDINGS = [ending for kind in _FORMATS if kind not in _PICTURE_FORMATS for ending in kind.endings.split()]
_ADVICE = f"give a {', '.join(kind.name for kind in _FORMATS)} file"

_XML = rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<"
_GZIP = rb"\x1f\x8b"
_LARGEST_COORDINATE = 1e12  # in any unit; the square of a larger one soon overflows float32
_REFUSALS = {
    rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|.{257}ustar": archives.UNPACK_IT,
    rb"\xd0\xcf\x11\xe0": "it is an old Office file, or one locked with a password; save it as .docx, .pptx or PDF",
    rb"\xe4\x52\x5c\x7b": "it is a OneNote section, which Ownhand cannot read; export its pages as PDF",
}


def name_of(source: object) -> str:
    """What to call `source` in a message."""
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else "the sample"


def samples_in(folder: Path) -> list[Path]:
    """The files directly in `folder` whose endings promise handwriting, with `page 2` before `page 10`."""
    with naming(folder):
        found = [path for path in folder.iterdir() if path.suffix.lower() in ENDINGS and not path.name.startswith(".")]
        if not found:
            raise FileError("the folder holds no pictures, PDFs or pen files; name the files to read")
    return sorted(found, key=lambda path: in_page_order(path.name))


def pages_of(source: Source, most: int = MOST_PAGES) -> Iterator[Ink | Picture]:
    """Each page as pen ink or as a picture, opened one at a time. More than `most` are refused."""
    if isinstance(source, str | os.PathLike):
        return _pages_in(load(source), most)
    if isinstance(source, bytes | bytearray | memoryview):
        return _pages_in(bytes(source), most)
    if isinstance(source, Image.Image):
        return iter([Picture(image.pixels_of(source))])
    if isinstance(source, np.ndarray):
        return iter([image.picture_of_array(source)])
    if isinstance(source, Ink):
        return _usable([source], most)
    if _is_written(source):
        return _usable([page.ink for page in source.pages], most)
    raise OptionError(
        f"it cannot be given as {type(source).__name__}; "
        "give a path, bytes, a PIL image, a NumPy array, an Ink or a Document"
    )


def _is_written(source: object) -> TypeGuard[WrittenPages]:
    """Other things have `pages` too, such as a reading."""
    if not isinstance(source, WrittenPages) or not isinstance(source.pages, Sequence):
        return False
    return all(isinstance(page, Page) for page in source.pages)


def _pages_in(data: bytes, most: int) -> Iterator[Ink | Picture]:
    """The pages of a file."""
    if _begins(data, _GZIP):
        data = archives.gunzipped(data)
        if not _begins(data, _XML):
            raise FileError(archives.UNPACK_IT)
    if _begins(data, _XML):
        return _usable(_pen_xml(data), most)
    for pen_format in _PEN_FORMATS:
        if _begins(data, pen_format.mark):
            return _usable(pen_format.read(data, most), most)
    for mark, cause in _REFUSALS.items():  # before pictures, since a tar may have a PDF near its start
        if _begins(data, mark):
            raise FileError(cause)
    for picture_format in _PICTURE_FORMATS:
        if _begins(data, picture_format.mark):
            return picture_format.read(data, most)
    cause = "it is no picture, PDF or pen ink" if data else "it is empty"
    raise FileError(f"{cause}; {_ADVICE}")


def _begins(data: bytes, mark: bytes) -> bool:
    return re.match(mark, data, re.DOTALL) is not None


def _pen_xml(data: bytes) -> list[Ink]:
    root = xml.parse(data)
    for xml_format in _XML_FORMATS:
        if root.tag.encode() == xml_format.mark:
            return xml_format.read(root)
    return _read_inkml(root)


def _usable(pages: list[Ink], most: int) -> Iterator[Ink]:
    pages = [page for page in pages if len(page)]
    at_most(len(pages), most, "pages")
    for page in pages:
        few_points(len(page.points))
        if not (np.abs(page.points) < _LARGEST_COORDINATE).all():
            raise FileError("some coordinates are not usable numbers; export the ink again")
    return iter(pages)
