"""From a picture of a centre line to a graph of paths between junctions and free ends."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array

_SPUR = 1.6  # pixels: a dead end this short comes from thinning, not from the pen
_BRIDGE = 2.2  # pixels: junctions this close are one crossing
_FAINT = 0.5  # a separate mark whose best belief is below this is dirt


@dataclass(frozen=True, eq=False)
class Edge:
    """A path of (n, 2) points from node `start` to node `end`."""

    start: int
    end: int
    points: Array

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    def reversed(self) -> "Edge":
        return Edge(self.end, self.start, self.points[::-1])


def degrees(edges: list[Edge]) -> Counter[int]:
    return Counter(node for edge in edges for node in (edge.start, edge.end))


def graph_of(belief: Array, least: float, fine: int) -> list[Edge]:
    """The ridges of `belief`, which is sampled `fine` times for each pixel, as edges in pixels."""
    from skimage.morphology import skeletonize

    count, marks = cv2.connectedComponents((belief > least).astype(np.uint8))
    sure = np.bincount(marks[belief > _FAINT], minlength=count) > 0
    valleys = (belief < cv2.morphologyEx(belief, cv2.MORPH_CLOSE, np.ones((5, 5))) - 0.12) & (belief < 0.55)
    thin = skeletonize(sure[marks.astype(np.intp)] & ~valleys)  # valleys keep the eyes of narrow loops open
    edges = [Edge(e.start, e.end, (e.points + 0.5) / fine - 0.5) for e in _edges(thin)]
    return _without_bridges(_without_spurs(edges))


def _edges(thin: Array) -> list[Edge]:
    padded = np.pad(thin, 1)
    width, pixels = padded.shape[1], np.flatnonzero(padded).tolist()
    on = set(pixels)
    links = {}
    for pixel in pixels:
        links[pixel] = [pixel + step for step in (1, -1, width, -width) if pixel + step in on]
        for dx, dy in ((1, width), (1, -width), (-1, width), (-1, -width)):
            if pixel + dx + dy in on and pixel + dx not in on and pixel + dy not in on:
                links[pixel].append(pixel + dx + dy)
    paths = [[pixel] for pixel in pixels if not links[pixel]]
    nodes = {pixel for pixel in pixels if len(links[pixel]) != 2}
    for start in sorted(nodes) + pixels:  # what is left after the nodes is closed loops, opened at the top
        while links[start]:
            path = [start]
            while len(path) == 1 or (path[-1] not in nodes and path[-1] != start):
                path.append(links[path[-1]].pop())
                links[path[-1]].remove(path[-2])
            paths.append(path)
    return [Edge(path[0], path[-1], np.stack(np.divmod(path, width)[::-1], 1) - 1.0) for path in paths]


def _without_spurs(edges: list[Edge]) -> list[Edge]:
    degree, kept = degrees(edges), []
    for edge in sorted(edges, key=lambda edge: edge.length):
        low, high = sorted((edge.start, edge.end), key=degree.__getitem__)
        if degree[high] > 2 and (degree[low] == 1 or low == high) and edge.length < _SPUR * (1 + (low == high)):
            degree.subtract((low, high))
        else:
            kept.append(edge)
    return _fused(kept)


def _fused(edges: list[Edge]) -> list[Edge]:
    """Edges that meet only each other made into one."""
    at = defaultdict(list)
    for edge in edges:
        at[edge.start].append(edge)
        at[edge.end].append(edge)
    for node, met in list(at.items()):
        if len(met) == 2 and met[0] is not met[1]:
            first = met[0] if met[0].end == node else met[0].reversed()
            second = met[1] if met[1].start == node else met[1].reversed()
            whole = Edge(first.start, second.end, np.vstack([first.points, second.points[1:]]))
            for far, part in zip((whole.start, whole.end), at.pop(node)):
                at[far][at[far].index(part)] = whole
    return list(dict.fromkeys(edge for met in at.values() for edge in met))


def _without_bridges(edges: list[Edge]) -> list[Edge]:
    degree, merged, kept = degrees(edges), dict[int, int](), []

    def root(node: int) -> int:
        return root(merged[node]) if node in merged else node

    for edge in edges:
        if min(degree[edge.start], degree[edge.end]) < 3 or edge.length >= _BRIDGE:
            kept.append(edge)
        elif root(edge.start) != root(edge.end):
            merged[root(edge.start)] = root(edge.end)
    return [Edge(root(edge.start), root(edge.end), edge.points) for edge in kept]
