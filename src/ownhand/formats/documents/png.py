"""PNG, drawn from the PDF so that the two look the same."""

import io
from dataclasses import replace

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ownhand.errors import OptionError, within
from ownhand.formats.documents import pdf
from ownhand.formats.pictures import pdfium
from ownhand.ink.page import Page

MOST_PIXELS = 150_000_000
_COMPRESSION = 3  # of zlib's 9: higher levels take longer and save little


def checked_dpi(dpi: float) -> float:
    return within("resolution", dpi, 10, 2400, " dpi")


def write(page: Page, dpi: float, transparent: bool) -> bytes:
    if page.width * page.height * (checked_dpi(dpi) / 25.4) ** 2 > MOST_PIXELS:
        raise OptionError(f"the picture would have over {MOST_PIXELS // 10**6} megapixels; lower the dpi")
    return of_pdf(pdf.write([replace(page, background=None) if transparent else page]), dpi, transparent)


def of_pdf(data: bytes, dpi: float, transparent: bool) -> bytes:
    """The first page of a PDF that we made."""
    picture = Image.fromarray(pdfium.render(data, 0, dpi / 72, transparent))
    out = io.BytesIO()
    picture.save(out, "PNG", dpi=(dpi, dpi), pnginfo=producer_note(), compress_level=_COMPRESSION)
    return out.getvalue()


def producer_note() -> PngInfo:
    """The text chunk that names Ownhand as a PNG's producer."""
    note = PngInfo()
    note.add_text("Software", "Ownhand")
    return note
