"""One pen's drawing as a PDF form. Its coordinates are UNITS from the top left of the page.

The form is a transparency group. Its curves cover each other, palest first, and then the whole multiplies the paper.
If each curve multiplied by itself, every overlap of their round ends would be a dark bead.
"""

import zlib
from typing import Any

import numpy as np
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream

from ownhand.formats.documents.paths import UNITS, path_data, polyline
from ownhand.formats.documents.tooth import TILE, specks_of
from ownhand.ink.drawing import Drawing, Marks

# `m` moves, `y` is a cubic curve whose second control point is its end, and `S` strokes the path so far.
_CURVE = "S ", " ", " m ", " ", " ", " ", " y\n"
_ROUND_ENDS = b"1 J 1 j\n"


class _SelfFreeingStream(PDFStream):
    """ReportLab would hold every page as text, spend most of our time compressing it hard, and then keep two copies."""

    def __init__(self, entries: dict[str, Any], content: bytes) -> None:
        packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)  # coordinates hardly repeat, so a search is wasted
        packed = packer.compress(content) + packer.flush()
        super().__init__(PDFDictionary(entries | {"Filter": PDFName("FlateDecode")}), packed)

    def format(self, document: object) -> bytes:
        formatted = super().format(document)
        self.content = b""
        return formatted


def form_of(drawing: Drawing, tooth: object | None) -> PDFStream:
    """`tooth` refers to the pattern that `tooth_pattern` gave for the drawing's pen, if that has any."""
    left, top, right, bottom = (round(side * UNITS) for side in drawing.bounds)
    nib = b"%.5f %.5f %.5f %.5f 0 0 cm\n" % tuple(drawing.nib.T.ravel())
    content = [b"q ", nib, _ROUND_ENDS, *map(_stroked, drawing.marks), b"Q\n"]
    resources = {}
    if tooth:
        resources["Pattern"] = PDFDictionary({"Tooth": tooth})
        content.append(b"/Pattern cs /Tooth scn %d %d %d %d re f\n" % (left, top, right - left, bottom - top))
    entries = {
        "Type": PDFName("XObject"),
        "Subtype": PDFName("Form"),
        "BBox": PDFArray([left, top, right, bottom]),
        "Group": PDFDictionary({"S": PDFName("Transparency"), "I": "true", "CS": PDFName("DeviceRGB")}),
        "Resources": PDFDictionary(resources),
    }
    return _SelfFreeingStream(entries, b"".join(content))


def _stroked(marks: Marks) -> bytes:
    red, green, blue = (part / 255 for part in marks.colour)
    numbers = np.rint(marks.curves * UNITS).astype(np.int32).reshape(-1, 6)
    data = path_data(numbers, marks.fresh, _CURVE).removeprefix(b"S ")
    return b"%.3f %.3f %.3f RG %.1f w\n%bS\n" % (red, green, blue, marks.width * UNITS, data)


def tooth_pattern(tooth: float) -> PDFStream:
    """A tiling pattern of white specks. They are filled, since viewers widen any stroke to a whole pixel."""
    content = "1 g\n"
    opacities = {}
    for index, specks in enumerate(specks_of(tooth)):
        opacities[f"Layer{index}"] = PDFDictionary({"ca": specks.opacity})
        squares = polyline(specks.corners, f"%d %d {specks.side} {specks.side} re", " ")
        content += f"/Layer{index} gs {squares} f\n"
    entries = {
        "Type": PDFName("Pattern"),
        "PatternType": 1,  # tiling
        "PaintType": 1,  # with colours of its own
        "TilingType": 1,  # at a constant spacing
        "BBox": PDFArray([0, 0, TILE, TILE]),
        "XStep": TILE,
        "YStep": TILE,
        "Resources": PDFDictionary({"ExtGState": PDFDictionary(opacities)}),
    }
    return _SelfFreeingStream(entries, content.encode())
