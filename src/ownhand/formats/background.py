"""A photo or PDF of paper, a card or a form, to write on."""

import io
from dataclasses import dataclass
from itertools import islice

from PIL import Image

from ownhand.errors import FileError, naming
from ownhand.formats.image import Picture
from ownhand.formats.samples import Source, name_of, pages_of

MOST_PAGES = 20


@dataclass(frozen=True)
class Background:
    """The size is in millimetres."""

    width: float
    height: float
    jpeg: bytes


def background_of(picture: Picture, longer_side: float) -> Background:
    """A picture that does not know its size gets `longer_side`."""
    image = Image.fromarray(picture.pixels)
    scale = 25.4 * picture.scale / picture.dpi if picture.dpi else longer_side / max(image.size)
    image.save(jpeg := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return Background(round(image.width * scale, 1), round(image.height * scale, 1), jpeg.getvalue())


def backgrounds_of(source: Source, longer_side: float) -> tuple[Background, ...]:
    """One for each page."""
    with naming(name_of(source)):
        pages = islice(pages_of(source), MOST_PAGES)
        if not (found := tuple(background_of(page, longer_side) for page in pages if isinstance(page, Picture))):
            raise FileError("pen ink cannot be a background; give a picture or a PDF")
    return found
