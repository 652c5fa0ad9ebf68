"""A hand's glyphs at the scale and weight of one font."""

from dataclasses import dataclass

import numpy as np

from ownhand.errors import OptionError
from ownhand.font.glyphs import Glyph, glyphs_of
from ownhand.font.joining import Joining, joining_of
from ownhand.hand.hand import Hand
from ownhand.ink import Ink

EM = 1000
LONGEST_NAME = 31  # characters: Word drops a family with a longer one
_REGULAR_PEN = 0.125  # x-heights
_BOLD_PEN = 0.21
_BODY = 1.05  # ems from the top of an ascender to the foot of a descender
_X_HEIGHTS = (250, 430)  # the least and the most, in font units, so that every hand reads at a usual size
_LEAST_SPACE = 0.9  # x-heights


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
    family = _family_name(hand, name)
    model = hand.model.spline
    metrics = hand.model.metrics
    body = 1 + model.proportions.ascender + model.proportions.descender  # in x-heights
    x_height = float(np.clip(_BODY * EM / body, *_X_HEIGHTS))
    space = max(metrics.word_gap - max(metrics.letter_gap, 0), _LEAST_SPACE)  # the glyphs bring a letter gap along
    joining = joining_of(model)
    return Face(
        name=family,
        bold=bold,
        glyphs=glyphs_of(model, hand.characters, joining),
        joining=joining,
        x_height=x_height,
        pen=(_BOLD_PEN if bold else _REGULAR_PEN) * x_height,
        space=round(x_height * space),
    )


def _family_name(hand: Hand, name: str | None) -> str:
    """`name` on one line, which must fit; or else as much of the hand's name as fits."""
    text = hand.name if name is None else name
    printable = "".join(char if char.isprintable() else " " for char in text)
    family = " ".join(printable.split())
    if name is not None and not 0 < len(family) <= LONGEST_NAME:
        raise OptionError(f"a font's name needs 1 to {LONGEST_NAME} characters; choose another")
    return family[:LONGEST_NAME].strip() or "My hand"
