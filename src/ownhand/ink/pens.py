"""The pens. docs/pens.md shows each one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ownhand.ink.pressure import PressureModel
from ownhand.ink.strokes import Array

Colour = tuple[int, int, int]
USUAL_X_HEIGHT = 2.5  # millimetres; the size of writing that the pens' widths suit
LUMA = np.array([0.299, 0.587, 0.114])  # what red, green and blue add to the grey that darkness is measured in
# A picture seldom resolves the paper's grain, so a measured pen's tooth goes by its darkness. Pencil is pale and
# grainy, and wet ink is dark and fills the grain.
_TOOTH_BY_DARKNESS = (0.35, 0.85), (0.22, 0.0)


@dataclass(frozen=True)
class Tip:
    """How a kind of pen answers the writer's hand. Gains and losses are shares of the usual width or tone.

    The default follows the hand exactly and adds nothing, as suits a pen whose mark was measured.
    """

    swelling: float = 1.0  # the share of the writer's changes of width that shows
    fading: float = 1.0  # the same for tone
    flex: float = 0.0  # width gained on a downstroke, as a nib's tines spread
    shading: float = 0.0  # tone gained toward the foot of a downstroke, where wet ink is pushed
    pooling: float = 0.0  # tone gained where the pen stops or turns; half as much width is gained too
    blobs: float = 0.0  # the chance that a tight turn leaves a blob
    skips: float = 0.0  # the share of the line that the ink misses
    tooth: float = 0.0  # the share of the line that the paper's grain keeps the ink from; a third at most
    edge: float = 1.0  # a broad nib's thickness over its breadth; 1 for a round tip


EVEN_TIP = Tip(swelling=0, fading=0)
"""For diagrams: one width and one colour."""


@dataclass(frozen=True)
class Pen:
    """`colour` on white paper and `width` in millimetres are those of the usual line, which swells and fades.

    `pressure` is that of the writer who holds the pen, or None for an average one, and `x_height` is the size of the
    writing in millimetres.
    """

    colour: Colour
    width: float
    tip: Tip = Tip()
    pressure: PressureModel | None = None
    x_height: float = USUAL_X_HEIGHT


# All the numbers were chosen for how the line looks beside scans of such pens.
PENS = {
    "ballpoint": Pen((52, 66, 146), 0.29, Tip(blobs=0.06, skips=0.02, tooth=0.12)),
    "gel": Pen((26, 26, 34), 0.38, Tip(swelling=0.6, fading=0.25, pooling=0.25)),
    "fountain": Pen((56, 84, 148), 0.4, Tip(swelling=0.7, fading=0.5, flex=0.25, shading=0.2, pooling=0.3)),
    "broad-nib": Pen((52, 42, 40), 0.8, Tip(swelling=0.15, fading=0.3, shading=0.1, pooling=0.1, edge=0.18)),
    "pencil": Pen((112, 112, 118), 0.42, Tip(swelling=0.7, fading=1.2, tooth=0.25)),
    "marker": Pen((36, 36, 42), 0.68, Tip(swelling=0.35, fading=0.25, pooling=0.14)),
}


def darkness_of(colour: Sequence[float] | Array) -> float:
    """From 0 for white to 1 for black."""
    return float(1 - LUMA @ colour / 255)


def measured_pen(colour: Sequence[float], width: float) -> Pen:
    """The pen that left a line of this usual `colour` and `width` in a picture."""
    red, green, blue = map(round, colour)
    tooth = round(float(np.interp(darkness_of(colour), *_TOOTH_BY_DARKNESS)), 2)
    return Pen((red, green, blue), width, Tip(tooth=tooth))
