"""Running the style encoder and the letter planner: how this writer would form each letter of a text."""

from functools import lru_cache

import numpy as np

from ownhand import models
from ownhand.engines.neural.tokens import LetterTokens, codes_of
from ownhand.ink import Array
from ownhand.models import ModelSet
from ownhand.scripts import LATIN

AVERAGE_WRITER_FILE = "hands/anyone.npz"
CLEAREST = 0.95  # the most clarity that is asked for: a letter's rank among its writer's, from 0 to 1
_GUIDANCE = 0.28  # the network hedges toward the average writer, and this much of the difference is added back
_SMALL_LETTERS = codes_of([LATIN.small_letters])[:, 1]
_BATCH = 512  # letters at a time, which bounds the memory that attention takes


def encode_references(references: LetterTokens) -> Array:
    """The encoder's embedding of each of a writer's letters: (letters, width)."""
    return _encode(models.current(), references)


@lru_cache(8)
def _encode(_model_set: ModelSet, references: LetterTokens) -> Array:
    inputs = {"rows": references.rows[None].astype(np.float32), "codes": references.codes[None].astype(np.int64)}
    return models.session("writer-encoder").run(None, inputs)[0][0]


@lru_cache(2)
def _average_writer(model_set: ModelSet) -> LetterTokens | None:
    """A few letters of each built-in hand. A set has none until those are made."""
    has_hands = "hands" in model_set.manifest.models
    return LetterTokens(**model_set.arrays(AVERAGE_WRITER_FILE)) if has_hands else None


def plan_letters(references: LetterTokens, codes: Array, clarity: float) -> Array:
    """A plan (letters, width) for each row of `codes`, pushed away from the plan for no one in particular."""
    distinct, row_of_letter = np.unique(codes.astype(np.int64), axis=0, return_inverse=True)
    plans = _plans(references, distinct, clarity)
    if average_writer := _average_writer(models.current()):
        plans = plans + _GUIDANCE * (plans - _plans(average_writer, distinct, clarity))
    return plans[row_of_letter.ravel()]


def _plans(references: LetterTokens, codes: Array, clarity: float) -> Array:
    """Only small letters may be less than clear, since no word helps the reader with the rest."""
    plans = []
    for batch in np.array_split(codes, -(-len(codes) // _BATCH)):
        inputs = {
            "codes": batch,
            "clarity": np.where(np.isin(batch[:, 1], _SMALL_LETTERS), clarity, CLEAREST).astype(np.float32),
            "memory": encode_references(references),
            "reference_codes": references.codes.astype(np.int64),
            "visible": np.ones(len(references), np.float32),
        }
        batched = {name: values[None] for name, values in inputs.items()}
        plans.append(models.session("writer-planner").run(None, batched)[0][0])
    return np.concatenate(plans)
