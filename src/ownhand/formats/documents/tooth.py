"""The tooth of paper: the small hollows that a pencil or a dry pen passes over without marking them.

It is a tile of specks, which take away some of the ink before that darkens the paper. Lengths are in UNITS.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ownhand.formats.documents.paths import UNITS
from ownhand.ink import Array

TILE = round(1.9 * UNITS)  # the side of the tile; a line is too thin and too winding to show a repeat so far apart
# The side in millimetres of each layer's specks, and how many it has. They were chosen by eye, beside pencil scans.
_LAYERS = (0.07, 130), (0.1, 70), (0.15, 26)


@dataclass(frozen=True, eq=False)
class Specks:
    """Squares of one `side`, whose top left `corners` (n, 2) keep them inside the tile."""

    corners: Array
    side: int
    opacity: float


@cache
def specks_of(tooth: float) -> list[Specks]:
    """The layers that together take away the share `tooth` of the ink."""
    rng = np.random.default_rng(0)
    share_of_each = 1 - (1 - tooth) ** (1 / len(_LAYERS))
    layers = []
    for millimetres, count in _LAYERS:
        side = round(millimetres * UNITS)
        corners = rng.integers(0, TILE - side + 1, (count, 2))
        covered = 1 - np.exp(-count * (side / TILE) ** 2)  # specks of one layer may overlap
        layers.append(Specks(corners, side, round(min(float(share_of_each / covered), 1), 2)))
    return layers
