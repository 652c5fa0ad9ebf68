"""Hands that need no sample. The neural writer invented them, so none is any one person's."""

from functools import lru_cache

from ownhand import models
from ownhand.engines.model import HandModel
from ownhand.models import ModelSet

DEFAULT = "everyday"
DESCRIPTIONS = {
    "neat": "upright, even print",
    "round": "wide print with short stems",
    "narrow": "tall, leaning print",
    "backhand": "print that leans to the left",
    "notes": "small, close print",
    "casual": "round, with loops and a few joins",
    "everyday": "partly joined",
    "airy": "wide, open print",
    "brisk": "quick and mostly joined",
    "hasty": "low, fast and far spaced",
    "school": "upright cursive",
    "vintage": "the slanted cursive of old letters",
    "flowing": "leaning cursive with long loops",
    "elegant": "cursive with tall stems",
}


def file_of(name: str) -> str:
    """Where a built-in hand lies in a model set."""
    return f"hands/{name}.npz"


def built_in(name: str) -> HandModel:
    """One of the current model set's hands."""
    return _built_in(models.current(), name)


@lru_cache(2 * len(DESCRIPTIONS))
def _built_in(model_set: ModelSet, name: str) -> HandModel:
    return HandModel.from_arrays(model_set.arrays(file_of(name)))
