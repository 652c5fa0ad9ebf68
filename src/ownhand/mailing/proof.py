"""A proof of a merge: a thumbnail of every page, with its row. Lengths are in millimetres."""

import io
import math
from collections.abc import Iterator, Sequence
from statistics import median_high

from PIL import Image

from ownhand.formats.documents import pdf
from ownhand.formats.pictures import pdfium
from ownhand.ink.page import Page
from ownhand.mailing.tally import Outcome

_SHEET = (210, 279)  # as wide as A4 and as high as Letter, so that it prints on both
_MARGIN = 10
_GAP = 4
_COLUMNS = 3
_TALLEST = 78  # a thumbnail, so that a sheet holds three rows of upright pages
_CAPTION_HEIGHT = 4
_CAPTION_POINTS = 8
_THUMBNAIL_PIXELS = 640  # along the longer side: enough to read a card when the proof is enlarged
_THUMBNAIL_QUALITY = 60  # of JPEG's 100
_FRAME_GREY = 0.6
_FRAME_WIDTH = 0.1
_PLAIN = (0, 0, 0)
_NOTABLE = (0.75, 0.1, 0)  # the caption of a row that stands out
_NOTABLE_SHRINKING = 0.85  # of the usual size, below which a row stands out


def thumbnails_of(pages: Sequence[Page]) -> tuple[bytes, ...]:
    """A small JPEG of each page."""
    document = pdf.write(list(pages))
    thumbnails = []
    for index, page in enumerate(pages):
        scale = _THUMBNAIL_PIXELS / (max(page.width, page.height) * pdf.POINTS)
        jpeg = io.BytesIO()
        Image.fromarray(pdfium.render(document, index, scale)).save(jpeg, "JPEG", quality=_THUMBNAIL_QUALITY)
        thumbnails.append(jpeg.getvalue())
    return tuple(thumbnails)


def proof_sheets(outcomes: Sequence[Outcome]) -> bytes:
    """A PDF of the thumbnails of one or more letters."""
    from reportlab.lib.utils import ImageReader

    sheet_width, sheet_height = _SHEET
    column_pitch = (sheet_width - 2 * _MARGIN + _GAP) / _COLUMNS
    pixels_wide, pixels_high = Image.open(io.BytesIO(outcomes[0].thumbnails[0])).size
    width = column_pitch - _GAP
    height = min(width * pixels_high / pixels_wide, _TALLEST)
    row_pitch = height + _CAPTION_HEIGHT + _GAP
    per_sheet = _COLUMNS * int((sheet_height - 2 * _MARGIN + _GAP) / row_pitch)

    canvas = pdf.canvas_on(io.BytesIO())
    canvas.setPageSize((sheet_width * pdf.POINTS, sheet_height * pdf.POINTS))
    for index, (thumbnail, caption, is_notable) in enumerate(_captioned(outcomes)):
        if index % per_sheet == 0:
            if index:
                canvas.showPage()
            canvas.scale(pdf.POINTS, pdf.POINTS)
            canvas.setFontSize(_CAPTION_POINTS / pdf.POINTS)
            canvas.setStrokeGray(_FRAME_GREY)
            canvas.setLineWidth(_FRAME_WIDTH)
        row, column = divmod(index % per_sheet, _COLUMNS)
        left = _MARGIN + column * column_pitch
        bottom = sheet_height - _MARGIN - row * row_pitch - height  # PDF's y runs upward
        picture = ImageReader(io.BytesIO(thumbnail))
        canvas.drawImage(picture, left, bottom, width, height, preserveAspectRatio=True, anchor="sw", showBoundary=True)
        canvas.setFillColorRGB(*(_NOTABLE if is_notable else _PLAIN))
        canvas.drawString(left, bottom - _CAPTION_HEIGHT, caption)
    return canvas.getpdfdata()


def _captioned(outcomes: Sequence[Outcome]) -> Iterator[tuple[bytes, str, bool]]:
    """Each thumbnail, its caption, and whether its row differs from the rest."""
    fewest_pages = min(outcome.page_count for outcome in outcomes)
    sizes = [outcome.shrunk_to or math.inf for outcome in outcomes]
    notable_size = _NOTABLE_SHRINKING * median_high(sizes)
    for outcome, size in zip(outcomes, sizes):
        is_notable = size < notable_size or outcome.page_count > fewest_pages
        for number, thumbnail in enumerate(outcome.thumbnails, 1):
            page = f", page {number} of {outcome.page_count}" if outcome.page_count > 1 else ""
            shrinking = f", shrunk to {outcome.shrunk_to:.1f} mm" if outcome.shrunk_to else ""
            yield thumbnail, f"Row {outcome.row}{page}{shrinking}", is_notable
