"""A hand's glyphs at the scale and weight of one font."""

from dataclasses import dataclass

import numpy as np

from ownhand.errors import OptionError
from ownhand.font.glyphs import Glyph, glyphs_of
from ownhand.font.joining import Joining, joining_of
from ownhand.font.line_box import EM, LineBox, line_box_of
from ownhand.font.options import FontOptions
from ownhand.hand.hand import Hand
from ownhand.ink import Ink

LONGEST_NAME = 31  # characters: Word drops a family with a longer one
_REGULAR_PEN = 0.125  # x-heights
_BOLD_PEN = 0.21
_SPACES = (0.28 * EM, 0.8 * EM)  # the least and the most; wide gaps are part of a hand, but must not rival the lines
_LETTER_PITCH = 1.0  # x-heights from one small letter to the next, which letter spacing multiplies


@dataclass(frozen=True, eq=False)
class Face:
    """`pen`, `space` and `line_gap` are in font units, and `tracking` is the x-heights added to each advance."""

    name: str
    bold: bool
    glyphs: list[Glyph]
    joining: Joining
    line_box: LineBox
    slant: float
    pen: float
    space: int
    line_gap: int
    tracking: float

    @property
    def x_height(self) -> float:
        return self.line_box.x_height

    def placed(self, ink: Ink) -> Ink:
        """A glyph's centre line in font units, with y upward."""
        return ink.at(ink.points * [self.x_height, -self.x_height])


def face_of(hand: Hand, name: str | None, options: FontOptions) -> Face:
    family = _family_name(hand, name)
    model = hand.model.spline
    metrics = hand.model.metrics
    line_box = line_box_of(model, options.size, options.weight)
    writers_space = metrics.word_gap - max(metrics.letter_gap, 0)  # the glyphs bring a letter gap along
    space = np.clip(writers_space * line_box.x_height, *np.multiply(_SPACES, options.size))
    tracking = (options.letter_spacing - 1) * _LETTER_PITCH
    joining = joining_of(model)
    return Face(
        name=family,
        bold=options.bold,
        glyphs=glyphs_of(model, hand.characters, joining, line_box, tracking),
        joining=joining,
        line_box=line_box,
        slant=metrics.slant,
        pen=(_BOLD_PEN if options.bold else _REGULAR_PEN) * options.weight * line_box.x_height,
        space=round(space * options.word_spacing),
        line_gap=round((options.line_spacing - 1) * (line_box.ascent + line_box.descent)),
        tracking=tracking,
    )


def _family_name(hand: Hand, name: str | None) -> str:
    """`name` on one line, which must fit; or else as much of the hand's name as fits."""
    text = hand.name if name is None else name
    printable = "".join(char if char.isprintable() else " " for char in text)
    family = " ".join(printable.split())
    if name is not None and not 0 < len(family) <= LONGEST_NAME:
        raise OptionError(f"a font's name needs 1 to {LONGEST_NAME} characters; choose another")
    return family[:LONGEST_NAME].strip() or "My hand"
