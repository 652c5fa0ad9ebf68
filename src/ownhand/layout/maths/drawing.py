"""Drawing lines and shapes freehand. Lengths are in x-heights, and y grows downward.

The amounts were chosen by trial, and are for a looseness of 1.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ownhand.engines.words import POINT_SPACING
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import lean
from ownhand.ink.splines import curves
from ownhand.layout.maths.shapes import Shape

_MOST_SCATTER = 2  # standard deviations; more looks like a mistake
_CONTROL_SCATTER = 0.05  # the standard deviation of a control point in a shape of at least _FULL_SIZE
_FULL_SIZE = 2.0  # a smaller shape strays less, in proportion
_BOW = 0.06  # the standard deviation of a straight line's bow at its middle
_TREMOR = 0.014  # the height of the ripple on a line
_TREMOR_LENGTH = 0.55  # for each radian of that ripple
_FULL_SLANT_HEIGHT = 2.0  # a taller shape leans no further across than one of this height, as people's brackets do
_DOT_RADIUS = 0.055  # a dot is a tiny ring, since a touch of the pen is easily missed


@dataclass(frozen=True)
class Freehand:
    """A writer's `slant` as a tangent, and their unsteadiness: `looseness` is a factor on all scatter."""

    rng: np.random.Generator
    slant: float
    looseness: float

    def scatter(self, deviation: float) -> float:
        """A random amount about 0."""
        draw = min(max(self.rng.standard_normal(), -_MOST_SCATTER), _MOST_SCATTER)
        return deviation * self.looseness * draw

    def shape(self, shape: Shape, width: float, height: float) -> Ink:
        """`shape` at that size and in the writer's slant, with its top left corner at about the origin."""
        size = np.array([width, height])
        strokes = [[np.array(curve) * size for curve in stroke] for stroke in shape]
        ink = self.strokes(strokes, min(max(width, height) / _FULL_SIZE, 1))
        slant = self.slant * _FULL_SLANT_HEIGHT / max(height, _FULL_SLANT_HEIGHT)
        return ink.at(lean(ink.points, slant))

    def line(self, *corners: ArrayLike, unsteadiness: float = 1.0) -> Ink:
        """One stroke through `corners`, which takes no slant."""
        sides = [np.array([start, end], float) for start, end in pairwise(corners)]
        return self.strokes([sides], unsteadiness)

    def dot(self, centre: Array) -> Ink:
        return self.strokes([[centre[None]]], unsteadiness=0)

    def strokes(self, strokes: list[list[Array]], unsteadiness: float) -> Ink:
        """Each stroke is curves that meet at corners, and each curve is its control points (n, 2)."""
        return Ink.of(self._stroke(stroke, unsteadiness) for stroke in strokes)

    def _stroke(self, controls_of_curves: list[Array], unsteadiness: float) -> Array:
        drawn: list[Array] = []
        for exact in controls_of_curves:
            strays = [self.scatter(_CONTROL_SCATTER * unsteadiness) for _ in range(exact.size)]
            controls = exact + np.reshape(strays, exact.shape)
            if drawn:
                controls[0] = drawn[-1][-1]
            points = self._curve(controls, unsteadiness)
            drawn.append(points[1:] if drawn else points)
        return np.concatenate(drawn)

    def _curve(self, controls: Array, unsteadiness: float) -> Array:
        if len(controls) == 1:
            angles = np.linspace(0, 2 * np.pi, 6)
            return controls + _DOT_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
        if len(controls) == 2:
            return self._bowed(controls[0], controls[1], unsteadiness)
        return curves(Ink.of([controls]), POINT_SPACING / 2).points

    def _bowed(self, start: Array, end: Array, unsteadiness: float) -> Array:
        """A line that is meant to be straight."""
        length = max(float(np.hypot(*(end - start))), 1e-6)
        along = np.linspace(0, 1, int(length / POINT_SPACING) + 2)
        across = np.array([start[1] - end[1], end[0] - start[0]]) / length
        bow = self.scatter(_BOW * unsteadiness) * min(length / _FULL_SIZE, 1)
        phase = self.rng.uniform(0, 2 * np.pi)
        tremor = _TREMOR * self.looseness * np.sin(along * length / _TREMOR_LENGTH + phase)
        aside = np.sin(np.pi * along) * (bow + tremor)
        return start + along[:, None] * (end - start) + aside[:, None] * across
