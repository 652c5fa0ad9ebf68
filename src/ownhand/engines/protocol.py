"""What every engine does."""

from typing import Protocol, TypeVar

from ownhand.engines.words import WordOptions, WrittenWord
from ownhand.letters.measuring import MeasuredLines
from ownhand.progress import Progress

Model = TypeVar("Model")


class Engine(Protocol[Model]):
    """An engine owns its model: nothing else fits it, and only the engine's own code knows how it is saved."""

    def fit(self, lines: MeasuredLines, progress: Progress | None = None) -> Model:
        """The model of the person who wrote `lines`."""

    def write(self, model: Model, words: list[str], options: WordOptions) -> list[WrittenWord]:
        """Writes `words`, which hold only characters that a hand can write."""
