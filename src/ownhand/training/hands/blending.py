"""Choosing, for each built-in hand, several writers who write somewhat alike, and blending their letters."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ownhand.engines.neural.planning import encode_references
from ownhand.engines.neural.tokens import (
    CODES,
    MOST_REFERENCES,
    PADDING,
    LetterTokens,
    PenState,
    best_references,
    codes_of,
)
from ownhand.errors import FileError
from ownhand.ink import Array
from ownhand.scripts import LATIN

BLENDED = 6  # writers behind each hand, in equal shares
_TRAIT_TOLERANCES = np.array([0.08, 0.12, 0.15, 0.03])  # a miss of this much in each trait costs as much as any other


@dataclass(frozen=True)
class Traits:
    """What tells kinds of hand apart, whoever wrote them.

    `joined` is the share of small letters that are entered by a join. `width` is that of a short letter, and `ascender`
    the height of a tall one, in x-heights. `confidence` is the labeller's mean, which is higher for a neat hand.
    """

    joined: float
    width: float
    ascender: float
    confidence: float = 1.0

    @property
    def vector(self) -> Array:
        return np.array([self.joined, self.width, self.ascender, self.confidence])


def traits_of(tokens: LetterTokens) -> Traits:
    def among(chars: str) -> Array:
        return np.isin(tokens.codes[:, 1], codes_of([chars])[:, 1])

    def median(values: Array, otherwise: float) -> float:
        return float(np.median(values)) if len(values) else otherwise

    rows = tokens.rows.astype(np.float32)
    is_knot = rows[:, 1:, 2] != PADDING
    x, y = (np.where(is_knot, rows[:, 1:, axis], rows[:, 1:2, axis]) for axis in (0, 1))
    follows_a_letter = among(LATIN.small_letters) & np.isin(tokens.codes[:, 0], codes_of([LATIN.small_letters])[:, 1])
    joins = rows[follows_a_letter, 0, 2] == PenState.JOIN
    return Traits(
        joined=float(joins.sum() / max(len(joins), 1)),
        width=median(np.ptp(x[among(LATIN.short)], axis=1), 1.0),
        ascender=median(-y[among(LATIN.rising)].min(1), 2.0),
        confidence=float(tokens.confidence.mean()),
    )


def style_embeddings(writers: list[LetterTokens]) -> Array:
    """A unit vector for each writer: the encoder's view of their letters, less its view of everyone's same letters."""
    memories = [encode_references(tokens) for tokens in writers]
    characters = [tokens.codes[:, 1] for tokens in writers]
    sums = np.zeros((CODES, memories[0].shape[1]))
    np.add.at(sums, np.concatenate(characters), np.concatenate(memories))
    usual = sums / np.bincount(np.concatenate(characters), minlength=CODES).clip(1)[:, None]
    styles = np.array([(memory - usual[codes]).mean(0) for memory, codes in zip(memories, characters)])
    return styles / (np.linalg.norm(styles, axis=1, keepdims=True) + 1e-9)


def choose_groups(writers: list[LetterTokens], wanted: list[Traits]) -> list[Array]:
    """For each of `wanted`, the indices of BLENDED writers.

    Each writer and those nearest in style make a group. The groups are shared out by how near their traits are.
    """
    if len(writers) < BLENDED:
        raise FileError(f"fewer than {BLENDED} known writers have clear writing; give more, each writer's in a folder")
    styles = style_embeddings([best_references(tokens) for tokens in writers])
    groups = np.unique(np.sort(np.argsort(-styles @ styles.T, axis=1)[:, :BLENDED]), axis=0)
    groups = np.tile(groups, (-(-len(wanted) // len(groups)), 1))  # with few writers, a group serves several hands
    of_writers = np.array([traits_of(tokens).vector for tokens in writers])
    misses = (np.array([traits.vector for traits in wanted])[:, None, None] - of_writers[groups]) / _TRAIT_TOLERANCES
    return list(groups[linear_sum_assignment(np.square(misses).sum((2, 3)))[1]])


def blend(writers: list[LetterTokens], rng: np.random.Generator) -> LetterTokens:
    """References drawn from `writers` in equal shares."""
    best = [best_references(tokens) for tokens in writers]
    share = min(MOST_REFERENCES // len(best), *map(len, best))
    return LetterTokens.chain([tokens.only(rng.permutation(len(tokens))[:share]) for tokens in best])
