"""When a writer joins two letters, and the Gaussian model of the join (Wang et al., sections 2.1 and 4.2)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ownhand.engines.spline.forms.form import LINK
from ownhand.ink import Array
from ownhand.letters.extraction import Pair
from ownhand.scripts import LATIN

# A page shows few of the 676 pairs, so joins are pooled by how one letter is left and the next is entered.
KINDS = len(LATIN.small_letters) + 2  # each small letter, then capitals, then everything else
_PRIOR = 3.0  # pairs that the level above counts as


def kind_of(char: str) -> int:
    base = LATIN.joined_as.get(char) or LATIN.base_of(char) or char
    return (
        LATIN.small_letters.index(base)
        if base in LATIN.small_letters
        else len(LATIN.small_letters) + (not char.isalpha())
    )


def _classes(groups: tuple[str, ...]) -> Array:
    return np.array(
        [next((at + 1 for at, group in enumerate(groups) if char in group), 0) for char in LATIN.small_letters] + [0, 0]
    )


EXIT_CLASS, ENTRY_CLASS = _classes(LATIN.exit_classes), _classes(LATIN.entry_classes)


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
        return float(self.odds[: len(LATIN.small_letters), : len(LATIN.small_letters)].mean())

    @property
    def is_valid(self) -> bool:
        """Whether it can be used. One from a file may be anything."""
        shaped = all(getattr(self, name).shape == own.shape for name, own in vars(UNINFORMED).items())
        symmetric = shaped and np.allclose(self.covariance, self.covariance.transpose(0, 2, 1), atol=1e-8)
        return bool(symmetric and np.abs(self.means).max() < 9 and np.linalg.eigvalsh(self.covariance).min() > 1e-7)

    def shifted(self, logits: Array | float) -> Joins:
        """The same joins, made more or less often."""
        odds = np.clip(self.odds, 1e-4, 1 - 1e-4)
        return Joins(1 / (1 + np.exp(-logits) * (1 - odds) / odds), self.means, self.covariance)


UNINFORMED = Joins(
    np.full((KINDS, KINDS), 0.3),
    np.zeros((len(LATIN.exit_classes) + 1, len(LATIN.entry_classes) + 1, 2, 2)),
    np.tile(0.01 * np.eye(2), (2, 1, 1)),
)


def fit_joins(pairs: list[Pair], prior: Joins) -> Joins:
    """The joins of `pairs`, which lie inside words, shrunk toward `prior`."""
    if not pairs:
        return prior
    first, second = np.array([(kind_of(pair.first.char), kind_of(pair.second.char)) for pair in pairs]).T
    joined = np.array([pair.joined for pair in pairs])
    rows, columns = np.indices((KINDS, KINDS))
    logits = np.zeros((KINDS, KINDS))
    levels = [0 * rows, rows, columns, rows * KINDS + columns]  # the whole hand, each exit, each entry, each pair
    effects = [np.zeros(level.max() + 1) for level in levels]
    for _ in range(12):  # ridge logistic regression, by damped Newton steps on one level at a time
        for level, effect, ridge in zip(levels, effects, (0.05, 0.4, 0.4, 0.7)):
            chance, at = prior.shifted(logits).odds[first, second], level[first, second]
            slope = np.bincount(at, joined - chance, len(effect)) - ridge * effect
            step = np.clip(slope / (np.bincount(at, chance * (1 - chance), len(effect)) + ridge), -1, 1)
            effect += step
            logits += step[level]
    return Joins(prior.shifted(logits).odds, *_shapes([pair for pair in pairs if pair.joined], prior))


def _shapes(pairs: list[Pair], prior: Joins) -> tuple[Array, Array]:
    steps, classes = [], []
    for pair in pairs:
        tail, head = pair.first.ink.strokes[pair.first.exit], pair.second.ink.strokes[0]
        if min(len(tail), len(head)) > LINK:
            steps.append(np.c_[tail[-1] - tail[-1 - LINK], head[LINK] - head[0]])
            classes.append((EXIT_CLASS[kind_of(pair.first.char)], ENTRY_CLASS[kind_of(pair.second.char)]))
    if not steps:
        return prior.means, prior.covariance
    at = tuple(np.array(classes).T)
    departures = np.array(steps) - prior.means[at]
    common = departures.sum(0) / (len(steps) + _PRIOR)
    sums, counts = np.zeros_like(prior.means), np.full(prior.means.shape, _PRIOR)
    np.add.at(sums, at, departures - common)
    np.add.at(counts, at, 1)
    means = prior.means + common + sums / counts
    misses = np.array(steps) - means[at]
    return means, (np.einsum("nai,naj->aij", misses, misses) + 10 * prior.covariance) / (len(steps) + 10)
