"""Words drawn from fonts, or pieced together from people's single characters."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from PIL import Image, ImageDraw, ImageFont

from ownhand.corpora.corpus import by_writer
from ownhand.corpora.made_up.glyphs import Glyph, glyphs_of_font
from ownhand.corpora.made_up.writers import accented
from ownhand.errors import FileError, naming
from ownhand.ink import Array, Ink
from ownhand.ink.raster import rasterise
from ownhand.letters.line import LabelledLine
from ownhand.scripts import LATIN

# A word's picture, in pixels. It has room for the loops of a copperplate hand.
X_HEIGHT = 24
_HEIGHT = 9 * X_HEIGHT
_BASELINE = 11 * X_HEIGHT // 2
_MARGIN = 2 * X_HEIGHT

_MEASURED_SIZE = 200  # pixels to the em at which an outline font's x-height is measured


class Lettering(Protocol):
    def has(self, char: str) -> bool: ...

    def draw(self, words: list[str], rng: np.random.Generator) -> list[Array]:
        """Each word as bytes of darkness, in one pen. All have the same height and baseline."""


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
        for mark in marks:
            ink = accented(ink, base, mark, rng)
        return Glyph(ink, advance)


def lettering_of_font(path: Path) -> Lettering:
    if path.suffix.lower() == ".svg":
        return StrokeLettering({char: [glyph] for char, glyph in glyphs_of_font(path).items()}, gaps=(-0.05, 0.1))
    with naming(path):
        try:
            return _outline_font(path)
        except (TTLibError, LookupError, ValueError, ZeroDivisionError) as error:
            raise FileError("it is no TrueType or OpenType font with Latin letters") from error


def _outline_font(path: Path) -> OutlineLettering:
    with TTFont(path) as font:
        characters = frozenset(map(chr, font.getBestCmap() or ()))
    x_height = -ImageFont.truetype(path, _MEASURED_SIZE).getbbox("x", anchor="ls")[1]
    size = _MEASURED_SIZE * X_HEIGHT / x_height
    return OutlineLettering(ImageFont.truetype(path, size), characters)


def letterings_of_writers(characters: list[LabelledLine]) -> list[Lettering]:
    """Each writer's print, from placed single characters. Any that they did not write are everyone's."""

    def glyphs_of(samples: list[LabelledLine]) -> dict[str, list[Glyph]]:
        glyphs = defaultdict(list)
        for sample in samples:
            glyphs[sample.text].append(Glyph(sample.ink, float(sample.ink.points[:, 0].max())))
        return dict(glyphs)

    everyones = glyphs_of(characters)
    return [StrokeLettering(everyones | glyphs_of(written), gaps=(0.1, 0.45)) for written in by_writer(characters)]
