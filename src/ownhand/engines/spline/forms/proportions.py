"""A hand's proportions."""

from dataclasses import astuple, dataclass

import numpy as np

from ownhand.ink import Array


@dataclass(frozen=True)
class Proportions:
    """Factors on the bank's letters that bring them to the writer's size."""

    width: float = 1.0
    ascender: float = 1.0
    descender: float = 1.0
    capital: float = 1.0
    digit: float = 1.0

    @property
    def is_valid(self) -> bool:
        """Whether it is within what fitting can give. One from a file may be anything."""
        return all(0.1 < factor < 10 for factor in astuple(self))

    def of_small_letter(self, points: Array, dotted: bool) -> Array:
        """The `points` of an average writer's small letter, with each of its three zones scaled to this hand's."""
        x, y = points.T
        rise = np.sqrt(self.ascender) if dotted else self.ascender
        core = np.clip(y, -1, 0)
        above = np.minimum(y + 1, 0)
        below = np.maximum(y, 0)
        return np.c_[x * self.width, core + above * rise + below * self.descender]

    def of_tall_character(self, points: Array, size: float) -> Array:
        """The `points` of a capital, digit or sign, `size` times as tall. Its width also follows the small letters'."""
        x, y = points.T
        return np.c_[x * np.sqrt(size * self.width), y * size]
