"""A PDF of the pages as they look, the right way up, over text that can be searched and copied.

PDFium takes text in the order of the file. Poppler works the order out from where the words lie, and follows only level
lines. So a tilted page is set straight, and its text is typed as level lines of one size, with no wide gaps.
"""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from ownhand.formats.documents import hidden_font
from ownhand.formats.documents.pdf import POINTS, canvas_on
from ownhand.formats.documents.text_layer import ReadLine, ReadPage, corners_of
from ownhand.formats.pictures.image import JPEG_SIDE, Picture
from ownhand.ink import Array, Ink
from ownhand.ink.page import A4_LENGTH
from ownhand.ink.rows import Fragment, tilt_of, turning

_INVISIBLE = 3  # PDF's text rendering mode
_MOST_DRIFT = 1.0  # line heights that a line may climb or sink, end to end, before its page is set straight
_FONT_SIZE = 1.33  # line heights, so that the font's boxes are as high as the writing
# These are in font sizes, and follow the rules of the two readers.
_LEAST_LEADING = 0.77  # PDFium joins lines that are under 0.75 apart
_WIDEST_AT_ENDS = 1.4  # PDFium mixes two lines that are closer than half the width of the characters where they meet
_NARROWEST = 0.11  # poppler takes a character under 0.1 wide for an overprint
_SPACE = 0.16  # poppler may join words that are under 0.15 apart
_LETTER_SPACE = 0.42  # poppler takes a line of single characters under 0.4 apart for one spaced-out word


@dataclass(frozen=True)
class _Line:
    """A level line on the upright page, in points with y downward. `starts` holds each word's, and then its end."""

    words: list[str]
    starts: Array
    middle: float
    height: float


def write(pages: Iterable[tuple[ReadPage, Ink | Picture]]) -> bytes:
    out = io.BytesIO()
    canvas, font = canvas_on(out), hidden_font.HiddenFont()
    for page, look in pages:
        placing, tilt = _placing(page, look)
        corners = corners_of(page.box) @ placing
        origin = corners.min(0)
        width, height = np.ptp(corners, axis=0).tolist()
        canvas.setPageSize((width, height))
        if isinstance(look, Picture):
            _show(canvas, look, (corners - origin) * [1, -1] + [0, height])
        else:
            _draw(canvas, look.at((look.points @ placing - origin) * [1, -1] + [0, height]))
        lines = [_levelled(line, placing, origin, tilt) for line in page.lines if line.text]
        if lines:
            canvas.addLiteral(_typed(lines, font, width, height))
        canvas.showPage()
    font.embed(canvas)
    canvas.save()
    return out.getvalue()


def _placing(page: ReadPage, look: Ink | Picture) -> tuple[Array, float]:
    """The matrix from the page's units to upright points, and the tilt in radians that it takes out."""
    stretch = np.diag(look.stretch) if isinstance(look, Picture) else np.eye(2)
    if isinstance(look, Picture) and look.dpi:
        scale = 72 / look.dpi
    else:
        scale = A4_LENGTH * POINTS / np.ptp(corners_of(page.box) @ stretch, axis=0).max()
    upright = scale * stretch @ np.diag([-1 if page.mirrored else 1, 1]) @ turning(page.turns * np.pi / 2).round()
    runs = [
        Fragment(np.array(line.baseline) @ upright, _height_of(line, upright)) for line in page.lines if line.baseline
    ]
    tilt = tilt_of(runs)
    drift = max(((run.right - run.left) / run.height for run in runs), default=0) * abs(np.tan(tilt))
    return (upright @ turning(tilt), tilt) if drift > _MOST_DRIFT else (upright, 0.0)


def _height_of(line: ReadLine, placing: Array) -> float:
    outline = np.array(line.outline) @ placing
    return max(float(np.hypot(*(outline[0] - outline[-1]))), 1e-3)


def _show(canvas: Canvas, picture: Picture, corners: Array) -> None:
    """Lays the picture between `corners`, which are in the order of `corners_of`."""
    image = Image.fromarray(picture.pixels)
    image.thumbnail((JPEG_SIDE, JPEG_SIDE))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=85)
    top_left, _, bottom_right, bottom_left = corners
    canvas.saveState()
    canvas.transform(*(bottom_right - bottom_left).tolist(), *(top_left - bottom_left).tolist(), *bottom_left.tolist())
    canvas.drawImage(ImageReader(io.BytesIO(jpeg.getvalue())), 0, 0, 1, 1)
    canvas.restoreState()


