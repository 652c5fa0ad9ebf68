"""Fitting a hand into the height of a line of type."""

from dataclasses import dataclass

import numpy as np

from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Array
from ownhand.scripts import LATIN

EM = 1000
_TALLEST_LINE = 1480  # font units; text fonts have 1.2 to 1.5 em
_X_HEIGHTS = (290, 430)  # the least and the most, in font units, so that every hand reads at a usual size
_ACCENT_ROOM = 0.6  # x-heights above a capital
_LEAST_DEPTH = 0.85  # x-heights below the baseline, for commas, cedillas and subscripts
_MARGIN = 0.2  # x-heights beyond the centre lines, for the boldest dot, so that a family has one line spacing
_UNSQUEEZED = 0.55  # the share of the room above and below the baseline in which ink never moves


@dataclass(frozen=True)
class LineBox:
    """`x_height` is in font units. `rise` and `depth` are how far centre lines may reach, in x-heights."""

    x_height: float
    rise: float
    depth: float
    margin: float

    @property
    def ascent(self) -> int:
        """In font units, as `descent` is. No ink lies beyond them."""
        return round((self.rise + self.margin) * self.x_height)

    @property
    def descent(self) -> int:
        return round((self.depth + self.margin) * self.x_height)

    def fitted(self, points: Array) -> Array:
        """The `points` of a glyph, in x-heights with y downward, with any loop or accent that sticks out shortened."""
        x, y = points.T
        heights = _squeezed(-y, self.rise)
        return np.c_[x, _squeezed(-heights, self.depth)]


def line_box_of(model: SplineModel, size: float, weight: float) -> LineBox:
    """The largest letters whose usual loops fit a line. Loops so long that the letters would be tiny are shortened."""
    loop_rise, loop_depth = model.reach
    rise = max(loop_rise, LATIN.zones["H"].top * model.proportions.capital + _ACCENT_ROOM)
    depth = max(loop_depth, _LEAST_DEPTH)
    margin = _MARGIN * max(weight, 1)
    x_height = float(np.clip(_TALLEST_LINE / (rise + depth + 2 * margin), *_X_HEIGHTS))
    stretch = (_TALLEST_LINE / x_height - 2 * margin) / (rise + depth)
    return LineBox(size * x_height, rise * min(stretch, 1), depth * min(stretch, 1), margin)


def _squeezed(distances: Array, limit: float) -> Array:
    """`distances` from the baseline, with the far ones drawn in so that none passes `limit`."""
    furthest = distances.max()
    if furthest <= limit:
        return distances
    knee = _UNSQUEEZED * limit
    return np.where(distances > knee, knee + (distances - knee) * (limit - knee) / (furthest - knee), distances)
