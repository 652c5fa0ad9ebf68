"""Opening anything that holds handwriting. A file's kind is told by its first bytes, never by its ending."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ownhand.errors import FileError, SampleError, naming
from ownhand.formats import iam_ondb, image, inkml, pdf, remarkable, xml, xournal
from ownhand.formats.files import PathLike, load, load_text
from ownhand.formats.image import Picture
from ownhand.formats.limits import MOST_PAGES, at_most, few_points
from ownhand.ink import Ink

Source = PathLike | bytes | Image.Image | Ink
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


_PEN_READERS: dict[bytes, Callable[[bytes], list[Ink]]] = {
    rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<": _pen_xml,
    rb"\x1f\x8b|PK\x03\x04": xournal.read,
    rb"reMarkable \.lines": remarkable.read,
}
_PICTURE_READERS: dict[bytes, Callable[[bytes, int], Iterator[Picture]]] = {
    rb"\xff\xd8|\x89PNG|RIFF....WEBP|II[*+]\0|MM\0[*+]": image.read,
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)": image.read_heic,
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


def transcript_of(source: Source) -> str | None:
    """The text beside `source`, if there is one."""
    if (path := transcript_beside(source)) is None:
        return None
    if not (text := load_text(path)).strip():
        raise SampleError(f"{path}: the transcript is empty; fill it in or remove it")
    return text


def pages_of(source: Source, most: int = MOST_PAGES) -> Iterator[Ink | Picture]:
    """Each page as pen ink or as a picture, opened one at a time. More than `most` are refused."""
    if isinstance(source, Ink):
        return _usable([source], most)
    if isinstance(source, Image.Image):
        return iter([Picture(image.pixels_of(source))])
    data = source if isinstance(source, bytes) else load(source)
    for mark, read_ink in _PEN_READERS.items():
        if re.match(mark, data, re.DOTALL):
            return _usable(read_ink(data), most)
    for mark, read_pictures in _PICTURE_READERS.items():
        if re.match(mark, data, re.DOTALL):
            return read_pictures(data, most)
    raise FileError(f"{'it is no picture, PDF or pen ink' if data else 'it is empty'}; {_KINDS}")


def _usable(pages: list[Ink], most: int) -> Iterator[Ink]:
    pages = [page for page in pages if len(page)]
    at_most(len(pages), most, "pages")
    for page in pages:
        few_points(len(page.points))
        if not (np.abs(page.points) < 1e12).all():
            raise FileError("some coordinates are not usable numbers; export the ink again")
    return iter(pages)
