"""SVG, written at true size."""

import base64
from html import escape

import numpy as np

from ownhand.formats.documents.paths import UNITS, path_data, polyline
from ownhand.ink.page import Page
from ownhand.ink.pens import RULE_COLOUR, RULE_WIDTH

_ROUND = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'


def frame(page: Page, parts: list[str], transparent: bool) -> bytes:
    """A file in millimetres around `parts`, with the page's text, and its paper unless it is `transparent`."""
    size = f'width="{page.width:g}mm" height="{page.height:g}mm" viewBox="0 0 {page.width:g} {page.height:g}"'
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">',
        f"<desc>{escape(page.text, False)}</desc><metadata>Made with Ownhand</metadata>",
    ]
    if page.background and not transparent:
        picture = f"data:image/jpeg;base64,{base64.b64encode(page.background).decode()}"
        head.append(f'<image width="100%" height="100%" preserveAspectRatio="none" href="{picture}"/>')
    elif not transparent:
        head.append('<rect width="100%" height="100%" fill="#fff"/>')
    return "\n".join([*head, *parts, "</svg>\n"]).encode()


def rules(page: Page) -> list[str]:
    """The paper's rules as one path, or nothing for plain paper."""
    if not len(page.rules):
        return []
    data = " ".join("M" + polyline(rule, "%.2f %.2f", " ") for rule in page.rules.strokes)
    return [f'<path stroke="#{bytes(RULE_COLOUR).hex()}" stroke-width="{RULE_WIDTH}" d="{data}"/>']


def pen_group(page: Page) -> str:
    """Opens a group for strokes of one width."""
    return f'<g {_ROUND} stroke="#{bytes(page.pen.colour).hex()}" stroke-width="{page.pen.width:.2f}">'


def write(page: Page, transparent: bool) -> bytes:
    parts = [*rules(page), f'<g transform="scale({1 / UNITS})" {_ROUND}>']
    for marks in page.marks:
        curves = np.rint(marks.curves * UNITS)
        starts = curves[:, 0]
        relative_controls = curves[:, 1:] - curves[:, :1]
        data = path_data(starts, relative_controls, marks.fresh, "M%d %d", "c%d %d %d %d %d %d")
        colour = bytes(marks.colour).hex()
        parts.append(f'<path stroke="#{colour}" stroke-width="{marks.width * UNITS:.1f}" d="{data}"/>')
    return frame(page, [*parts, "</g>"], transparent)
