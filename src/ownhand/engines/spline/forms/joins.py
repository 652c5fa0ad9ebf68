"""When a writer joins two letters, and the Gaussian model of the join (Wang et al., sections 2.1 and 4.2)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ownhand.engines.spline.forms.form import LINK
from ownhand.ink import Array
from ownhand.letters.extraction import Pair
from ownhand.scripts import LATIN

# A page shows few of the 676 pairs, so joins are pooled by how one letter is left and the next is entered.
_SMALL = len(LATIN.small_letters)
_OTHER_LETTER = _SMALL
_NOT_A_LETTER = _SMALL + 1
KINDS = _SMALL + 2  # each small letter, then all other letters, then everything else
_PRIOR = 3.0  # joins that the mean of the level above counts as
_COVARIANCE_PRIOR = 10  # joins that the prior's covariance counts as
_SWEEPS = 12  # of Newton's method over the levels
_RIDGES = (0.05, 0.4, 0.4, 0.7)  # for each level, chosen by trial: a hand may differ freely, but one pair hardly
_SUREST = 1e-4  # the nearest that a chance comes to 0 or 1, so that its logit is finite
_LONGEST_STEP = 9  # x-heights: far beyond any join, so a file with more is damaged


def kind_of(char: str) -> int:
    """The row and column of `char` in `Joins.odds`."""
    base = LATIN.joined_as.get(char) or LATIN.base_of(char) or char
    if base in LATIN.small_letters:
        return LATIN.small_letters.index(base)
    return _OTHER_LETTER if char.isalpha() else _NOT_A_LETTER


def _classes(groups: tuple[str, ...]) -> Array:
    """For each kind, the number of the group that it is in, counted from 1; or 0 if it is in none."""
    classes = np.zeros(KINDS, int)
    for number, group in enumerate(groups, start=1):
        classes[[LATIN.small_letters.index(char) for char in group]] = number
    return classes


EXIT_CLASS = _classes(LATIN.exit_classes)
ENTRY_CLASS = _classes(LATIN.entry_classes)


@dataclass(frozen=True, eq=False)
class Joins:
    """`odds` (KINDS, KINDS) is the chance that a pair is joined.

    A join has four control points: two end the tail and two begin the head. It is described, for x and for y, by the
    step between the first two and the step between the last two. `means` is (exit class, entry class, axis, step),
    and `covariance` (axis, step, step) is shared by all classes.
    """

    odds: Array
    means: Array
    covariance: Array

    @property
    def share(self) -> float:
        """The mean chance of a join between two small letters."""
        return float(self.odds[:_SMALL, :_SMALL].mean())

    @property
    def is_valid(self) -> bool:
        """Whether it can be used. One from a file may be anything."""
        if any(getattr(self, name).shape != array.shape for name, array in vars(UNINFORMED).items()):
            return False
        if not np.allclose(self.covariance, self.covariance.transpose(0, 2, 1), atol=1e-8):
            return False
        is_positive_definite = np.linalg.eigvalsh(self.covariance).min() > 1e-7
        return bool(is_positive_definite and np.abs(self.means).max() < _LONGEST_STEP)

    def shifted(self, logits: Array | float) -> Joins:
        """The same joins, made more or less often by adding `logits` to the logit of each chance."""
        chances = np.clip(self.odds, _SUREST, 1 - _SUREST)
        return Joins(1 / (1 + np.exp(-logits) * (1 - chances) / chances), self.means, self.covariance)


UNINFORMED = Joins(
    np.full((KINDS, KINDS), 0.3),
    np.zeros((len(LATIN.exit_classes) + 1, len(LATIN.entry_classes) + 1, 2, 2)),
    np.tile(0.01 * np.eye(2), (2, 1, 1)),
)


def fit_joins(pairs: list[Pair], prior: Joins) -> Joins:
    """The joins of `pairs`, which lie inside words, shrunk toward `prior`."""
    if not pairs:
        return prior
    means, covariance = _fit_shapes([pair for pair in pairs if pair.joined], prior)
    return Joins(_fit_chances(pairs, prior), means, covariance)


def _fit_chances(pairs: list[Pair], prior: Joins) -> Array:
    """Ridge logistic regression on the prior's logits, by damped Newton steps on one level of effects at a time."""
    first, second = np.array([(kind_of(pair.first.char), kind_of(pair.second.char)) for pair in pairs]).T
    joined = np.array([pair.joined for pair in pairs])
    rows, columns = np.indices((KINDS, KINDS))
    # Each level says which of its effects acts on each cell: the whole hand's, an exit's, an entry's, or a pair's.
    levels = [np.zeros_like(rows), rows, columns, rows * KINDS + columns]
    effects = [np.zeros(level.max() + 1) for level in levels]
    logits = np.zeros((KINDS, KINDS))
    for _ in range(_SWEEPS):
        for level, effect, ridge in zip(levels, effects, _RIDGES):
            chances = prior.shifted(logits).odds[first, second]
            effect_of_pair = level[first, second]
            gradient = np.bincount(effect_of_pair, joined - chances, len(effect)) - ridge * effect
            curvature = np.bincount(effect_of_pair, chances * (1 - chances), len(effect)) + ridge
            step = np.clip(gradient / curvature, -1, 1)
            effect += step
            logits += step[level]
    return prior.shifted(logits).odds


def _fit_shapes(pairs: list[Pair], prior: Joins) -> tuple[Array, Array]:
    """The means and covariance of joined `pairs`. Each class is shrunk toward the hand, and the hand to the prior."""
    measured = []
    classes = []
    for pair in pairs:
        tail = pair.first.ink.strokes[pair.first.exit]
        head = pair.second.ink.strokes[0]
        if min(len(tail), len(head)) > LINK:
            measured.append(np.c_[tail[-1] - tail[-1 - LINK], head[LINK] - head[0]])
            classes.append((EXIT_CLASS[kind_of(pair.first.char)], ENTRY_CLASS[kind_of(pair.second.char)]))
    if not measured:
        return prior.means, prior.covariance
    steps = np.array(measured)
    cells = tuple(np.array(classes).T)

    departures = steps - prior.means[cells]
    of_hand = departures.sum(0) / (len(steps) + _PRIOR)
    sums = np.zeros_like(prior.means)
    counts = np.full(prior.means.shape, _PRIOR)
    np.add.at(sums, cells, departures - of_hand)
    np.add.at(counts, cells, 1)
    means = prior.means + of_hand + sums / counts

    residuals = steps - means[cells]
    scatter = np.einsum("nai,naj->aij", residuals, residuals)
    return means, (scatter + _COVARIANCE_PRIOR * prior.covariance) / (len(steps) + _COVARIANCE_PRIOR)
