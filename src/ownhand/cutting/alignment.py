"""Dividing a row of points among the letters of a text, by dynamic programming."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ownhand.ink import Array
from ownhand.scripts import LATIN

_SLACK = 0.2  # of an average letter; keeps the lengths of dots from being compared as ratios
_LONGEST = 4.5  # average letters that one letter may span


def divide(fit: Array, edges: Array, edge_scores: Array, letters: str) -> Array | None:
    """The letter of each of n points, never decreasing; None if the letters cannot all have ink.

    `fit` (letters, n) scores each point as part of each letter. Letters may meet only at `edges`, which
    ascend from 0 to n, and `edge_scores` (letters, edges) scores each letter's ending at each edge.
    """
    shares = np.array([LATIN.path_lengths.get(char, 1.0 if char.islower() else 1.35) for char in letters])
    unit = edges[-1] / shares.sum()
    reach = int((np.searchsorted(edges, edges + _LONGEST * unit) - np.arange(len(edges))).max()) + 1

    def before(values: Array, fill: float) -> Array:
        return sliding_window_view(np.concatenate([np.full(reach, fill), values[:-1]]), reach)

    lengths = np.log((edges[:, None] - before(edges, 0)) / unit + _SLACK)
    totals = np.c_[np.zeros(len(fit)), np.cumsum(fit, 1)][:, edges]
    unlikely = {share: 2.5 * (lengths - np.log(share + _SLACK)) ** 2 for share in set(shares)}
    best, rows, taken = np.where(edges == 0, 0.0, -np.inf), np.arange(len(edges)), []
    for total, ending, share in zip(totals, edge_scores, shares):
        options = before(best - total, -np.inf) - unlikely[share]
        taken.append(options.argmax(1))
        best = options[rows, taken[-1]] + total + ending
    if not np.isfinite(best[-1]):
        return None
    path = [len(edges) - 1]
    for choice in reversed(taken):
        path.append(path[-1] - reach + choice[path[-1]])
    return np.repeat(np.arange(len(letters)), np.diff(edges[path[::-1]]))


def word_ends(text: str) -> Array:
    """Whether each letter of `text` is the last of its word."""
    return np.array([index == len(word) - 1 for word in text.split() for index in range(len(word))], bool)
