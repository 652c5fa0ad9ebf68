"""Dividing a row of points among the letters of a text, by dynamic programming."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ownhand.ink import Array
from ownhand.scripts import LATIN
from ownhand.scripts.text import word_spans

_SLACK = 0.2  # of an average letter; keeps the lengths of dots from being compared as ratios
_LONGEST = 4.5  # average letters that one letter may span, which bounds the search
_LENGTH_WEIGHT = 2.5  # nats for each squared log-ratio of a letter's length to its usual one; chosen by trial
_CAPITAL_LENGTH = 1.35  # average letters, for any capital, digit or sign that the script gives no length for


def divide(fit: Array, edges: Array, edge_scores: Array, letters: str) -> Array | None:
    """The letter of each of n points, never decreasing; None if the letters cannot all have ink.

    `fit` (letters, n) scores each point as part of each letter. Letters may meet only at `edges`, which
    ascend from 0 to n, and `edge_scores` (letters, edges) scores each letter's ending at each edge.
    """
    usual_lengths = np.array([_usual_length(char) for char in letters])
    average_letter = edges[-1] / usual_lengths.sum()  # in points
    edge_indices = np.arange(len(edges))
    reach = int((np.searchsorted(edges, edges + _LONGEST * average_letter) - edge_indices).max()) + 1

    def at_starts(values: Array, fill: float) -> Array:
        """For a letter that ends at each edge, `values` at the edges that it may start at: (edges, reach)."""
        return sliding_window_view(np.concatenate([np.full(reach, fill), values[:-1]]), reach)

    log_lengths = np.log((edges[:, None] - at_starts(edges, 0)) / average_letter + _SLACK)
    length_costs = {usual: _LENGTH_WEIGHT * (log_lengths - np.log(usual + _SLACK)) ** 2 for usual in set(usual_lengths)}
    fit_up_to_edge = np.c_[np.zeros(len(fit)), np.cumsum(fit, 1)][:, edges]

    best = np.where(edges == 0, 0.0, -np.inf)  # the score of the letters so far, if they end at each edge
    choices = []
    for letter_fit, ending_scores, usual in zip(fit_up_to_edge, edge_scores, usual_lengths):
        options = at_starts(best - letter_fit, -np.inf) - length_costs[usual]
        choice = options.argmax(1)
        choices.append(choice)
        best = options[edge_indices, choice] + letter_fit + ending_scores
    if not np.isfinite(best[-1]):
        return None

    path = [len(edges) - 1]
    for choice in reversed(choices):
        end = path[-1]
        path.append(end - reach + choice[end])
    return np.repeat(np.arange(len(letters)), np.diff(edges[path[::-1]]))


def _usual_length(char: str) -> float:
    """The length of a character's path, in average small letters."""
    return LATIN.path_lengths.get(char, 1.0 if char.islower() else _CAPITAL_LENGTH)


def word_ends(text: str) -> Array:
    """Whether each letter of `text` is the last of its word."""
    spans = word_spans(text.split())
    return np.array([index == end - 1 for start, end in spans for index in range(start, end)], bool)
