"""`ownhand.sheet`."""

import io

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


def sheet(paper: str = "a4") -> bytes:
    """A PDF to print, copy out and photograph. `learn` knows a photo of it, and needs no transcript."""
    width, height = PAPERS[one_of("paper for the sheet", paper, ("a4", "letter"))]
    canvas = canvas_on(out := io.BytesIO())
    canvas.setPageSize((width * POINTS, height * POINTS))
    canvas.scale(POINTS, POINTS)
    canvas.translate((width - WIDTH) / 2, (height + HEIGHT) / 2)
    cell, black = MARKER / 6, canvas.beginPath()
    for number, (x, y) in MARKERS.items():
        for row, column in np.argwhere(marker_cells(number)).tolist():
            black.rect(x + column * cell, -y - (row + 1) * cell, cell, cell)
    canvas.drawPath(black, stroke=0, fill=1, fillMode=1)
    canvas.setFont("Helvetica-Bold", 4.4)
    canvas.drawCentredString(WIDTH / 2, -4, "Teach Ownhand your handwriting")
    canvas.setFont("Helvetica", 3.2)
    canvas.drawCentredString(
        WIDTH / 2, -9.5, "Copy each sentence on the line below it, at your usual size and speed. Cross out any slip."
    )
    canvas.drawCentredString(WIDTH / 2, 4 - HEIGHT, "Then photograph the page with all four corner marks in view.")
    canvas.setFont("Helvetica", 4)
    canvas.setFillGray(0.2)
    canvas.setStrokeGray(0.72)
    canvas.setLineWidth(0.15)
    for row, sentence in enumerate(SENTENCES):
        y = FIRST_PROMPT + row * PITCH
        canvas.drawString(3, -y, sentence)
        canvas.line(3, -y - PROMPT_TO_RULE, WIDTH - 3, -y - PROMPT_TO_RULE)
    canvas.save()
    return out.getvalue()
