"""How faithfully pictures of pages are traced."""

import numpy as np
from scipy.spatial import KDTree

from ownhand.corpora import simulation
from ownhand.corpora.corpus import group_by
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, resample, smooth
from ownhand.ink.raster import distance_to
from ownhand.letters.line import LabelledLine
from ownhand.vision.strips import LinePath
from ownhand.vision.tracing.blocks import CORES_IN_LINE
from ownhand.vision.tracing.page import TracedPage

_CORE_HEIGHT = 15  # pixels
_LINES_ON_A_PAGE = 3
_PITCHES = 2.6, 4.5  # core heights between lines; at the least, their loops cross
_NEAR = 0.1 * _CORE_HEIGHT  # within which a traced point is on the true line
_MARGIN = 3 * _CORE_HEIGHT
_DOT = 0.3 * _CORE_HEIGHT  # a stroke no larger than this is a dot
_MEASURES = "true line found, %", "traced line true, %", "right direction, %", "dots found, %"


def _drawn_page(inks: list[Ink], rng: np.random.Generator) -> tuple[Array, list[LinePath], list[Ink]]:
    """A photo of levelled lines, the path of each, and its true strokes there."""
    pitch = _CORE_HEIGHT * rng.uniform(*_PITCHES)
    truths = []
    line_paths = []
    for row, ink in enumerate(inks):
        even = smooth(resample(ink, 0.05), 2)
        middle = _MARGIN + row * pitch
        truths.append(even.at(even.points * _CORE_HEIGHT + [_MARGIN, middle]))
        ends = np.array([[_MARGIN, middle], [truths[-1].points[:, 0].max() + 1, middle]])
        line_paths.append(LinePath(ends, CORES_IN_LINE * _CORE_HEIGHT))

    page = Ink.chain(truths)
    shape = int(middle) + _MARGIN, int(page.points[:, 0].max()) + _MARGIN
    stroke = simulation.pencil_stroke if rng.random() < 0.25 else simulation.pen_stroke
    darkness = stroke(distance_to(page, shape), rng.uniform(1.3, 3.5), rng)
    if rng.random() < 0.5:
        darkness += simulation.paper_rules(shape, _MARGIN + _CORE_HEIGHT / 2, pitch, rng)
    return simulation.photograph(darkness, rng), line_paths, truths


def _compared(found: Ink, truth: Ink) -> list[list[bool]]:
    """For each of _MEASURES, which points or dots of one line pass."""
    is_found = KDTree(found.points).query(truth.points)[0] < _NEAR
    distances, nearest = KDTree(truth.points).query(found.points)
    same_way = (headings(found) * headings(truth)[nearest]).sum(1) > 0
    is_dot = np.ptp(truth.boxes.reshape(-1, 2, 2), axis=1).max(1) < _DOT
    dots_found = np.logical_or.reduceat(is_found, truth.starts)[is_dot]
    return [passed.tolist() for passed in (is_found, distances < _NEAR, same_way, dots_found)]


def _trace_drawn_page(numbered: tuple[int, list[Ink]]) -> list[list[list[bool]]]:
    number, inks = numbered
    darkness, line_paths, truths = _drawn_page(inks, np.random.default_rng(number))
    page = TracedPage(darkness, line_paths)
    return [_compared(page.line(index).on_page, truth) for index, truth in enumerate(truths)]


def tracing_accuracy(pen_lines: list[LabelledLine]) -> dict[str, dict[str, float]]:
    """Levelled pen lines are drawn close together with a random pen, on plain or ruled paper, and traced.

    Ink that is given to the wrong line counts against both.
    """
    accuracies = {}
    for corpus in group_by(pen_lines, lambda line: line.origin.name):
        inks = [line.ink for line in corpus]
        pages = [(start, inks[start : start + _LINES_ON_A_PAGE]) for start in range(0, len(inks), _LINES_ON_A_PAGE)]
        outcomes = [line for page in map_on_all_cores(_trace_drawn_page, pages, batch=10) for line in page]
        passed = [np.concatenate(measure) for measure in zip(*outcomes)]
        accuracies[corpus[0].origin.name] = {
            name: round(100 * float(values.sum()) / max(len(values), 1), 1) for name, values in zip(_MEASURES, passed)
        }
    return accuracies
