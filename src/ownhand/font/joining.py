"""Which letters a font joins, and where.

A font cannot bend letters to meet, so every join is made at one of two fixed heights.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.joins import kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.scripts import LATIN


class Level(IntEnum):
    """Where a glyph meets its neighbour."""

    LIFTED = 0
    LOW = 1
    HIGH = 2


SLOPES = {Level.LOW: 0.6, Level.HIGH: 0.15}  # radians at which a join climbs where the glyphs meet
_USUAL_HEIGHTS = {Level.LOW: -0.3, Level.HIGH: -0.8}  # the y of a join, in a hand that shows none
_HIGH_ABOVE_LOW = 0.25  # x-heights above the low level at which a tail counts as high


@dataclass(frozen=True)
class Joining:
    """For each letter, the `followers` that it joins on to and the `level` that it leaves at; and each level's y."""

    followers: dict[str, str]
    level: dict[str, Level]
    heights: dict[Level, float]

    def entries(self, char: str) -> list[Level]:
        """The levels that `char` needs a head for."""
        base = _joining_base(char)
        levels = {self.level[first] for first, followers in self.followers.items() if base and base in followers}
        return [Level.LIFTED, *sorted(levels)]

    def exits(self, char: str) -> list[Level]:
        """The levels that `char` needs a tail for."""
        base = _joining_base(char)
        return [Level.LIFTED, self.level[base]] if base and self.followers.get(base) else [Level.LIFTED]


def _joining_base(char: str) -> str | None:
    """The letter that `char` joins as, or None. Only the small letters of Western European languages join."""
    return LATIN.base_of(char) if char <= LATIN.last_western and char.islower() else None


def joining_of(model: SplineModel) -> Joining:
    """A pair is joined if the writer joins it more often than not."""
    tail_heights = {}
    with_heads = []
    for char in LATIN.small_letters:
        forms = model.forms_of(char)
        if with_tails := [form for form in forms if form.tail != End.CLOSED]:
            tail_heights[char] = _tail_height(with_tails)
        if any(form.head != End.CLOSED for form in forms):
            with_heads.append(char)
    followers = {
        first: "".join(second for second in with_heads if model.joins.odds[kind_of(first), kind_of(second)] > 0.5)
        for first in tail_heights
    }

    def height_of(level: Level, chars: list[str]) -> float:
        return float(np.median([tail_heights[char] for char in chars])) if chars else _USUAL_HEIGHTS[level]

    low = height_of(Level.LOW, [char for char in tail_heights if char not in LATIN.high_exits])
    levels = {char: Level.HIGH if y < low - _HIGH_ABOVE_LOW else Level.LOW for char, y in tail_heights.items()}
    high = height_of(Level.HIGH, [char for char, level in levels.items() if level == Level.HIGH])
    return Joining(followers, levels, {Level.LOW: low, Level.HIGH: high})


def _tail_height(forms: list[Form]) -> float:
    """The mean y of the tips of `forms`, by their chance of being chosen. One that really was joined counts as four."""
    weights = [np.exp(-form.cost) * (4 if form.tail == End.JOINED else 1) for form in forms]
    return float(np.average([form.controls.points[form.tip, 1] for form in forms], weights=weights))
