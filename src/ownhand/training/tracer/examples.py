"""Pen ink, whose true strokes are known, drawn as if it were photographed among other lines. Lengths are in pixels."""

import cv2
import numpy as np

from ownhand.corpora import simulation
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, lean
from ownhand.ink.raster import distance_to
from ownhand.vision.tracing.tracer import CORE_HEIGHT, HEIGHT, full_contrast

WIDTH = 224
_SHAPE = HEIGHT, WIDTH
_RIDGE = 0.9  # the standard deviation of the centre line that the network draws
_DOT = 0.45  # core heights: a stroke no larger than this is a dot, an accent or a comma
_DOT_WEIGHT = 3.0  # on the loss near such a mark. Each has few pixels, and a lost one changes a letter
_OVERRUN = 50  # by which a crop may pass the end of its line, so that line ends are seen


def _with_marks(line: Ink, rng: np.random.Generator) -> Ink:
    """A levelled line with accents and stops added. The pen corpora have no accents, and few stops."""
    length = line.points[:, 0].max()
    along = np.linspace(-1, 1, 8)[:, None]
    accents = [along * rng.normal(0, 0.18, 2) + [rng.uniform(0, length), rng.normal(-1.25, 0.25)] for _ in range(3)]
    stop_places = [length + rng.uniform(0.3, 0.9), rng.uniform(0, length)]
    stops = [along * rng.normal(0, 0.04, 2) + [x, rng.normal(0.45, 0.15)] for x in stop_places]
    return Ink.chain([line, Ink.of(mark for mark in accents + stops if rng.random() < 0.6)])


def _place_line(lines: list[Ink], core_height: float, middle: float, rng: np.random.Generator) -> Ink:
    """A random stretch of a random line, in the strip's pixels."""
    line = _with_marks(lines[rng.integers(len(lines))], rng)
    beyond_core = line.points[:, 1] - np.clip(line.points[:, 1], -0.6, 0.6)
    taller = rng.choice([0, 0, 0.4, 0.9])  # on paper, many write far taller loops and capitals
    points = lean(line.points + np.outer(beyond_core, [0, taller]), rng.normal(0, 0.18))
    points = points * [core_height * np.exp(rng.normal(-0.12, 0.22)), core_height]
    x = points[:, 0] - rng.uniform(-_OVERRUN, max(points[:, 0].max() - WIDTH + _OVERRUN, 0))
    y = points[:, 1] + middle + rng.normal(0, 0.02) * (x - WIDTH / 2)
    return line.at(np.c_[x, y]).only((x > -10) & (x < WIDTH + 10))


def _target_planes(ink: Ink, distance: Array) -> Array:
    """The centre line, the heading in x and y, and how far the pen went both ways along one axis."""
    dx, dy = headings(ink).T
    x, y = np.rint(ink.points).astype(int).T
    inside = (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT)
    moments = np.c_[np.ones(len(x)), dx, dy, dx * dx - dy * dy, 2 * dx * dy]  # the last two ignore the direction
    sums = np.zeros((*_SHAPE, 5), np.float32)
    np.add.at(sums, (y[inside], x[inside]), moments[inside])
    blurred = cv2.GaussianBlur(sums, (5, 5), 1.0).transpose(2, 0, 1)
    heading_x, heading_y, axis_x, axis_y = blurred[1:] / (blurred[0] + 1e-4)
    retraced = np.clip(1.3 * (np.hypot(axis_x, axis_y) - np.hypot(heading_x, heading_y)), 0, 1)
    ridge = np.exp(-0.5 * (np.maximum(distance - 0.2, 0) / _RIDGE) ** 2)
    return np.stack([ridge, heading_x, heading_y, retraced])


def _loss_weights(ink: Ink, core_height: float) -> Array:
    weights = np.ones(_SHAPE, np.float32)
    for left, top, right, bottom in ink.boxes if len(ink) else []:
        if max(right - left, bottom - top) < _DOT * core_height:
            corners = (round(left) - 2, round(top) - 2), (round(right) + 2, round(bottom) + 2)
            cv2.rectangle(weights, *corners, (_DOT_WEIGHT,), cv2.FILLED)
    return weights


def _inked(distance: Array, core_height: float, rng: np.random.Generator) -> tuple[Array, float]:
    """The darkness that a random pen leaves, and its width."""
    is_pencil = rng.random() < 0.2
    usual_width = core_height * (0.21 if is_pencil else 0.14)
    width = float(np.clip(usual_width * np.exp(rng.normal(0, 0.45)), 0.9, 0.45 * core_height))
    darkness = (simulation.pencil_stroke if is_pencil else simulation.pen_stroke)(distance, width, rng)
    if rng.random() < 0.25:
        darkness = darkness * simulation.dry_ink(_SHAPE, rng)
    if rng.random() < 0.12:  # faint ink, which the rules and the noise may outdo
        darkness = darkness * rng.uniform(0.3, 0.6)
    return darkness, width


def example(lines: list[Ink], rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """A strip (1, HEIGHT, WIDTH), the four planes that the tracer should give for it, and each pixel's weight."""
    core_height = CORE_HEIGHT * np.exp(rng.normal(0, 0.22))
    middle = HEIGHT / 2 + rng.normal(0, 3)
    line_pitch = core_height * rng.uniform(2.5, 6.5)
    ink = _place_line(lines, core_height, middle, rng)
    distance = distance_to(ink, _SHAPE)

    sides = [side for side in (-1, 1) if rng.random() < 0.6]
    neighbours = Ink.chain([_place_line(lines, core_height, middle + side * line_pitch, rng) for side in sides])
    darkness, width = _inked(np.minimum(distance, distance_to(neighbours, _SHAPE)), core_height, rng)
    if rng.random() < 0.55:
        darkness += simulation.paper_rules(_SHAPE, middle + 0.55 * core_height, line_pitch, rng)
    if rng.random() < 0.2:  # writing that shows through from the other side
        behind = distance_to(_place_line(lines, core_height, rng.uniform(0, HEIGHT), rng), _SHAPE)[:, ::-1]
        darkness += rng.uniform(0.03, 0.25) * np.exp(-0.5 * (behind / (0.6 * width + 1)) ** 2)

    strip = full_contrast(simulation.photograph(darkness, rng)) * np.exp(rng.normal(0, 0.15))
    return strip[None], _target_planes(ink, distance), _loss_weights(ink, core_height)
