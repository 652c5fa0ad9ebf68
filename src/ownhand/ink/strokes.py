"""The `Ink` type."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

CHANNEL_FILLS = {"letters": -1, "width": np.nan, "tone": np.nan}
"""The optional channels of `Ink`, each with the value that stands for it in ink that lacks it."""


@dataclass(frozen=True, eq=False)
class Ink:
    """Pen strokes, with y growing downward. A stroke of one point is a dot.

    `points` is (n, 2) float32. `ends` holds the index past each stroke's last point.

    The rest are optional channels, with one value for each point, and every operation on ink keeps them.
    `letters` is the index of the point's letter, or -1 for ink that belongs to none. `width` and `tone` are the
    mark's width and darkness as multiples of the pen's usual ones, so they stay true when the ink is scaled.
    They are NaN where they are not known, and a `PressureModel` then supplies them.
    """

    points: Array
    ends: Array
    letters: Array | None = None
    width: Array | None = None
    tone: Array | None = None

    @classmethod
    def of(cls, strokes: Iterable[ArrayLike]) -> Ink:
        """Ink from strokes of (x, y) points. Empty strokes are left out."""
        with np.errstate(over="ignore"):  # a file's absurd number becomes infinite, and is refused as that
            arrays = [np.asarray(stroke, np.float32).reshape(-1, 2) for stroke in strokes]
        parts = [array for array in arrays if len(array)]
        points = np.concatenate(parts) if parts else np.zeros((0, 2), np.float32)
        return cls(points, np.cumsum([len(part) for part in parts], dtype=np.int64))

    @classmethod
    def chain(cls, inks: Sequence[Ink]) -> Ink:
        """The strokes of all `inks` in order.

        The result has each channel that any part has. A part that lacks it is given letter -1, or NaN.
        Letters are not renumbered: each still counts within its own part.
        """
        if not inks:
            return cls.of([])
        offsets = np.cumsum([0] + [len(ink.points) for ink in inks])
        ends = np.concatenate([ink.ends for ink in inks]) + np.repeat(offsets[:-1], [len(ink.ends) for ink in inks])
        points = np.concatenate([ink.points for ink in inks])
        return cls(points, ends, **{name: _chained_channel(inks, name) for name in CHANNEL_FILLS})

    @property
    def channels(self) -> dict[str, Array]:
        """The channels that this ink has, by name."""
        return {name: getattr(self, name) for name in CHANNEL_FILLS if getattr(self, name) is not None}

    def __len__(self) -> int:
        """The number of strokes."""
        return len(self.ends)

    @property
    def starts(self) -> Array:
        """The index of each stroke's first point."""
        starts = np.zeros(len(self.ends), np.int64)
        starts[1:] = self.ends[:-1]
        return starts

    @property
    def strokes(self) -> list[Array]:
        """The points (n, 2) of each stroke."""
        return self.split(self.points)

    @property
    def stroke_of_point(self) -> Array:
        """The index of each point's stroke."""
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
        return Ink(np.asarray(points, np.float32), self.ends, self.letters, self.width, self.tone)

    def only(self, keep: Array) -> Ink:
        """The points where `keep` is true. The pen lifts over the others."""
        index = np.flatnonzero(keep)
        breaks = (np.diff(index) > 1) | (np.diff(self.stroke_of_point[index]) > 0)
        ends = np.flatnonzero(np.append(breaks, True)) + 1 if len(index) else index
        return self.taken(index, ends)

    def only_strokes(self, indices: Array) -> Ink:
        """The strokes at `indices`, in that order."""
        old_ends = self.ends[indices]
        counts = old_ends - np.where(indices > 0, self.ends[indices - 1], 0)
        ends = np.cumsum(counts)
        return self.taken(np.arange(counts.sum()) + np.repeat(old_ends - ends, counts), ends)

    def taken(self, index: Array | slice, ends: Array) -> Ink:
        """The points at `index`, which may repeat or reorder them, as strokes that finish at `ends`."""
        return Ink(self.points[index], ends, **{name: values[index] for name, values in self.channels.items()})

    def redrawn(self, points: Array, ends: Array, places: Array, letter_sources: Array | None = None) -> Ink:
        """New strokes along this ink, with its channels carried over.

        `places` says where each new point lies among the old ones: 2.5 is halfway from point 2 to point 3. Width and
        tone are interpolated there. A letter is that of the nearest old point, or of the one in `letter_sources`.
        """
        channels = {}
        for name, values in self.channels.items():
            if name == "letters":
                channels[name] = values[np.rint(places).astype(np.int64) if letter_sources is None else letter_sources]
            else:
                channels[name] = np.interp(places, np.arange(len(values)), values).astype(np.float32)
        return Ink(points.astype(np.float32), ends, **channels)


def _chained_channel(inks: Sequence[Ink], name: str) -> Array | None:
    """One channel of all `inks`, filled in for those that lack it; None if they all do."""
    parts = [getattr(ink, name) for ink in inks]
    known = next((part for part in parts if part is not None), None)
    if known is None:
        return None
    dtype = np.promote_types(known.dtype, np.int8)  # unsigned letters could not hold -1
    return np.concatenate(
        [
            np.full(len(ink.points), CHANNEL_FILLS[name], dtype) if part is None else part
            for ink, part in zip(inks, parts)
        ]
    )
