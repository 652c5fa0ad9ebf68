"""Walking a graph of ink as a pen would: on through crossings, and back along stems."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array
from ownhand.vision.tracing.skeleton import Edge, degrees, end_to_end

_REACH = 7  # points of an edge that give its direction at a junction
_RETRACED = 0.3  # the mean of the tracer's retracing plane along an edge, above which the pen covered it twice
_LONGEST_SHARED = 7.0  # pixels: two strokes that cross at a shallow angle share an edge up to this long
_MOST_ENDS = 8  # that are paired at a junction; more make a blot, where any way through will do

# Costs at a junction, against 1 for a right-angled turn. They were chosen by trial.
_LIFT = 2.1  # a little more than turning straight back
_AGAINST_FLOW = 1.2  # for joining two edges that the pen surely left by, or surely came by

End = tuple[int, bool]  # an edge's index, and whether this is its start
Links = dict[End, End]  # the end that the pen runs on into, both ways round


class _Departure(NamedTuple):
    """How an edge leaves a node: its unit vector, and from -1 if the pen surely came by it to 1 if it surely left."""

    dx: float
    dy: float
    outflow: float


def walk(edges: list[Edge], heading: Array, retraced: Array) -> list[Array]:
    """Strokes that cover `edges`, from left to right. `heading` (2, h, w) and `retraced` (h, w) are the tracer's."""
    if not edges:
        return []
    edges, links = _with_retraces(edges, retraced)
    departures = _departures(edges, heading, two_way=[index for index, _ in links])
    ends_of_node = defaultdict(list)
    for index, edge in enumerate(edges):
        for end, node in (((index, True), edge.start), ((index, False), edge.end)):
            if end not in links:
                ends_of_node[node].append(end)
    for ends in ends_of_node.values():
        if len(ends) > 1:
            links |= _cheapest_pairs(ends[:_MOST_ENDS], _pairing_costs(ends[:_MOST_ENDS], edges, departures))[1]

    paths = _paths(edges, links)
    points, firsts, lasts = end_to_end(paths)
    flows = _flow_up_to(points, values_at(heading, points))
    strokes = [path if flow >= 0 else path[::-1] for path, flow in zip(paths, flows[lasts] - flows[firsts])]
    return [strokes[index] for index in np.argsort(np.minimum.reduceat(points[:, 0], firsts), kind="stable")]


def values_at(plane: Array, points: Array) -> Array:
    """The values of `plane` (..., h, w) at the pixels nearest to `points`."""
    height, width = plane.shape[-2:]
    x, y = np.clip(np.rint(points).astype(int), 0, [width - 1, height - 1]).T
    return plane[..., y, x]


def _flow_up_to(points: Array, headings: Array) -> Array:
    """The running sum of each step's dot product with the tracer's `headings` (2, n). It rises as the pen moved."""
    return np.r_[0, np.cumsum((np.diff(points, axis=0).T * headings[:, :-1]).sum(0))]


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
            paths.append(np.concatenate(parts))
    return paths


def _with_retraces(edges: list[Edge], retraced: Array) -> tuple[list[Edge], Links]:
    """`edges` and a second copy of each that the pen covered twice, and the turns at the tips of dead ends.

    A copy is made only between two nodes of odd degree, where it saves the pen a lift.
    """
    degree = degrees(edges)
    all_edges = list(edges)
    turns: Links = {}
    points, firsts, lasts = end_to_end([edge.points for edge in edges])
    scores = np.add.reduceat(values_at(retraced, points), firsts) / (lasts - firsts + 1)
    for index in np.argsort(scores)[::-1].tolist():
        edge = edges[index]
        low, high = sorted((degree[edge.start], degree[edge.end]))
        saves_a_lift = low % 2 == 1 and high % 2 == 1 and high > 1 and edge.start != edge.end
        if saves_a_lift and (scores[index] > _RETRACED or (low > 1 and edge.length < _LONGEST_SHARED)):
            if low == 1:
                tip_is_start = degree[edge.start] == 1
                tip = (index, tip_is_start)
                tip_of_copy = (len(all_edges), tip_is_start)
                turns |= {tip: tip_of_copy, tip_of_copy: tip}
            all_edges.append(edge)
            degree.update((edge.start, edge.end))
    return all_edges, turns


def _departures(edges: list[Edge], heading: Array, two_way: list[int]) -> dict[End, _Departure]:
    """Of both ends of each edge. The pen may have gone either way along those in `two_way`."""
    points, firsts, lasts = end_to_end([edge.points for edge in edges])
    departures = {}
    for is_start in (True, False):
        chords = points[np.minimum(firsts + _REACH, lasts)] - points[firsts]
        chords /= np.maximum(np.hypot(*chords.T), 1e-9)[:, None]
        flows = _flow_up_to(points, values_at(heading, points))
        steps = np.minimum(2 * _REACH - 1, lasts - firsts)
        mean_flows = (flows[firsts + steps] - flows[firsts]) / np.maximum(steps, 1)
        outflows = np.clip(2 * mean_flows, -1, 1)  # a step is about half a pixel
        outflows[two_way] = 0
        for index, values in enumerate(np.c_[chords, outflows].tolist()):
            departures[index, is_start] = _Departure(*values)
        points, firsts, lasts = points[::-1], len(points) - 1 - lasts, len(points) - 1 - firsts
    return departures


def _pairing_costs(
    ends: list[End], edges: list[Edge], departures: dict[End, _Departure]
) -> dict[tuple[End, End], float]:
    """What it costs, beyond a lift, to run from one end into another at a junction.

    It is least for a straight way through, in by one edge and out by the other.
    """
    costs = {}
    for first, second in combinations(ends, 2):
        are_copies = first[0] != second[0] and edges[first[0]] is edges[second[0]]
        if not are_copies:
            one, other = departures[first], departures[second]
            turn = 1 + one.dx * other.dx + one.dy * other.dy
            costs[first, second] = turn + _AGAINST_FLOW * one.outflow * other.outflow - _LIFT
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
