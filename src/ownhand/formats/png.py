"""PNG, drawn from the PDF so that the two look the same."""

import io
from dataclasses import replace

from ownhand.errors import OptionError
from ownhand.formats import pdf
from ownhand.ink.page import Page

MOST_PIXELS = 150_000_000


def write(page: Page, dpi: float, transparent: bool) -> bytes:
    if not 10 <= dpi <= 2400:
        raise OptionError(f"a resolution of {dpi:g} dpi is out of range; choose 10 to 2400")
    if page.width * page.height * (dpi / 25.4) ** 2 > MOST_PIXELS:
        raise OptionError(f"the picture would have over {MOST_PIXELS // 10**6} megapixels; lower the dpi")
    return of_pdf(pdf.write([replace(page, background=None) if transparent else page]), dpi, transparent)


def of_pdf(data: bytes, dpi: float, transparent: bool) -> bytes:
    """The first page of a PDF that we made."""
    import pypdfium2
    from PIL.PngImagePlugin import PngInfo

    with pypdfium2.PdfDocument(data) as document:
        picture = document[0].render(dpi / 72, fill_color=(255, 255, 255, 0 if transparent else 255)).to_pil()
    notes, out = PngInfo(), io.BytesIO()
    notes.add_text("Software", "Ownhand")
    picture.save(out, "PNG", dpi=(dpi, dpi), pnginfo=notes, compress_level=3)
    return out.getvalue()
