"""Ink with its extent, and putting such boxes together. Lengths are in x-heights, and y grows downward."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ownhand.ink import Array, Ink

AXIS = 0.62  # above the baseline: the height of a fraction's bar, a minus sign and the middle of a bracket
_MOST_TUCK = 0.7  # by which a box may reach under or over its neighbour
_BAND = 0.25  # the height of the bands in which two outlines are compared
_FACING_BANDS = 2  # above and below a band; ink in these faces it too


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
    behind, ahead = left.points, right.points
    top = min(behind[:, 1].min(), ahead[:, 1].min())
    bottom = max(behind[:, 1].max(), ahead[:, 1].max())
    band_count = int((bottom - top) / _BAND) + 2
    room_behind = _least_by_band(left.width - behind[:, 0], behind[:, 1] - top, band_count)
    room_ahead = _least_by_band(ahead[:, 0], ahead[:, 1] - top, band_count)
    padded = np.pad(room_ahead, _FACING_BANDS, constant_values=np.inf)
    room_facing = sliding_window_view(padded, 2 * _FACING_BANDS + 1).min(1)
    asked_space = float(room_behind.min() + room_ahead.min())  # such as a \quad at the edge of either box
    return min(float((room_behind + room_facing).min()) - asked_space, most)


def _least_by_band(values: Array, depths: Array, band_count: int) -> Array:
    least = np.full(band_count, np.inf)
    np.minimum.at(least, (depths / _BAND).astype(int), values)
    return least
