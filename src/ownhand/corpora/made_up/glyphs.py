"""The shapes that made-up writers start from: the copybook's, and single-line fonts'. Lengths are in x-heights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import svgelements
from lxml import etree

from ownhand.engines.spline.forms.penning import controls_along
from ownhand.errors import FileError, naming
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample, smooth
from ownhand.ink.knots import through
from ownhand.scripts import constructions

STEP = 0.06  # between the points of a glyph
_CURVE_POINTS = np.linspace(0, 1, 6)[1:]  # along each curve of a font
_ON_THE_LINE = 0.1  # a stroke that starts this near to the one before may be reached along it
_LONGEST_RETRACE = 1.1
_LONGEST_SLIDE = 0.25  # from one stroke's end to the next one's start, that a pen crosses without lifting


class Glyph(NamedTuple):
    """Strokes from the glyph's origin on the baseline, and how far on the next glyph's origin is."""

    ink: Ink
    advance: float


@cache
def ink_along(path: constructions.Path) -> Ink:
    return smooth(resample(through(controls_along(path), STEP), STEP))


def glyphs_of_font(path: Path) -> dict[str, Glyph]:
    """The glyphs of a single-line SVG font."""
    with naming(path):
        try:
            font = etree.parse(path).findall(".//{*}font")[0]
            found = {}
            for glyph in font.iterfind("{*}glyph[@unicode][@d]"):
                advance = float(glyph.get("horiz-adv-x") or font.attrib["horiz-adv-x"])
                if ink := _strokes_of(glyph.attrib["d"]):
                    found[glyph.attrib["unicode"]] = Glyph(ink, advance)
            x_height = float(-found["x"].ink.points[:, 1].min())
            return {
                char: Glyph(ink.at(ink.points / x_height), width / x_height) for char, (ink, width) in found.items()
            }
        except (etree.XMLSyntaxError, LookupError, ValueError, ZeroDivisionError) as error:
            raise FileError("it is no SVG font with Latin letters") from error


def _strokes_of(path_data: str) -> Ink:
    """The path of a glyph, in which y grows upward."""
    strokes: list[list[tuple[float, float]]] = []
    for segment in svgelements.Path(path_data):
        if isinstance(segment, svgelements.Move):
            strokes.append([])
        points = segment.npoint(_CURVE_POINTS) if isinstance(segment, svgelements.Curve) else [segment.end]
        strokes[-1] += [(x, -y) for x, y in points]
    return Ink.of(strokes)


def without_needless_lifts(ink: Ink) -> Ink:
    """A font's small letter as a pen writes it. A font draws no line twice, but a pen goes back up a stem."""
    first, *others = resample(ink, STEP).strokes
    strokes = [first]
    for stroke in others:
        way = _way_to(stroke[0], strokes[-1])
        if way is None:
            strokes.append(stroke)
        else:
            strokes[-1] = np.vstack([strokes[-1], way, stroke])
    return resample(Ink.of(strokes), STEP)


def _way_to(point: Array, stroke: Array) -> Array | None:
    """The points by which a pen at the end of `stroke` reaches `point`, or None if it must lift."""
    backward = stroke[::-1][: round(_LONGEST_RETRACE / STEP)]
    distances = np.hypot(*(backward - point).T)
    if distances[0] < _LONGEST_SLIDE:
        return backward[:1]
    return backward[: distances.argmin() + 1] if distances.min() < _ON_THE_LINE else None
