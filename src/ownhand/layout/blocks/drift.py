"""A line as a person writes it: a little off the margin, climbing and waving. Lengths are in millimetres.

The amounts below were chosen by trial. Those of the start and the drift are for a looseness of 1.
"""

from dataclasses import replace

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Array
from ownhand.ink.highlighter import Highlighter
from ownhand.ink.page import Line, Word
from ownhand.layout.blocks.bands import CELL_MARGIN, Band
from ownhand.layout.blocks.words import words_of
from ownhand.layout.course import Course
from ownhand.layout.page_setup import EDGE, PageSetup
from ownhand.layout.rows import Row

_START_SCATTER = 0.35  # x-heights; the standard deviation of a row's distance from the margin
_DRIFT_GAIN = 1.6  # a factor on the drift that was measured in the sample
_DRIFT_RANGE = (0.05, 0.25)  # x-heights; less looks typeset, and more looks careless
_DRIFT_ON_RULES = 0.35  # the share of the drift that is left when there are rules to follow
_CLIMB_SCATTER = 1.5  # drifts; the standard deviation of a row's rise over _CLIMB_RUN
_MOST_CLIMB = 3  # drifts
_CLIMB_RUN = 70  # x-heights, about one line of A4
_LONGEST_CLIMB = 90  # x-heights, after which a row runs level, so that a long one does not meet the next
_LONG_WAVE = 6.5  # x-heights for each radian
_SHORT_WAVE = 2.7  # x-heights for each radian; no simple fraction of the long wave, so the sum does not repeat
_SHORT_WAVE_SHARE = 0.5  # of the long wave's height
_WAVE_HEIGHT = 0.8  # drifts
_ROUNDING = 1e-3  # mm; more than the points lose in single precision
_LEAST_SQUEEZE = 0.5  # the share of its width or height that a row keeps when it is pressed into its place


def line_of(band: Band, baseline: float, course: Course, setup: PageSetup, rng: np.random.Generator) -> Line:
    """The band in its place on the page. Each of its rows stays inside the box, and inside its cell."""
    scatter = setup.looseness * setup.x_height
    stray = abs(rng.normal(0, _START_SCATTER)) * scatter
    margin = course.margin_at(baseline, setup)
    drift = np.clip(_DRIFT_GAIN * setup.metrics.drift, *_DRIFT_RANGE) * scatter
    if setup.is_ruled or band.frame:
        drift *= _DRIFT_ON_RULES
    rise = np.clip(rng.normal(0, _CLIMB_SCATTER), -_MOST_CLIMB, _MOST_CLIMB) * drift
    slope = rise / (_CLIMB_RUN * setup.x_height)
    phases = rng.uniform(0, 2 * np.pi, 2)
    departure = course.departure(rng)
    written_on = baseline - band.frame.lift if band.frame else baseline

    placed: list[Word] = []
    texts = []
    for row in band.rows:
        words, text = words_of(row, setup.x_height * band.scale, setup.pen, rng)
        points = np.concatenate([*(word.ink.points for word in words), *_highlight_edges(words)])
        x = points[:, 0] + row.start
        y = written_on + slope * _from_middle(x, setup) + _WAVE_HEIGHT * drift * _waves(x, setup.x_height, phases)
        start = _start_of(row, stray if row.align else margin + stray, setup)
        points += np.column_stack([np.full(len(points), start), y])
        if course.sway:
            points[:, 1] += course.depths(points[:, 0], departure, setup)
        points = _inside(points, *_bounds(row, band, baseline, setup))

        word_ends = np.cumsum([len(word.ink.points) for word in words])
        placed += [replace(word, ink=word.ink.at(part)) for word, part in zip(words, np.split(points, word_ends))]
        texts.append(text)
    return Line(" ".join(texts), tuple(placed), written_on)


def _highlight_edges(words: list[Word]) -> list[Array]:
    """Points on the edges of the highlighter's broad marks, which must stay inside too."""
    marks = [(word.ink.points, word.pen.width / 2) for word in words if isinstance(word.pen, Highlighter)]
    return [points + side * radius for points, radius in marks for side in (-1, 1)]


def box_of(setup: PageSetup) -> tuple[Array, Array]:
    """The least and the greatest x and y of any point of ink."""
    least = np.maximum([setup.left, setup.top], EDGE)
    most = np.minimum([setup.right, setup.bottom], [setup.width - EDGE, setup.height - EDGE])
    return least + _ROUNDING, most - _ROUNDING


def _bounds(row: Row, band: Band, baseline: float, setup: PageSetup) -> tuple[Array, Array]:
    least, most = box_of(setup)
    top, bottom = -np.inf, np.inf
    if band.frame:
        margin = CELL_MARGIN * setup.x_height
        top, bottom = baseline - band.frame.height + margin, baseline - margin
    return np.maximum(least, [setup.left + row.start, top]), np.minimum(most, [setup.left + row.end, bottom])


def _start_of(row: Row, stray: float, setup: PageSetup) -> float:
    """The x at which the row starts. It strays from the margin only as far as it has room."""
    slack = row.slack(setup)
    return setup.left + row.indent + row.align * slack + (1 - row.align) * min(stray, slack)


def _from_middle(x: Array, setup: PageSetup) -> Array:
    """How far each x is from the middle of the stretch that climbs, where the row crosses its baseline."""
    longest = _LONGEST_CLIMB * setup.x_height
    return np.minimum(x, longest) - min(setup.right - setup.left, longest) / 2


def _waves(x: Array, x_height: float, phases: Array) -> Array:
    long_wave = np.sin(x / (_LONG_WAVE * x_height) + phases[0])
    short_wave = np.sin(x / (_SHORT_WAVE * x_height) + phases[1])
    return long_wave + _SHORT_WAVE_SHARE * short_wave


def _inside(points: Array, least: Array, most: Array) -> Array:
    """`points` moved by the least that puts them between `least` and `most`, and squeezed if that is not enough."""
    x, y = points.T
    low = np.array([x.min(), y.min()])
    high = np.array([x.max(), y.max()])
    if (low >= least).all() and (high <= most).all():
        return points
    size = np.maximum(high - low, _ROUNDING)
    squeeze = np.minimum((most - least) / size, 1)
    if squeeze.min() < _LEAST_SQUEEZE:
        raise OptionError("the writing is too large for its space; use a smaller size, or a larger paper or box")
    return (points - low) * squeeze + np.clip(low, least, most - size * squeeze)
