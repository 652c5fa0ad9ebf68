"""Hands that need no sample. They are drawn from the bank, so none is any one person's."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ownhand.alphabet import LOWER
from ownhand.hand.bank import bank
from ownhand.hand.borrow import borrowed
from ownhand.hand.forms import End
from ownhand.hand.manner import Manner
from ownhand.hand.model import Model


class Recipe(NamedTuple):
    description: str
    joining: float  # added to the log-odds of every join
    whim: int  # seeds the choice among letter forms
    manner: Manner


DEFAULT = "everyday"
RECIPES = {
    "neat": Recipe("upright, even print", -12, 1, Manner(0.0, 0.26, 1.25, 0.08, 0.03, 0.95, 0.85, 0.85, 0.92, 0.95)),
    "round": Recipe(
        "wide print with short stems", -12, 2, Manner(-0.08, 0.22, 1.3, 0.1, 0.05, 1.12, 0.65, 0.7, 0.82, 0.88)
    ),
    "narrow": Recipe("tall, leaning print", -12, 3, Manner(0.27, 0.22, 1.15, 0.1, 0.05, 0.8, 1.05, 1.05, 1.0, 0.98)),
    "everyday": Recipe("partly joined", 0, 4, Manner(0.12, 0.22, 1.4, 0.13, 0.07)),
    "brisk": Recipe("quick and mostly joined", 1.6, 5, Manner(0.32, 0.22, 1.7, 0.18, 0.1, 1.12, 1.1, 1.15, 1.05, 1.0)),
    "school": Recipe("upright cursive", 6, 6, Manner(0.03, 0.2, 1.2, 0.1, 0.04, 1.0, 1.15, 1.1, 1.08, 1.0)),
    "flowing": Recipe(
        "leaning cursive with long loops", 7, 7, Manner(0.48, 0.2, 1.3, 0.12, 0.06, 0.98, 1.45, 1.45, 1.22, 1.05)
    ),
}


@cache
def built_in(name: str) -> Model:
    recipe = RECIPES[name]
    joins = bank().joins.shifted(recipe.joining)
    joined = np.array(
        [(f.head == End.JOINED) + (f.tail == End.JOINED) - 1 if f.char in LOWER else 0 for f in bank().forms]
    )
    cursive, whim = joined @ bank().tastes, np.random.default_rng(recipe.whim).normal(size=bank().tastes.shape[1])
    taste = (joins.share - 0.5) * cursive / np.linalg.norm(cursive) + 0.3 * whim / np.linalg.norm(whim)
    return Model(borrowed(recipe.manner, taste, joins.share, []), joins, recipe.manner)
