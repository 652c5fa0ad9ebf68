"""Opening anything that holds handwriting. A file's kind is told by its first bytes, never by its ending."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ownhand.errors import FileError, naming
from ownhand.formats import iam_ondb, image, inkml, pdf, remarkable, xml, xournal
from ownhand.formats.files import PathLike, load
from ownhand.formats.image import Picture
from ownhand.ink import Ink

Source = PathLike | bytes | Image.Image | Ink
MOST_POINTS = 2_000_000  # on one page
ENDINGS = ".jpg .jpeg .png .webp .tif .tiff .heic .pdf .inkml .xml .svg .xopp .xoj .rm".split()
_KINDS = "give a JPEG, PNG, WebP, TIFF, HEIC, PDF, InkML, SVG, Xournal++ or reMarkable file"


def _pen_xml(data: bytes) -> list[Ink]:
    root = xml.parse(data)
    if root.tag == "WhiteboardCaptureSession":
        return iam_ondb.read(root)
    if root.tag == "xournal":
        return xournal.pages(root)
    if root.tag == "svg":
        from ownhand.formats import stroked_svg  # slow to import

        return stroked_svg.read(root)
    if not (inks := list(root.iter("ink"))):  # Office may wrap its ink in other XML
        raise FileError(f"this XML holds no pen ink; {_KINDS}")
    return [page for ink in inks for page in inkml.read(ink)]


_READERS: dict[bytes, Callable[[bytes], Iterable[Ink | Picture]]] = {
    rb"\xff\xd8|\x89PNG|RIFF....WEBP|II[*+]\0|MM\0[*+]": image.read,
    rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<": _pen_xml,
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)": image.read_heic,
    rb"\x1f\x8b|PK\x03\x04": xournal.read,
    rb"reMarkable \.lines": remarkable.read,
    rb".{0,1024}%PDF-": pdf.read,
}


def name_of(source: Source) -> str:
    """What to call `source` in a message."""
    return "the sample" if isinstance(source, bytes | Image.Image | Ink) else str(source)


def samples_in(folder: Path) -> list[Path]:
    """The files directly in `folder` whose endings promise handwriting, with `page 2` before `page 10`."""
    with naming(folder):
        found = [path for path in folder.iterdir() if path.suffix.lower() in ENDINGS and not path.name.startswith(".")]
        if not found:
            raise FileError(f"the folder holds nothing to read; {_KINDS}")
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name.casefold()))


def transcript_beside(source: Source) -> Path | None:
    """`page.txt` for `page.jpg`, if it exists."""
    if isinstance(source, bytes | Image.Image | Ink) or not Path(source).name or source == "-":
        return None
    return next((path for ending in (".txt", ".TXT") if (path := Path(source).with_suffix(ending)).is_file()), None)


def pages_of(source: Source) -> Iterator[Ink | Picture]:
    """Each page as pen ink or as a picture, opened one at a time."""
    pages: Iterable[Ink | Picture]
    if isinstance(source, Ink):
        pages = [source]
    elif isinstance(source, Image.Image):
        pages = [Picture(image.pixels_of(source))]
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
            if not len(page):
                continue
        yield page
