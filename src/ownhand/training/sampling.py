"""How often each training example is drawn."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ownhand.ink import Array

_SIZE_EXPONENT = 0.4  # a corpus ten times as large is drawn 2.5 times as often
_REPEAT_EXPONENT = -0.6  # a sentence that a hundred people copied counts as six
_OPENING = 18  # characters that identify a sentence, wherever its lines were broken
_BUCKETS = 24


def balanced_weights(corpora: Sequence[str], sizes: Array) -> Array:
    """Weights that sum to 1. They follow `sizes` within a corpus, and lift a small corpus against a large one."""
    names, corpus_of = np.unique(corpora, return_inverse=True)
    totals = np.bincount(corpus_of, sizes, len(names))
    weights = sizes * (totals ** (_SIZE_EXPONENT - 1))[corpus_of]
    return weights / weights.sum()


def repeat_discounts(texts: Sequence[str]) -> Array:
    """A factor on each text that keeps a much-copied sentence from being learned by heart."""
    repeats = Counter(text[:_OPENING] for text in texts)
    return np.array([repeats[text[:_OPENING]] for text in texts], float) ** _REPEAT_EXPONENT


class LengthBuckets:
    """Draws batches of examples of about one length, so that little of a batch is padding."""

    def __init__(self, lengths: Array, weights: Array) -> None:
        """An example's weight is its share of all the length that is drawn."""
        order = np.argsort(lengths, kind="stable")
        weight_before = (np.cumsum(weights[order]) - weights[order]) / weights.sum()
        bucket_of = (weight_before * _BUCKETS).astype(int)
        self._buckets = np.split(order, np.flatnonzero(np.diff(bucket_of)) + 1)
        self._bucket_odds = np.array([weights[members].sum() for members in self._buckets]) / weights.sum()
        self._member_weights = weights / lengths
        self._lengths = lengths

    def draw(self, total_length: float, rng: np.random.Generator) -> Array:
        """The indices of a batch that is about `total_length` long when padded."""
        members = self._buckets[rng.choice(len(self._buckets), p=self._bucket_odds)]
        count = max(int(total_length / self._lengths[members].max()), 2)
        weights = self._member_weights[members]
        return rng.choice(members, count, p=weights / weights.sum())
