"""A hand's glyphs at the scale and weight of one font."""

from dataclasses import dataclass

import numpy as np

from ownhand.errors import OptionError
from ownhand.font.glyphs import Glyph, Joining, glyphs_of, joining_of
from ownhand.hand.hand import Hand
from ownhand.ink import Ink

EM = 1000
LONGEST_NAME = 31  # characters: Word drops a family with a longer one
_PENS = {False: 0.125, True: 0.21}  # regular and bold, in x-heights


@dataclass(frozen=True, eq=False)
class Face:
    """`x_height`, `pen` and `space` are in font units."""

    name: str
    bold: bool
    glyphs: list[Glyph]
    joining: Joining
    x_height: float
    pen: float
    space: int

    def placed(self, glyph: Glyph) -> Ink:
        """A glyph's centre line in font units, with y upward."""
        return glyph.ink.at(glyph.ink.points * [self.x_height, -self.x_height])


def face_of(hand: Hand, name: str | None, bold: bool) -> Face:
    family = " ".join(
        "".join(char if char.isprintable() else " " for char in (hand.name if name is None else name)).split()
    )
    if name is not None and not 0 < len(family) <= LONGEST_NAME:
        raise OptionError(f"a font's name needs 1 to {LONGEST_NAME} characters; choose another")
    metrics, joining = hand.model.metrics, joining_of(hand.model.spline)
    proportions = hand.model.spline.proportions
    x_height = float(np.clip(1.05 * EM / (1 + proportions.ascender + proportions.descender), 250, 430))
    space = round(x_height * max(metrics.word_gap - max(metrics.letter_gap, 0), 0.9))
    glyphs = glyphs_of(hand.model.spline, hand.characters, joining)
    return Face(
        family[:LONGEST_NAME].strip() or "My hand", bold, glyphs, joining, x_height, _PENS[bold] * x_height, space
    )
