"""The picture that a reading's boxes lie in, which is of most use once it is cleaned."""

import io
from collections.abc import Iterable
from itertools import islice

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ownhand.errors import OptionError
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Ink


def write(pages: Iterable[Ink | Picture]) -> bytes:
    page, *others = islice(pages, 2)
    if others:
        raise OptionError("a PNG holds one page, and this has more; save it as PDF")
    if isinstance(page, Ink):
        raise OptionError("pen ink has no picture to save as PNG; save it as PDF or SVG")
    info = PngInfo()
    info.add_text("Software", "Ownhand")
    resolution = (page.dpi / page.scale,) * 2 if page.dpi else None
    Image.fromarray(page.pixels).save(out := io.BytesIO(), "PNG", pnginfo=info, dpi=resolution)
    return out.getvalue()
