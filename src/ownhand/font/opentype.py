"""Glyphs and rules as a TrueType, CFF or WOFF2 file."""

import io
import re
import unicodedata
import zlib
from typing import NamedTuple

import numpy as np
import pathops
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.qu2cuPen import Qu2CuPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from ownhand.font.face import EM, Face
from ownhand.font.features import features
from ownhand.font.glyphs import ALTERNATES, Glyph, alternates_of, name_of
from ownhand.font.outlines import outline_of
from ownhand.ink import Ink
from ownhand.scripts.text import EQUIVALENTS, accents_of

_MADE = 3_850_000_000  # seconds after 1904. A fixed date, so that the same hand gives the same bytes
_MISSING_BOX = np.array([[0.2, 0], [1.1, 0], [1.1, 1.7], [0.2, 1.7], [0.2, 0]])  # in x-heights
_MISSING_ADVANCE = 1.3  # x-heights
# Bits of the OS/2 table's fsSelection.
_BOLD = 0x20
_REGULAR = 0x40
_USE_TYPO_METRICS = 0x80


class _Drawing(NamedTuple):
    outline: pathops.Path
    advance: int


def postscript_name(family: str) -> str:
    """Letters and digits only. A checksum keeps apart families that lose other characters."""
    plain = re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", family))[:40]
    return plain if plain == family.replace(" ", "") else f"{plain or 'Hand'}{zlib.crc32(family.encode()):08x}"


def encode(face: Face, kind: str) -> bytes:
    """`kind` is ttf, otf or woff2."""
    drawings = _drawings(face)
    style = "Bold" if face.bold else "Regular"
    postscript = f"{postscript_name(face.name)}-{style}"
    builder = FontBuilder(EM, isTTF=kind != "otf")
    builder.font.recalcTimestamp = False
    builder.updateHead(created=_MADE, modified=_MADE, macStyle=int(face.bold))
    builder.setupGlyphOrder(list(drawings))
    builder.setupCharacterMap(_character_map(face))
    _add_outlines(builder, drawings, postscript)
    names = {
        "familyName": face.name,
        "styleName": style,
        "fullName": f"{face.name} {style}",
        "psName": postscript,
        "uniqueFontIdentifier": f"Ownhand:{postscript}",
        "version": "Version 1.000",
        "manufacturer": "Ownhand",
    }
    builder.setupNameTable(names, mac=False)
    builder.addOpenTypeFeatures(features(face.glyphs, face.joining, face.x_height))
    _add_metrics(builder, face, cap_height=drawings[name_of("H")].outline.bounds[3])
    builder.font.flavor = "woff2" if kind == "woff2" else None
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()


def _drawings(face: Face) -> dict[str, _Drawing]:
    """Every glyph by its name, in the font's order."""
    box = outline_of(Ink.of([_MISSING_BOX * face.x_height]), face.pen)
    drawings = {".notdef": _Drawing(box, round(_MISSING_ADVANCE * face.x_height))}
    for alternate in range(ALTERNATES):
        drawings[name_of(" ", alternate)] = _Drawing(pathops.Path(), face.space)
    for glyph in sorted(face.glyphs, key=_class_of):
        drawings[glyph.name] = _Drawing(outline_of(face.placed(glyph), face.pen), round(glyph.advance * face.x_height))
    return drawings


def _add_outlines(builder: FontBuilder, drawings: dict[str, _Drawing], postscript: str) -> None:
    """The glyf or CFF table, and each glyph's advance and left side bearing."""
    if builder.isTTF:
        builder.setupGlyf({name: _quadratic(drawing.outline) for name, drawing in drawings.items()})
        bearings = {name: getattr(builder.font["glyf"][name], "xMin", 0) for name in drawings}
    else:
        builder.setupCFF(postscript, {}, {name: _cubic(*drawing) for name, drawing in drawings.items()}, {})
        bearings = {name: int(np.floor(drawing.outline.bounds[0])) for name, drawing in drawings.items()}
    builder.setupHorizontalMetrics({name: (drawing.advance, bearings[name]) for name, drawing in drawings.items()})


def _add_metrics(builder: FontBuilder, face: Face, cap_height: float) -> None:
    """The hhea, OS/2 and post tables."""
    # Letters with two marks may reach into the line above, as in most fonts, or every text would be spaced for them.
    top, bottom = _extent(face, [glyph for glyph in face.glyphs if len(accents_of(glyph.char)) < 2])
    clip_top, clip_bottom = _extent(face, face.glyphs)
    builder.setupHorizontalHeader(ascent=top, descent=bottom)
    builder.setupOS2(
        version=4,
        fsType=0,  # may be embedded
        fsSelection=_USE_TYPO_METRICS | (_BOLD if face.bold else _REGULAR),
        usWeightClass=700 if face.bold else 400,
        achVendID="OWNH",
        sTypoAscender=top,
        sTypoDescender=bottom,
        usWinAscent=clip_top,
        usWinDescent=-clip_bottom,
        sxHeight=round(face.x_height),
        sCapHeight=round(cap_height),
        ulCodePageRange1=0b1_1001_0011,  # Latin 1, Latin 2, Turkish, Baltic and Vietnamese
        yStrikeoutSize=round(face.pen),
        yStrikeoutPosition=round(face.x_height / 2),
    )
    builder.setupPost(
        keepGlyphNames=False, underlinePosition=-round(0.4 * face.x_height), underlineThickness=round(face.x_height / 8)
    )


def _class_of(glyph: Glyph) -> tuple[int, ...]:
    """Glyphs in this order make each class in the rules one range.

    HarfBuzz ignores a rule table that takes too long to check for its size, as one of long lists of glyphs does.
    """
    return glyph.entry, glyph.exit, glyph.alternate, alternates_of(glyph.char)


def _character_map(face: Face) -> dict[int, str]:
    """Each character's plain glyph, which also serves the characters that `write` replaces by that one."""
    names = {glyph.char: name_of(glyph.char) for glyph in face.glyphs} | dict.fromkeys(" \u00a0", name_of(" "))
    names |= {char: names[equivalent] for char, equivalent in EQUIVALENTS.items() if equivalent in names}
    return {ord(char): name for char, name in names.items()}


def _extent(face: Face, glyphs: list[Glyph]) -> tuple[int, int]:
    """The top and bottom of the ink of `glyphs`, in font units."""
    heights = np.concatenate([face.placed(glyph).points[:, 1] for glyph in glyphs])
    reach = 0.16 * face.x_height + 12  # of the boldest dot, so that a family has one line spacing
    return int(heights.max() + reach), int(heights.min() - reach)


def _quadratic(path: pathops.Path) -> object:
    pen = TTGlyphPen(None)
    path.draw(pen)
    return pen.glyph(dropImpliedOnCurves=True)


def _cubic(path: pathops.Path, advance: int) -> object:
    pen = T2CharStringPen(advance, None)
    path.draw(Qu2CuPen(pen, max_err=3, reverse_direction=True))
    return pen.getCharString()
