"""Sharing out a page's ink among its lines, so that each piece goes to one line or to none.

Every point of ink votes for where the middle of its line lies. The votes then spread along the strokes, as in random
walker segmentation, so a loop that reaches into the next line still follows the letter that it hangs from.
"""

from collections import defaultdict
from itertools import combinations, pairwise

import numpy as np

from ownhand.ink import Array
from ownhand.vision.strips import LinePath, beside
from ownhand.vision.tracing.blocks import CORES_IN_LINE
from ownhand.vision.tracing.skeleton import Edge, tidied

_PIECE = 10  # points of an edge that share one vote, some 5 pixels
_SPREAD = 12.0  # the square of the number of pieces over which a vote spreads along a stroke
_ROUND_A_CORNER = 0.08  # of that, for a vote that turns off at a junction
_SUREST_WITHIN = 1.2  # core heights from a line's middle; a vote from further off counts for less

# How far a vote misses a line by, in that line's core heights.
_USUAL_MISS = 0.6
_NO_LINE = 1.7  # beyond this, the ink is of a line that was not found, or is no writing
_PAST_THE_END = 1.5  # the weight of a miss along the line, against one across it
_MOST_SHIFT = 1.5  # by which a line's path may lie off the middle of its ink


def pieces_of(edges: list[Edge]) -> list[Edge]:
    """`edges` cut into short pieces. The nodes between them have negative numbers."""
    pieces: list[Edge] = []
    for edge in edges:
        count = max(round(len(edge.points) / _PIECE), 1)
        cuts = np.linspace(0, len(edge.points) - 1, count + 1).astype(int).tolist()
        nodes = [edge.start, *range(-len(pieces) - 1, -len(pieces) - count, -1), edge.end]
        for (start, end), (first, last) in zip(pairwise(nodes), pairwise(cuts)):
            pieces.append(Edge(start, end, edge.points[first : last + 1]))
    return pieces


def shared_out(pieces: list[Edge], places: Array, votes: Array, line_paths: list[LinePath]) -> list[list[Edge]]:
    """The edges of each line. Each piece lies at one of `places`, and votes for one of `votes`, both in page pixels."""
    from scipy.sparse import diags
    from scipy.sparse.linalg import splu

    if not pieces:
        return [[] for _ in line_paths]
    cores = np.array([line_path.height for line_path in line_paths]) / CORES_IN_LINE
    misses = np.c_[_misses(votes, line_paths) / cores, np.full(len(pieces), _NO_LINE)]
    odds = np.exp((misses.min(1, keepdims=True) ** 2 - misses**2) / (2 * _USUAL_MISS**2))
    reaches = np.hypot(*(votes - places).T) / np.median(cores)
    weights = 1 / np.maximum(reaches / _SUREST_WITHIN, 1) ** 2

    system = diags(weights) + _SPREAD * _laplacian(pieces)
    shares = splu(system.tocsc()).solve(weights[:, None] * odds / odds.sum(1, keepdims=True))
    owners = shares.argmax(1)
    return [tidied([pieces[index] for index in np.flatnonzero(owners == line)]) for line in range(len(line_paths))]


def _misses(votes: Array, line_paths: list[LinePath]) -> Array:
    """(votes, lines) The distance in pixels from each vote to the middle of each line's ink."""
    along, down = np.stack([beside(line_path, votes) for line_path in line_paths], -1)
    lengths = np.array([line_path.length for line_path in line_paths])
    overruns = _PAST_THE_END * np.maximum(np.maximum(-along, along - 1), 0) * lengths
    nearest = np.hypot(down, overruns).argmin(1)
    for line, line_path in enumerate(line_paths):
        is_near = np.abs(down[:, line]) < _MOST_SHIFT * line_path.height / CORES_IN_LINE
        if (its_own := (nearest == line) & is_near & (overruns[:, line] == 0)).any():
            down[:, line] -= np.median(down[its_own, line])
    return np.hypot(down, overruns)


def _laplacian(pieces: list[Edge]) -> Array:
    """Of the graph that links pieces which meet. A link is strongest where the pen may have gone straight on."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import laplacian

    chords = np.array([piece.points[-1] - piece.points[0] for piece in pieces])
    chords /= np.maximum(np.hypot(*chords.T), 1e-9)[:, None]
    leaving = defaultdict(list)
    for index, (piece, chord) in enumerate(zip(pieces, chords)):
        leaving[piece.start].append((index, chord))
        leaving[piece.end].append((index, -chord))

    links = []
    for met in leaving.values():
        for (first, first_way), (second, second_way) in combinations(met, 2):
            straightness = 1 if len(met) == 2 else max(-float(first_way @ second_way), 0) ** 4
            links.append((first, second, max(straightness, _ROUND_A_CORNER)))
    firsts, seconds, strengths = np.array(links).reshape(-1, 3).T
    one_way = coo_array((strengths, (firsts.astype(int), seconds.astype(int))), (len(pieces),) * 2)
    return laplacian(one_way + one_way.T)
