"""Sharing out a page's ink among its lines, so that each piece goes to one line or to none.

Every point of ink votes for where the middle of its line lies. The votes then spread along the strokes, as in random
walker segmentation, so a loop that reaches into the next line still follows the letter that it hangs from.
"""

from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array
from ownhand.ink.geometry import counting
from ownhand.vision.strips import LinePath, beside
from ownhand.vision.tracing.blocks import CORES_IN_LINE
from ownhand.vision.tracing.skeleton import Edge, end_to_end, tidied

_PIECE = 10  # points of an edge that share one vote, some 5 pixels
_SPREAD = 12.0  # the square of the number of pieces over which a vote spreads along a stroke
_ROUND_A_CORNER = 0.08  # of that, for a vote that turns off at a junction
_SUREST_WITHIN = 1.2  # core heights from a line's middle; a vote from further off counts for less
_MOST_ROUNDS = 30  # of spreading, which is several times as far as a vote reaches
_SETTLED = 1e-4  # the sum of squared residuals below which no piece would change its line

# How far a vote misses a line by, in that line's core heights.
_USUAL_MISS = 0.6
_NO_LINE = 1.7  # beyond this, the ink is of a line that was not found, or is no writing
_PAST_THE_END = 1.5  # the weight of a miss along the line, against one across it
_MOST_SHIFT = 1.5  # by which a line's path may lie off the middle of its ink


@dataclass(frozen=True, eq=False)
class Pieces:
    """Short pieces of edges. Each runs through `points` from index `firsts` to `lasts`, and from node to node.

    The nodes between the pieces of one edge have negative numbers.
    """

    points: Array
    firsts: Array
    lasts: Array
    start_nodes: Array
    end_nodes: Array

    @classmethod
    def of(cls, edges: list[Edge]) -> "Pieces":
        """`edges`, of which there is at least one, cut up evenly."""
        points, firsts, lasts = end_to_end([edge.points for edge in edges])
        counts = np.maximum(np.rint((lasts - firsts + 1) / _PIECE).astype(int), 1)
        edge, place = np.repeat(np.arange(len(edges)), counts), counting(counts)
        cuts = [firsts[edge] + (lasts - firsts)[edge] * (place + step) // counts[edge] for step in (0, 1)]
        starts, ends = np.array([(each.start, each.end) for each in edges])[edge].T
        start_nodes = np.where(place == 0, starts, -np.arange(len(edge)))
        end_nodes = np.where(place == counts[edge] - 1, ends, -np.arange(len(edge)) - 1)
        return cls(points, cuts[0], cuts[1], start_nodes, end_nodes)

    def __len__(self) -> int:
        return len(self.firsts)

    @property
    def middles(self) -> Array:
        return self.points[(self.firsts + self.lasts + 1) // 2]

    def edges(self, is_wanted: Array) -> list[Edge]:
        """The pieces that are wanted, with neighbours in one edge put together again."""
        runs_on = is_wanted[:-1] & is_wanted[1:] & (self.end_nodes[:-1] < 0)
        opens, closes = is_wanted & ~np.r_[False, runs_on], is_wanted & ~np.r_[runs_on, False]
        runs = np.c_[self.start_nodes[opens], self.end_nodes[closes], self.firsts[opens], self.lasts[closes]]
        return [Edge(start, end, self.points[first : last + 1]) for start, end, first, last in runs.tolist()]


def shared_out(pieces: Pieces, places: Array, votes: Array, line_paths: list[LinePath]) -> list[list[Edge]]:
    """The edges of each line. Each piece lies at one of `places`, and votes for one of `votes`, both in page pixels."""
    cores = np.array([line_path.height for line_path in line_paths]) / CORES_IN_LINE
    misses = np.c_[_misses(votes, line_paths) / cores, np.full(len(pieces), _NO_LINE)]
    odds = np.exp((misses.min(1, keepdims=True) ** 2 - misses**2) / (2 * _USUAL_MISS**2))
    reaches = np.hypot(*(votes - places).T) / np.median(cores)
    weights = 1 / np.maximum(reaches / _SUREST_WITHIN, 1) ** 2

    shares = _spread(odds / odds.sum(1, keepdims=True), weights, *_links(pieces))
    owners = shares.argmax(1)
    return [tidied(pieces.edges(owners == line)) for line in range(len(line_paths))]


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


def _spread(shares: Array, weights: Array, ones: Array, others: Array, strengths: Array) -> Array:
    """The solution of (W + _SPREAD L) x = W `shares`, where L is the Laplacian of the links and W has the `weights`.

    It is by conjugate gradients, each round of which carries the votes one piece further.
    """
    rows, columns = np.r_[ones, others], np.r_[others, ones]
    pulls = _SPREAD * np.r_[strengths, strengths]
    roots = np.sqrt(weights + np.bincount(rows, pulls, len(weights)))  # of the diagonal, which is scaled to 1
    pulls = (pulls / (roots[rows] * roots[columns])).astype(np.float32)[:, None]
    by_row = np.argsort(rows, kind="stable")
    ranks = counting(np.bincount(rows))
    layers = [by_row[ranks == rank] for rank in range(ranks.max(initial=-1) + 1)]  # in each, no row comes twice

    def times_matrix(values: Array) -> Array:
        product = values.copy()
        for layer in layers:
            product[rows[layer]] -= pulls[layer] * values.take(columns[layer], 0)
        return product

    solution = (shares * roots[:, None]).astype(np.float32)
    residual = (shares * (weights / roots)[:, None]).astype(np.float32) - times_matrix(solution)
    direction, error = residual.copy(), np.vdot(residual, residual)
    for _ in range(_MOST_ROUNDS):
        if error < _SETTLED:
            break
        bent = times_matrix(direction)
        step = error / np.vdot(direction, bent)
        solution += step * direction
        residual -= step * bent
        error, earlier_error = np.vdot(residual, residual), error
        direction = residual + error / earlier_error * direction
    return solution / roots[:, None]


def _links(pieces: Pieces) -> tuple[Array, Array, Array]:
    """The pairs of pieces that meet, and each link's strength: greatest where the pen may have gone straight on."""
    chords = pieces.points[pieces.lasts] - pieces.points[pieces.firsts]
    chords /= np.maximum(np.hypot(*chords.T), 1e-9)[:, None]
    nodes = np.r_[pieces.start_nodes, pieces.end_nodes]
    order = np.argsort(nodes, kind="stable")
    piece_of_end, leaving = order % len(pieces), np.r_[chords, -chords][order]
    degrees = np.unique(nodes, return_counts=True)[1]

    # Each end is paired with those that come after it at its node.
    degree_of_end = np.repeat(degrees, degrees)
    later_ends = degree_of_end - 1 - counting(degrees)
    ones = np.repeat(np.arange(len(nodes)), later_ends)
    others = ones + 1 + counting(later_ends)
    straightness = np.maximum(-(leaving[ones] * leaving[others]).sum(1), 0) ** 4
    strengths = np.where(degree_of_end[ones] == 2, 1, np.maximum(straightness, _ROUND_A_CORNER))
    return piece_of_end[ones], piece_of_end[others], strengths
