"""The lines that a person draws among their words. Lengths are in millimetres, unless they are in x-heights.

The amounts were chosen by trial.
"""

import numpy as np
from numpy.typing import ArrayLike

from ownhand.engines.words import WrittenWord
from ownhand.ink import Array, Ink

_LEAST_POINTS = 4  # enough for a curve; each x-height of length adds one
_WAVE_LENGTHS = (45, 17)  # x-heights; no simple ratio, so the sum of the two waves does not repeat
_WAVE_SHARES = (0.35, 0.15)  # of a line's greatest error; its tilt takes the rest
_OVERSHOOT = (-0.15, 0.35)  # x-heights by which a line runs past each end
_SHORTEST = 0.01  # x-heights; a line of no length would have no direction
_UNDERLINE_DEPTH = 0.52  # x-heights below the baseline
_UNDERLINE_SAG = (-0.5, 0.2)  # x-heights, of which a quarter shows at the middle; most underlines arch upward
_UNDERLINE_TILT = 0.08  # x-heights; the standard deviation of the fall from end to end
_CROSSING_HEIGHTS = ((0.55, 0.75), (0.55, 0.25))  # x-heights above the baseline, at both ends of each pass
_CROSSING_ERROR = 0.15  # x-heights
_HIGHLIGHT_HEIGHT = 0.65  # x-heights from the baseline up to the middle of the highlighter's tip
HIGHLIGHT_WIDTH = 2.2  # x-heights
_BOX = ((0, -1.3), (0, 0), (1.3, 0), (1.3, -1.3), (-0.05, -1.3))  # x-heights, in one stroke from the top left
_TICK = ((0.25, -0.8), (0.6, -0.25), (1.55, -1.75))
_CORNER_SCATTER = 0.05  # x-heights
_POINTS_PER_SIDE = 6
HYPHEN_ROOM = 0.9  # x-heights that a hyphen adds to the end of a row
_HYPHEN = ((0.25, -0.5), (0.55, -0.52), (HYPHEN_ROOM, -0.58))


def freehand_line(start: ArrayLike, end: ArrayLike, error: float, x_height: float, rng: np.random.Generator) -> Array:
    """The points of a line drawn without a ruler. It is never more than `error` x-heights to either side."""
    origin = np.asarray(start, float)
    span = np.asarray(end, float) - origin
    length = max(float(np.hypot(*span)), _SHORTEST * x_height)
    direction = span / length
    before, after = rng.uniform(*_OVERSHOOT, 2) * x_height
    before, after = np.maximum([before, after], -length / 4)
    along = np.linspace(-before, length + after, _LEAST_POINTS + int(length / x_height))
    first, last = rng.uniform(-1, 1, 2)
    aside = np.linspace(first, last, len(along)) * (1 - sum(_WAVE_SHARES))
    for wave_length, share in zip(_WAVE_LENGTHS, _WAVE_SHARES):
        aside += share * np.sin(2 * np.pi * (along / (wave_length * x_height) + rng.random()))
    normal = np.array([-direction[1], direction[0]])
    return origin + np.outer(along, direction) + np.outer(aside * error * x_height, normal)


def underline(left: float, right: float, x_height: float, rng: np.random.Generator) -> Ink:
    """This and the next two are drawn for words whose baseline is y = 0."""
    length = right - left
    along = np.linspace(0, 1, _LEAST_POINTS + int(max(length, 0) / x_height))
    sag = rng.uniform(*_UNDERLINE_SAG)
    tilt = rng.normal(0, _UNDERLINE_TILT)
    depth = x_height * (_UNDERLINE_DEPTH + sag * along * (1 - along) + tilt * (along - 0.5))
    return Ink.of([np.column_stack([left + along * length, depth])])


def crossing_out(left: float, right: float, x_height: float, rng: np.random.Generator) -> Ink:
    """One stroke through the small letters and back again."""
    there_ys, back_ys = -x_height * np.array(_CROSSING_HEIGHTS)
    there = freehand_line((left, there_ys[0]), (right, there_ys[1]), _CROSSING_ERROR, x_height, rng)
    back = freehand_line((right, back_ys[0]), (left, back_ys[1]), _CROSSING_ERROR, x_height, rng)
    return Ink.of([np.vstack([there, back])])


def highlight(left: float, right: float, x_height: float, rng: np.random.Generator) -> Ink:
    """The path of the middle of the tip, which is round, and so stops short of both ends."""
    inset = min(HIGHLIGHT_WIDTH * x_height / 2, (right - left) / 3)
    y = -_HIGHLIGHT_HEIGHT * x_height
    return Ink.of([freehand_line((left + inset, y), (right - inset, y), _CROSSING_ERROR, x_height, rng)])


def hyphen(left: float, x_height: float) -> Ink:
    return Ink.of([np.array(_HYPHEN) * x_height + [left, 0]])


def task_box(is_ticked: bool, rng: np.random.Generator) -> WrittenWord:
    """A box in x-heights, as if an engine had written it."""
    strokes = []
    for shape in (_BOX, _TICK) if is_ticked else (_BOX,):
        corners = rng.normal(shape, _CORNER_SCATTER)
        sides = np.linspace(corners[:-1], corners[1:], _POINTS_PER_SIDE, endpoint=False, axis=1)
        strokes.append(np.vstack([*sides, corners[-1]]))
    ink = Ink.of(strokes)
    return WrittenWord(Ink(ink.points, ink.ends, np.zeros(len(ink.points), np.int16)), max(x for x, _ in _BOX))
