"""PNG, drawn from the PDF so that the two look the same."""

import io
from dataclasses import replace

from ownhand.errors import OptionError, within
from ownhand.formats.documents import pdf
from ownhand.formats.pictures import pdfium
from ownhand.ink.page import Page

MOST_PIXELS = 150_000_000


def checked_dpi(dpi: float) -> float:
    return within("resolution", dpi, 10, 2400, " dpi")


def write(page: Page, dpi: float, transparent: bool) -> bytes:
    if page.width * page.height * (checked_dpi(dpi) / 25.4) ** 2 > MOST_PIXELS:
        raise OptionError(f"the picture would have over {MOST_PIXELS // 10**6} megapixels; lower the dpi")
    return of_pdf(pdf.write([replace(page, background=None) if transparent else page]), dpi, transparent)


def of_pdf(data: bytes, dpi: float, transparent: bool) -> bytes:
    """The first page of a PDF that we made."""
    from PIL import Image
    from PIL.PngImagePlugin import PngInfo

    picture = Image.fromarray(pdfium.render(data, 0, dpi / 72, transparent))
    notes, out = PngInfo(), io.BytesIO()
    notes.add_text("Software", "Ownhand")
    picture.save(out, "PNG", dpi=(dpi, dpi), pnginfo=notes, compress_level=3)
    return out.getvalue()
