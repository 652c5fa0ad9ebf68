"""Cutting a line of ink into the letters of its text.

Stroke order plays no part, so late dots and bars need no care.
"""

from dataclasses import replace

import numpy as np

from ownhand.cutting.alignment import divide, word_ends
from ownhand.cutting.labeller import letter_confidence, run_labeller
from ownhand.cutting.view import PITCH, classes_of, view_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings
from ownhand.scripts.text import letters_of

_FLOOR = -6.0  # no single point may veto a letter
_EVIDENCE = 0.14  # independent observations for each pixel of path
_SCATTER = 0.3 * PITCH  # how far the centres that one letter's points vote for lie from each other
_CUT = 1.2  # what it costs to change letter without lifting the pen


def cut(line: Ink, text: str) -> tuple[Ink, Array] | None:
    """A levelled, evenly sampled `line` with its letters set, and the labeller's confidence in each, from 0 to 1."""
    view = view_of(line, len(text))
    log_probs, offsets = run_labeller(view)
    labels = label(view, text, log_probs, offsets)
    return None if labels is None else (replace(line, letters=labels), letter_confidence(text, labels, log_probs))


def label(view: Ink, text: str, log_probs: Array, offsets: Array) -> Array | None:
    """The letter of each point.

    Points are ranked by the centre that they vote for, split_into_words, and tidied along strokes.
    """
    letters, steps = letters_of(text), view.steps
    step = float(np.median(steps[steps > 0])) if steps.any() else 1.0
    fit = np.maximum(log_probs[:, classes_of(letters)], _FLOOR)
    votes = view.points[:, 0] + offsets * PITCH
    order = np.argsort(votes, kind="stable")
    gaps = np.r_[0, np.diff(votes[order]), 0] / PITCH
    edges = np.flatnonzero((gaps > 0.04) | (np.arange(len(gaps)) % max(int(6 / step), 1) == 0))
    edges = np.union1d(edges, [len(votes)])
    as_letter, as_word = 4 * np.minimum(gaps[edges], 0.5), 5 * np.minimum(gaps[edges], 1.6)
    scores = np.where(word_ends(text)[:, None], as_word, as_letter)
    ranked = divide(_EVIDENCE * step * fit[order].T, edges, scores, letters)
    if ranked is None:
        return None
    counts = np.bincount(ranked)
    centres = votes[order][np.cumsum(counts) - (counts + 1) // 2]
    fit -= 2 * np.log1p(((votes[:, None] - centres) / _SCATTER) ** 2)
    dx, dy = headings(view, 2).T
    cut_costs = _CUT * (1.5 - 0.5 * np.abs(dx) + np.maximum(dx * dy, 0))  # joins run level or rise to the right
    return np.concatenate([*map(_tidy, view.split(_EVIDENCE * step * fit), view.split(cut_costs))])


def _tidy(fit: Array, cut_costs: Array) -> Array:
    """The best letter for each point of one stroke, when every change of letter has a cost."""
    candidates = np.unique(fit.argmax(1))
    if len(candidates) == 1:
        return np.full(len(fit), candidates[0])
    fit = fit[:, candidates]
    totals = fit.copy()
    for index in range(1, len(fit)):
        totals[index] += np.maximum(totals[index - 1], totals[index - 1].max() - cut_costs[index])
    leaders, leads = totals.argmax(1).tolist(), (totals.max(1, keepdims=True) - totals).tolist()
    path = [leaders[-1]]
    for index in range(len(fit) - 1, 0, -1):
        path.append(leaders[index - 1] if leads[index - 1][path[-1]] > cut_costs[index] else path[-1])
    return candidates[path[::-1]]
