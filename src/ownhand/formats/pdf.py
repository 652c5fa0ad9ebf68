"""PDF: read as pictures of its pages, and written as curves."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ownhand.errors import FileError
from ownhand.formats.image import Picture
from ownhand.formats.limits import at_most
from ownhand.formats.paths import UNITS, path_data
from ownhand.ink.page import Page
from ownhand.ink.pens import RULE_COLOUR, RULE_WIDTH

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

POINTS = 72 / 25.4  # for each millimetre
_LONGEST_SIDE = 2600  # pixels at which a page is read: 220 dpi for A4


def read(data: bytes, most: int) -> Iterator[Picture]:
    """Each page, the way up that a viewer shows it."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            at_most(len(document), most, "pages")
            for page in document:
                width, height = page.get_size()
                scale = min(
                    max(_LONGEST_SIDE / max(width, height), 200 / min(width, height)), 20000 / max(width, height)
                )
                yield Picture(np.asarray(page.render(scale).to_pil().convert("RGB")), dpi=72 * scale)
                page.close()
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise FileError("the PDF is locked; save a copy without its password") from error
        raise FileError("the PDF is damaged or cut short; save or copy it again") from error


def canvas_on(out: io.BytesIO) -> "Canvas":
    """A PDF that names Ownhand as its producer, and no date, so that the same pages give the same bytes."""
    from reportlab import rl_config
    from reportlab.pdfgen.canvas import Canvas

    rl_config.useA85 = 0  # a quarter smaller, and far quicker
    canvas = Canvas(out, invariant=True)
    canvas.setProducer("Ownhand")
    canvas.setCreator("Ownhand")
    for blank in (canvas.setTitle, canvas.setAuthor, canvas.setSubject):
        blank("")
    return canvas


def joined(documents: Iterable[bytes]) -> bytes:
    """Our own PDFs, one after another."""
    import pypdfium2

    parts = map(pypdfium2.PdfDocument, documents)
    with next(parts) as whole:
        for part in parts:
            with part:
                whole.import_pages(part)
        whole.save(out := io.BytesIO())
    body, mark, trailer = out.getvalue().rpartition(b"/ID")
    return body + mark + re.sub(rb"<[0-9A-Fa-f]{32}>", b"<%032x>" % zlib.crc32(body), trailer)  # PDFium's is random


def write(pages: list[Page]) -> bytes:
    from reportlab.lib.utils import ImageReader

    canvas = canvas_on(io.BytesIO())
    for page in pages:
        canvas.setPageSize((page.width * POINTS, page.height * POINTS))
        if page.background:
            canvas.drawImage(ImageReader(io.BytesIO(page.background)), 0, 0, page.width * POINTS, page.height * POINTS)
        canvas.transform(POINTS / UNITS, 0, 0, -POINTS / UNITS, 0, page.height * POINTS)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)
        canvas.setStrokeColorRGB(*(part / 255 for part in RULE_COLOUR))
        canvas.setLineWidth(RULE_WIDTH * UNITS)
        if len(page.rules):
            canvas.lines((page.rules.points * UNITS).reshape(-1, 4).tolist())
        for marks in page.marks:
            canvas.setStrokeColorRGB(*(part / 255 for part in marks.colour))
            canvas.setLineWidth(marks.width * UNITS)
            curves = np.rint(marks.curves * UNITS)
            data = path_data(curves[:, 0], curves[:, 1:], marks.fresh, "S %d %d m\n", "%d %d %d %d %d %d c\n")
            canvas.addLiteral(data.removeprefix("S ") + "S")
        canvas.showPage()
        _pack_last_page(canvas)
    return canvas.getpdfdata()


def _pack_last_page(canvas: "Canvas") -> None:
    """ReportLab would hold every page as text, spend most of our time compressing it hard, and then keep two copies."""
    from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFStream

    class Once(PDFStream):
        def format(self, document: object) -> bytes:
            formatted, self.content = super().format(document), b""
            return formatted

    page = canvas._doc.Pages[-1]
    packed = zlib.compress(page.stream.encode("latin-1"), 2)
    page.Contents, page.stream = Once(PDFDictionary({"Filter": PDFName("FlateDecode")}), packed), None
