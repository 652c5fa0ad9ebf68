"""SVG at true size."""

from xml.sax.saxutils import escape

import numpy as np

from ownhand.formats.paths import UNITS, path_data
from ownhand.ink.page import Page
from ownhand.ink.pens import RULE_COLOUR, RULE_WIDTH, Colour


def _path(data: str, width: float, colour: Colour) -> str:
    return f'<path stroke="#{bytes(colour).hex()}" stroke-width="{width * UNITS:.1f}" d="{data}"/>'


def write(page: Page, transparent: bool) -> bytes:
    size = f'width="{page.width:g}mm" height="{page.height:g}mm" viewBox="0 0 {page.width:g} {page.height:g}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">',
        f"<desc>{escape(page.text)}</desc><metadata>Made with Ownhand</metadata>",
        "" if transparent else '<rect width="100%" height="100%" fill="#fff"/>',
        f'<g transform="scale({1 / UNITS})" fill="none" stroke-linecap="round" stroke-linejoin="round">',
    ]
    if len(page.rules):
        ends = np.rint(page.rules.points * UNITS).reshape(-1, 4)
        data = path_data(ends[:, :2], ends[:, 2:], np.ones(len(ends), bool), "M%d %d", "L%d %d")
        parts.append(_path(data, RULE_WIDTH, RULE_COLOUR))
    for marks in page.marks:
        curves = np.rint(marks.curves * UNITS)
        steps = (curves[:, 1:] - curves[:, :1]).reshape(-1, 4)
        parts.append(_path(path_data(curves[:, 0], steps, marks.fresh, "M%d %d", "q%d %d %d %d"), marks.width, marks.colour))
    return "\n".join([*parts, "</g></svg>\n"]).encode()
