"""Opening anything that holds handwriting. A file's kind is told by its first bytes, never by its ending."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, TypeGuard, runtime_checkable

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
class WrittenWord(Protocol):
    """Pages that Ownhand wrote, such as a `Document`."""

    @property
    def pages(self) -> Sequence[Page]: ...


Source = PathLike | bytes | Image.Image | Array | Ink | WrittenWord
# Word and PowerPoint files are left out: in a folder of samples, they are far more often typed.
ENDINGS = ".jpg .jpeg .png .webp .tif .tiff .heic .pdf .inkml .xml .svg .xopp .xoj .rm .rmdoc".split()
_KINDS = "give a JPEG, PNG, WebP, TIFF, HEIC, PDF, InkML, SVG, Xournal++, reMarkable, PowerPoint or Word file"

_XML = rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<"
_GZIP = rb"\x1f\x8b"
_ZIP = rb"PK(\x03\x04|\x05\x06)"
_REMARKABLE = rb"reMarkable \.lines"
_PICTURE_READERS: dict[bytes, Callable[[bytes, int], Iterator[Picture]]] = {
    rb"\xff\xd8|\x89PNG|RIFF....WEBP|II[*+]\0|MM\0[*+]": image.read,
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)": image.read_heic,
    rb".{0,1024}%PDF-": pdf.read,
}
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


def _is_written(source: object) -> TypeGuard[WrittenWord]:
    """Other things have `pages` too, such as a reading."""
    if not isinstance(source, WrittenWord) or not isinstance(source.pages, Sequence):
        return False
    return all(isinstance(page, Page) for page in source.pages)


def _pages_in(data: bytes, most: int) -> Iterator[Ink | Picture]:
    """The pages of a file."""
    if _begins(data, _ZIP):
        return _usable(archives.read_zip(data, most), most)
    if _begins(data, _GZIP):
        data = archives.gunzipped(data)
        if not _begins(data, _XML):
            raise FileError(archives.UNPACK_IT)
    if _begins(data, _XML):
        return _usable(_pen_xml(data), most)
    if _begins(data, _REMARKABLE):
        return _usable(remarkable.read(data), most)
    for mark, cause in _REFUSALS.items():  # before pictures, since a tar may have a PDF near its start
        if _begins(data, mark):
            raise FileError(cause)
    for mark, read_pictures in _PICTURE_READERS.items():
        if _begins(data, mark):
            return read_pictures(data, most)
    raise FileError(f"{'it is no picture, PDF or pen ink' if data else 'it is empty'}; {_KINDS}")


def _begins(data: bytes, mark: bytes) -> bool:
    return re.match(mark, data, re.DOTALL) is not None


def _pen_xml(data: bytes) -> list[Ink]:
    root = xml.parse(data)
    if root.tag == "WhiteboardCaptureSession":
        return iam_ondb.read(root)
    if root.tag == "xournal":
        return xournal.read(root)
    if root.tag == "svg":
        from ownhand.formats.pen import stroked_svg  # slow to import

        return stroked_svg.read(root)
    if not (inks := list(root.iter("ink"))):  # Office may wrap its ink in other XML
        raise FileError(f"this XML holds no pen ink; {_KINDS}")
    return [page for ink in inks for page in inkml.read(ink)]


def _usable(pages: list[Ink], most: int) -> Iterator[Ink]:
    pages = [page for page in pages if len(page)]
    at_most(len(pages), most, "pages")
    for page in pages:
        few_points(len(page.points))
        if not (np.abs(page.points) < 1e12).all():
            raise FileError("some coordinates are not usable numbers; export the ink again")
    return iter(pages)
