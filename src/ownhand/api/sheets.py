"""`ownhand.sheet`."""

import io
import unicodedata
from typing import Any

import numpy as np

from ownhand.errors import OptionError, check_type, one_of
from ownhand.formats.documents.pdf import POINTS, canvas_on
from ownhand.hand.builtin import built_in
from ownhand.ink import Array
from ownhand.layout.values import PAPERS
from ownhand.scripts.repertoire import can_be_taught
from ownhand.scripts.text import clean, letters_of, named
from ownhand.vision import character_sheet as boxes
from ownhand.vision.sheet import (
    FIRST_PROMPT,
    HEIGHT,
    MARKER,
    PITCH,
    PROMPT_TO_RULE,
    SENTENCES,
    WIDTH,
    SheetKind,
    marker_cells,
)

MOST_CHARACTERS = 1000  # on one sheet: 50 pages, which `learn` takes as one PDF

_INSET = 3  # mm from the side of the layout to the sentences and rules
_PROMPT_GREY = 0.2  # from 0 for black to 1 for white
_RULE_GREY = 0.72  # light enough not to be taken for ink
_RULE_WIDTH = 0.15  # mm
_MODEL_HAND = "neat"  # which shows each character
_MODEL_PEN = 0.3  # mm
_GUIDES = (0, 1, 1.9)  # x-heights above the baseline: the feet of letters, the tops of small ones and of capitals
_GUIDE_REACH = 1.3  # mm outside a box, so that the marks of two neighbours meet
_IDEOGRAPH_FONT = "STSong-Light"  # which PDF viewers supply, as they do Helvetica
_COPYING = ("Copy each sentence on the line below it, at your usual size and speed. Cross out any slip.",)
_FILLING = (
    "Write each character once in each box of its row, with a dark pen.",
    "Stand it on the lowest marks at the sides of the box.",
    "Small letters reach the middle marks, and capitals the top ones.",
    "Scribble over a slip. A box may stay empty.",
)


def sheet(paper: str = "a4", *, characters: str | None = None) -> bytes:
    """A PDF to print, fill in and photograph. `learn` knows a photo of it, and needs no transcript.

    It has sentences to copy, or else boxes in which to write each of `characters`.
    """
    size = PAPERS[one_of("paper for the sheet", paper, ("a4", "letter"))]
    check_type("characters", characters, str | None, "a string")
    out = io.BytesIO()
    canvas = canvas_on(out)
    if characters is None:
        _begin_page(canvas, size, SheetKind.SENTENCES)
        _draw_instructions(canvas, _COPYING, WIDTH / 2)
        _draw_prompts(canvas)
    else:
        for on_page in _pages_of(characters):
            _begin_page(canvas, size, SheetKind.CHARACTERS)
            _draw_instructions(canvas, _FILLING, (MARKER + boxes.CODE_PLACE[0]) / 2)
            _draw_cells(canvas, boxes.code_cells(on_page), boxes.CODE_PLACE, boxes.CODE_SIDE)
            for index, char in enumerate(on_page):
                _draw_boxes(canvas, index)
                _draw_model(canvas, index, char)
            canvas.showPage()
    canvas.save()
    return out.getvalue()


def _pages_of(characters: str) -> list[str]:
    """The different characters, in their order, a page at a time."""
    wanted = "".join(dict.fromkeys(letters_of(clean(characters))))
    if not 0 < len(wanted) <= MOST_CHARACTERS:
        raise OptionError(f"a sheet takes 1 to {MOST_CHARACTERS:,} different characters, not {len(wanted):,}")
    if refused := [char for char in wanted if not can_be_taught(char)]:
        reason = "a character must leave ink of its own and be read from left to right"
        raise OptionError(f"cannot teach {named(refused)}; {reason}")
    per_page = boxes.COLUMNS * boxes.ROWS
    return [wanted[start : start + per_page] for start in range(0, len(wanted), per_page)]


