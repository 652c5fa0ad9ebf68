"""From a picture of a centre line to a graph of paths between junctions and free ends."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.vision.tracing.thinning import thinned

_SPUR = 1.6  # pixels: a dead end this short comes from thinning, not from the pen
_MOST_POINTS_IN_SPUR = 8  # at two samples to a pixel; an edge with more need not be measured
_BRIDGE = 2.2  # pixels: junctions this close are one crossing
_FAINT = 0.5  # a separate mark whose highest probability is below this is dirt
_CERTAIN = 255  # probabilities are worked on as bytes

# A valley in the heatmap is left out of the ink, which keeps the eye of a narrow loop open.
_VALLEY_WIDTH = 5  # samples across, at most
_VALLEY_DEPTH = 0.12  # probability below that of its sides, at least
_VALLEY_TOP = 0.55  # a dip that stays above this probability is still ink


@dataclass(frozen=True, eq=False)
class Edge:
    """A path of (n, 2) points from node `start` to node `end`."""

    start: int
    end: int
    points: Array

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*(self.points[1:] - self.points[:-1]).T).sum())

    def reversed(self) -> "Edge":
        return Edge(self.end, self.start, self.points[::-1])


def degrees(edges: list[Edge]) -> Counter[int]:
    """How many ends of edges meet at each node."""
    return Counter(node for edge in edges for node in (edge.start, edge.end))


def end_to_end(paths: list[Array]) -> tuple[Array, Array, Array]:
    """The points of all `paths` in one array, and the index there of each one's first point and of its last."""
    counts = np.array([len(path) for path in paths])
    ends = np.cumsum(counts)
    return np.concatenate(paths), ends - counts, ends - 1


