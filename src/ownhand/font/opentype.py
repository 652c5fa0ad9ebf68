"""Glyphs and rules as a TrueType, CFF or WOFF2 file."""

import io
import re
import unicodedata
import zlib
from typing import NamedTuple

import numpy as np
import pathops
from fontTools.fontBuilder import FontBuilder
from fontTools.otlLib.maxContextCalc import maxCtxFont
from fontTools.pens.qu2cuPen import Qu2CuPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from ownhand.font.face import Face
from ownhand.font.features import features
from ownhand.font.glyphs import ALTERNATES, Glyph, alternates_of, name_of
from ownhand.font.line_box import EM
from ownhand.font.outlines import outlines_of
from ownhand.ink import Ink
from ownhand.scripts.text import EQUIVALENTS

_MADE = 3_850_000_000  # seconds after 1904. A fixed date, so that the same hand gives the same bytes
_MISSING_BOX = np.array([[0.2, 0], [1.1, 0], [1.1, 1.7], [0.2, 1.7], [0.2, 0]])  # in x-heights
_MISSING_ADVANCE = 1.3  # x-heights
_LIGATURES = {char: parts for char, parts in EQUIVALENTS.items() if len(parts) > 1}
_CANONICAL_TWINS = "\N{OHM SIGN}\N{KELVIN SIGN}\N{ANGSTROM SIGN}\N{GREEK QUESTION MARK}\N{GREEK ANO TELEIA}"
# For a program that makes its own superscripts and subscripts. These put them about where the font's own are.
_SCRIPT_SIZE = 0.6  # ems
_SUBSCRIPT_DROP = 0.5  # x-heights
_SUPERSCRIPT_LIFT = 0.6  # of a capital's height
_VIETNAMESE = 1 << 8  # among the OS/2 table's code pages; fontTools does not look for it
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
    builder.addOpenTypeFeatures(features(face.glyphs, face.joining, face.x_height, face.tracking))
    _add_metrics(builder, face, cap_height=drawings[name_of("H")].outline.bounds[3])
    builder.font.flavor = "woff2" if kind == "woff2" else None
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()


def _drawings(face: Face) -> dict[str, _Drawing]:
    """Every glyph by its name, in the font's order."""
    centre_lines = {glyph.name: (glyph.ink, glyph.advance) for glyph in sorted(face.glyphs, key=_class_of)}
    for char, parts in _LIGATURES.items():
        centre_lines[name_of(char)] = _ligature([centre_lines[name_of(part)] for part in parts])
    box = Ink.of([_MISSING_BOX * face.x_height])
    missing, *outlines = outlines_of([box, *(face.placed(ink) for ink, _ in centre_lines.values())], face.pen)

    drawings = {".notdef": _Drawing(missing, round(_MISSING_ADVANCE * face.x_height))}
    for alternate in range(ALTERNATES):
        drawings[name_of(" ", alternate)] = _Drawing(pathops.Path(), face.space)
    for (name, (_, advance)), outline in zip(centre_lines.items(), outlines):
        drawings[name] = _Drawing(outline, round(advance * face.x_height))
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
    """The hhea, OS/2 and post tables. All three sets of line metrics agree, since each program reads another."""
    ascent, descent = face.line_box.ascent, face.line_box.descent
    builder.setupHorizontalHeader(ascent=ascent, descent=-descent, lineGap=face.line_gap)
    script_size = round(_SCRIPT_SIZE * EM)
    drop = _SUBSCRIPT_DROP * face.x_height
    lift = _SUPERSCRIPT_LIFT * cap_height
    builder.setupOS2(
        version=4,
        fsType=0,  # may be embedded
        fsSelection=_USE_TYPO_METRICS | (_BOLD if face.bold else _REGULAR),
        usWeightClass=700 if face.bold else 400,
        achVendID="OWNH",
        sTypoAscender=ascent,
        sTypoDescender=-descent,
        sTypoLineGap=face.line_gap,
        usWinAscent=ascent,
        usWinDescent=descent,
        sxHeight=round(face.x_height),
        sCapHeight=round(cap_height),
        ySubscriptXSize=script_size,
        ySubscriptYSize=script_size,
        ySubscriptXOffset=round(-face.slant * drop),
        ySubscriptYOffset=round(drop),
        ySuperscriptXSize=script_size,
        ySuperscriptYSize=script_size,
        ySuperscriptXOffset=round(face.slant * lift),
        ySuperscriptYOffset=round(lift),
        yStrikeoutSize=round(face.pen),
        yStrikeoutPosition=round((face.x_height + face.pen) / 2),
        usMaxContext=maxCtxFont(builder.font),
    )
    builder.font["OS/2"].recalcCodePageRanges(builder.font)
    builder.font["OS/2"].ulCodePageRange1 |= _VIETNAMESE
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
    chars = [*(glyph.char for glyph in face.glyphs), *_LIGATURES]
    names = {char: name_of(char) for char in chars} | dict.fromkeys(" \u00a0", name_of(" "))
    replaced = EQUIVALENTS | {char: unicodedata.normalize("NFC", char) for char in _CANONICAL_TWINS}
    names |= {char: names[equivalent] for char, equivalent in replaced.items() if equivalent in names}
    return {ord(char): name for char, name in names.items()}


def _ligature(parts: list[tuple[Ink, float]]) -> tuple[Ink, float]:
    """The centre line and the advance of several side by side, in x-heights."""
    *offsets, advance = np.cumsum([0, *(advance for _, advance in parts)])
    return Ink.chain([ink.at(ink.points + np.array([x, 0])) for (ink, _), x in zip(parts, offsets)]), advance


def _quadratic(path: pathops.Path) -> object:
    pen = TTGlyphPen(None)
    path.draw(pen)
    return pen.glyph()


def _cubic(path: pathops.Path, advance: int) -> object:
    pen = T2CharStringPen(advance, None)
    path.draw(Qu2CuPen(pen, max_err=3, reverse_direction=True))
    return pen.getCharString()
