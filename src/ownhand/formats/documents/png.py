"""Pages as pixels: PNG, and the look of a scan. They are drawn from the PDF, so that all look the same."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ownhand.errors import OptionError, within
from ownhand.formats.documents import pdf
from ownhand.formats.documents.scanning import scanned
from ownhand.formats.pictures import pdfium
from ownhand.ink import Array, Ink
from ownhand.ink.page import Page

MOST_PIXELS = 150_000_000
_COMPRESSION = 3  # of zlib's 9: higher levels take longer and save little
_SCAN_QUALITY = 85  # of 100, as office scanners have it
_LONGEST_SCAN = 32_000  # pixels, which OpenCV can still turn


def checked_dpi(dpi: float) -> float:
    return within("resolution", dpi, 10, 2400, " dpi")


def _check_size(page: Page, dpi: float) -> None:
    if page.width * page.height * (checked_dpi(dpi) / 25.4) ** 2 > MOST_PIXELS:
        raise OptionError(f"the picture would have over {MOST_PIXELS // 10**6} megapixels; lower the dpi")


def write_scanned(page: Page, dpi: float) -> bytes:
    return _encoded(_scan_of(page, dpi), dpi)


def write_scanned_pdf(pages: list[Page], dpi: float) -> bytes:
    """Each page as one JPEG, as a scanner saves it."""
    scans = []
    for page in pages:
        Image.fromarray(_scan_of(page, dpi)).save(jpeg := io.BytesIO(), "JPEG", quality=_SCAN_QUALITY)
        scans.append(Page(page.width, page.height, (), Ink.of([]), page.pen, jpeg.getvalue()))
    return pdf.write(scans)


def _scan_of(page: Page, dpi: float) -> Array:
    _check_size(page, dpi)
    if max(page.width, page.height) * dpi / 25.4 > _LONGEST_SCAN:
        raise OptionError(f"a scan would be over {_LONGEST_SCAN:,} pixels long; lower the dpi")
    return scanned(pdfium.render(pdf.write([page]), 0, dpi / 72), dpi)


def write(page: Page, dpi: float, transparent: bool) -> bytes:
    _check_size(page, dpi)
    if not transparent:
        return of_pdf(pdf.write([page]), dpi, transparent=False)
    page = replace(page, background=None)
    data = pdf.write([page])
    if page.is_covered_by(page.pen):
        return of_pdf(data, dpi, transparent=True)
    return _encoded(_without_white(pdfium.render(data, 0, dpi / 72)), dpi)


def of_pdf(data: bytes, dpi: float, transparent: bool) -> bytes:
    """The first page of a PDF that we made."""
    return _encoded(pdfium.render(data, 0, dpi / 72, transparent), dpi)


def _without_white(on_white: Array) -> Array:
    """The most transparent RGBA that looks like `on_white` over white. Pale ink then darkens any other paper too."""
    red, green, blue = on_white.transpose(2, 0, 1)
    alpha = 255 - np.minimum(np.minimum(red, green), blue)
    is_inked = alpha > 0
    absorbed = 255 - on_white[is_inked].astype(np.float32)
    result = np.zeros((*alpha.shape, 4), np.uint8)
    result[..., 3] = alpha
    result[is_inked, :3] = np.rint(255 - 255 * absorbed / alpha[is_inked, None])
    return result


def _encoded(pixels: Array, dpi: float) -> bytes:
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG", dpi=(dpi, dpi), pnginfo=producer_note(), compress_level=_COMPRESSION)
    return out.getvalue()


def producer_note() -> PngInfo:
    """The text chunk that names Ownhand as a PNG's producer."""
    note = PngInfo()
    note.add_text("Software", "Ownhand")
    return note