def _begin_page(canvas: Any, size: tuple[float, float], kind: SheetKind) -> None:
    """After this, lengths and font sizes are millimetres from the layout's top left. A PDF's y runs upward."""
    width, height = size
    canvas.setPageSize((width * POINTS, height * POINTS))
    canvas.scale(POINTS, POINTS)
    canvas.translate((width - WIDTH) / 2, (height + HEIGHT) / 2)
    for number, place in kind.markers.items():
        _draw_cells(canvas, marker_cells(number), place, MARKER)


def _draw_cells(canvas: Any, is_black: Array, top_left: tuple[float, float], side: float) -> None:
    """A square code. All its black cells form one path, so that no seams show between them."""
    x, y = top_left
    cell = side / len(is_black)
    black = canvas.beginPath()
    for row, column in np.argwhere(is_black).tolist():
        black.rect(x + column * cell, -y - (row + 1) * cell, cell, cell)
    canvas.drawPath(black, stroke=0, fill=1, fillMode=1)


def _draw_instructions(canvas: Any, lines: tuple[str, ...], middle: float) -> None:
    canvas.setFont("Helvetica-Bold", 4.4)
    canvas.drawCentredString(middle, -4, "Teach Ownhand your handwriting")
    canvas.setFont("Helvetica", 3.2)
    for row, line in enumerate(lines):
        canvas.drawCentredString(middle, -9.5 - 4.6 * row, line)
    canvas.drawCentredString(WIDTH / 2, 4 - HEIGHT, "Then photograph the page with all four corner marks in view.")


def _draw_boxes(canvas: Any, index: int) -> None:
    """The guides stay outside the boxes, where they cannot be taken for a stroke."""
    canvas.setLineWidth(_RULE_WIDTH)
    for box in range(boxes.BOXES + 1):
        left, top = boxes.box_corner(index, box)
        right = left + boxes.BOX_WIDTH
        if box:
            canvas.setStrokeGray(_RULE_GREY)
            canvas.rect(left, -top, boxes.BOX_WIDTH, -boxes.BOX_HEIGHT)
        canvas.setStrokeGray(_PROMPT_GREY)
        for guide in _GUIDES:
            y = guide * boxes.X_HEIGHT - top - boxes.BASELINE
            canvas.lines([(left - _GUIDE_REACH, y, left, y), (right, y, right + _GUIDE_REACH, y)])


def _draw_model(canvas: Any, index: int, char: str) -> None:
    """The name of `char`, and its shape at the right size if there is one to show."""
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont

    left, top = boxes.box_corner(index, 0)
    canvas.setFont("Helvetica", 2.3)
    canvas.drawString(left, -top - boxes.BOX_HEIGHT - 2.3, f"U+{ord(char):04X} {unicodedata.name(char, '').lower()}")
    middle, baseline = left + boxes.BOX_WIDTH / 2, -top - boxes.BASELINE
    if forms := built_in(_MODEL_HAND).spline.forms_of(char):
        canvas.setLineWidth(_MODEL_PEN)
        canvas.setLineCap(1)  # round
        for stroke in forms[0].ink.strokes:
            points = (stroke - [np.mean(forms[0].sides), 0]) * [boxes.X_HEIGHT, -boxes.X_HEIGHT] + [middle, baseline]
            canvas.lines(np.c_[points[:-1], points[1:]].tolist())
    elif char.encode("gbk", "ignore"):  # the characters that the font has
        registerFont(UnicodeCIDFont(_IDEOGRAPH_FONT))
        canvas.setFont(_IDEOGRAPH_FONT, 2 * boxes.X_HEIGHT)
        canvas.drawCentredString(middle, baseline, char)


def _draw_prompts(canvas: Any) -> None:
    canvas.setFont("Helvetica", 4)
    canvas.setFillGray(_PROMPT_GREY)
    canvas.setStrokeGray(_RULE_GREY)
    canvas.setLineWidth(_RULE_WIDTH)
    for row, sentence in enumerate(SENTENCES):
        y = FIRST_PROMPT + row * PITCH
        canvas.drawString(_INSET, -y, sentence)
        canvas.line(_INSET, -y - PROMPT_TO_RULE, WIDTH - _INSET, -y - PROMPT_TO_RULE)
