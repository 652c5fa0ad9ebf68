"""How long a plot takes, by a model of GRBL's motion planner. Lengths are in millimetres, and times in seconds."""

import re
from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array, Ink

_LOOKAHEAD = 15  # moves that GRBL plans at once. It must be able to stop by the end of them
_SHORTEST_MOVE = 1e-3  # millimetres; a shorter one is lost when the file's numbers are rounded
_LONGEST_DWELL = 10  # seconds. No pen waits longer, so a larger G4 P is in milliseconds, as Marlin has it
_GCODE_COMMENT = re.compile(r"\(.*?\)|;.*")
_GCODE_WORD = re.compile(r"([A-Z])\s*([-+]?(?:\d+\.?\d*|\.\d+))")


@dataclass(frozen=True)
class Motion:
    """A machine's limits. `travel_speed` and `acceleration` hold for each axis, so a diagonal move may exceed them."""

    drawing_speed: float
    travel_speed: float
    acceleration: float
    junction_deviation: float

    def drawing_seconds(self, ink: Ink) -> float:
        """The time with the pen down. Each stroke starts and ends at rest, and slows for its corners."""
        drawn = np.flatnonzero(ink.steps >= _SHORTEST_MOVE)
        if not len(drawn):
            return 0.0
        moves = ink.points[drawn].astype(float) - ink.points[drawn - 1]
        lengths = np.hypot(*moves.T)
        accelerations = self.acceleration * _diagonal_gain(moves)

        # The square of the greatest speed allowed at each end of each move.
        corners = np.minimum(self._corner_limits(moves / lengths[:, None]), self.drawing_speed**2)
        corners[np.diff(ink.stroke_of_point[drawn]) > 0] = 0
        limits = np.r_[0, corners, 0]

        # Over a move, the square of the speed changes by at most 2 * acceleration * length.
        reach = np.r_[0, np.cumsum(2 * accelerations * lengths)]
        last_planned = np.minimum(np.arange(len(reach)) + _LOOKAHEAD, len(reach) - 1)
        limits = np.minimum(limits, reach[last_planned] - reach)
        speeding_up = reach + np.minimum.accumulate(limits - reach)
        slowing_down = np.minimum.accumulate((limits + reach)[::-1])[::-1] - reach
        speeds = np.sqrt(np.minimum(speeding_up, slowing_down).clip(0))
        return _trapezoid_seconds(lengths, self.drawing_speed, accelerations, speeds[:-1], speeds[1:])

    def travel_seconds(self, ink: Ink) -> float:
        """The time with the pen up: from the origin, between the strokes, and back."""
        origin = np.zeros((1, 2))
        moves = np.r_[ink.points[ink.starts], origin] - np.r_[origin, ink.points[ink.ends - 1]]
        longer_axis = np.abs(moves).max(axis=1)  # the other axis keeps in step with it
        return _trapezoid_seconds(longer_axis, self.travel_speed, self.acceleration)

    def lift_seconds(self, pen_down: str, pen_up: str) -> float:
        """The time of the dwells and Z moves in the G-code that lowers and raises the pen once."""
        seconds = 0.0
        height, feed = None, self.drawing_speed
        rapid = relative = False
        # The first raising only finds the height that the pen starts from.
        for commands, counted in ((pen_up, False), (pen_down, True), (pen_up, True)):
            for line in _GCODE_COMMENT.sub("", commands.upper()).splitlines():
                words = [(letter, float(number)) for letter, number in _GCODE_WORD.findall(line)]
                codes = {number for letter, number in words if letter == "G"}
                values = dict(words)
                rapid = 0 in codes or (rapid and 1 not in codes)
                relative = 91 in codes or (relative and 90 not in codes)
                if values.get("F", 0) > 0:
                    feed = values["F"] / 60
                if 4 in codes and counted:
                    dwell = values.get("P", 0)
                    seconds += values.get("S", dwell if dwell <= _LONGEST_DWELL else dwell / 1000)
                if "Z" in values:
                    target = values["Z"] + ((height or 0) if relative else 0)
                    if counted and height is not None:
                        speed = self.travel_speed if rapid else min(feed, self.travel_speed)
                        seconds += _trapezoid_seconds(np.array([abs(target - height)]), speed, self.acceleration)
                    height = target
        return seconds

    def _corner_limits(self, directions: Array) -> Array:
        """The square of the greatest speed between each two moves.

        It is the speed at which the machine could round an arc that misses the corner by `junction_deviation`.
        """
        turn_cosines = (directions[:-1] * directions[1:]).sum(axis=1)
        half_angle_sines = np.sqrt(((1 + turn_cosines) / 2).clip(0, 1 - 1e-9))
        radii = self.junction_deviation * half_angle_sines / (1 - half_angle_sines)
        return self.acceleration * radii


def _diagonal_gain(moves: Array) -> Array:
    """How many times longer each move is than its longer axis: from 1 to the root of 2."""
    return np.hypot(*moves.T) / np.abs(moves).max(axis=1)


def _trapezoid_seconds(
    lengths: Array,
    top_speed: float,
    acceleration: Array | float,
    entry_speed: Array | float = 0.0,
    exit_speed: Array | float = 0.0,
) -> float:
    """The total time of moves that each speed up, cruise if they reach `top_speed`, and slow down."""
    mean_end_square = (entry_speed**2 + exit_speed**2) / 2
    peak = np.minimum(np.sqrt(acceleration * lengths + mean_end_square), top_speed)
    ramp_seconds = (2 * peak - entry_speed - exit_speed) / acceleration
    ramp_lengths = (peak**2 - mean_end_square) / acceleration
    return float((ramp_seconds + (lengths - ramp_lengths) / top_speed).sum())
