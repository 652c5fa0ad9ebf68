"""An SVG stroke font, as Inkscape's Hershey Text uses for plotters."""

from xml.sax.saxutils import quoteattr

import numpy as np

from ownhand.font.face import EM, Face
from ownhand.font.opentype import postscript_name


def encode(face: Face) -> bytes:
    """The format has no rules, so each character has only its plain glyph."""
    glyphs = [f'<glyph unicode=" " horiz-adv-x="{face.space}"/>']
    for glyph in face.glyphs:
        if not (glyph.alternate or glyph.entry or glyph.exit):
            strokes = [np.vstack([s, s + 1]) if len(s) == 1 else s for s in face.placed(glyph).strokes]
            path = " ".join("M " + " L ".join(f"{x:.0f} {y:.0f}" for x, y in stroke.tolist()) for stroke in strokes)
            glyphs.append(
                f'<glyph unicode={quoteattr(glyph.char)} horiz-adv-x="{glyph.advance * face.x_height:.0f}" d="{path}"/>'
            )
    metrics = f'units-per-em="{EM}" ascent="800" descent="-200"'
    metrics += f' cap-height="{1.9 * face.x_height:.0f}" x-height="{face.x_height:.0f}"'
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" version="1.1"><metadata>Made with Ownhand</metadata><defs>',
        f'<font id="{postscript_name(face.name)}" horiz-adv-x="{face.space}">',
        f"<font-face font-family={quoteattr(face.name)} {metrics}/>",
        f'<missing-glyph horiz-adv-x="{face.space}"/>',
    ]
    return "\n".join([*parts, *glyphs, "</font></defs></svg>\n"]).encode()
