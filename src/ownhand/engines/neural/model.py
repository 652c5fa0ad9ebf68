"""The neural engine's model of a hand. The network is the same for everyone, so learning a hand needs no training."""

from __future__ import annotations

from dataclasses import dataclass

from ownhand.engines.arrays import Arrays, fields_as_arrays
from ownhand.engines.neural.tokens import LetterTokens


@dataclass(frozen=True, eq=False)
class NeuralModel:
    """`references` are the writer's letters that the network is shown."""

    references: LetterTokens

    def to_arrays(self) -> Arrays:
        return fields_as_arrays(self.references)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> NeuralModel:
        references = LetterTokens(**arrays)
        if not references.is_valid:
            raise ValueError("a neural model's arrays disagree")
        return cls(references)
