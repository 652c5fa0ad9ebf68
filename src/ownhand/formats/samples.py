"""Opening anything that holds handwriting. A file's kind is told by its first bytes, never by its ending."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ownhand.errors import FileError
from ownhand.formats import iam_ondb, image, inkml, pdf, xml
from ownhand.formats.files import PathLike, load
from ownhand.ink import Array, Ink

Source = PathLike | bytes | Image.Image | Ink
MOST_POINTS = 2_000_000  # on one page
_KINDS = "give a JPEG, PNG, WebP, TIFF, PDF, InkML or IAM-OnDB file"


def _pen_xml(data: bytes) -> list[Ink]:
    root = xml.parse(data)
    if root.tag == "WhiteboardCaptureSession":
        return iam_ondb.read(root)
    if not (inks := list(root.iter("ink"))):  # Office may wrap its ink in other XML
        raise FileError(f"this XML holds no pen ink; {_KINDS}")
    return [page for ink in inks for page in inkml.read(ink)]


_READERS: dict[bytes, Callable[[bytes], Iterable[Ink | Array]]] = {
    rb"\xff\xd8|\x89PNG|RIFF....WEBP|II[*+]\0|MM\0[*+]": image.read,
    rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<": _pen_xml,
    rb".{0,1024}%PDF-": pdf.read,
}


def name_of(source: Source) -> str:
    """What to call `source` in a message."""
    return "the sample" if isinstance(source, bytes | Image.Image | Ink) else str(source)


def transcript_beside(source: Source) -> Path | None:
    """`page.txt` for `page.jpg`, if it exists."""
    if isinstance(source, bytes | Image.Image | Ink) or not Path(source).name or source == "-":
        return None
    return next((path for ending in (".txt", ".TXT") if (path := Path(source).with_suffix(ending)).is_file()), None)


def pages_of(source: Source) -> Iterator[Ink | Array]:
    """Each page as pen ink or as RGB pixels, opened one at a time."""
    pages: Iterable[Ink | Array]
    if isinstance(source, Ink):
        pages = [source]
    elif isinstance(source, Image.Image):
        pages = [image.pixels_of(source)]
    else:
        data = source if isinstance(source, bytes) else load(source)
        reader = next((reader for mark, reader in _READERS.items() if re.match(mark, data, re.DOTALL)), None)
        if reader is None:
            raise FileError(f"{'it is no picture, PDF or pen ink' if data else 'it is empty'}; {_KINDS}")
        pages = reader(data)
    for page in pages:
        if isinstance(page, Ink):
            if len(page.points) > MOST_POINTS:
                raise FileError(f"a page has over {MOST_POINTS:,} points; split it")
            if not (np.abs(page.points) < 1e12).all():
                raise FileError("some coordinates are not usable numbers; export the ink again")
        if len(page):
            yield page
