"""Words in a hand."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ownhand.hand.model import Model
from ownhand.ink import Ink


@dataclass(frozen=True, eq=False)
class Written:
    """An upright word on y = 0 in x-heights. Its neighbours keep their distance from x = 0 and x = `width`."""

    ink: Ink
    width: float


class Engine(Protocol):
    def __call__(
        self, model: Model, words: list[str], rng: np.random.Generator, neatness: float, letter_spacing: float
    ) -> list[Written]:
        """Writes `words`, each of which has only characters that `model` has forms for."""
