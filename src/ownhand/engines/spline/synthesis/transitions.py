"""What it costs to go from each form of one letter to each form of the next, whatever the options are."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.joins import kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis import costs
from ownhand.engines.spline.synthesis.costs import Candidates
from ownhand.ink import Array

_AGAINST_HABIT = 2.3  # the cost of lifting where this writer would have joined, or the reverse
_SURE_JOIN = 2.2  # times that again, for lifting between letters that the writer always joins
_LEAST_CHANCE = 0.02  # of a join, below which there is none: as between digits, or in a printed hand
_TWIN = 6.0  # the cost of one form twice running
_RUN = 2.0  # taken off for two letters that were neighbours in the sample, which need no other cost to join
_KEPT_PAIRS = 1500  # of letters, for each hand; a language has fewer, and each takes up to 18 kB


class Transitions(NamedTuple):
    """For each form of one letter and each of the next: the cost of going on, and whether that is by a join."""

    costs: Array
    joined: Array


class LetterPair(NamedTuple):
    """The chance that the writer means to join two letters, and the transitions if they do and if they do not."""

    chance: float
    meaning_to_join: Transitions
    meaning_to_lift: Transitions


class CostTables:
    """One hand's costs, for a character or a pair of them. Each is worked out when it is first asked for."""

    def __init__(self, model: SplineModel) -> None:
        self._odds = model.joins.odds
        self.candidates = cache(lambda char: Candidates.of(model.forms_of(char)))
        self.opening = cache(lambda char: costs.opening_costs(self.candidates(char)))
        self.closing = cache(lambda char: costs.closing_costs(self.candidates(char)))
        self.pair = lru_cache(_KEPT_PAIRS)(self._pair_of)
        self._flourishes = cache(lambda char: costs.flourish_costs(self.candidates(char)))

    def _pair_of(self, previous: str, char: str) -> LetterPair:
        first = self.candidates(previous)
        second = self.candidates(char)
        either_way = self._flourishes(previous)[:, None]
        if previous.isalnum() and char.isalnum():
            either_way = either_way + costs.inner_costs(first, second)
            either_way = either_way + costs.context_costs(first, second, previous, char)
        elif previous.isalnum():
            either_way = either_way + self.closing(previous)[:, None]
        if previous == char:
            either_way = either_way + _TWIN * np.eye(len(second.costs))
        is_run = costs.were_neighbours(first, second) & (previous.isalpha() and char.islower())
        was_joined = first.tails.were_joined[:, None] & second.heads.were_joined

        def cheaper(by_lift: Array, by_join: Array | float) -> Transitions:
            """Letters that were neighbours go on as they were written."""
            going_on = np.where(is_run, -_RUN, np.minimum(by_lift, by_join))
            return Transitions(going_on + either_way, np.where(is_run, was_joined, by_join < by_lift))

        chance = float(self._odds[kind_of(previous), kind_of(char)])
        lift = costs.lift_costs(first.tails, second.heads)
        if chance < _LEAST_CHANCE:
            never_joined = cheaper(lift, np.inf)
            return LetterPair(chance, never_joined, never_joined)
        join = costs.join_costs(first.tails, second.heads)
        unwilling_lift = _AGAINST_HABIT * (1 + _SURE_JOIN * chance**4)
        return LetterPair(
            chance,
            meaning_to_join=cheaper(lift + unwilling_lift, join),
            meaning_to_lift=cheaper(lift, join + _AGAINST_HABIT),
        )


@lru_cache(4)
def tables_of(model: SplineModel) -> CostTables:
    """They serve every attempt at a word, every letter of a merge and every keystroke in the studio."""
    return CostTables(model)
