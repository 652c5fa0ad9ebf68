"""From a picture of a centre line to a graph of paths between junctions and free ends."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ownhand.ink import Array

_SPUR = 1.6  # pixels: a dead end this short comes from thinning, not from the pen
_MOST_POINTS_IN_SPUR = 8  # at two samples to a pixel; an edge with more need not be measured
_BRIDGE = 2.2  # pixels: junctions this close are one crossing
_FAINT = 0.5  # a separate mark whose highest probability is below this is dirt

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
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    def reversed(self) -> "Edge":
        return Edge(self.end, self.start, self.points[::-1])


def degrees(edges: list[Edge]) -> Counter[int]:
    """How many ends of edges meet at each node."""
    return Counter(node for edge in edges for node in (edge.start, edge.end))


def graph_of(heatmap: Array, least: float, fine: int) -> list[Edge]:
    """The ridges of `heatmap` that are higher than `least`, as edges in pixels. It has `fine` samples to a pixel."""
    from skimage.morphology import skeletonize

    count, mark_of_sample = cv2.connectedComponents((heatmap > least).astype(np.uint8))
    is_sure_mark = np.bincount(mark_of_sample[heatmap > _FAINT], minlength=count) > 0
    filled = cv2.morphologyEx(heatmap, cv2.MORPH_CLOSE, np.ones((_VALLEY_WIDTH, _VALLEY_WIDTH)))
    is_valley = (heatmap < filled - _VALLEY_DEPTH) & (heatmap < _VALLEY_TOP)
    skeleton = skeletonize(is_sure_mark[mark_of_sample.astype(np.intp)] & ~is_valley)
    edges = [Edge(edge.start, edge.end, (edge.points + 0.5) / fine - 0.5) for edge in _edges(skeleton)]
    return _without_bridges(tidied(edges))


def _edges(skeleton: Array) -> list[Edge]:
    """The paths of a skeleton one pixel wide. A node's number is its pixel's index in the padded picture."""
    padded = np.pad(skeleton, 1)
    width = padded.shape[1]
    pixels = np.flatnonzero(padded).tolist()
    links = _links(pixels, width)
    paths = [[pixel] for pixel in pixels if not links[pixel]]  # dots
    nodes = {pixel for pixel in pixels if len(links[pixel]) != 2}
    for start in sorted(nodes) + pixels:  # what is left after the nodes is closed loops, opened at the top
        while links[start]:
            paths.append(_take_path(start, links, nodes))

    edges = []
    for path in paths:
        y, x = np.divmod(path, width)
        edges.append(Edge(path[0], path[-1], np.stack([x, y], 1) - 1.0))
    return edges


def _links(pixels: list[int], width: int) -> dict[int, list[int]]:
    """Each pixel's neighbours. A diagonal one counts only if no pixel lies beside both, or they would make a loop."""
    inked = set(pixels)
    links = {}
    for pixel in pixels:
        links[pixel] = [pixel + step for step in (1, -1, width, -width) if pixel + step in inked]
        for dx, dy in ((1, width), (1, -width), (-1, width), (-1, -width)):
            if pixel + dx + dy in inked and pixel + dx not in inked and pixel + dy not in inked:
                links[pixel].append(pixel + dx + dy)
    return links


def _take_path(start: int, links: dict[int, list[int]], nodes: set[int]) -> list[int]:
    """The pixels from `start` to the next node, or back to `start`. The links that it follows are removed."""
    path = [start]
    while True:
        pixel = links[path[-1]].pop()
        links[pixel].remove(path[-1])
        path.append(pixel)
        if pixel in nodes or pixel == start:
            return path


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
