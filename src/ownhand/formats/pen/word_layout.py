"""Where the drawings of a Word document lie.

Word places ink from the top of a paragraph, and does not save where that paragraph is. So the text is flowed down the
pages here, from its sizes and spacing. Lengths are in points until they are returned.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ownhand.formats.xml import Element, attribute
from ownhand.ink import Array

_TWIPS = 20  # in a point
_EMU = 12_700  # in a point
_MILLIMETRES = 25.4 / 72  # in a point
_LINE_HEIGHT = 1.22  # ems from line to line in Word's default fonts, Calibri and Aptos
_CHARACTER_WIDTH = 0.45  # ems, on average, in those fonts
_SINGLE_SPACING = 240  # Word's units of line spacing
_MOST_STYLES = 20  # in a chain of styles that are based on each other, which may be a circle
_OFF = ("0", "false", "off")


@dataclass(frozen=True)
class _Format:
    """Of a paragraph."""

    font_size: float
    line_height: float
    before: float
    after: float
    new_page: bool


def ink_by_page(document: Element, styles: Element) -> list[list[tuple[Element, Array]]]:
    """The `contentPart` elements of each page, with the millimetres from the page's corner to each one's drawing."""
    if document.find(".//contentPart") is None:
        return []
    flow = _Flow(document, styles)
    for paragraph in document.xpath("//p[not(ancestor::p)]"):
        flow.add(paragraph)
    return [flow.pages[number] for number in sorted(flow.pages)]


class _Flow:
    """A cursor that moves through the text. `x` and `y` are measured from the margins."""

    def __init__(self, document: Element, styles: Element) -> None:
        size, margins = document.find("body/sectPr/pgSz"), document.find("body/sectPr/pgMar")
        left, top, right, bottom = (
            abs(float(attribute(margins, side, "1440"))) / _TWIPS for side in ("left", "top", "right", "bottom")
        )
        self._margin = np.array([left, top])
        self._width = max(float(attribute(size, "w", "12240")) / _TWIPS - left - right, 1)
        self._height = float(attribute(size, "h", "15840")) / _TWIPS - top - bottom

        self._styles = {attribute(style, "styleId"): style for style in styles.iter("style")}
        defaults = (style for style in self._styles.values() if attribute(style, "default") in ("1", "true"))
        usual = next((style for style in defaults if attribute(style, "type") == "paragraph"), None)
        self._usual_style = attribute(usual, "styleId")
        self._defaults = styles.findall("docDefaults/*")

        self.pages: dict[int, list[tuple[Element, Array]]] = defaultdict(list)
        self._page = 0
        self._x = self._y = self._line_height = self._space_after = 0.0
        self._paragraph_top = 0.0

    @property
    def _cursor(self) -> Array:
        """Its place from the page's corner."""
        return self._margin + np.array([self._x, self._y])

    def add(self, paragraph: Element) -> None:
        style = self._format_of(paragraph)
        if style.new_page or self._y + self._space_after + style.line_height > self._height:
            self._fresh_page()
        self._paragraph_top = self._y + self._space_after
        self._y += max(self._space_after, style.before)  # the spaces between two paragraphs overlap
        self._line_height = style.line_height
        self._add_content(paragraph, style)
        self._new_line(style)
        self._space_after = style.after
        section = paragraph.find("pPr/sectPr")
        if section is not None and attribute(section.find("type"), "val") != "continuous":
            self._fresh_page()

    def _add_content(self, parent: Element, style: _Format) -> None:
        for element in parent.iterchildren("*"):
            if element.tag == "t":
                end = self._x + len(element.text or "") * _CHARACTER_WIDTH * style.font_size
                lines, self._x = divmod(end, self._width)
                self._y += lines * style.line_height
            elif element.tag == "br" and attribute(element, "type") != "page":
                self._new_line(style)
            elif element.tag in ("br", "lastRenderedPageBreak"):
                self._fresh_page(even_if_empty=element.tag == "br")
            elif element.tag == "inline":
                self._add_inline(element, style)
            elif element.tag == "anchor":
                self._place(element, self._anchored(element))
            elif element.tag == "contentPart":
                self._place(element, self._cursor)
            elif element.tag not in ("pPr", "del", "moveFrom"):  # the last two hold what tracked changes removed
                self._add_content(element, style)

    def _add_inline(self, drawing: Element, style: _Format) -> None:
        """A drawing that stands in the line, as a character does."""
        width, height = (float(attribute(drawing.find("extent"), name, "0")) / _EMU for name in ("cx", "cy"))
        if self._x and self._x + width > self._width:
            self._new_line(style)
        if not self._x and self._y + height > self._height:
            self._fresh_page()
        self._place(drawing, self._cursor)
        self._x += width
        self._line_height = max(self._line_height, height)

    def _anchored(self, drawing: Element) -> Array:
        """The corner of a floating drawing."""
        corner = self._margin.copy()
        cursor = {"character": self._x, "paragraph": self._paragraph_top, "line": self._y}
        for axis, name in enumerate(("positionH", "positionV")):
            origin = attribute(drawing.find(name), "relativeFrom")
            if origin in ("page", "leftMargin", "topMargin"):
                corner[axis] = 0
            corner[axis] += cursor.get(origin, 0) + float(drawing.findtext(f"{name}/posOffset") or 0) / _EMU
        return corner

    def _place(self, drawing: Element, corner: Array) -> None:
        for part in drawing.iter("contentPart"):
            self.pages[self._page].append((part, corner * _MILLIMETRES))

    def _new_line(self, style: _Format) -> None:
        self._x = 0
        self._y += self._line_height
        self._line_height = style.line_height

    def _fresh_page(self, even_if_empty: bool = False) -> None:
        """Word may mark one break in several ways, so a page that has only just begun is kept."""
        if even_if_empty or self._y > 0:
            self._page += 1
            self._x = self._y = self._paragraph_top = self._space_after = 0

    def _format_of(self, paragraph: Element) -> _Format:
        """Each property comes from the paragraph, or else from its styles, or else from the document's defaults."""
        sources = [paragraph]
        name = attribute(paragraph.find("pPr/pStyle"), "val", self._usual_style)
        while name in self._styles and len(sources) < _MOST_STYLES:
            sources.append(self._styles[name])
            name = attribute(self._styles[name].find("basedOn"), "val")
        sources += self._defaults

        def inherited(path: str, key: str, default: str) -> str:
            values = (attribute(source.find(path), key) for source in sources)
            return next(filter(None, values), default)

        marked_size = attribute(paragraph.find("pPr/rPr/sz"), "val")
        font_size = float(marked_size or inherited("rPr/sz", "val", "20")) / 2  # it is given in half points
        natural = font_size * _LINE_HEIGHT
        spacing = float(inherited("pPr/spacing", "line", str(_SINGLE_SPACING)))
        heights = {"exact": spacing / _TWIPS, "atLeast": max(spacing / _TWIPS, natural)}
        line_height = heights.get(inherited("pPr/spacing", "lineRule", "auto"), natural * spacing / _SINGLE_SPACING)
        before, after = (float(inherited("pPr/spacing", side, "0")) / _TWIPS for side in ("before", "after"))
        page_break = paragraph.find("pPr/pageBreakBefore")
        new_page = page_break is not None and attribute(page_break, "val") not in _OFF
        return _Format(font_size, line_height, before, after, new_page)