def graph_of(heatmap: Array, least: float, fine: int = 1, enlargement: int = 1) -> list[Edge]:
    """The ridges of `heatmap` that are higher than `least`, as edges in pixels.

    It has `fine` samples to a pixel, and is thinned on a grid that is finer again by `enlargement`.
    """
    levels = cv2.convertScaleAbs(np.maximum(heatmap, 0), alpha=_CERTAIN)
    levels = cv2.resize(levels, None, fx=enlargement, fy=enlargement, interpolation=cv2.INTER_CUBIC)
    levels = cv2.copyMakeBorder(levels, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    width = levels.shape[1]
    skeleton = thinned(_sure_ink(levels, least), width)
    points = (np.c_[skeleton % width, skeleton // width] - 0.5) / (fine * enlargement) - 0.5
    edges = [Edge(path[0], path[-1], points[path]) for path in _paths(*_links(skeleton, width))]
    return _without_bridges(tidied(edges))


def _sure_ink(levels: Array, least: float) -> Array:
    """The flat indices of the samples that are higher than `least`, but for faint marks and valleys."""
    is_ink = levels > int(least * _CERTAIN)
    count, mark_of_sample = cv2.connectedComponents(is_ink.view(np.uint8))
    filled = cv2.morphologyEx(levels, cv2.MORPH_CLOSE, np.ones((_VALLEY_WIDTH, _VALLEY_WIDTH)))
    inked = np.flatnonzero(is_ink)
    marks = mark_of_sample.take(inked).astype(np.intp)
    heights, sides = levels.take(inked) / _CERTAIN, filled.take(inked) / _CERTAIN
    is_sure_mark = np.bincount(marks[heights > _FAINT], minlength=count) > 0
    is_valley = (heights < sides - _VALLEY_DEPTH) & (heights < _VALLEY_TOP)
    return inked[is_sure_mark[marks] & ~is_valley]


def _links(pixels: Array, width: int) -> tuple[Array, Array]:
    """For a skeleton's ascending flat indices: how many neighbours each has, and all their places in `pixels` in turn.

    A diagonal one counts only if no pixel lies beside both, or they would make a loop.
    """
    is_inked = np.zeros(pixels.max(initial=0) + width + 2, bool)
    is_inked[pixels] = True
    steps = np.array([-1 - width, -1 + width, 1 - width, 1 + width, -width, width, -1, 1])
    is_linked = is_inked[pixels[:, None] + steps]
    above, below, left, right = is_linked[:, 4:].T
    is_linked[:, :4] &= ~np.c_[left | above, left | below, right | above, right | below]
    return is_linked.sum(1), np.searchsorted(pixels, (pixels[:, None] + steps)[is_linked])


def _paths(counts: Array, neighbours: Array) -> list[list[int]]:
    """The pixels of each path between nodes, which are the pixels that have other than two neighbours."""
    sources = np.repeat(np.arange(len(counts)), counts)
    is_node = counts != 2
    # A pixel within a path is left by the one of its two links that does not lead back.
    first_links = (np.cumsum(counts) - counts)[neighbours]
    onward = np.where(is_node[neighbours], -1, first_links + (neighbours[first_links] == sources))
    from_nodes_first = np.argsort(~is_node[sources], kind="stable")  # what they leave is loops, opened at the top

    source_of, target_of, next_of = sources.tolist(), neighbours.tolist(), onward.tolist()
    paths = [[pixel] for pixel in np.flatnonzero(counts == 0).tolist()]  # dots
    walked: set[int] = set()
    last_steps: set[tuple[int, int]] = set()
    for link in from_nodes_first.tolist():
        start = source_of[link]
        if start in walked or (target_of[link], start) in last_steps:
            continue
        path = [start, target_of[link]]
        while (link := next_of[link]) >= 0 and path[-1] != start:
            path.append(target_of[link])
        walked.update(path[1:-1])
        last_steps.add((path[-2], path[-1]))
        paths.append(path)
    return paths


def tidied(edges: list[Edge]) -> list[Edge]:
    """`edges` less the tiny dead ends and loops that hang from junctions, and fused where two meet alone."""
    degree = degrees(edges)
    kept = [edge for edge in edges if len(edge.points) > _MOST_POINTS_IN_SPUR]
    short = [edge for edge in edges if len(edge.points) <= _MOST_POINTS_IN_SPUR]
    for edge in sorted(short, key=lambda edge: edge.length):
        tip, base = sorted((edge.start, edge.end), key=degree.__getitem__)
        is_loop = tip == base
        longest = 2 * _SPUR if is_loop else _SPUR  # a loop goes out and back
        if degree[base] > 2 and (degree[tip] == 1 or is_loop) and edge.length < longest:
            degree.subtract((tip, base))
        else:
            kept.append(edge)
    return _fused(kept)


def _fused(edges: list[Edge]) -> list[Edge]:
    """`edges`, with any two that meet only each other made into one."""
    edges_of_node = defaultdict(list)
    for edge in edges:
        edges_of_node[edge.start].append(edge)
        edges_of_node[edge.end].append(edge)
    for node, met in list(edges_of_node.items()):
        if len(met) == 2 and met[0] is not met[1]:
            arriving = met[0] if met[0].end == node else met[0].reversed()
            leaving = met[1] if met[1].start == node else met[1].reversed()
            whole = Edge(arriving.start, leaving.end, np.vstack([arriving.points, leaving.points[1:]]))
            for far_node, part in zip((whole.start, whole.end), edges_of_node.pop(node)):
                far_edges = edges_of_node[far_node]
                far_edges[far_edges.index(part)] = whole
    return list(dict.fromkeys(edge for met in edges_of_node.values() for edge in met))


def _without_bridges(edges: list[Edge]) -> list[Edge]:
    """Thinning turns a crossing into two junctions with a short edge between. This makes them one node again."""
    degree = degrees(edges)
    merged_into: dict[int, int] = {}

    def root(node: int) -> int:
        return root(merged_into[node]) if node in merged_into else node

    kept = []
    for edge in edges:
        is_bridge = min(degree[edge.start], degree[edge.end]) >= 3 and edge.length < _BRIDGE
        if not is_bridge:
            kept.append(edge)
        elif root(edge.start) != root(edge.end):
            merged_into[root(edge.start)] = root(edge.end)
    return [Edge(root(edge.start), root(edge.end), edge.points) for edge in kept]
