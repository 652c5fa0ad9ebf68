"""Splitting a page of pen strokes into lines."""

import numpy as np

from ownhand.ink.geometry import resample
from ownhand.ink.marks import are_flat, are_scattered, lengths_of
from ownhand.ink.rows import Fragment, rows_of
from ownhand.ink.strokes import Array, Ink

_LINE_HEIGHT = 2.0  # in typical strokes' heights
_WIDEST_GAP = 8.0  # heights of a line's tallest stroke; no space between words comes near it
_CLOSED_GAP = 1.5  # in the same heights, and still plainly a space
_MOST_INK = 60.0  # a line's ink over its length: writing has about 5, and more than this is a scribbled patch
_MOST_POINTS = 3e6  # that a page is measured by, however long a scribble is
_LONGEST_RULE = 30.0  # typical heights: a flat stroke longer than this is a rule, and a taller one a drawing


def lines_of(page: Ink) -> list[Array]:
    """The indices of each line's strokes, in reading order. Rules, ticks and drawings are in none."""
    boxes = page.boxes
    sizes = boxes[:, 2:] - boxes[:, :2]
    lengths, flat = lengths_of(page), are_flat(page)
    telling = (lengths > 0) & ~are_scattered(page)  # the strokes that tell the size of the writing
    if (telling & flat).sum() > telling.sum() / 2:
        telling &= ~flat
    if not telling.any():
        return []
    weights = np.minimum(lengths, np.percentile(lengths[telling], 80)) * telling
    typical = float(np.quantile(sizes[:, 1], 0.5, weights=weights, method="inverted_cdf"))
    typical = max(typical, float(sizes.max()) / 200)
    strokes = resample(page, max(typical / 6, lengths.sum() / _MOST_POINTS)).strokes
    rules = (sizes[:, 0] >= _LONGEST_RULE * typical) & (flat | (sizes[:, 1] <= typical))
    writing = ~rules & (sizes[:, 1] < _LONGEST_RULE / 3 * typical)
    bodies = np.flatnonzero(writing & (sizes[:, 1] > 0.45 * typical))
    if not len(bodies):
        return []
    groups = _runs(strokes, bodies, typical)
    rows = rows_of([Fragment(np.vstack([strokes[i] for i in group]), _LINE_HEIGHT * typical) for group in groups])
    owner = np.full(len(page), -1)
    for line, row in enumerate(rows):
        owner[np.concatenate([groups[run] for run in row])] = line
    _adopt(owner, np.flatnonzero(writing & (owner < 0)), strokes, typical)
    order = np.argsort(owner, kind="stable")
    lines = np.split(order, np.searchsorted(owner[order], range(len(rows))))[1:]
    return [line for line in lines if lengths[line].sum() < _MOST_INK * np.ptp(boxes[line].reshape(-1, 2), 0).max()]


def closed_up(line: Ink) -> Ink:
    """`line` with any vast gaps made ordinary spaces, so that reading it takes time for its ink and not its paper."""
    boxes = line.boxes
    height = float((boxes[:, 3] - boxes[:, 1]).max())
    order = np.argsort(boxes[:, 0])
    gaps = boxes[order[1:], 0] - np.maximum.accumulate(boxes[order, 2])[:-1]
    vast = gaps > _WIDEST_GAP * height
    if not vast.any():
        return line
    x, y = line.points.astype(float).T
    slope = np.polyfit(x, y, 1)[0]
    shifts = np.zeros(len(line))
    shifts[order[1:]] = np.cumsum(np.where(vast, gaps - _CLOSED_GAP * height, 0))
    return line.at(line.points - np.outer(shifts[line.stroke_of_point], [1, slope]))


def _runs(strokes: list[Array], bodies: Array, typical: float) -> list[list[int]]:
    """Strokes made one after another, each beside the last few."""
    groups: list[list[int]] = []
    for index in bodies.tolist():
        x, y = strokes[index].T
        if groups:
            recent = np.vstack([strokes[i] for i in groups[-1][-12:]])
            apart = np.maximum(recent[:, 0] - x.max(), x.min() - recent[:, 0])
            beside = recent[apart <= max(apart.min(), 0) + 3 * typical, 1]
            low, high = np.percentile(beside, [15, 85])
            onward = x.min() > recent[:, 0].max() - typical  # a line may climb or sink across a wide space
            slack = typical * (0.5 + 0.4 * onward) + 0.3 * max(apart.min(), 0) * onward
            if apart.min() < (4 + 3 * onward) * typical and y.min() < high + slack and y.max() > low - slack:
                groups[-1].append(index)
                continue
        groups.append([index])
    return groups


def _adopt(owner: Array, marks: Array, strokes: list[Array], typical: float) -> None:
    """Gives each dot, bar and comma to the line of the nearest ink; a line written just before or after is nearer."""
    from scipy.spatial import KDTree

    bodies = np.flatnonzero(owner >= 0)
    of_point = np.repeat(bodies, [len(strokes[i]) for i in bodies])
    tree = KDTree(np.vstack([strokes[i] for i in bodies]) * [0.5, 1])
    for mark in marks.tolist():
        distances, points = tree.query(strokes[mark].mean(0) * [0.5, 1], k=list(range(1, min(40, tree.n) + 1)))
        last = owner[bodies[max(np.searchsorted(bodies, mark) - 1, 0)]]
        distances = distances * np.where(owner[of_point[points]] == last, 0.5, 1)
        if distances.min() < 2 * typical:
            owner[mark] = owner[of_point[points[distances.argmin()]]]
