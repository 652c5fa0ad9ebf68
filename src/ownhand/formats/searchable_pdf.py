"""A PDF of the pages as they look, the right way up, over text that can be searched and copied."""

import io
from collections.abc import Iterable

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from ownhand.formats.image import Picture
from ownhand.formats.pdf import POINTS, canvas_on
from ownhand.formats.text_layer import Box, ReadPage
from ownhand.ink import Ink
from ownhand.ink.page import A4_LENGTH

_FONT = "Helvetica"  # every viewer has it, and it has all that the recogniser can read
_INVISIBLE = 3


def write(pages: Iterable[tuple[ReadPage, Ink | Picture]]) -> bytes:
    canvas = canvas_on(out := io.BytesIO())
    for page, look in pages:
        size = np.subtract(page.box[2:], page.box[:2])
        scale = 72 / look.dpi if isinstance(look, Picture) and look.dpi else A4_LENGTH * POINTS / size.max()
        width, height = (scale * size[:: -1 if page.turns % 2 else 1]).tolist()
        canvas.setPageSize((width, height))
        if isinstance(look, Picture):
            Image.fromarray(np.rot90(look.pixels, page.turns)).save(jpeg := io.BytesIO(), "JPEG", quality=85)
            canvas.drawImage(ImageReader(io.BytesIO(jpeg.getvalue())), 0, 0, width, height)
        else:
            _draw(canvas, look.at((look.points - page.box[:2]) * [scale, -scale] + [0, height]))
        for line in page.lines:
            boxes = np.array([_upright(word.box, page) for word in line.words]) * scale
            _type(canvas, [word.text for word in line.words], boxes, height)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def _upright(box: Box, page: ReadPage) -> Box:
    left, top, right, bottom = np.subtract(box, page.box[:2] * 2).tolist()
    width, height = page.box[2] - page.box[0], page.box[3] - page.box[1]
    for _ in range(page.turns):
        left, top, right, bottom, width, height = top, width - right, bottom, width - left, height, width
    return left, top, right, bottom


def _draw(canvas: Canvas, ink: Ink) -> None:
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    path = canvas.beginPath()
    for stroke in ink.strokes:
        path.moveTo(*stroke[0].tolist())
        for point in stroke.tolist():
            path.lineTo(*point)
    canvas.drawPath(path)


def _type(canvas: Canvas, words: list[str], boxes: np.ndarray, height: float) -> None:
    """One level line. Each word is stretched up to the next, or a viewer would take a wide gap for a column."""
    size = max(0.55 * float(np.median(boxes[:, 3] - boxes[:, 1])), 1)
    baseline = height - float(boxes[:, 1::2].mean()) - 0.3 * size
    text, left = canvas.beginText(), float(boxes[0, 0])
    text.setTextRenderMode(_INVISIBLE)
    text.setFont(_FONT, size)
    for word, reach in zip(words, [*boxes[1:, 0].tolist(), float(boxes[-1, 2]) + 0.35 * size]):
        wide = max(reach - left - 0.35 * size, 0.25 * size * len(word))
        text.setTextOrigin(left, baseline)
        text.setHorizScale(100 * wide / canvas.stringWidth(word, _FONT, size))
        text.textOut(word)
        text.setHorizScale(100)
        text.textOut(" ")
        left += wide + 0.35 * size
    canvas.drawText(text)
