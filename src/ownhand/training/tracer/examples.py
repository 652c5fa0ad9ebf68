"""Patches of made-up pages: pen ink, whose true strokes are known, drawn as a photo. Lengths are in pixels."""

from typing import NamedTuple

import cv2
import numpy as np

from ownhand.corpora import simulation
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import counting, headings, lean
from ownhand.ink.raster import distance_to
from ownhand.vision.tracing.tracer import CORE_HEIGHT, full_contrast

HEIGHT, WIDTH = _SHAPE = 128, 144
_RIDGE = 0.9  # the standard deviation of the centre line that the network draws
_DOT = 0.45  # core heights: a stroke no larger than this is a dot, an accent or a comma
_DOT_WEIGHT = 3.0  # on the loss near such a mark. Each has few pixels, and a lost one changes a letter
_OVERRUN = 50  # by which a patch may pass the end of a line, so that line ends are seen
_LINE_PITCHES = 2.3, 6.5  # core heights; at the least, loops reach right through the next line
_TAPER = 7  # points at each end of a stroke over which the pen lands and lifts
_WIDEST_HAIRLINE_PEN = 4.0  # a broader pen's line does not fade on its way up


class Example(NamedTuple):
    """A picture (1, h, w), the five planes that the tracer should give, and weights for the first and the last."""

    picture: Array
    planes: Array
    centre_weights: Array
    vote_weights: Array


class _Page(NamedTuple):
    """The ink in a patch, the y of its line's middle at each of its points, and those middles at the patch's centre."""

    ink: Ink
    middle_of_point: Array
    middles: list[float]


def _with_marks(line: Ink, left: float, right: float, rng: np.random.Generator) -> Ink:
    """A levelled line with accents, stops and long bars added between two x. The pen corpora have few of them."""
    along = np.linspace(-1, 1, 8)[:, None]
    accent = along * rng.normal(0, 0.18, 2) + [rng.uniform(left, right), rng.normal(-1.25, 0.25)]
    stop_places = [line.points[:, 0].max() + rng.uniform(0.3, 0.9), rng.uniform(left, right)]
    stops = [along * rng.normal(0, 0.04, 2) + [x, rng.normal(0.45, 0.15)] for x in stop_places]
    marks = [accent, *stops, *_long_bars(line, left, right, rng)]
    return Ink.chain([line, Ink.of(mark for mark in marks if rng.random() < 0.3)])


def _long_bars(line: Ink, left: float, right: float, rng: np.random.Generator) -> list[Array]:
    """A bar through one of the stems between two x, if there are any. One that crosses a `tt` must not seem a rule."""
    x, y = line.points.T
    in_stems = line.points[(x > left) & (x < right) & (y > -1.3) & (y < -0.8)]
    if not len(in_stems):
        return []
    across = np.linspace(-rng.uniform(0.3, 2), rng.uniform(0.6, 3), 60)
    down = rng.normal(-0.04, 0.06) * across + rng.normal(0, 0.015) * across**2
    return [in_stems[rng.integers(len(in_stems))] + np.c_[across, down]]


def _stretch_of_line(lines: list[Ink], core_height: float, slant: float, rng: np.random.Generator) -> Ink:
    """A random stretch of a random line, across the patch and along y = 0."""
    line = lines[rng.integers(len(lines))]
    x_scale = core_height * np.exp(rng.normal(-0.12, 0.22))
    length = float(line.points[:, 0].max())
    left = rng.uniform(-_OVERRUN, max(length * x_scale - WIDTH + _OVERRUN, 0)) / x_scale
    right = left + WIDTH / x_scale
    line = _with_marks(line, max(left, 0), max(min(right, length), left, 0), rng)
    beyond_core = line.points[:, 1] - np.clip(line.points[:, 1], -0.6, 0.6)
    taller = rng.choice([0, 0, 0.4, 0.9])  # on paper, many write far taller loops and capitals
    points = lean(line.points + np.outer(beyond_core, [0, taller]), slant)
    return line.at((points - [left, 0]) * [x_scale, core_height])


def _page(lines: list[Ink], core_height: float, pitch: float, rng: np.random.Generator) -> _Page:
    middle = HEIGHT / 2 + rng.uniform(-1, 1) * min(pitch / 2, HEIGHT / 3)
    middles = [middle + step * pitch * rng.normal(1, 0.06) for step in (0, -1, 1, -2, 2)]
    middles = [middle, *(y for y in middles[1:] if abs(y - HEIGHT / 2) < HEIGHT / 2 + 2 * core_height)]
    middles = [y for y in middles if y == middle or rng.random() < 0.85]
    slant, tilt = rng.normal(0.05, 0.2), rng.normal(0, 0.04)
    inks = []
    middle_of_point = []
    for middle in middles:
        ink = _stretch_of_line(lines, core_height, slant, rng)
        x, y = ink.points.T
        course = middle + tilt * (x - WIDTH / 2)
        in_view = (np.abs(x - WIDTH / 2) < WIDTH / 2 + 10) & (np.abs(y + course - HEIGHT / 2) < HEIGHT / 2 + 10)
        inks.append(ink.at(np.c_[x, y + course]).only(in_view))
        middle_of_point.append(course[in_view])
    return _Page(Ink.chain(inks), np.concatenate(middle_of_point), middles)


