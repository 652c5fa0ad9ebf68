"""How unlike the writer's other samples of its character each letter is. Lengths are in x-heights.

A letter that has lost a piece, or gained a neighbour's, lies far from every other sample. A second way of writing the
character does not, as long as the writer has used it twice.
"""

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import evenly_picked

_POINTS = 32  # of each letter, evenly along its path
_WORST = 4  # of those, whose distances from the other letter count: a partial Hausdorff distance
_MOST_PEERS = 24  # that each letter is compared with, so that time grows only as the number of letters
_FEWEST = 3  # samples; of two that differ, either may be the odd one
_NEAREST_SHARE = 0.12  # of its peers that a letter must be close to


def oddities_of(inks: list[Ink]) -> Array:
    """For each sample of one character, how much further it is from its nearest peers than the usual sample is."""
    if len(inks) < _FEWEST:
        return np.zeros(len(inks))
    shapes = np.stack([evenly_picked(ink.points, _POINTS) for ink in inks])
    shapes[..., 0] -= np.median(shapes[..., 0], axis=1, keepdims=True)
    peers = np.unique(evenly_picked(np.arange(len(inks)), _MOST_PEERS))
    distances = np.stack([_hausdorff(shapes, shapes[peer]) for peer in peers], 1)
    distances[peers, np.arange(len(peers))] = np.inf
    to_nearest = np.sort(distances, 1)[:, int(_NEAREST_SHARE * len(peers))]
    return np.maximum(to_nearest - np.median(to_nearest), 0)


def _hausdorff(shapes: Array, other: Array) -> Array:
    """The distance from each of `shapes` (n, points, 2) to `other`, whichever of the two has the stray part."""
    x, y = shapes.T.copy()  # the samples come last, which makes the least along a shape quick to find
    squares = np.square(x - other[:, :1, None]) + np.square(y - other[:, 1:, None])
    each_way = np.sqrt([squares.min(0), squares.min(1)])
    return np.sort(each_way, 1)[:, -_WORST:].mean(1).max(0)
