"""Walking a graph of ink as a pen would: on through crossings, and back along stems."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from ownhand.ink import Array
from ownhand.vision.tracing.skeleton import Edge, degrees

_REACH = 7  # points of an edge that give its direction at a junction
_TWICE = 0.3  # the mean belief above which an edge was retraced
_LIFT = 2.1  # what a lift costs, against 1 for a right-angled turn
_LONGEST_SHARED = 7.0  # pixels: two strokes that cross at a shallow angle share an edge up to this long

End = tuple[int, bool]  # an edge's index, and whether this is its start


def _sample(plane: Array, points: Array) -> Array:
    x, y = np.clip(np.rint(points).astype(int), 0, np.array(plane.shape[:-3:-1]) - 1).T
    return plane[..., y, x]


def _flow(points: Array, heading: Array) -> Array:
    """For each step, how far the tracer believes the pen moved with it rather than against it."""
    return (np.diff(points, axis=0) * _sample(heading, points[:-1]).T).sum(1)


def walk(edges: list[Edge], heading: Array, twice: Array) -> list[Array]:
    """Strokes that cover `edges`, from left to right. `heading` (2, h, w) and `twice` are the tracer's planes."""
    edges, links = _with_retraces(edges, twice)
    doubled = {index for index, _ in links}
    at = defaultdict(list)
    for index, edge in enumerate(edges):
        for end, node in (((index, True), edge.start), ((index, False), edge.end)):
            if end not in links:
                at[node].append(end)
    for ends in at.values():
        links |= _paired(ends, edges, heading, doubled)
    strokes, left = [], set(range(len(edges)))
    everywhere = [(index, side) for index in range(len(edges)) for side in (True, False)]
    for first in sorted(everywhere, key=links.__contains__):  # free ends first; the rest are closed loops
        parts, onward = [], first
        while onward[0] in left:
            index, forward = onward
            left.remove(index)
            parts.append(edges[index].points[:: 1 if forward else -1])
            onward = links.get((index, not forward), onward)
        if parts:
            stroke = np.vstack(parts)
            strokes.append(stroke if _flow(stroke, heading).sum() >= 0 else stroke[::-1])
    return sorted(strokes, key=lambda stroke: stroke[:, 0].min())


def _with_retraces(edges: list[Edge], twice: Array) -> tuple[list[Edge], dict[End, End]]:
    """A second copy of each edge that the pen covered twice, and the turns at the tips of those that are dead ends."""
    degree, out, turns = degrees(edges), list(edges), dict[End, End]()
    beliefs = [float(_sample(twice, edge.points).mean()) for edge in edges]
    for index in np.argsort(beliefs)[::-1].tolist():
        edge = edges[index]
        low, high = sorted((degree[edge.start], degree[edge.end]))
        shared = low > 1 and edge.length < _LONGEST_SHARED
        if low % 2 and high % 2 and high > 1 and edge.start != edge.end and (beliefs[index] > _TWICE or shared):
            if low == 1:
                tip = degree[edge.start] == 1
                turns |= {(index, tip): (len(out), tip), (len(out), tip): (index, tip)}
            out.append(edge)
            degree.update((edge.start, edge.end))
    return out, turns


def _paired(ends: list[End], edges: list[Edge], heading: Array, doubled: set[int]) -> dict[End, End]:
    """Which edges run on into which at one junction: the straightest, and one in with one out."""
    away, leaving = {}, {}
    for end in ends:
        points = edges[end[0]].points[:: 1 if end[1] else -1]
        chord = points[min(_REACH, len(points) - 1)] - points[0]
        away[end] = chord / max(np.hypot(*chord), 1e-9)
        flow = _flow(points[: 2 * _REACH], heading)
        leaving[end] = 0.0 if end[0] in doubled or not len(flow) else float(np.clip(2 * flow.mean(), -1, 1))
    costs = {
        (a, b): 1 + away[a] @ away[b] + 1.2 * leaving[a] * leaving[b] - _LIFT
        for a, b in combinations(ends, 2)
        if a[0] == b[0] or edges[a[0]] is not edges[b[0]]
    }

    def best(rest: list[End]) -> tuple[float, dict[End, End]]:
        if len(rest) < 2:
            return 0.0, {}
        options = [best(rest[1:])]
        for other in rest[1:]:
            if costs.get((rest[0], other), 0) < 0:
                cost, pairs = best([end for end in rest[1:] if end != other])
                options.append((cost + costs[rest[0], other], pairs | {rest[0]: other, other: rest[0]}))
        return min(options, key=lambda option: option[0])

    return best(ends[:8])[1]  # more than eight ends make a blot, where any way through will do
