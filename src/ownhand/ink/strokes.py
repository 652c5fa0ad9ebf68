"""The `Ink` type."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Ink:
    """Pen strokes, with y growing downward. A stroke of one point is a dot.

    `points` is (n, 2) float32. `ends` holds the index past each stroke's last point.
    `letters`, where known, gives each point the index of its letter, or -1 for ink that belongs to none.
    """

    points: Array
    ends: Array
    letters: Array | None = None

    @classmethod
    def of(cls, strokes: Iterable[ArrayLike]) -> Ink:
        """Ink from strokes of (x, y) points. Empty strokes are left out."""
        with np.errstate(over="ignore"):  # a file's absurd number becomes infinite, and is refused as that
            parts = [part for stroke in strokes if len(part := np.asarray(stroke, np.float32).reshape(-1, 2))]
        points = np.concatenate(parts) if parts else np.zeros((0, 2), np.float32)
        return cls(points, np.cumsum([len(part) for part in parts], dtype=np.int64))

    @classmethod
    def chain(cls, inks: Sequence[Ink]) -> Ink:
        """The strokes of all `inks` in order, without their letters."""
        if not inks:
            return cls.of([])
        offsets = np.cumsum([0] + [len(ink.points) for ink in inks])
        ends = np.concatenate([ink.ends + offset for ink, offset in zip(inks, offsets)])
        return cls(np.concatenate([ink.points for ink in inks]), ends)

    def __len__(self) -> int:
        """The number of strokes."""
        return len(self.ends)

    @property
    def starts(self) -> Array:
        return np.concatenate([[0], self.ends])[:-1].astype(np.int64)

    @property
    def strokes(self) -> list[Array]:
        return self.split(self.points)

    @property
    def stroke_of_point(self) -> Array:
        return np.repeat(np.arange(len(self)), self.ends - self.starts)

    @property
    def steps(self) -> Array:
        """Each point's distance from the one before it; 0 where the pen comes down."""
        steps = np.zeros(len(self.points))
        steps[1:] = np.hypot(*np.diff(self.points, axis=0).T)
        steps[self.starts] = 0
        return steps

    @property
    def boxes(self) -> Array:
        """Left, top, right and bottom of each stroke: (strokes, 4)."""
        return np.c_[np.minimum.reduceat(self.points, self.starts), np.maximum.reduceat(self.points, self.starts)]

    def split(self, values: Array) -> list[Array]:
        """One value for each point, divided into strokes."""
        ends = self.ends.tolist()
        return [values[start:end] for start, end in zip([0, *ends], ends)]

    def at(self, points: Array) -> Ink:
        """The same strokes through other points."""
        return replace(self, points=np.asarray(points, np.float32))

    def only(self, keep: Array) -> Ink:
        """The points where `keep` is true. The pen lifts over the others."""
        index = np.flatnonzero(keep)
        breaks = (np.diff(index) > 1) | (np.diff(self.stroke_of_point[index]) > 0)
        ends = np.flatnonzero(np.append(breaks, True)) + 1 if len(index) else index
        return Ink(self.points[index], ends, None if self.letters is None else self.letters[index])
