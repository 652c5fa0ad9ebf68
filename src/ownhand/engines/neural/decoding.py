"""Running the stroke decoder: all the words at once, a knot at a time. Lengths are in x-heights.

Each word has a pointer to the letter that it is in. The pointer only ever moves on by one, when the network ends that
letter, so no letter can be skipped or repeated.
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ownhand import models
from ownhand.engines.neural.mixture import sample_move
from ownhand.engines.neural.planning import CLEAREST, plan_letters
from ownhand.engines.neural.tokens import REST_Y, ROWS, WORD_EDGE, LetterTokens, PenState
from ownhand.engines.words import WordOptions
from ownhand.ink import Array, Ink

# Each of these runs from its value at no neatness to that at full neatness.
_BIAS = 0.6, 1.8  # Graves's, in nats taken from each log-deviation
_SHARPNESS = 0.0, 1.0
_CLARITY = 0.4, CLEAREST
_IS_JOINING = np.isin(list(PenState), [PenState.HOLD, PenState.JOIN])
_NO_JOIN = 50.0 * _IS_JOINING.astype(np.float32)  # logits that rule out both ways of joining


class _Knots(NamedTuple):
    """One step's knots. x counts from the start of the word. A `delayed` knot is in a dot or bar after a held join."""

    letters: Array
    x: Array
    y: Array
    states: Array
    delayed: Array


@dataclass
class _Pens:
    """A row for each word that is not finished. `position` counts from the origin of the word's current `letter`."""

    letter: Array
    position: Array
    move: Array
    state: Array
    holds_join: Array

    @classmethod
    def at_rest(cls, letters: Array) -> "_Pens":
        count = len(letters)
        position = np.tile(np.array([0, REST_Y], np.float32), (count, 1))
        return cls(
            letters, position, np.zeros((count, 2), np.float32), np.full(count, PenState.END), np.zeros(count, bool)
        )

    def as_input(self) -> Array:
        return np.column_stack([self.position, self.move, self.state, self.holds_join]).astype(np.float32)

    def only(self, keep: Array) -> "_Pens":
        return _Pens(*(getattr(self, field.name)[keep] for field in fields(self)))


class _Letters:
    """What has been drawn of each letter, and where that puts the next."""

    def __init__(self, codes: Array, extra_gap: float) -> None:
        count = len(codes)
        self.ends_word = codes[:, 2] == WORD_EDGE
        self.origins = np.zeros(count + 1)  # each letter's x = 0 in its word
        self.is_entered = np.zeros(count + 1, bool)
        self.knot_counts = np.zeros(count, int)
        self._right_edges = np.full(count, -np.inf)
        self._exits = np.zeros((count, 2))
        self._extra_gap = extra_gap

    def add_knots(self, pens: _Pens) -> None:
        letters = pens.letter
        self._right_edges[letters] = np.maximum(self._right_edges[letters], pens.position[:, 0])
        leaves = _IS_JOINING[pens.state]
        self._exits[letters[leaves]] = pens.position[leaves]
        self.is_entered[letters[leaves] + 1] = True

    def start_next(self, pens: _Pens, ended: Array) -> None:
        """Moves the pens that have `ended` a letter to the origin of the next."""
        letters = pens.letter[ended]
        joins = self.is_entered[letters + 1]
        advances = np.where(joins, self._exits[letters, 0], self._right_edges[letters])
        self.origins[letters + 1] = (self.origins[letters] + advances + self._extra_gap) * ~self.ends_word[letters]
        pens.position[ended, 0] = 0
        pens.position[ended, 1] = np.where(joins, self._exits[letters, 1], REST_Y)
        pens.state[ended] = np.where(joins, PenState.JOIN, PenState.END)
        pens.holds_join[ended] = False
        pens.letter = pens.letter + ended


def write_knots(references: LetterTokens, codes: Array, options: WordOptions) -> Ink:
    """Words, each from x = 0, in the order that a pen would take. The ink's `letters` count the rows of `codes`."""
    bias, sharpness, clarity = (low + options.neatness * (high - low) for low, high in (_BIAS, _SHARPNESS, _CLARITY))
    plans = plan_letters(references, codes, clarity)
    decoder = models.session("writer-decoder")
    letters = _Letters(codes, extra_gap=options.letter_spacing - 1)
    pens = _Pens.at_rest(np.flatnonzero(codes[:, 0] == WORD_EDGE))
    layers, _, cell_count = decoder.get_inputs()[2].shape
    hidden = cells = np.zeros((layers, len(pens.letter), cell_count), np.float32)

    steps = []
    while len(pens.letter):
        inputs = {"pen": pens.as_input()[None], "plans": plans[None, pens.letter], "hidden": hidden, "cells": cells}
        mixtures, hidden, cells = decoder.run(None, inputs)
        may_not_join = pens.holds_join | letters.ends_word[pens.letter]
        pens.move, pens.state = sample_move(mixtures[0], options.rng, bias, sharpness, may_not_join[:, None] * _NO_JOIN)
        letters.knot_counts[pens.letter] += 1
        pens.state[letters.knot_counts[pens.letter] == ROWS] = PenState.END  # it rambles, and will fail its check
        pens.position += pens.move

        x, y = pens.position.T
        steps.append(
            _Knots(pens.letter, x + letters.origins[pens.letter], y.copy(), pens.state.copy(), pens.holds_join)
        )
        pens.holds_join = pens.holds_join | (pens.state == PenState.HOLD)
        letters.add_knots(pens)

        ended = pens.state >= PenState.END
        if ended.any():
            unfinished = ~(ended & letters.ends_word[pens.letter])
            letters.start_next(pens, ended)
            if not unfinished.all():
                pens, hidden, cells = pens.only(unfinished), hidden[:, unfinished], cells[:, unfinished]
    return _in_writing_order(_Knots(*map(np.concatenate, zip(*steps))), letters.is_entered)


def _in_writing_order(knots: _Knots, is_entered: Array) -> Ink:
    """Dots and bars wait until the run of joined letters that they are in has ended."""
    run_of_letter = np.cumsum(~is_entered)
    order = np.lexsort((knots.letters, knots.delayed, run_of_letter[knots.letters]))
    lifts = np.isin(knots.states[order], [PenState.LIFT, PenState.END])
    return Ink(np.c_[knots.x, knots.y][order].astype(np.float32), np.flatnonzero(lifts) + 1, knots.letters[order])
