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

# Scores and costs are in nats, and the weights were chosen by trial. A pitch is the width of an average character.
_FLOOR = -6.0  # the least log-probability that counts, so that no single point may veto a letter
_EVIDENCE = 0.14  # independent observations for each pixel of path
_SCATTER = 0.3 * PITCH  # pixels by which the centres that one letter's points vote for differ
_SCATTER_WEIGHT = 2  # of the Cauchy loss on a vote's distance from its letter's centre
_CUT = 1.2  # what it costs to change letter along a level stroke, without lifting the pen

_LEAST_GAP = 0.04  # pitches between neighbouring votes, above which two letters may meet there
_EDGE_SPACING = 6  # pixels of path after which they may meet even where there is no gap
_LETTER_GAP_SCORE = 4  # for each pitch of the gap in the votes at a letter's end
_FULL_LETTER_GAP = 0.5  # pitches; a wider gap earns no more
_WORD_GAP_SCORE = 5  # the same two, at a word's end
_FULL_WORD_GAP = 1.6


def cut(line: Ink, text: str) -> tuple[Ink, Array] | None:
    """A levelled, evenly sampled `line` with its letters set, and the labeller's confidence in each, from 0 to 1.

    None if there is too little ink for the text.
    """
    view = view_of(line, len(text))
    log_probs, offsets = run_labeller(view)
    labels = label(view, text, log_probs, offsets)
    if labels is None:
        return None
    return replace(line, letters=labels), letter_confidence(text, labels, log_probs)


def label(view: Ink, text: str, log_probs: Array, offsets: Array) -> Array | None:
    """The letter of each point, from the labeller's `log_probs` (n, classes) and `offsets` (n,) in pitches.

    Each point votes for the x of its letter's centre. The votes settle where each letter lies, and then each stroke
    is divided among the letters with as few cuts as will do.
    """
    steps = view.steps
    step = float(np.median(steps[steps > 0])) if steps.any() else 1.0
    fit = np.maximum(log_probs[:, classes_of(letters_of(text))], _FLOOR)
    votes = view.points[:, 0] + offsets * PITCH
    centres = _letter_centres(text, votes, fit, step)
    if centres is None:
        return None
    fit -= _SCATTER_WEIGHT * np.log1p(((votes[:, None] - centres) / _SCATTER) ** 2)
    return label_strokes(view, _EVIDENCE * step * fit, _cut_costs(view))


def label_strokes(ink: Ink, fit: Array, cut_costs: Array) -> Array:
    """The best letter for each point by its `fit` (points, letters), given what it costs to change letter there."""
    return np.concatenate([*map(_label_stroke, ink.split(fit), ink.split(cut_costs))])


def _letter_centres(text: str, votes: Array, fit: Array, step: float) -> Array | None:
    """The median vote of each letter, once the points are sorted by their votes and divided among the letters.

    `fit` is (n, letters), and `step` is the pixels of path that each point stands for.
    """
    order = np.argsort(votes, kind="stable")
    sorted_votes = votes[order]
    gaps = np.r_[0, np.diff(sorted_votes), 0] / PITCH
    is_regular_edge = np.arange(len(gaps)) % max(int(_EDGE_SPACING / step), 1) == 0
    edges = np.union1d(np.flatnonzero((gaps > _LEAST_GAP) | is_regular_edge), [len(votes)])

    letter_end_scores = _LETTER_GAP_SCORE * np.minimum(gaps[edges], _FULL_LETTER_GAP)
    word_end_scores = _WORD_GAP_SCORE * np.minimum(gaps[edges], _FULL_WORD_GAP)
    edge_scores = np.where(word_ends(text)[:, None], word_end_scores, letter_end_scores)
    sorted_letters = divide(_EVIDENCE * step * fit[order].T, edges, edge_scores, letters_of(text))
    if sorted_letters is None:
        return None
    counts = np.bincount(sorted_letters)
    return sorted_votes[np.cumsum(counts) - (counts + 1) // 2]


def _cut_costs(view: Ink) -> Array:
    """What it costs to change letter at each point. It is least where the pen runs level or rises, as in a join."""
    dx, dy = headings(view, 2).T
    for_steepness = 1.5 - 0.5 * np.abs(dx)  # from 1 on the level to 1.5 on a stem
    for_falling = np.maximum(dx * dy, 0)
    return _CUT * (for_steepness + for_falling)


def _label_stroke(fit: Array, cut_costs: Array) -> Array:
    """The best letter for each point of one stroke, by the Viterbi algorithm. `fit` is (points, letters)."""
    candidates = np.unique(fit.argmax(1))
    if len(candidates) == 1:
        return np.full(len(fit), candidates[0])
    # A stroke has few candidates, so plain lists are quicker than arrays.
    fits, costs = fit[:, candidates].tolist(), cut_costs.tolist()
    totals = [fits[0]]
    after_cuts = []  # the score of the best way to each point but the first that changes letter there
    for scores, cost in zip(fits[1:], costs[1:]):
        after_cut = max(totals[-1]) - cost
        totals.append([score + (total if total > after_cut else after_cut) for score, total in zip(scores, totals[-1])])
        after_cuts.append(after_cut)

    last = totals.pop()
    path = [last.index(max(last))]
    for before, after_cut in zip(totals[::-1], after_cuts[::-1]):
        is_cut = before[path[-1]] < after_cut
        path.append(before.index(max(before)) if is_cut else path[-1])
    return candidates[path[::-1]]
