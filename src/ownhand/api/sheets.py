"""`ownhand.sheet`."""

import io
from typing import Any

import numpy as np

from ownhand.errors import one_of
from ownhand.formats.documents.pdf import POINTS, canvas_on
from ownhand.layout.values import PAPERS
from ownhand.vision.sheet import (
    FIRST_PROMPT,
    HEIGHT,
    MARKER,
    MARKERS,
    PITCH,
    PROMPT_TO_RULE,
    SENTENCES,
    WIDTH,
    marker_cells,
)

_MARKER_CELLS = 6  # along a marker's side, with its black border
_INSET = 3  # mm from the side of the layout to the sentences and rules
_PROMPT_GREY = 0.2  # from 0 for black to 1 for white
_RULE_GREY = 0.72  # light enough not to be taken for ink
_RULE_WIDTH = 0.15  # mm


def sheet(paper: str = "a4") -> bytes:
    """A PDF to print, copy out and photograph. `learn` knows a photo of it, and needs no transcript."""
    width, height = PAPERS[one_of("paper for the sheet", paper, ("a4", "letter"))]
    out = io.BytesIO()
    canvas = canvas_on(out)
    canvas.setPageSize((width * POINTS, height * POINTS))
    # From here on, lengths and font sizes are millimetres from the layout's top left. A PDF's y runs upward.
    canvas.scale(POINTS, POINTS)
    canvas.translate((width - WIDTH) / 2, (height + HEIGHT) / 2)
    _draw_markers(canvas)
    _draw_instructions(canvas)
    _draw_prompts(canvas)
    canvas.save()
    return out.getvalue()


def _draw_markers(canvas: Any) -> None:
    """All the black cells form one path, so that no seams show between them."""
    cell = MARKER / _MARKER_CELLS
    black = canvas.beginPath()
    for number, (x, y) in MARKERS.items():
        for row, column in np.argwhere(marker_cells(number)).tolist():
            black.rect(x + column * cell, -y - (row + 1) * cell, cell, cell)
    canvas.drawPath(black, stroke=0, fill=1, fillMode=1)


def _draw_instructions(canvas: Any) -> None:
    canvas.setFont("Helvetica-Bold", 4.4)
    canvas.drawCentredString(WIDTH / 2, -4, "Teach Ownhand your handwriting")
    canvas.setFont("Helvetica", 3.2)
    canvas.drawCentredString(
        WIDTH / 2, -9.5, "Copy each sentence on the line below it, at your usual size and speed. Cross out any slip."
    )
    canvas.drawCentredString(WIDTH / 2, 4 - HEIGHT, "Then photograph the page with all four corner marks in view.")


def _draw_prompts(canvas: Any) -> None:
    canvas.setFont("Helvetica", 4)
    canvas.setFillGray(_PROMPT_GREY)
    canvas.setStrokeGray(_RULE_GREY)
    canvas.setLineWidth(_RULE_WIDTH)
    for row, sentence in enumerate(SENTENCES):
        y = FIRST_PROMPT + row * PITCH
        canvas.drawString(_INSET, -y, sentence)
        canvas.line(_INSET, -y - PROMPT_TO_RULE, WIDTH - _INSET, -y - PROMPT_TO_RULE)
