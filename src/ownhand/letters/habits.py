"""How a writer lays lines on plain paper, and how their words wander in size and slant."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.letters.extraction import Letter
from ownhand.letters.line import LabelledLine
from ownhand.letters.metrics import PageHabits
from ownhand.letters.normalising import Normalised

_FEWEST_LINES = 4  # on a page; fewer show an accident and not a habit
_SHORTEST_LINE = 15  # x-heights, about three words; a shorter line has no sure slope or bow
_PITCHES = (2.0, 14.0)  # x-heights; closer lines are parts of one row, and further ones are not neighbours
_PITCH_TOLERANCE = 0.4  # of the usual pitch; a step that differs by more has skipped a line or ended a paragraph
_RULED_EVENNESS = 0.015  # the deviation of the pitch, as a share of it, that nobody achieves without rules
_INDENT = 3.0  # x-heights from the margin, beyond which a line was indented on purpose
_MOST_SKEW = np.radians(6)  # of lines in a scan or a recording; beyond it, the paper or the tablet was turned
_DEVIATIONS_PER_MAD = 1.4826  # of a normal distribution

_FEWEST_ALIKE = 3  # samples of a letter, for their median to be its usual size and slant
_FEWEST_PAIRS = 30  # of letters that share a word, about ten words
_MOST_DEPARTURE = 0.35  # of one letter, in log-height or as a tangent; more is another shape, or a bad cut
# Each line's and each character's median takes some of the wander with it. On pages that were written with a known
# wander, this share of it was left.
_WANDER_SEEN = 0.7
_STEEP = 1.0  # the greatest run for each unit of rise in a stroke that shows slant


@dataclass(frozen=True, eq=False)
class _Page:
    """The baselines of one page, in reading order: (n, 2) points each, in x-heights, in the axes of the file."""

    baselines: list[Array]
    is_square_on: bool


class _Course(NamedTuple):
    """One baseline: where it starts, where it ends across the page, and its shape as in `PageHabits`."""

    left: float
    top: float
    right: float
    slope: float
    bow: float


def page_habits_of(lines: list[LabelledLine], normalised: Normalised) -> PageHabits:
    """The median habits of the pages that show any. A ruled page, or a line on its own, shows none."""
    of_pages = [habits for page in _pages(lines, normalised) if (habits := _habits_of(page))]
    if not of_pages:
        return PageHabits()
    medians = {name: float(np.median([vars(habits)[name] for habits in of_pages])) for name in vars(of_pages[0])}
    return PageHabits(**medians)


def _pages(lines: list[LabelledLine], normalised: Normalised) -> list[_Page]:
    by_page = defaultdict(list)
    for line, baseline, size in zip(lines, normalised.baselines, normalised.sizes):
        if line.page and line.transform and not line.page.is_guided and not line.is_spelt_out:
            on_page = line.transform.to_page(baseline)
            x_heights = np.linalg.norm(line.transform.to_page(baseline - [0, size]) - on_page, axis=1)
            by_page[line.page].append((on_page, np.median(x_heights)))
    pages = []
    for source, found in by_page.items():
        baselines, x_heights = zip(*found)
        if (x_height := np.median(x_heights)) > 0:
            pages.append(_Page([baseline / x_height for baseline in baselines], source.is_square_on))
    return pages


def _habits_of(page: _Page) -> PageHabits | None:
    """The page is measured along its own lines, and their angle to the paper is added back if it is known."""
    long_lines = [line for line in page.baselines if np.linalg.norm(line[-1] - line[0]) > _SHORTEST_LINE]
    if len(long_lines) < _FEWEST_LINES:
        return None
    run, fall = np.median([(line[-1] - line[0]) / np.linalg.norm(line[-1] - line[0]) for line in long_lines], axis=0)
    angle = np.arctan2(fall, run)
    levelling = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    courses = [_course_of(line @ levelling) for line in long_lines]

    steps = _steps_between(courses)
    if len(steps) < _FEWEST_LINES - 1:
        return None
    pitch = float(np.median(steps))
    if steps.std() < _RULED_EVENNESS * pitch:  # a notebook app's rules are not in its ink
        return None

    lefts, tops, _, slopes, bows = np.array(courses).T
    shear = _margin_slope(tops, lefts)
    skew = (angle + np.pi / 4) % (np.pi / 2) - np.pi / 4  # from the nearest side, since a page may lie any way up
    is_skew_the_writers = page.is_square_on and abs(skew) < _MOST_SKEW
    slope = float(np.tan(skew)) if is_skew_the_writers else 0.0
    return PageHabits(
        pitch=pitch,
        pitch_scatter=_deviation(steps),
        slope=slope,
        slope_scatter=_deviation(np.diff(slopes)) / 2**0.5,  # of neighbours, since perspective fans a photo's lines
        bow=float(np.median(bows)),
        margin_drift=shear - slope,
    )


def _course_of(baseline: Array) -> _Course:
    x, y = baseline.T
    half_length = max(np.ptp(x), _SHORTEST_LINE) / 2
    along = (x - x.mean()) / half_length
    middle, fall, curve = np.linalg.lstsq(np.vander(along, 3, increasing=True), y)[0]
    return _Course(x.min(), middle - fall, x.max(), fall / half_length, -curve / (2 * half_length))


def _steps_between(courses: list[_Course]) -> Array:
    """The distance from each line to the next, where they overlap. Blank lines and changes of column are left out."""
    steps = []
    for upper, lower in pairwise(courses):
        left, right = max(upper.left, lower.left), min(upper.right, lower.right)
        upper_y, lower_y = (line.top + line.slope * ((left + right) / 2 - line.left) for line in (upper, lower))
        if left < right and _PITCHES[0] < lower_y - upper_y < _PITCHES[1]:
            steps.append(lower_y - upper_y)
    if not steps:
        return np.zeros(0)
    usual = np.quantile(steps, 0.4, method="lower")  # below the median, since short paragraphs have many gaps
    return np.array([step for step in steps if abs(step / usual - 1) < _PITCH_TOLERANCE])


def _margin_slope(tops: Array, lefts: Array) -> float:
    """How far lines start to the right for each unit down the page, by the Theil-Sen estimator.

    It is 0 if the lines keep to no margin, as when they are centred.
    """
    down, across = tops - tops[:, None], lefts - lefts[:, None]
    is_below = down > _PITCHES[0]
    if not is_below.any():
        return 0.0
    slope = float(np.median(across[is_below] / down[is_below]))
    return slope if _deviation(lefts - slope * tops) < _INDENT else 0.0


def _deviation(values: Array) -> float:
    """The standard deviation, from the median absolute deviation, so that a few strays do not count."""
    return _DEVIATIONS_PER_MAD * float(np.median(np.abs(values - np.median(values))))


def word_wander_of(lines: list[LabelledLine], letters: list[Letter]) -> tuple[float, float] | None:
    """The deviations from word to word of log-size and of slant. None if the sample is too short to tell.

    A word's letters each vary on their own too. What the word adds is the covariance between two of them.
    """
    by_char = defaultdict(list)
    letters = [letter for letter in letters if letter.char.isalpha()]
    for letter, shape in zip(letters, _sizes_and_slants(letters)):
        if shape:
            by_char[letter.char].append((letter.place, shape))

    word_ends = [[end for _, end in line.word_spans] for line in lines]
    by_word = defaultdict(list)
    for samples in by_char.values():
        if len(samples) >= _FEWEST_ALIKE:
            places, shapes = zip(*samples)
            departures = np.clip(shapes - np.median(shapes, axis=0), -_MOST_DEPARTURE, _MOST_DEPARTURE)
            for (line, index), departure in zip(places, departures):
                by_word[line, bisect_right(word_ends[line], index)].append(departure)

    words = [np.array(departures) for departures in by_word.values()]
    pair_count = sum(len(word) * (len(word) - 1) / 2 for word in words)
    if pair_count < _FEWEST_PAIRS:
        return None
    products = sum((word.sum(0) ** 2 - (word**2).sum(0)) / 2 for word in words)
    size, slant = (np.sqrt(np.maximum(products / pair_count, 0)) / _WANDER_SEEN).tolist()
    return size, slant


def _sizes_and_slants(letters: list[Letter]) -> list[tuple[float, float] | None]:
    """The logarithm of each one's height, and the mean lean of its steep strokes. None if it has no such stroke."""
    if not letters:
        return []
    ink = Ink.chain([letter.ink for letter in letters])
    firsts = np.cumsum([0, *(len(letter.ink.points) for letter in letters[:-1])])
    x, y = np.ascontiguousarray(ink.points.T)
    run, rise = np.diff(x, prepend=x[0]), np.diff(y, prepend=y[0])
    is_steep = np.abs(run) < _STEEP * np.abs(rise)
    is_steep[ink.starts] = False
    runs = np.add.reduceat(run * np.sign(rise) * is_steep, firsts).tolist()
    rises = np.add.reduceat(np.abs(rise) * is_steep, firsts).tolist()
    heights = (np.maximum.reduceat(y, firsts) - np.minimum.reduceat(y, firsts)).tolist()
    return [(math.log(height), -run / rise) if rise else None for height, run, rise in zip(heights, runs, rises)]
