"""Walking a graph of ink as a pen would: on through crossings, and back along stems."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from ownhand.ink import Array
from ownhand.vision.tracing.skeleton import Edge, degrees

_REACH = 7  # points of an edge that give its direction at a junction
_RETRACED = 0.3  # the mean of the tracer's retracing plane along an edge, above which the pen covered it twice
_LONGEST_SHARED = 7.0  # pixels: two strokes that cross at a shallow angle share an edge up to this long
_MOST_ENDS = 8  # that are paired at a junction; more make a blot, where any way through will do

# Costs at a junction, against 1 for a right-angled turn. They were chosen by trial.
_LIFT = 2.1  # a little more than turning straight back
_AGAINST_FLOW = 1.2  # for joining two edges that the pen surely left by, or surely came by

End = tuple[int, bool]  # an edge's index, and whether this is its start
Links = dict[End, End]  # the end that the pen runs on into, both ways round


def walk(edges: list[Edge], heading: Array, retraced: Array) -> list[Array]:
    """Strokes that cover `edges`, from left to right. `heading` (2, h, w) and `retraced` (h, w) are the tracer's."""
    edges, links = _with_retraces(edges, retraced)
    two_way = {index for index, _ in links}
    ends_of_node = defaultdict(list)
    for index, edge in enumerate(edges):
        for end, node in (((index, True), edge.start), ((index, False), edge.end)):
            if end not in links:
                ends_of_node[node].append(end)
    for ends in ends_of_node.values():
        links |= _cheapest_pairs(ends[:_MOST_ENDS], _pairing_costs(ends, edges, heading, two_way))[1]

    strokes = [path if _flow(path, heading).sum() >= 0 else path[::-1] for path in _paths(edges, links)]
    return sorted(strokes, key=lambda stroke: stroke[:, 0].min())


def values_at(plane: Array, points: Array) -> Array:
    """The values of `plane` (..., h, w) at the pixels nearest to `points`."""
    height, width = plane.shape[-2:]
    x, y = np.clip(np.rint(points).astype(int), 0, [width - 1, height - 1]).T
    return plane[..., y, x]


def _flow(points: Array, heading: Array) -> Array:
    """Each step's dot product with the tracer's heading: positive where the pen moved that way."""
    return (np.diff(points, axis=0) * values_at(heading, points[:-1]).T).sum(1)


def _points_from(end: End, edges: list[Edge]) -> Array:
    """An edge's points, beginning at `end`."""
    index, is_start = end
    return edges[index].points if is_start else edges[index].points[::-1]


def _paths(edges: list[Edge], links: Links) -> list[Array]:
    """The points of each chain of linked edges."""
    all_ends = [(index, is_start) for index in range(len(edges)) for is_start in (True, False)]
    free_ends_first = sorted(all_ends, key=lambda end: end in links)  # what they leave is closed loops
    unwalked = set(range(len(edges)))
    paths = []
    for end in free_ends_first:
        parts = []
        while end[0] in unwalked:
            index, is_start = end
            unwalked.remove(index)
            parts.append(_points_from(end, edges))
            end = links.get((index, not is_start), end)
        if parts:
            paths.append(np.vstack(parts))
    return paths


def _with_retraces(edges: list[Edge], retraced: Array) -> tuple[list[Edge], Links]:
    """`edges` and a second copy of each that the pen covered twice, and the turns at the tips of dead ends.

    A copy is made only between two nodes of odd degree, where it saves the pen a lift.
    """
    degree = degrees(edges)
    all_edges = list(edges)
    turns: Links = {}
    scores = [float(values_at(retraced, edge.points).mean()) for edge in edges]
    for index in np.argsort(scores)[::-1].tolist():
        edge = edges[index]
        low, high = sorted((degree[edge.start], degree[edge.end]))
        saves_a_lift = low % 2 == 1 and high % 2 == 1 and high > 1 and edge.start != edge.end
        is_shared = low > 1 and edge.length < _LONGEST_SHARED
        if saves_a_lift and (scores[index] > _RETRACED or is_shared):
            if low == 1:
                tip_is_start = degree[edge.start] == 1
                tip = (index, tip_is_start)
                tip_of_copy = (len(all_edges), tip_is_start)
                turns |= {tip: tip_of_copy, tip_of_copy: tip}
            all_edges.append(edge)
            degree.update((edge.start, edge.end))
    return all_edges, turns


def _pairing_costs(
    ends: list[End], edges: list[Edge], heading: Array, two_way: set[int]
) -> dict[tuple[End, End], float]:
    """What it costs, beyond a lift, to run from one end into another at a junction.

    It is least for a straight way through, in by one edge and out by the other. Edges in `two_way` may be either.
    """
    directions = {}
    outflows = {}  # from -1 if the pen surely came by that edge, to 1 if it surely left by it
    for end in ends:
        points = _points_from(end, edges)
        chord = points[min(_REACH, len(points) - 1)] - points[0]
        directions[end] = chord / max(np.hypot(*chord), 1e-9)
        flow = _flow(points[: 2 * _REACH], heading)
        is_known = end[0] not in two_way and len(flow) > 0
        outflows[end] = float(np.clip(2 * flow.mean(), -1, 1)) if is_known else 0.0  # a step is about half a pixel

    costs = {}
    for first, second in combinations(ends, 2):
        are_copies = first[0] != second[0] and edges[first[0]] is edges[second[0]]
        if not are_copies:
            turn = 1 + directions[first] @ directions[second]
            costs[first, second] = turn + _AGAINST_FLOW * outflows[first] * outflows[second] - _LIFT
    return costs


def _cheapest_pairs(ends: list[End], costs: dict[tuple[End, End], float]) -> tuple[float, Links]:
    """The least total cost of pairing some of `ends`, and those pairs. Every way is tried."""
    if len(ends) < 2:
        return 0.0, {}
    first, *rest = ends
    options = [_cheapest_pairs(rest, costs)]  # the pen lifts at the first
    for other in rest:
        if costs.get((first, other), 0) < 0:
            cost, pairs = _cheapest_pairs([end for end in rest if end != other], costs)
            options.append((cost + costs[first, other], pairs | {first: other, other: first}))
    return min(options, key=lambda option: option[0])
