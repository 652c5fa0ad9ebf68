"""How faithfully pictures of lines are traced."""

import numpy as np
from scipy.spatial import KDTree

from ownhand.corpora import simulation
from ownhand.corpora.corpus import group_by
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.ink.geometry import headings, resample, smooth
from ownhand.ink.raster import distance_to
from ownhand.letters.line import LabelledLine
from ownhand.vision.tracing import tracer

_NEAR = 1.5  # pixels, a tenth of a core height, within which a traced point is on the true line
_MARGIN = 10  # pixels
_DOT = 0.3 * tracer.CORE_HEIGHT  # pixels: a stroke no larger than this is a dot
_MEASURES = "true line found, %", "traced line true, %", "right direction, %", "dots found, %"


def _trace_drawn_line(numbered: tuple[int, LabelledLine]) -> list[list[bool]]:
    """For each of _MEASURES, which points or dots of one line pass."""
    number, line = numbered
    rng = np.random.default_rng(number)
    ink = smooth(resample(line.ink, 0.05), 2)
    truth = ink.at(ink.points * tracer.CORE_HEIGHT + [_MARGIN, tracer.HEIGHT / 2])
    shape = tracer.HEIGHT, int(truth.points[:, 0].max()) + _MARGIN
    stroke = simulation.pencil_stroke if rng.random() < 0.25 else simulation.pen_stroke
    darkness = stroke(distance_to(truth, shape), rng.uniform(1.3, 3.5), rng)
    if rng.random() < 0.5:
        darkness += simulation.paper_rules(shape, 56, 60, rng)
    found = tracer.trace(simulation.photograph(darkness, rng))

    is_found = KDTree(found.points).query(truth.points)[0] < _NEAR
    distances, nearest = KDTree(truth.points).query(found.points)
    same_way = (headings(found) * headings(truth)[nearest]).sum(1) > 0
    is_dot = np.ptp(truth.boxes.reshape(-1, 2, 2), axis=1).max(1) < _DOT
    dots_found = np.logical_or.reduceat(is_found, truth.starts)[is_dot]
    return [passed.tolist() for passed in (is_found, distances < _NEAR, same_way, dots_found)]


def tracing_accuracy(pen_lines: list[LabelledLine]) -> dict[str, dict[str, float]]:
    """Levelled pen lines are drawn with a random pen, on plain or ruled paper, as a photo. Then they are traced."""
    results = list(zip(pen_lines, map_on_all_cores(_trace_drawn_line, list(enumerate(pen_lines)), batch=20)))
    accuracies = {}
    for corpus in group_by(results, lambda result: result[0].origin.name):
        passed = [np.concatenate(measure) for measure in zip(*(outcome for _, outcome in corpus))]
        accuracies[corpus[0][0].origin.name] = {
            name: round(100 * float(values.sum()) / max(len(values), 1), 1) for name, values in zip(_MEASURES, passed)
        }
    return accuracies
