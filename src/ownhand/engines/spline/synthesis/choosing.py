"""Which form each letter of a word takes, and where the pen lifts. The costs of forms are in `costs.py`."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis import costs
from ownhand.engines.spline.synthesis.transitions import tables_of
from ownhand.engines.words import WordOptions
from ownhand.ink import Array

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
        self._tables = tables_of(model)

    def choose(self, word: str) -> ChosenWord:
        totals = self._tables.opening(word[0]) + self._passing_costs(word[0])
        trail = []
        for previous, char, draw in zip(word, word[1:], self._rng.random(len(word)).tolist()):
            pair = self._tables.pair(previous, char)
            transitions = pair.meaning_to_join if draw < pair.chance else pair.meaning_to_lift
            paths = transitions.costs + totals[:, None]
            trail.append((paths, transitions.joined))
            totals = np.minimum.reduce(paths) + self._passing_costs(char)

        picks = [int((totals + self._tables.closing(word[-1])).argmin())]
        joins = []
        for paths, joined in reversed(trail):
            pick = picks[-1]
            previous_pick = int(paths[:, pick].argmin())
            picks.append(previous_pick)
            joins.append(bool(joined[previous_pick, pick]))
        forms = []
        for char, pick in zip(word, reversed(picks)):
            forms.append(self._model.forms_of(char)[pick])
            self._last_used(char)[pick] = self._words_written
        self._words_written += 1
        return ChosenWord(forms, [False, *reversed(joins)])

    def _passing_costs(self, char: str) -> Array:
        """What each form costs just now, with noise and a charge if it was used nearby, where the repeat would show."""
        last_used = self._last_used(char)
        repeats = _REPEAT * _FADING / (self._words_written + _FADING - last_used)
        return self._costs(char) + repeats - self._rng.gumbel(size=len(last_used))

    def _costs_of(self, char: str) -> Array:
        is_shunned = [(form.line, form.letter) in self._shunned for form in self._model.forms_of(char)]
        return self._usual_costs_of(char) + _SHUNNED * np.array(is_shunned)

    def _usual_costs_of(self, char: str) -> Array:
        forms = self._tables.candidates(char)
        if self._for_codes and char.isupper():
            forms = costs.in_block_capitals(forms, self._model.forms_of(char))
        if self._plainly and (self._for_codes or not char.isupper()):  # a name keeps the writer's capital
            return self._care * costs.plain_costs(forms, _LEGIBLE_PLAINLY)
        if self._for_codes:
            return self._care * costs.plain_costs(forms, _LEGIBLE_IN_CODE)
        return self._care * forms.costs
