"""Hands that need no sample. The neural writer invented them, so none is any one person's."""

from functools import cache
from pathlib import Path

import numpy as np

from ownhand.engines.model import HandModel
from ownhand.engines.neural.tokens import LetterTokens
from ownhand.models import FOLDER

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
ANYONE = "anyone"  # a few letters of each of them: the hand of no one in particular


def file_of(name: str, folder: Path = FOLDER / "hands") -> Path:
    return folder / f"{name}.npz"


@cache
def built_in(name: str) -> HandModel:
    with np.load(file_of(name)) as arrays:
        return HandModel.from_arrays(dict(arrays))


@cache
def anyone() -> LetterTokens:
    with np.load(file_of(ANYONE)) as arrays:
        return LetterTokens(**arrays)
