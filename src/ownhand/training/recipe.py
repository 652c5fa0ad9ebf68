"""What the pipeline gives a recipe, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ownhand.models import ModelSet
from ownhand.models.manifest import Credit, ModelRecord
from ownhand.training.data import TrainingData
from ownhand.training.loop import Run

Report = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """`start` has the sets whose weights a network goes on from. With none, it is trained from scratch."""

    data: TrainingData
    run: Run
    start: tuple[ModelSet, ...] = ()

    def start_weights(self, file: str) -> list[bytes]:
        return [models.read(file) for models in self.start]


@dataclass(frozen=True)
class Trained:
    """A model's files by their path in the set, and the rest of its record in the manifest.

    `data` and `parents` are only those that the pipeline cannot know: it adds the corpora that the recipe asked for,
    the models that prepared them, and those that it `needs` or went on from. Each parent comes with its ancestors.
    """

    files: dict[str, bytes]
    steps: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    data: tuple[Credit, ...] = ()
    parents: tuple[list[ModelRecord], ...] = ()


@dataclass(frozen=True)
class Recipe:
    """How one model is made, and how it is measured on held-out writers once it is in the current set.

    It is made again if one of the models that it `needs` has changed. `steps` is a network's usual run, or else 0.
    """

    name: str
    make: Callable[[Job], Trained]
    report: Callable[[TrainingData], Report]
    needs: tuple[str, ...] = ()
    steps: int = 0
