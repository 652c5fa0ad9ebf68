"""Forced alignment of training lines with their text. No corpus has letter cuts, so the labeller makes its own."""

from dataclasses import replace

import numpy as np

from ownhand.cutting.alignment import divide, word_ends
from ownhand.cutting.cuts import label
from ownhand.cutting.labeller import run_labeller
from ownhand.cutting.view import CORE_HEIGHT, OTHER, PITCH, classes_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings
from ownhand.letters.line import Medium
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of
from ownhand.training.labeller.examples import Example

_PRIOR_WEIGHT = 0.7  # of a class's log-prior, that is divided out; or common letters would spread over rare ones
_FLOOR = -6  # log-likelihood: no single point may veto a letter
_EVIDENCE = 0.3  # independent observations for each point


def align(log_priors: Array | None, example: Example) -> tuple[Example, float] | None:
    """The example with its letters set by the current labeller, and the mean log-probability of those letters.

    With no `log_priors` there is no labeller yet, and pen ink is divided by its lifts and lengths alone.
    """
    view = example.view
    if log_priors is None:
        log_probs = likelihoods = np.zeros((len(view.points), OTHER + 1), np.float32)
        offsets = np.zeros(len(view.points))
    else:
        log_probs, offsets = run_labeller(view)
        likelihoods = log_probs - _PRIOR_WEIGHT * (log_priors - np.log(np.exp(log_priors).mean()))
    if example.origin.medium == Medium.PEN:
        letters = _align_in_writing_order(view, example.text, likelihoods)
    else:
        letters = label(view, example.text, likelihoods, offsets)
    if letters is None:
        return None
    classes = classes_of(letters_of(example.text))[letters]
    fit = float(log_probs[np.arange(len(classes)), classes].mean())
    return replace(example, view=replace(view, letters=letters)), fit


def _align_in_writing_order(view: Ink, text: str, likelihoods: Array) -> Array | None:
    """The letter of each point of pen ink, whose letters follow each other but for the delayed strokes."""
    chars = letters_of(text)
    scores = _EVIDENCE * np.maximum(likelihoods[:, classes_of(chars)], _FLOOR)
    delayed = _delayed_points(view)
    in_order = view.only(~delayed)
    found = divide(scores[~delayed].T, *_boundaries(in_order, word_ends(text)), chars)
    if found is None:
        return None
    letters = np.zeros(len(delayed), np.int64)
    letters[~delayed] = found

    centres = np.bincount(found, in_order.points[:, 0]) / np.bincount(found)
    expects_a_mark = np.array([2.0 if char in LATIN.delayed else 0.0 if char.islower() else 1.0 for char in chars])
    stroke_of_point = view.stroke_of_point
    for stroke in np.unique(stroke_of_point[delayed]):
        in_stroke = stroke_of_point == stroke
        letters_away = np.abs(view.points[in_stroke, 0, None] - centres) / PITCH
        letters[in_stroke] = (expects_a_mark + scores[in_stroke].mean(0) - 1.5 * letters_away).argmax(1)
    return letters


def _delayed_points(view: Ink) -> Array:
    """Whether each point is in a dot or bar that the writer went back to add."""
    left, top, right, bottom = view.boxes.T
    reached = np.r_[-np.inf, np.maximum.accumulate(right)[:-1]]
    wholly_behind = right < reached - 0.8 * PITCH
    is_low = bottom - top < 1.3 * CORE_HEIGHT
    starts_far_behind = left < reached - 1.5 * PITCH
    return (wholly_behind | (is_low & starts_far_behind))[view.stroke_of_point]


def _boundaries(view: Ink, ends_word: Array) -> tuple[Array, Array]:
    """The points where letters may meet, and the score in nats of each letter's ending at each."""
    x = view.points[:, 0]
    dx, dy = headings(view).T
    reached = np.maximum.accumulate(x)
    still_to_come = np.minimum.accumulate(x[::-1])[::-1]
    clearance = np.r_[0, still_to_come[1:] - reached[:-1]] / PITCH  # negative where the two sides would overlap

    # Inside a word, letters meet best at a lift, and otherwise on a lone stroke that runs right and not down.
    inside_word = -1.5 + 0.7 * dx - 1.2 * np.maximum(dy - 0.3, 0) + 3 * np.minimum(clearance, 0)
    inside_word[view.starts] = 1 + 3 * np.clip(clearance[view.starts], -1.5, 0.2)
    inside_word -= 4 * np.maximum(clearance - 0.6, 0)  # so wide a gap is a space
    # Words meet only at a lift, and the wider the better.
    between_words = np.full(len(x), -8.0)
    between_words[view.starts] = 5 * np.clip(clearance[view.starts], -1, 1)

    possible = (dx > 0.15) & (clearance > -1.2)
    possible[view.starts] = True
    places = np.flatnonzero(possible)
    scores = np.where(ends_word[:, None], between_words[places], inside_word[places])
    return np.append(places, len(x)), np.c_[scores, np.zeros(len(scores))]
