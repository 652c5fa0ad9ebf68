"""The course that a writer's lines take across plain paper, by their habits. Lengths are in millimetres.

All the lines of a page share one slope and one bow, so those never bring two lines together. Each line departs from
that course only within the room that the line spacing leaves between loops.
"""

from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array
from ownhand.layout.page_setup import PageSetup

# Limits that keep a page from looking mislaid, and a mismeasured habit from showing. Chosen by eye.
_MOST_SLOPE = 0.045  # about 2.5 degrees
_MOST_BOW = 0.01  # of a line's length
_LONGEST_LINE = 90  # x-heights; a longer line rises and sags no further than one of this length
_LONGEST_FOR_HEIGHT = 4  # the same in heights of the page, since a low one has little room to spare
_MOST_MARGIN_DRIFT = 0.08
_MARGIN_RANGE = (-0.025, 0.07)  # of the width. A margin that drifts outward must start indented, so it has less
_MOST_PLAY = 0.6  # x-heights by which a line may leave the common course
_FEWEST_LINES = 6  # that a page must have room for; a slip of paper has edges near enough to follow


@dataclass(frozen=True)
class Departure:
    """How far one line's middle is below the common course, and how much further its right end is."""

    middle: float = 0.0
    end: float = 0.0


@dataclass(frozen=True)
class Course:
    """The default is straight and level.

    A line's right end is `fall` below its middle, and its middle is `sag` below its ends. `scatter` has the deviations
    of a line's departure, and `play` is the most that any part of it departs. The margin moves by `margin_drift` for
    each unit down the page, until it has moved by `margin_room`.
    """

    fall: float = 0.0
    sag: float = 0.0
    scatter: Departure = Departure()
    play: float = 0.0
    margin_drift: float = 0.0
    margin_room: float = 0.0

    @classmethod
    def of(cls, setup: PageSetup, spacing: float) -> "Course":
        """For lines that are `spacing` apart."""
        height = setup.bottom - setup.top
        loops = sum(setup.reach) * setup.x_height
        if not setup.follows_habits or not setup.options.wrap or height < _FEWEST_LINES * max(spacing, loops):
            return cls()
        habits = setup.metrics.page
        strength = setup.habit_strength
        width = setup.right - setup.left
        length = strength * min(width, _LONGEST_LINE * setup.x_height, _LONGEST_FOR_HEIGHT * height)

        # The step between two lines has the scatter of both.
        middle_scatter = strength * habits.pitch_scatter * setup.x_height / np.sqrt(2)
        scatter = Departure(middle_scatter, habits.slope_scatter * length / 2)
        between_loops = max(spacing - loops, 0)
        margin_drift = strength * np.clip(habits.margin_drift, -_MOST_MARGIN_DRIFT, _MOST_MARGIN_DRIFT)
        return cls(
            fall=np.clip(habits.slope, -_MOST_SLOPE, _MOST_SLOPE) * length / 2,
            sag=np.clip(habits.bow, -_MOST_BOW, _MOST_BOW) * length,
            scatter=scatter,
            play=min(between_loops / 2, _MOST_PLAY * setup.x_height, 2 * (scatter.middle + scatter.end)),
            margin_drift=margin_drift,
            margin_room=abs(np.clip(margin_drift * height / width, *_MARGIN_RANGE)) * width,
        )

    @property
    def sway(self) -> float:
        """The furthest that any part of a line is above or below its baseline."""
        return abs(self.fall) + abs(self.sag) / 2 + self.play

    def departure(self, rng: np.random.Generator) -> Departure:
        """One line's, at random."""
        if not self.play:
            return Departure()
        drawn = rng.normal(0, [self.scatter.middle, self.scatter.end])
        return Departure(*(drawn * self.play / max(np.abs(drawn).sum(), self.play)).tolist())

    def depths(self, x: Array, departure: Departure, setup: PageSetup) -> Array:
        """How far a line is below its baseline at each `x` of the page."""
        along = (2 * x - setup.left - setup.right) / (setup.right - setup.left)  # from -1 to 1
        return departure.middle + (self.fall + departure.end) * along + self.sag * (0.5 - along**2)

    def margin_at(self, baseline: float, setup: PageSetup) -> float:
        """How far inside the page's margin the writer's is."""
        moved = min(abs(self.margin_drift) * (baseline - setup.top), self.margin_room)
        return moved if self.margin_drift > 0 else self.margin_room - moved
