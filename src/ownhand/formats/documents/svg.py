"""SVG, written at true size."""

import base64
from html import escape
from itertools import groupby

import numpy as np

from ownhand.formats.documents.paths import UNITS, path_data, polyline
from ownhand.formats.documents.tooth import TILE, specks_of
from ownhand.ink.drawing import Drawing, Marks
from ownhand.ink.page import Page
from ownhand.ink.pens import Colour, Pen

_LAYER = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" inkscape:groupmode="layer"'
_ROUND = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
_CURVE = "m", " ", "q", " ", " ", " ", " "  # a relative move, and a relative quadratic curve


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
    """What is printed on the paper, as a path for each colour."""
    paths = []
    for lines, colour, width in page.printing:
        data = polyline(lines.reshape(-1, 4), "M%.2f %.2f %.2f %.2f", " ")
        paths.append(f'<path stroke="#{bytes(colour).hex()}" stroke-width="{width}" {_ROUND} d="{data}"/>')
    return paths


def pen_groups(page: Page, paths: list[str]) -> list[str]:
    """`paths`, one for each stroke of the page's ink, in a group of one width for each colour.

    Several groups are numbered layers, which a plotter's software can draw one at a time.
    """
    by_colour: dict[Colour, tuple[Pen, list[str]]] = {}
    for pen, path in zip(page.stroke_pens, paths, strict=True):
        by_colour.setdefault(pen.colour, (pen, []))[1].append(path)
    parts = []
    for number, (pen, members) in enumerate(by_colour.values(), 1):
        colour = f"#{bytes(pen.colour).hex()}"
        layer = f' {_LAYER} inkscape:label="{number} {colour}"' if len(by_colour) > 1 else ""
        look = f'{_ROUND}{_blending(page.is_covered_by(pen))} stroke="{colour}" stroke-width="{pen.width:.2f}"'
        parts += [f"<g{layer} {look}>", *members, "</g>"]
    return parts


def write(page: Page, transparent: bool) -> bytes:
    drawings = page.drawings
    teeth = dict.fromkeys(drawing.tooth for drawing in drawings if drawing.tooth)
    masks = [f"<defs>{_tooth_mask(tooth)}</defs>" for tooth in teeth]
    return frame(page, [*masks, *rules(page), *map(_group_of, drawings)], transparent)


def _blending(is_opaque: bool) -> str:
    """The attribute that has a group's curves cover each other, and then multiply the paper as one."""
    return "" if is_opaque else ' style="mix-blend-mode:multiply"'


def _group_of(drawing: Drawing) -> str:
    mask = f' mask="url(#{_tooth_id(drawing.tooth)})"' if drawing.tooth else ""
    nib = " ".join(f"{entry / UNITS:.5g}" for entry in drawing.nib.T.ravel())
    parts = [f'<g{_blending(drawing.is_opaque)}{mask}><g transform="matrix({nib} 0 0)" {_ROUND}>']
    for colour, of_colour in groupby(drawing.marks, lambda marks: marks.colour):
        parts.append(f'<g stroke="#{bytes(colour).hex()}">{"".join(map(_path_of, of_colour))}</g>')
    return "\n".join([*parts, "</g></g>"])


def _path_of(marks: Marks) -> str:
    curves = np.rint(marks.curves * UNITS).astype(np.int32)
    moves = curves[:, 0].copy()
    moves[1:] -= curves[:-1, 2]
    numbers = np.c_[moves, (curves[:, 1:] - curves[:, :1]).reshape(-1, 4)]
    data = path_data(numbers, marks.fresh | moves.any(1), _CURVE).replace(b" -", b"-").replace(b" m", b"m")
    return f'<path stroke-width="{marks.width * UNITS:.3g}" d="{data.decode().rstrip()}"/>'


def _tooth_id(tooth: float) -> str:
    """Equal ids mean equal masks, so several of our files can stand in one web page."""
    return f"tooth{round(1000 * tooth)}"


def _tooth_mask(tooth: float) -> str:
    """A mask, since white specks would show on any paper but white."""
    name = _tooth_id(tooth)
    layers = []
    for specks in specks_of(tooth):
        dashes = polyline(specks.corners + np.array([0, specks.side // 2]), f"M%d %dh{specks.side}", "")
        layers.append(f'<path stroke-width="{specks.side}" stroke-opacity="{specks.opacity}" d="{dashes}"/>')
    size = f'width="{TILE / UNITS:g}" height="{TILE / UNITS:g}" viewBox="0 0 {TILE} {TILE}"'
    tile = f'<g stroke="#000">{"".join(layers)}</g>'
    whole = 'x="0" y="0" width="100%" height="100%"'
    return (
        f'<pattern id="{name}-tile" patternUnits="userSpaceOnUse" {size}>{tile}</pattern>'
        f'<mask id="{name}" maskUnits="userSpaceOnUse" {whole}>'
        f'<rect {whole} fill="#fff"/><rect {whole} fill="url(#{name}-tile)"/></mask>'
    )