def _spread(ink: Ink, values: list[Array]) -> Array:
    """(values, h, w) Each of `values`, which are known at the points of `ink`, averaged over the pixels near them."""
    x, y = np.rint(ink.points).astype(int).T
    inside = (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT)
    pixels = (y * WIDTH + x)[inside]
    sums = [np.bincount(pixels, value[inside], HEIGHT * WIDTH) for value in [np.ones(len(x)), *values]]
    blurred = np.stack([cv2.GaussianBlur(plane.astype(np.float32).reshape(_SHAPE), (5, 5), 1.0) for plane in sums])
    return blurred[1:] / (blurred[0] + 1e-4)


def _lifting(ink: Ink) -> Array:
    """For each point, from 1 at an end of a stroke to 0 well inside it. A dot is pressed, so it has none."""
    counts = ink.ends - ink.starts
    count_of_point = np.repeat(counts, counts)
    from_end = np.minimum(counting(counts), count_of_point - 1 - counting(counts))
    return np.maximum(1 - from_end / _TAPER, 0) * (count_of_point > 3 * _TAPER)


def _centre_weights(ink: Ink, core_height: float) -> Array:
    weights = np.ones(_SHAPE, np.float32)
    for left, top, right, bottom in ink.boxes.tolist() if len(ink) else []:
        if max(right - left, bottom - top) < _DOT * core_height:
            corners = (round(left) - 2, round(top) - 2), (round(right) + 2, round(bottom) + 2)
            cv2.rectangle(weights, *corners, (_DOT_WEIGHT,), cv2.FILLED)
    return weights


def _vote_weights(votes: Array) -> Array:
    """Ink far from its line counts most, since only there is its line in doubt. That line must be in view."""
    voted_row = np.arange(HEIGHT, dtype=np.float32)[:, None] + votes * CORE_HEIGHT
    return (np.abs(voted_row - HEIGHT / 2) < HEIGHT / 2 + 4) * np.clip(np.abs(votes), 0.5, 2)


def _underline(middle: float, core_height: float, rng: np.random.Generator) -> Ink:
    """A line that the writer drew under some words, which is no part of any letter."""
    x = np.linspace(0, rng.uniform(5, 12) * core_height, 40) + rng.uniform(-0.5, 0.5) * WIDTH
    y = middle + rng.uniform(0.8, 1.4) * core_height + rng.normal(0, 0.03) * (x - x.mean())
    return Ink.of([np.c_[x, y + rng.normal(0, 1) * np.sin(x / rng.uniform(15, 40))]])


def _inked(distance: Array, lightness: Array, core_height: float, rng: np.random.Generator) -> tuple[Array, float]:
    """The darkness that a random pen leaves, and its width. `lightness` is 1 where the hand bears on it least."""
    is_pencil = rng.random() < 0.2
    usual_width = core_height * (0.21 if is_pencil else 0.13)
    width = float(np.clip(usual_width * np.exp(rng.normal(0, 0.42)), 0.9, 0.45 * core_height))
    darkness = (simulation.pencil_stroke if is_pencil else simulation.pen_stroke)(distance, width, rng)
    if width < _WIDEST_HAIRLINE_PEN:
        darkness = darkness * (1 - rng.uniform(0, 0.8) * lightness)
    if rng.random() < 0.2:
        darkness = darkness * simulation.dry_ink(_SHAPE, rng)
    if rng.random() < 0.12:  # faint ink, which the rules and the noise may outdo
        darkness = darkness * rng.uniform(0.3, 0.6)
    return darkness, width


def example(lines: list[Ink], rng: np.random.Generator) -> Example:
    core_height = CORE_HEIGHT * np.exp(rng.normal(-0.04, 0.22))
    pitch = core_height * np.exp(rng.uniform(*np.log(_LINE_PITCHES)))
    ink, middle_of_point, middles = _page(lines, core_height, pitch, rng)
    distance = distance_to(ink, _SHAPE)

    dx, dy = headings(ink).T
    axis = [dx * dx - dy * dy, 2 * dx * dy]  # the doubled angle, which is the same either way along a stroke
    to_middle = (middle_of_point - ink.points[:, 1]) / CORE_HEIGHT
    heading_x, heading_y, axis_x, axis_y, votes, lifting = _spread(ink, [dx, dy, *axis, to_middle, _lifting(ink)])
    retraced = np.clip(1.3 * (np.hypot(axis_x, axis_y) - np.hypot(heading_x, heading_y)), 0, 1)
    ridge = np.exp(-0.5 * (np.clip(distance - 0.2, 0, 9) / _RIDGE) ** 2)

    if rng.random() < 0.08:
        distance = np.minimum(distance, distance_to(_underline(middles[0], core_height, rng), _SHAPE))
    darkness, width = _inked(distance, np.maximum(-heading_y, lifting), core_height, rng)
    if rng.random() < 0.5:
        darkness += simulation.paper_rules(_SHAPE, middles[0] + 0.55 * core_height, pitch, rng)
    if rng.random() < 0.15:  # writing that shows through from the other side
        behind = _stretch_of_line(lines, core_height, 0, rng)
        behind = behind.at(behind.points + np.array([0, rng.uniform(0, HEIGHT)]))
        from_behind = distance_to(behind, _SHAPE)[:, ::-1]
        darkness += rng.uniform(0.03, 0.2) * np.exp(-0.5 * np.minimum(from_behind / (0.6 * width + 1), 9) ** 2)

    photo = simulation.photograph(darkness, rng, blur=rng.choice([0.6, 1]))
    in_core = np.abs(np.arange(HEIGHT)[:, None] - middles).min(1) < 0.6 * core_height
    picture = full_contrast(photo, photo[in_core]) * np.exp(rng.normal(0, 0.2))
    planes = np.stack([ridge, heading_x, heading_y, retraced, votes])
    return Example(picture[None], planes, _centre_weights(ink, core_height), _vote_weights(votes))
