"""An SVG stroke font, as Inkscape's Hershey Text uses for plotters."""

from xml.sax.saxutils import quoteattr

import numpy as np

from ownhand.font.face import Face
from ownhand.font.glyphs import Glyph
from ownhand.font.line_box import EM
from ownhand.font.opentype import postscript_name
from ownhand.scripts import LATIN


def encode(face: Face) -> bytes:
    """The format has no rules, so each character has only its plain glyph."""
    glyphs = [f'<glyph unicode=" " horiz-adv-x="{face.space}"/>']
    glyphs += [_element(face, glyph) for glyph in face.glyphs if not (glyph.alternate or glyph.is_joined)]
    metrics = f'units-per-em="{EM}" ascent="800" descent="-200"'
    cap_height = LATIN.zones["H"].top * face.x_height
    metrics += f' cap-height="{cap_height:.0f}" x-height="{face.x_height:.0f}"'
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" version="1.1"><metadata>Made with Ownhand</metadata><defs>',
        f'<font id="{postscript_name(face.name)}" horiz-adv-x="{face.space}">',
        f"<font-face font-family={quoteattr(face.name)} {metrics}/>",
        f'<missing-glyph horiz-adv-x="{face.space}"/>',
    ]
    return "\n".join([*parts, *glyphs, "</font></defs></svg>\n"]).encode()


def _element(face: Face, glyph: Glyph) -> str:
    subpaths = []
    for stroke in face.placed(glyph.ink).strokes:
        points = np.vstack([stroke, stroke + 1]) if len(stroke) == 1 else stroke  # a lone point would draw nothing
        subpaths.append("M " + " L ".join(f"{x:.0f} {y:.0f}" for x, y in points.tolist()))
    advance = glyph.advance * face.x_height
    return f'<glyph unicode={quoteattr(glyph.char)} horiz-adv-x="{advance:.0f}" d="{" ".join(subpaths)}"/>'