def _draw(canvas: Canvas, ink: Ink) -> None:
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    path = canvas.beginPath()
    for stroke in ink.strokes:
        path.moveTo(*stroke[0].tolist())
        for point in stroke.tolist():
            path.lineTo(*point)
    canvas.drawPath(path)


def _levelled(line: ReadLine, placing: Array, origin: Array, tilt: float) -> _Line:
    height = _height_of(line, placing)
    words = [word for word in line.words if word.text]
    boxes = np.array([corners_of(word.box) for word in words]) @ placing - origin
    middles = boxes.mean(1)
    # A tilted word's box is larger than the word, and grows again when it is turned.
    widths = np.maximum(np.ptp(boxes[..., 0], axis=1) - height * abs(np.sin(2 * tilt)), 0)
    starts = np.append(middles[:, 0] - widths / 2, middles[-1, 0] + widths[-1] / 2)
    return _Line([word.text for word in words], starts, float(middles[:, 1].mean()), height)


def _typed(lines: list[_Line], font: hidden_font.HiddenFont, width: float, height: float) -> str:
    """The PDF operators that type `lines` on a page of that size."""
    size = _font_size(lines)
    operators = [f"BT {_INVISIBLE} Tr /{hidden_font.NAME} 1 Tf"]
    for line, baseline in zip(lines, _baselines(lines, size, height)):
        texts, advances, line_size = _pieces(line, size)
        widths = advances * [len(text) for text in texts]
        squeeze = min(width / widths.sum(), 1)  # readers drop whatever lies off the page
        left = float(np.clip(line.starts[0], 0, width - squeeze * widths.sum()))
        for text, advance in zip(texts, squeeze * advances):
            matrix = f"{advance:.5f} 0 0 {line_size:.5f} {left:.5f} {height - baseline:.5f}"
            operators.append(f"{matrix} Tm {font.encoded(text)} Tj")
            left += advance * len(text)
    return "\n".join([*operators, "ET"])


def _font_size(lines: list[_Line]) -> float:
    """One size for the page, since poppler parts paragraphs where the size changes. Close lines need a smaller one."""
    height = float(np.median([line.height for line in lines]))
    drops = [line.middle - before.middle for before, line in pairwise(lines)]
    pitches = [drop for drop in drops if drop > height / 2]
    return min(_FONT_SIZE * height, float(np.median(pitches)) if pitches else np.inf)


def _baselines(lines: list[_Line], size: float, page_height: float) -> list[float]:
    """Within a column, each lies clearly below the one before, and all are on the page."""
    leading = _LEAST_LEADING * size
    baselines = [line.middle + size * (hidden_font.ASCENT - hidden_font.DESCENT) / 2 for line in lines]
    following = [index for index in range(1, len(lines)) if lines[index].middle > lines[index - 1].middle - leading]
    for index in following:
        baselines[index] = max(baselines[index], baselines[index - 1] + leading)
    baselines = [min(baseline, page_height - hidden_font.DESCENT * size) for baseline in baselines]
    for index in reversed(following):
        baselines[index - 1] = min(baselines[index - 1], baselines[index] - leading)
    return baselines


def _pieces(line: _Line, size: float) -> tuple[list[str], Array, float]:
    """The line's words and spaces, the width of a character in each, and the font size, which is less for small print.

    Each word is stretched up to the next, or a wide gap would be taken for a column.
    """
    room = float(np.ptp(line.starts)) / len(" ".join(line.words))
    size = float(np.clip(room / _SPACE, size / 10, size))
    space = size * (_SPACE if max(map(len, line.words)) > 1 else _LETTER_SPACE)
    texts, advances, left = [], [], float(line.starts[0])
    for index, word in enumerate(line.words):
        is_last = index == len(line.words) - 1
        reach = line.starts[index + 1] - (0 if is_last else space)
        advance = max((reach - left) / max(len(word), 1), _NARROWEST * size)
        if is_last or index == 0:
            advance = min(advance, _WIDEST_AT_ENDS * size)
        texts += [word, " "]
        advances += [advance, space]
        left += advance * len(word) + space
    return texts[:-1], np.array(advances[:-1]), size
