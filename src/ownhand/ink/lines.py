"""Splitting a page of pen strokes into lines.

Lengths are in typical heights unless another unit is given: the height of the page's median stroke, which is about
that of a letter. The thresholds were chosen by trial.
"""

import numpy as np

from ownhand.ink.geometry import resample
from ownhand.ink.marks import are_flat, are_scattered, lengths_of
from ownhand.ink.rows import Fragment, rows_of, weighted_quantile
from ownhand.ink.strokes import Array, Ink

# Measuring the page
_HEAVIEST_STROKE = 80  # the percentile of length at which a stroke's weight is capped, so that no drawing decides
_LARGEST_STROKE = 200  # which bounds the typical height from below on a page of flat strokes
_POINTS_PER_HEIGHT = 6  # enough to show where a stroke lies
_MOST_POINTS = 3e6  # that a page is measured by, however long a scribble is

# Sorting the strokes
_LONGEST_RULE = 30.0  # a flat stroke longer than this is a rule
_TALLEST_WRITING = 10.0  # a taller stroke is a drawing
_LEAST_BODY = 0.45  # a lower stroke is a dot, a bar or a comma, whose place says little about its line
_LINE_HEIGHT = 2.0  # from ascender to descender
_MOST_INK = 60.0  # a line's ink over its length: writing has about 5, and more than this is a scribbled patch

# Whether a stroke continues the fragment before it
_RECENT_STROKES = 12  # a few words, which show where the line has got to
_NEARBY = 3  # the stretch of those strokes that gives the line's level
_CORE_PERCENTILES = (15, 85)  # of that stretch's heights, which leave out ascenders and descenders
_WIDEST_STEP = 4  # sideways from the fragment to a stroke that goes back, as a late one does
_WIDEST_STEP_ONWARD = 7  # to a stroke that goes on to the right, as a new word does
_SLACK = 0.5  # by which a stroke may miss the line's core
_SLACK_ONWARD = 0.9
_NEXT_ROW = 0.4  # below the core, past which the middle of a stroke that goes back to the start begins a row
_STEEPEST_DRIFT = 0.3  # more slack for each unit of the space's width, since a line may climb or sink across it

# Giving dots, bars and commas to lines
_SIDEWAYS_WEIGHT = 0.5  # a mark strays further along its line than across it
_LAST_LINE_WEIGHT = 0.5  # of the distance to the line that was written just before the mark
_POINTS_TRIED = 40  # of the nearest ink; enough to reach a second line
_FURTHEST_MARK = 2  # a mark that is further from all writing belongs to no line

# Closing gaps, in heights of the line's tallest stroke
_WIDEST_GAP = 8.0  # no space between words comes near it
_CLOSED_GAP = 1.5  # still plainly a space


def lines_of(page: Ink) -> list[Array]:
    """The indices of each line's strokes, in reading order. Rules, ticks and drawings are in none."""
    boxes = page.boxes
    sizes = boxes[:, 2:] - boxes[:, :2]
    lengths = lengths_of(page)
    is_flat = are_flat(page)
    typical = _typical_height(page, sizes, lengths, is_flat)
    if typical is None:
        return []

    widths, heights = sizes.T
    is_rule = (widths >= _LONGEST_RULE * typical) & (is_flat | (heights <= typical))
    is_writing = ~is_rule & (heights < _TALLEST_WRITING * typical)
    bodies = np.flatnonzero(is_writing & (heights > _LEAST_BODY * typical))
    if not len(bodies):
        return []

    strokes = resample(page, max(typical / _POINTS_PER_HEIGHT, lengths.sum() / _MOST_POINTS)).strokes
    line_of_stroke = _place_bodies(strokes, bodies, typical)
    _place_marks(line_of_stroke, np.flatnonzero(is_writing & (line_of_stroke < 0)), strokes, typical)

    def is_scribble(line: Array) -> bool:
        extent = np.ptp(boxes[line].reshape(-1, 2), 0).max()
        return not lengths[line].sum() < _MOST_INK * extent

    order = np.argsort(line_of_stroke, kind="stable")
    line_starts = np.searchsorted(line_of_stroke[order], range(line_of_stroke.max() + 1))
    _unplaced, *lines = np.split(order, line_starts)
    return [line for line in lines if not is_scribble(line)]


