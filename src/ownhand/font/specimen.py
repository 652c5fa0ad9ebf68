"""A page that shows a font with its features on and off."""

import base64
import io
import string
from html import escape

import numpy as np
import uharfbuzz
from fontTools.pens.basePen import BasePen
from fontTools.pens.transformPen import TransformPen
from reportlab.pdfgen.pathobject import PDFPathObject

from ownhand.font.line_box import EM
from ownhand.formats.documents import png
from ownhand.formats.documents.pdf import canvas_on

PROSE = (
    "The quick brown fox jumps over the lazy dog.",
    "Every brown owl met the little bookkeeper at 5.30,",
    "and said: “Well, it's a déjà vu, señor!”",
)
CHARACTERS = (
    string.ascii_lowercase,
    string.ascii_uppercase,
    "0123456789 àéîöüçñßæœø €£$ &@#%+-=()?!",
    "αβγδεπω ΔΣΩ бвгджя БЖЯ ½ ± ≤ ≠ → ∞ √ ∫ ✓",
)
_SIZE = 30  # points
_DPI = 120

Point = tuple[float, float]


def html(name: str, ttf: bytes) -> bytes:
    """One file, with the font inside it and text that can be typed over."""
    prose = escape(" ".join(PROSE))
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="generator" content="Ownhand"><title>{escape(name)}</title>
<style>
@font-face {{ font-family: hand; src: url(data:font/ttf;base64,{base64.b64encode(ttf).decode()}) }}
body {{ max-width: 52rem; margin: auto; padding: 1rem; font-family: system-ui; color: #555; background: #fdfbf6 }}
h2 {{ font-size: 1rem; font-weight: 500 }}
h1, p {{ font: 2rem hand; color: #182a7a; overflow-wrap: anywhere }}
.off {{ font-feature-settings: "calt" 0, "kern" 0 }}
</style>
<h1>{escape(name)}</h1>
<h2>With contextual alternates. Click to type your own words.</h2><p contenteditable spellcheck="false">{prose}</p>
<h2>With every feature off</h2><p class="off" contenteditable spellcheck="false">{prose}</p>
<h2>Characters</h2><p>{"<br>".join(map(escape, CHARACTERS))}</p>
</html>
""".encode()


def picture(ttf: bytes) -> bytes:
    """The prose with features on, then off, then the characters, as a PNG."""
    font = uharfbuzz.Font(uharfbuzz.Face(ttf))
    extents = font.get_font_extents("ltr")
    pitch = extents.ascender - extents.descender + extents.line_gap
    rows = []
    for lines, with_features in ((PROSE, True), (PROSE, False), (CHARACTERS, True)):
        rows += [_shape(font, line, with_features) for line in (*lines, "")]
    width = max(places[-1] for _, places in rows) + EM
    height = (len(rows) + 0.5) * pitch

    pdf = io.BytesIO()
    canvas = canvas_on(pdf)
    canvas.setPageSize((width * _SIZE / EM, height * _SIZE / EM))
    canvas.scale(_SIZE / EM, _SIZE / EM)
    canvas.setFillColorRGB(0.09, 0.16, 0.48)
    for row, (glyphs, places) in enumerate(rows):
        baseline = (len(rows) - row - 0.7) * pitch
        for glyph, x in zip(glyphs, places):
            pen = _PathPen(canvas.beginPath())
            font.draw_glyph_with_pen(glyph, TransformPen(pen, (1, 0, 0, 1, x, baseline)))
            canvas.drawPath(pen.path, stroke=0, fill=1, fillMode=1)
    canvas.save()
    return png.of_pdf(pdf.getvalue(), _DPI, transparent=False)


def _shape(font: uharfbuzz.Font, line: str, with_features: bool) -> tuple[list[int], list[int]]:
    """The glyph ids of `line`, and the x of each and of the line's end, in font units after a margin of one em."""
    text = uharfbuzz.Buffer()
    text.add_str(line + " ")
    text.guess_segment_properties()
    uharfbuzz.shape(font, text, {"calt": with_features, "kern": with_features})
    advances = [position.x_advance for position in text.glyph_positions]
    return [glyph.codepoint for glyph in text.glyph_infos], np.cumsum([EM, *advances]).tolist()


class _PathPen(BasePen):
    def __init__(self, path: PDFPathObject) -> None:
        super().__init__()
        self.path = path

    def _moveTo(self, point: Point) -> None:
        self.path.moveTo(*point)

    def _lineTo(self, point: Point) -> None:
        self.path.lineTo(*point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self.path.curveTo(*first, *second, *end)
