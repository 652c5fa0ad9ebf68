"""Which form each letter of a word takes, and where the pen lifts. The costs of forms are in `costs.py`."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis import costs
from ownhand.engines.spline.synthesis.costs import Candidates
from ownhand.engines.words import WordOptions
from ownhand.ink import Array

_AGAINST_HABIT = 2.3  # the cost of lifting where this writer would have joined, or the reverse
_SURE_JOIN = 2.2  # times that again, for lifting between letters that the writer always joins
_LEAST_CHANCE = 0.02  # of a join, below which there is none: as between digits, or in a printed hand
_TWIN = 6.0  # the cost of one form twice running
_RUN = 2.0  # taken off for two letters that were neighbours in the sample, which need no other cost to join
_REPEAT = 5.0  # the cost of a form that was used in the word before
_FADING = 25  # words after which that has fallen by half
_SHUNNED = 4.0  # the cost of a sample that was misread in an earlier attempt
# The legibility that a letter of the writer's needs, or else the bank's is written in its place.
_LEGIBLE_IN_CODE = 0.75
_LEGIBLE_PLAINLY = 0.9


class ChosenWord(NamedTuple):
    """A form for each letter, and whether it is joined to the one before."""

    forms: list[Form]
    joined: list[bool]


class _Transitions(NamedTuple):
    """For each form of one letter and each of the next: the cost of going on, and whether that is by a join."""

    costs: Array
    joined: Array


class _LetterPair(NamedTuple):
    """The chance that the writer means to join two letters, and the transitions if they do and if they do not."""

    chance: float
    meaning_to_join: _Transitions
    meaning_to_lift: _Transitions


class Chooser:
    """Finds the cheapest forms for a word by the Viterbi algorithm, with Gumbel noise so that it is a random draw."""

    def __init__(self, model: SplineModel, options: WordOptions, for_codes: bool = False) -> None:
        self._model = model
        self._care = 0.5 + options.neatness  # the weight of a form's own cost: neat writing keeps to the clearest forms
        self._for_codes = for_codes
        self._plainly = options.plainly
        self._shunned = options.shunned
        self._rng = options.rng
        self._words_written = 0
        self._last_used = cache(lambda char: np.full(len(model.forms_of(char)), -np.inf))
        self._costs = cache(self._costs_of)
        self._candidates = cache(lambda char: Candidates.of(model.forms_of(char)))
        self._opening = cache(self._opening_of)
        self._closing = cache(lambda char: costs.closing_costs(self._candidates(char)))
        self._flourishes = cache(lambda char: costs.flourish_costs(self._candidates(char)))
        self._pair = cache(self._pair_of)

    def choose(self, word: str) -> ChosenWord:
        totals = self._opening(word[0]) + self._passing_costs(word[0])
        trail = []
        for previous, char, draw in zip(word, word[1:], self._rng.random(len(word)).tolist()):
            pair = self._pair(previous, char)
            transitions = pair.meaning_to_join if draw < pair.chance else pair.meaning_to_lift
            paths = transitions.costs + totals[:, None]
            trail.append((paths.argmin(0), transitions.joined))
            totals = paths.min(0) + self._passing_costs(char)

        picks = [int((totals + self._closing(word[-1])).argmin())]
        joins = []
        for best_previous, joined in reversed(trail):
            pick = picks[-1]
            previous_pick = int(best_previous[pick])
            picks.append(previous_pick)
            joins.append(bool(joined[previous_pick, pick]))
        forms = []
        for char, pick in zip(word, reversed(picks)):
            forms.append(self._model.forms_of(char)[pick])
            self._last_used(char)[pick] = self._words_written
        self._words_written += 1
        return ChosenWord(forms, [False, *reversed(joins)])

    def _passing_costs(self, char: str) -> Array:
        """What each form costs just now: noise, and a charge if it was used nearby, where the repeat would show."""
        last_used = self._last_used(char)
        repeats = _REPEAT * _FADING / (self._words_written + _FADING - last_used)
        return repeats - self._rng.gumbel(size=len(last_used))

    def _costs_of(self, char: str) -> Array:
        is_shunned = [(form.line, form.letter) in self._shunned for form in self._model.forms_of(char)]
        return self._usual_costs_of(char) + _SHUNNED * np.array(is_shunned)

    def _usual_costs_of(self, char: str) -> Array:
        forms = self._candidates(char)
        if self._for_codes and char.isupper():
            forms = costs.in_block_capitals(forms)
        if self._plainly and (self._for_codes or not char.isupper()):  # a name keeps the writer's capital
            return self._care * costs.plain_costs(forms, _LEGIBLE_PLAINLY)
        if self._for_codes:
            return self._care * costs.plain_costs(forms, _LEGIBLE_IN_CODE)
        return self._care * forms.costs

    def _opening_of(self, char: str) -> Array:
        return self._costs(char) + costs.opening_costs(self._candidates(char))

    def _pair_of(self, previous: str, char: str) -> _LetterPair:
        first = self._candidates(previous)
        second = self._candidates(char)
        either_way = self._flourishes(previous)[:, None] + self._costs(char)
        if previous.isalnum() and char.isalnum():
            either_way = either_way + costs.inner_costs(first, second)
            either_way = either_way + costs.context_costs(first, second, previous, char)
        elif previous.isalnum():
            either_way = either_way + costs.closing_costs(first)[:, None]
        if previous == char:
            either_way = either_way + _TWIN * np.eye(len(second.costs))
        is_run = costs.were_neighbours(first, second) & (previous.isalpha() and char.islower())
        was_joined = first.tails.were_joined[:, None] & second.heads.were_joined

        def cheaper(by_lift: Array, by_join: Array | float) -> _Transitions:
            """Letters that were neighbours go on as they were written."""
            going_on = np.where(is_run, -_RUN, np.minimum(by_lift, by_join))
            return _Transitions(going_on + either_way, np.where(is_run, was_joined, by_join < by_lift))

        chance = float(self._model.joins.odds[kind_of(previous), kind_of(char)])
        lift = costs.lift_costs(first.tails, second.heads)
        if chance < _LEAST_CHANCE:
            never_joined = cheaper(lift, np.inf)
            return _LetterPair(chance, never_joined, never_joined)
        join = costs.join_costs(first.tails, second.heads)
        unwilling_lift = _AGAINST_HABIT * (1 + _SURE_JOIN * chance**4)
        return _LetterPair(
            chance,
            meaning_to_join=cheaper(lift + unwilling_lift, join),
            meaning_to_lift=cheaper(lift, join + _AGAINST_HABIT),
        )