def closed_up(line: Ink) -> Ink:
    """`line` with any vast gaps made ordinary spaces, so that reading it takes time for its ink and not its paper."""
    left, top, right, bottom = line.boxes.T
    height = float((bottom - top).max())
    order = np.argsort(left)
    gaps = left[order[1:]] - np.maximum.accumulate(right[order])[:-1]
    is_vast = gaps > _WIDEST_GAP * height
    if not is_vast.any():
        return line
    x, y = line.points.astype(float).T
    slope = np.polyfit(x, y, 1)[0]
    shifts = np.zeros(len(line))
    shifts[order[1:]] = np.cumsum(np.where(is_vast, gaps - _CLOSED_GAP * height, 0))
    return line.at(line.points - np.outer(shifts[line.stroke_of_point], [1, slope]))


def _typical_height(page: Ink, sizes: Array, lengths: Array, is_flat: Array) -> float | None:
    """The median height of the strokes, weighted by their lengths; None if none of them could be writing."""
    is_counted = (lengths > 0) & ~are_scattered(page)
    if (is_counted & is_flat).sum() > is_counted.sum() / 2:  # a ruled page
        is_counted &= ~is_flat
    if not is_counted.any():
        return None
    weights = np.minimum(lengths, np.percentile(lengths[is_counted], _HEAVIEST_STROKE)) * is_counted
    return max(weighted_quantile(sizes[:, 1], weights), float(sizes.max()) / _LARGEST_STROKE)


def _place_bodies(strokes: list[Array], bodies: Array, typical: float) -> Array:
    """The line of each stroke in `bodies`, and -1 for the others.

    Strokes that were made one after another, each beside the last few, form a fragment. Fragments form lines.
    """
    groups: list[list[int]] = []
    for index in bodies.tolist():
        recent = [strokes[member] for member in groups[-1][-_RECENT_STROKES:]] if groups else []
        if recent and _continues(strokes[index], np.vstack(recent), typical):
            groups[-1].append(index)
        else:
            groups.append([index])

    fragments = [Fragment(np.vstack([strokes[index] for index in group]), _LINE_HEIGHT * typical) for group in groups]
    line_of_stroke = np.full(len(strokes), -1)
    for line, row in enumerate(rows_of(fragments)):
        line_of_stroke[np.concatenate([groups[fragment] for fragment in row])] = line
    return line_of_stroke


def _continues(stroke: Array, recent: Array, typical: float) -> bool:
    """Whether `stroke` is near the `recent` points (n, 2) and level with them."""
    x, y = stroke.T
    sideways = np.maximum(recent[:, 0] - x.max(), x.min() - recent[:, 0])
    gap = max(sideways.min(), 0)
    nearby_heights = recent[sideways <= gap + _NEARBY * typical, 1]
    core_top, core_bottom = np.percentile(nearby_heights, _CORE_PERCENTILES)
    if x.min() > recent[:, 0].max() - typical:  # it goes on to the right
        slack = _SLACK_ONWARD * typical + _STEEPEST_DRIFT * gap
        return bool(
            gap < _WIDEST_STEP_ONWARD * typical and y.min() < core_bottom + slack and y.max() > core_top - slack
        )
    slack = _SLACK * typical
    # In a list of short words, a loop may reach up into the word before.
    is_next_row = x.min() < recent[:, 0].min() + typical and np.median(y) > core_bottom + _NEXT_ROW * typical
    is_level = y.min() < core_bottom + slack and y.max() > core_top - slack
    return bool(gap < _WIDEST_STEP * typical and is_level and not is_next_row)


def _place_marks(line_of_stroke: Array, marks: Array, strokes: list[Array], typical: float) -> None:
    """Sets the line of each dot, bar and comma to that of the nearest ink, favouring the line written before it."""
    from scipy.spatial import KDTree

    bodies = np.flatnonzero(line_of_stroke >= 0)
    line_of_point = np.repeat(line_of_stroke[bodies], [len(strokes[index]) for index in bodies])
    axis_weights = [_SIDEWAYS_WEIGHT, 1]
    tree = KDTree(np.vstack([strokes[index] for index in bodies]) * axis_weights)
    ranks = list(range(1, min(_POINTS_TRIED, tree.n) + 1))
    for mark in marks.tolist():
        distances, nearest = tree.query(strokes[mark].mean(0) * axis_weights, k=ranks)
        lines = line_of_point[nearest]
        body_before = bodies[max(np.searchsorted(bodies, mark) - 1, 0)]
        distances = distances * np.where(lines == line_of_stroke[body_before], _LAST_LINE_WEIGHT, 1)
        if distances.min() < _FURTHEST_MARK * typical:
            line_of_stroke[mark] = lines[distances.argmin()]
