"""The font of a searchable PDF's invisible text. It holds any character, and draws each as the same plain box."""

import io
from functools import cache

from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString, PDFZCompress
from reportlab.pdfgen.canvas import Canvas

NAME = "OwnhandHidden"
ASCENT, DESCENT = 0.55, 0.2  # of the font size: how far a box reaches above and below the baseline
_EM = 1000  # font units
_MAPPINGS_IN_BLOCK = 100  # the most that a CMap allows


class HiddenFont:
    """Gives each character a code as it is first used. Every character is one em wide."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}

    def encoded(self, text: str) -> str:
        """`text` as a PDF string."""
        codes = (self._codes.setdefault(char, len(self._codes) + 1) for char in text)
        return "<" + "".join(f"{code:04X}" for code in codes) + ">"

    def embed(self, canvas: Canvas) -> None:
        """Adds the font to the document, once all text is encoded. ReportLab has no public call for this."""
        document = canvas._doc
        ascent, descent = round(ASCENT * _EM), -round(DESCENT * _EM)
        descriptor = {
            "Type": PDFName("FontDescriptor"),
            "FontName": PDFName(NAME),
            "Flags": 4,  # symbolic
            "FontBBox": PDFArray([0, descent, _EM, ascent]),
            "Ascent": ascent,
            "Descent": descent,
            "CapHeight": ascent,
            "ItalicAngle": 0,
            "StemV": 80,
            "FontFile2": _stream(_truetype(), Length1=len(_truetype())),
        }
        collection = {"Registry": PDFString("Adobe"), "Ordering": PDFString("Identity"), "Supplement": 0}
        glyphs = {
            "Type": PDFName("Font"),
            "Subtype": PDFName("CIDFontType2"),
            "BaseFont": PDFName(NAME),
            "CIDSystemInfo": PDFDictionary(collection),
            "FontDescriptor": document.Reference(PDFDictionary(descriptor)),
            "DW": _EM,
            "CIDToGIDMap": _stream(b"\0\1" * (len(self._codes) + 1)),
        }
        font = {
            "Type": PDFName("Font"),
            "Subtype": PDFName("Type0"),
            "BaseFont": PDFName(NAME),
            "Encoding": PDFName("Identity-H"),
            "DescendantFonts": PDFArray([document.Reference(PDFDictionary(glyphs))]),
            "ToUnicode": _stream(self._to_unicode()),
        }
        document.idToObject["BasicFonts"].dict[NAME] = document.Reference(PDFDictionary(font))

    def _to_unicode(self) -> bytes:
        """The CMap from codes back to characters: section 9.10.3 of ISO 32000."""
        mappings = [f"<{code:04X}> <{char.encode('utf-16-be').hex()}>" for char, code in self._codes.items()]
        lines = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <FFFF> endcodespacerange",
        ]
        for start in range(0, len(mappings), _MAPPINGS_IN_BLOCK):
            block = mappings[start : start + _MAPPINGS_IN_BLOCK]
            lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
        lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
        return "\n".join(lines).encode()


def _stream(content: bytes, **entries: int) -> PDFStream:
    return PDFStream(PDFDictionary(entries), content, filters=[PDFZCompress])


@cache
def _truetype() -> bytes:
    """A font whose one glyph is a box. PDFium passes over text whose glyphs are empty."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    ascent, descent = round(ASCENT * _EM), -round(DESCENT * _EM)
    pen = TTGlyphPen(None)
    pen.moveTo((0, descent))
    for corner in ((0, ascent), (_EM, ascent), (_EM, descent)):
        pen.lineTo(corner)
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "box": pen.glyph()}

    builder = FontBuilder(_EM)
    builder.updateHead(created=0, modified=0)  # so that the same reading gives the same bytes
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (_EM, 0)))
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupNameTable({"familyName": NAME, "styleName": "Regular"})
    builder.setupPost()
    out = io.BytesIO()
    builder.save(out)
    return out.getvalue()
