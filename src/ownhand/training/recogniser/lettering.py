"""Words drawn from fonts, or pieced together from people's single characters."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import svgelements
from fontTools.ttLib import TTFont, TTLibError
from lxml import etree
from PIL import Image, ImageDraw, ImageFont

from ownhand.corpora.corpus import by_writer
from ownhand.errors import FileError, naming
from ownhand.ink import Array, Ink
from ownhand.ink.raster import rasterise
from ownhand.letters.line import LabelledLine
from ownhand.scripts import LATIN
from ownhand.scripts.constructions import Placement

# A word's picture, in pixels. It has room for the loops of a copperplate hand.
X_HEIGHT = 24
_HEIGHT = 9 * X_HEIGHT
_BASELINE = 11 * X_HEIGHT // 2
_MARGIN = 2 * X_HEIGHT

_MEASURED_SIZE = 200  # pixels to the em at which an outline font's x-height is measured
_CURVE_POINTS = np.linspace(0, 1, 6)[1:]  # along each curve of a single-line font
_ABOVE_THE_BODY = -1.15  # x-heights; a stroke that stays above this is the dot of an i


class Lettering(Protocol):
    def has(self, char: str) -> bool: ...

    def draw(self, words: list[str], rng: np.random.Generator) -> list[Array]:
        """Each word as bytes of darkness, in one pen. All have the same height and baseline."""


class Glyph(NamedTuple):
    """Strokes in x-heights from the glyph's origin on the baseline, and how far on the next glyph's origin is."""

    ink: Ink
    advance: float


@dataclass(frozen=True)
class OutlineLettering:
    font: ImageFont.FreeTypeFont
    characters: frozenset[str]

    def has(self, char: str) -> bool:
        return char in self.characters

    def draw(self, words: list[str], rng: np.random.Generator) -> list[Array]:
        pictures = []
        for word in words:
            picture = Image.new("L", (int(self.font.getlength(word)) + 2 * _MARGIN, _HEIGHT))
            ImageDraw.Draw(picture).text((_MARGIN, _BASELINE), word, 255, self.font, anchor="ls")
            pictures.append(np.asarray(picture))
        return pictures


@dataclass(frozen=True)
class StrokeLettering:
    """`glyphs` has one or more for each character. `gaps` bound the usual space between two, in x-heights."""

    glyphs: Mapping[str, list[Glyph]]
    gaps: tuple[float, float]

    def has(self, char: str) -> bool:
        base, *marks = list(unicodedata.normalize("NFD", char))
        return base in self.glyphs and all(mark in LATIN.accents for mark in marks)

    def draw(self, words: list[str], rng: np.random.Generator) -> list[Array]:
        thickness = int(rng.choice([2, 2, 3, 3, 4, 5]))
        gap = rng.uniform(*self.gaps)
        unevenness = rng.uniform(0.02, 0.1)
        pictures = []
        for word in words:
            inks, left = [], 0.0
            for char in word:
                ink, advance = self._glyph(char, rng)
                scale = np.exp(rng.normal(0, unevenness, 2))
                inks.append(ink.at(ink.points * scale + [left, rng.normal(0, unevenness / 2)]))
                left += advance * scale[0] + gap * rng.uniform(0.4, 1.6)
            ink = Ink.chain(inks)
            in_pixels = ink.at(ink.points * X_HEIGHT + [_MARGIN, _BASELINE])
            pictures.append(rasterise(in_pixels, _HEIGHT, int(left * X_HEIGHT) + 2 * _MARGIN, thickness))
        return pictures

    def _glyph(self, char: str, rng: np.random.Generator) -> Glyph:
        base, *marks = list(unicodedata.normalize("NFD", char))
        ink, advance = self.glyphs[base][rng.integers(len(self.glyphs[base]))]
        if marks and base == "i":
            ink = Ink.of([stroke for stroke in ink.strokes if stroke[:, 1].max() > _ABOVE_THE_BODY] or ink.strokes)
        for mark in marks:
            ink = _accented(ink, mark, rng)
        return Glyph(ink, advance)


def _accented(letter: Ink, mark: str, rng: np.random.Generator) -> Ink:
    accent = LATIN.accents[mark]
    shape = Ink.of(accent.strokes)
    points = (shape.points + rng.normal(0, 0.035, shape.points.shape)) * rng.uniform(0.8, 1.5, 2)
    x, y = letter.points.T
    across = x.mean() - points[:, 0].mean() + rng.normal(0.1, 0.12)
    down = y.max() if accent.placement == Placement.BELOW else y.min() - rng.uniform(0.2, 0.55)
    return Ink.chain([letter, shape.at(points + np.array([across, down]))])


def lettering_of_font(path: Path) -> Lettering:
    with naming(path):
        try:
            return _single_line_font(path) if path.suffix.lower() == ".svg" else _outline_font(path)
        except (TTLibError, etree.XMLSyntaxError, LookupError, ValueError, ZeroDivisionError) as error:
            raise FileError("it is no TrueType, OpenType or SVG font with Latin letters") from error


def _outline_font(path: Path) -> OutlineLettering:
    with TTFont(path) as font:
        characters = frozenset(map(chr, font.getBestCmap() or ()))
    x_height = -ImageFont.truetype(path, _MEASURED_SIZE).getbbox("x", anchor="ls")[1]
    size = _MEASURED_SIZE * X_HEIGHT / x_height
    return OutlineLettering(ImageFont.truetype(path, size), characters)


def _single_line_font(path: Path) -> StrokeLettering:
    font = etree.parse(path).findall(".//{*}font")[0]
    found = {}
    for glyph in font.iterfind("{*}glyph[@unicode][@d]"):
        advance = float(glyph.get("horiz-adv-x") or font.attrib["horiz-adv-x"])
        if ink := _strokes_of(glyph.attrib["d"]):
            found[glyph.attrib["unicode"]] = Glyph(ink, advance)
    x_height = float(-found["x"].ink.points[:, 1].min())
    glyphs = {char: [Glyph(ink.at(ink.points / x_height), width / x_height)] for char, (ink, width) in found.items()}
    return StrokeLettering(glyphs, gaps=(-0.05, 0.1))


def _strokes_of(path_data: str) -> Ink:
    """The path of a glyph, in which y grows upward."""
    strokes: list[list[tuple[float, float]]] = []
    for segment in svgelements.Path(path_data):
        if isinstance(segment, svgelements.Move):
            strokes.append([])
        points = segment.npoint(_CURVE_POINTS) if isinstance(segment, svgelements.Curve) else [segment.end]
        strokes[-1] += [(x, -y) for x, y in points]
    return Ink.of(strokes)


def letterings_of_writers(characters: list[LabelledLine]) -> list[Lettering]:
    """Each writer's print, from placed single characters. Any that they did not write are everyone's."""

    def glyphs_of(samples: list[LabelledLine]) -> dict[str, list[Glyph]]:
        glyphs = defaultdict(list)
        for sample in samples:
            glyphs[sample.text].append(Glyph(sample.ink, float(sample.ink.points[:, 0].max())))
        return dict(glyphs)

    everyones = glyphs_of(characters)
    return [StrokeLettering(everyones | glyphs_of(written), gaps=(0.1, 0.45)) for written in by_writer(characters)]
