"""PDF: read as pictures of its pages, and written as curves."""

import io
import math
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ownhand.formats.documents.paths import UNITS
from ownhand.formats.limits import MOST_KEPT_PIXELS, at_most
from ownhand.formats.pictures import pdfium
from ownhand.formats.pictures.image import Picture
from ownhand.ink.page import Page, PdfPage

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

POINTS = 72 / 25.4  # for each millimetre
_ROUND = 1  # PDF's code for round line caps and joins
_LONGEST_SIDE = 2600  # pixels at which an ordinary page is read: 220 dpi for A4
_ORDINARY_LENGTH = 435 * POINTS  # up to A3 and Tabloid
_ORDINARY_SHAPE = 2.2  # the longer side over the shorter, up to a DL envelope
_LARGE_PAGE_DPI = 200  # for a longer page that is no scan, and so has no resolution of its own
_FEWEST_PIXELS = 200  # across the shorter side, so that a slip of one line can be read
_MOST_PIXELS_LONG = 200_000  # along the longer side, however thin the page is


def read(data: bytes, most: int) -> Iterator[Picture]:
    """Each page as a viewer shows it: the right way up, with its form fields and annotations."""
    count = pdfium.page_count(data)
    at_most(count, most, "pages")
    for index in range(count):
        size = pdfium.page_size(data, index)
        scale = _reading_scale(size)
        original = None if size.scan_scale else PdfPage(data, index)
        yield Picture(pdfium.render(data, index, scale), dpi=72 * scale / size.points_per_unit, pdf_page=original)


def _reading_scale(size: pdfium.PageSize) -> float:
    """Pixels for each unit of the page. A long or large page keeps its detail, since its writing is no larger."""
    shorter, longer = sorted((size.width, size.height))
    scale = max(_LONGEST_SIDE / longer, _FEWEST_PIXELS / shorter)
    if longer * size.points_per_unit > _ORDINARY_LENGTH or longer > _ORDINARY_SHAPE * shorter:
        scale = max(scale, size.scan_scale or _LARGE_PAGE_DPI / 72 * size.points_per_unit)
    return min(scale, math.sqrt(MOST_KEPT_PIXELS / (shorter * longer)), _MOST_PIXELS_LONG / longer)


def canvas_on(out: io.BytesIO) -> "Canvas":
    """A PDF that names Ownhand as its producer, and no date, so that the same pages give the same bytes."""
    from reportlab import rl_config
    from reportlab.pdfgen.canvas import Canvas

    rl_config.useA85 = 0  # a quarter smaller, and far quicker
    canvas = Canvas(out, invariant=True, pdfVersion=(1, 4))
    canvas.setProducer("Ownhand")
    canvas.setCreator("Ownhand")
    for set_field in (canvas.setTitle, canvas.setAuthor, canvas.setSubject):
        set_field("")
    return canvas


def joined(documents: Iterable[bytes]) -> bytes:
    """Our own PDFs, one after another."""
    return _with_steady_id(pdfium.concatenate(documents))


def _with_steady_id(data: bytes) -> bytes:
    """PDFium gives each file that it saves a random id, and the same pages are to give the same bytes."""
    body, id_key, trailer = data.rpartition(b"/ID")
    steady_id = b"<%032x>" % zlib.crc32(body)
    return body + id_key + re.sub(rb"<[0-9A-Fa-f]{32}>", steady_id, trailer)


def write(pages: list[Page]) -> bytes:
    canvas = canvas_on(io.BytesIO())
    for page in pages:
        _draw_paper(canvas, page)
        _draw_ink(canvas, page)
        canvas.showPage()
    papers = [page.background_pdf if page.background else None for page in pages]
    if not any(papers):
        return canvas.getpdfdata()
    blank = canvas_on(io.BytesIO())
    for page in pages:
        blank.setPageSize((page.width * POINTS, page.height * POINTS))
        blank.showPage()
    return _with_steady_id(pdfium.layered(blank.getpdfdata(), papers, canvas.getpdfdata()))


def _draw_paper(canvas: "Canvas", page: Page) -> None:
    """The background and the rules. It leaves the canvas in UNITS from the top left, with round ends and corners."""
    from reportlab.lib.utils import ImageReader

    width, height = page.width * POINTS, page.height * POINTS
    canvas.setPageSize((width, height))
    if page.background and not page.background_pdf:
        canvas.drawImage(ImageReader(io.BytesIO(page.background)), 0, 0, width, height)
    canvas.transform(POINTS / UNITS, 0, 0, -POINTS / UNITS, 0, height)
    canvas.setLineCap(_ROUND)
    canvas.setLineJoin(_ROUND)
    for lines, colour, line_width in page.printing:
        canvas.setStrokeColorRGB(*(channel / 255 for channel in colour))
        canvas.setLineWidth(line_width * UNITS)
        canvas.lines((lines * UNITS).reshape(-1, 4).tolist())


def _draw_ink(canvas: "Canvas", page: Page) -> None:
    """A form for each pen. ReportLab's own forms cannot be transparency groups, so ours are registered with it."""
    from ownhand.formats.documents import pdf_ink

    document = canvas._doc
    for index, drawing in enumerate(page.drawings):
        pattern = document.Reference(pdf_ink.tooth_pattern(drawing.tooth)) if drawing.tooth else None
        name = f"Page{canvas.getPageNumber()}Pen{index}"
        document.Reference(pdf_ink.form_of(drawing, pattern), document.getXObjectName(name))
        canvas.setBlendMode("Normal" if drawing.is_opaque else "Multiply")
        canvas.doForm(name)
