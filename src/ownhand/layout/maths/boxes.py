"""Ink with its extent, and putting such boxes together. Lengths are in x-heights, and y grows downward."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array, Ink

AXIS = 0.62  # above the baseline: the height of a fraction's bar, a minus sign and the middle of a bracket
_MOST_TUCK = 0.7  # by which a box may reach under or over its neighbour
_FACING = 0.5  # points that are nearer in height than this face each other


@dataclass(frozen=True, eq=False)
class Box:
    """Ink on the baseline y = 0. It lies from x = 0 to `width`, and from y = -`ascent` to `descent`.

    `parts` are its symbols, bars and brackets, in the order of writing. A row may break before those in `breaks`.
    """

    parts: tuple[Ink, ...] = ()
    width: float = 0.0
    ascent: float = 0.0
    descent: float = 0.0
    breaks: tuple[int, ...] = ()

    @classmethod
    def around(cls, *parts: Ink) -> Box:
        """The least box that holds `parts`, which are moved to start at x = 0."""
        points = np.concatenate([part.points for part in parts])
        left, top = points.min(0).tolist()
        right, bottom = points.max(0).tolist()
        return cls(tuple(moved(part, -left, 0) for part in parts), right - left, -top, bottom)

    @property
    def ink(self) -> Ink:
        return Ink.chain(self.parts)

    @property
    def points(self) -> Array:
        return np.concatenate([part.points for part in self.parts])

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def lowered(self, drop: float) -> Box:
        parts = tuple(moved(part, 0, drop) for part in self.parts)
        return replace(self, parts=parts, ascent=self.ascent - drop, descent=self.descent + drop)

    def centred_at(self, height: float) -> Box:
        """The box with its middle `height` above the baseline."""
        return self.lowered((self.ascent - self.descent) / 2 - height)

    def on_baseline(self) -> Box:
        """The box grown to reach the baseline, so that neither its ascent nor its descent is negative."""
        return replace(self, ascent=max(self.ascent, 0), descent=max(self.descent, 0))

    def split_at_breaks(self) -> list[Box]:
        """The stretches between the places where a row may break: after a relation or an operator outside brackets.

        Each starts with its ink, and its width includes the space up to the next.
        """
        runs = [self.parts[start:end] for start, end in pairwise((0, *self.breaks, len(self.parts)))]
        lefts = [min(float(part.points[:, 0].min()) for part in run) for run in runs]
        boxes = [Box.around(*run).on_baseline() for run in runs]
        advances = np.diff([*lefts, self.width]).tolist()
        return [replace(box, width=max(box.width, advance)) for box, advance in zip(boxes, advances)]


class Placed(NamedTuple):
    box: Box
    x: float = 0.0
    y: float = 0.0


def moved(ink: Ink, x: float, y: float) -> Ink:
    return ink.at(ink.points + np.array([x, y], np.float32))


def in_place(ink: Ink) -> Placed:
    """Ink that was drawn where it is to stand."""
    return Placed(Box.around(ink), float(ink.points[:, 0].min()))


def gathered(placed: Iterable[Placed]) -> Box:
    """One box around all, moved to start at x = 0. A box with no ink adds only to the width."""
    placed = list(placed)
    left = min((x for _, x, _ in placed), default=0.0)
    right = max((x + box.width for box, x, _ in placed), default=0.0)
    ascent = max((box.ascent - y for box, _, y in placed if box.parts), default=0.0)
    descent = max((box.descent + y for box, _, y in placed if box.parts), default=0.0)
    parts = tuple(moved(part, x - left, y) for box, x, y in placed for part in box.parts)
    return Box(parts, right - left, ascent, descent)


def tuck(left: Box, right: Box) -> float:
    """How far `right` can move into `left` before their ink meets: kerning, without which slanted letters stand apart.

    It is at most half of either width, so a box never passes its neighbour to meet a third.
    """
    if not (left.parts and right.parts):
        return 0.0
    most = min(_MOST_TUCK, left.width / 2, right.width / 2)
    behind = left.points - np.array([left.width, 0])
    ahead = right.points
    behind = behind[behind[:, 0] > -most]
    ahead = ahead[ahead[:, 0] < most]
    if not (len(behind) and len(ahead)):
        return 0.0  # a space that was asked for lies between them
    offsets = ahead[:, None] - behind[None]
    is_facing = np.abs(offsets[..., 1]) < _FACING
    return float(offsets[..., 0][is_facing].min(initial=most))
