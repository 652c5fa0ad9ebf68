"""A photo or PDF of paper, a card or a form, to write on."""

import io
import math
from dataclasses import dataclass, replace

from PIL import Image, ImageOps

from ownhand.errors import FileError, naming
from ownhand.formats.pictures.image import JPEG_SIDE, Picture
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.ink.page import PdfPage

MOST_PAGES = 200
_SAME_SHAPE = 0.01  # the share by which a page may be stretched unnoticed


@dataclass(frozen=True)
class Background:
    """The size is in millimetres. `pdf` is the page that the JPEG shows, if it came from a PDF."""

    width: float
    height: float
    jpeg: bytes
    pdf: PdfPage | None = None


def background_of(picture: Picture, longer_side: float) -> Background:
    """A picture that does not know its size gets `longer_side`."""
    image = Image.fromarray(picture.pixels)
    scale = 25.4 * picture.scale / picture.dpi if picture.dpi else longer_side / max(image.size)
    return Background(round(image.width * scale, 1), round(image.height * scale, 1), _jpeg_of(image))


def backgrounds_of(source: Source, longer_side: float) -> tuple[Background, ...]:
    """One for each page, all of the first page's size. More than MOST_PAGES are refused."""
    backgrounds: list[Background] = []
    with naming(name_of(source)):
        for page in pages_of(source, MOST_PAGES):
            if not isinstance(page, Picture):
                break
            background = _fitted(page, backgrounds[0]) if backgrounds else background_of(page, longer_side)
            backgrounds.append(replace(background, pdf=page.pdf_page))
        if not backgrounds:
            raise FileError("pen ink cannot be a background; give a picture or a PDF")
    return tuple(backgrounds)


def _fitted(picture: Picture, first: Background) -> Background:
    """`picture` on a page as large as `first`. One of another shape gets white margins, so as not to be squashed."""
    image = Image.fromarray(picture.pixels)
    if not math.isclose(image.width / image.height, first.width / first.height, rel_tol=_SAME_SHAPE):
        pixels_per_mm = max(image.size) / max(first.width, first.height)
        size = math.ceil(first.width * pixels_per_mm), math.ceil(first.height * pixels_per_mm)
        image = ImageOps.pad(image, size, color="white")
    return Background(first.width, first.height, _jpeg_of(image))


def _jpeg_of(image: Image.Image) -> bytes:
    image.thumbnail((JPEG_SIDE, JPEG_SIDE))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=90, subsampling=0)
    return jpeg.getvalue()
