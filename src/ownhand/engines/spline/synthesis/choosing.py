"""Which form each letter of a word takes, and where the pen lifts."""

from functools import cache

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.joins import kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Array

_AGAINST_HABIT = 2.3  # lifting where this writer would have joined, or the reverse; more for a sure join
_LOOSE_END = 2.6  # a stroke that led to a neighbour, left hanging inside a word
_LOOSE_EDGE = 1.2  # the same at either end of a word, where it passes for a lead-in or a flourish
_FLOURISH = 6.0  # for each x-height of a last letter's long tail, if it is used inside a word
_NEW_JOIN = 0.8  # joining at an end where the sample lifted
_TWIN = 6.0  # one form twice running
_STEP_SIGMA = 0.22  # x-heights between the tips of a tail and a head
_TURN_SIGMA = 0.6  # radians between their headings


class Chooser:
    """Finds the cheapest forms for a word by the Viterbi algorithm, with Gumbel noise so that it is a random draw."""

    def __init__(self, model: SplineModel, rng: np.random.Generator, neatness: float) -> None:
        self._model, self._rng, self._care = model, rng, 0.5 + neatness
        self._traits, self._pair = cache(self._traits_of), cache(self._pair_costs)

    def choose(self, word: str) -> tuple[list[Form], list[bool]]:
        """The forms, and for each whether it is joined to the one before."""
        first = self._traits(word[0])
        totals = first["cost"] + first["as_first"] - self._rng.gumbel(size=len(first["cost"]))
        trail = []
        for before, char, luck in zip(word, word[1:], self._rng.random(len(word)).tolist()):
            odds, by_wish = self._pair(before, char)
            costs, joined = by_wish[luck < odds]
            options = costs + totals[:, None]
            trail.append((options.argmin(0), joined))
            totals = options.min(0) - self._rng.gumbel(size=options.shape[1])
        picks, joins = [int((totals + self._traits(word[-1])["as_last"]).argmin())], []
        for best, joined in reversed(trail):
            picks.append(int(best[picks[-1]]))
            joins.append(bool(joined[picks[-1], picks[-2]]))
        return [self._model.forms_of(char)[pick] for char, pick in zip(word, picks[::-1])], [False, *joins[::-1]]

    def _traits_of(self, char: str) -> dict[str, Array]:
        forms = self._model.forms_of(char)
        head, tail, cost = np.array([(form.head, form.tail, form.cost) for form in forms]).T
        ends = np.array([form.controls.points[[0, min(1, form.tip), max(form.tip - 1, 0), form.tip]] for form in forms])
        rights = np.array([form.sides[1] for form in forms])
        entering, leaving = ends[:, 1] - ends[:, 0], ends[:, 3] - ends[:, 2]
        return {
            "head": head,
            "tail": tail,
            "cost": self._care * cost,
            "as_first": _LOOSE_EDGE * (head == End.JOINED) * (1.3 + (ends[:, 0, 1] < -0.6)),
            "as_inner": _FLOURISH * np.maximum(rights - np.percentile(rights, 25) - 0.35, 0) * (tail != End.JOINED),
            "as_last": _LOOSE_EDGE * (tail == End.JOINED),
            "head_y": ends[:, 0, 1],
            "tail_y": ends[:, 3, 1],
            "head_angle": np.arctan2(entering[:, 1], entering[:, 0]),
            "tail_angle": np.arctan2(leaving[:, 1], leaving[:, 0]),
        }

    def _pair_costs(self, before: str, char: str) -> tuple[float, list[tuple[Array, Array]]]:
        """The odds of a join. Then, for a wished lift and a wished join, each pair's cost and whether it joins."""
        first, second = self._traits(before), self._traits(char)
        tail, head = first["tail"][:, None], second["head"]
        step, turn = second["head_y"] - first["tail_y"][:, None], second["head_angle"] - first["tail_angle"][:, None]
        step = np.where(
            step * (first["tail_angle"][:, None] + second["head_angle"]) > 0, 0.6 * step, step
        )  # on its way
        strain = ((step / _STEP_SIGMA) ** 2 + (turn / _TURN_SIGMA) ** 2) / 2
        join = np.where((tail > 0) & (head > 0), strain + _NEW_JOIN * (2 * End.JOINED - tail - head), np.inf)
        loose = (tail == End.JOINED).astype(float) + (head == End.JOINED)
        lift = _LOOSE_END * loose**2
        rest = first["as_inner"][:, None] + second["cost"] + (_TWIN * np.eye(len(head)) if before == char else 0)
        odds = float(self._model.joins.odds[kind_of(before), kind_of(char)])
        wishes = [(lift, join + _AGAINST_HABIT), (lift + _AGAINST_HABIT * (1 + 2.2 * odds**4), join)]
        if odds < 0.02:  # never a join between digits, or in a printed hand
            wishes = [(lift, join + np.inf)] * 2
        return odds, [(np.minimum(lifted, joined) + rest, joined < lifted) for lifted, joined in wishes]
