"""From corpora to a model set: each recipe in turn, unless its model is up to date."""

import json
import logging
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import metadata
from pathlib import Path

import torch

from ownhand import models
from ownhand.corpora import Corpus, Split, find_corpora
from ownhand.corpora.credits import credits_for
from ownhand.corpora.made_up.corpus import with_pen_ink
from ownhand.errors import FileError, OptionError, naming
from ownhand.models import ModelSet
from ownhand.models.manifest import ModelRecord, digest
from ownhand.models.model_set import MANIFEST
from ownhand.training import storing
from ownhand.training.data import TrainingData, content_hash
from ownhand.training.loop import DEVICE, Run
from ownhand.training.recipe import Job, Recipe
from ownhand.training.recipes import RECIPES
from ownhand.training.recogniser.recipe import published_recogniser

log = logging.getLogger(__name__)

_LINES_FOR_EACH_STEP = 5  # that are prepared of each corpus: a short run could not look at more
_LEAST_LINES = 100  # of each corpus, however short the run
_ALL_LINES_FROM = 2000  # steps
_REPORT_LINES = 100  # of each corpus's held-out writers


@dataclass(frozen=True)
class Settings:
    """`steps` are by the name of the recipe; one that is not named takes its usual number.

    With `minutes`, each network trains for that long instead. It goes on from the mean of the sets in `start`.
    """

    steps: dict[str, int] = field(default_factory=dict)
    minutes: float | None = None
    seed: int = 0
    start: tuple[ModelSet, ...] = ()


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Trains on the corpora in `data_folder`. `base` supplies the models that are not being trained, if any."""

    data_folder: Path
    cache_folder: Path
    settings: Settings
    base: ModelSet | None

    @cached_property
    def corpora(self) -> list[Corpus]:
        return with_pen_ink(find_corpora(self.data_folder))

    def train(self, recipes: list[Recipe], folder: Path) -> Iterator[ModelRecord]:
        """Brings each recipe's model in `folder` up to date, and yields its record."""
        corpora_hash = digest([content_hash(tuple(corpus.files)) for corpus in self.corpora])
        model_set = self._open(folder)
        most_lines = self._most_lines(recipes)
        for recipe in recipes:
            if missing := [name for name in recipe.needs if name not in model_set.manifest.models]:
                raise FileError(f"{folder}: the {recipe.name} needs a {missing[0]}; train that first, or train all")
            needed = [model_set.manifest.models[name].id for name in recipe.needs]
            start = [start.manifest.models[recipe.name].id for start in self._start_of(recipe)]
            length = [self._steps_of(recipe), self.settings.minutes] if recipe.steps else []
            inputs = digest([recipe.name, corpora_hash, most_lines, needed, start, length, self.settings.seed])
            if self._is_up_to_date(model_set, recipe.name, inputs):
                log.info("%s: up to date", recipe.name)
            else:
                log.info("%s: training", recipe.name)
                model_set = self._make(recipe, model_set, inputs, most_lines)
            if not model_set.manifest.models[recipe.name].report:
                model_set = self._report(recipe, model_set)
            yield model_set.manifest.models[recipe.name]

    def data(self, split: Split, most_lines: int | None) -> TrainingData:
        with naming(self.cache_folder):
            self.cache_folder.mkdir(0o700, parents=True, exist_ok=True)
        return TrainingData(self.corpora, split, self.cache_folder, lambda: self._page_reader, most_lines)

    def run_of(self, name: str, usual_steps: int, inputs: str = "") -> Run:
        """A run's checkpoint is found again only by one with the same `inputs`, length and seed."""
        steps = self.settings.steps.get(name, usual_steps)
        key = digest([inputs or str(self.data_folder.resolve()), steps, self.settings.minutes, self.settings.seed])
        return Run(
            steps, self.cache_folder / f"{name}-{key}" / "checkpoint.pt", self.settings.seed, self.settings.minutes
        )

    def _open(self, folder: Path) -> ModelSet:
        with naming(folder):
            if folder.exists() and not (folder / MANIFEST).exists() and any(folder.iterdir()):
                raise OptionError("it holds other files; name a new folder, or a model set")
        model_set = storing.open_or_start(folder)
        if self.base and not model_set.manifest.models:
            for name in self.base.manifest.models:
                model_set = storing.with_copy(model_set, self.base, name)
        return model_set

    def _steps_of(self, recipe: Recipe) -> int:
        return self.settings.steps.get(recipe.name, recipe.steps)

    def _start_of(self, recipe: Recipe) -> tuple[ModelSet, ...]:
        """Only networks go on from earlier weights."""
        return tuple(start for start in self.settings.start if recipe.steps and recipe.name in start.manifest.models)

    def _most_lines(self, recipes: list[Recipe]) -> int | None:
        steps = max(map(self._steps_of, recipes)) or max(self.settings.steps.values(), default=0)
        if self.settings.minutes or not 0 < steps < _ALL_LINES_FROM:
            return None
        return max(_LINES_FOR_EACH_STEP * steps, _LEAST_LINES)

    @staticmethod
    def _is_up_to_date(model_set: ModelSet, name: str, inputs: str) -> bool:
        record = model_set.manifest.models.get(name)
        if record is None or record.training.get("inputs") != inputs:
            return False
        try:
            return all(model_set.read(file) for file in record.files)
        except FileError:
            return False

    @cached_property
    def _page_reader(self) -> ModelSet:
        """Pages must be read before our recogniser is trained. From scratch, the published one reads them."""
        if reader := next(iter(self.settings.start), self.base):
            return reader
        reader = storing.open_or_start(self.cache_folder / "page-reader")
        if "recogniser" not in reader.manifest.models:
            lexicon = RECIPES["lexicon"]
            words = lexicon.make(Job(self.data("train", None), self.run_of(lexicon.name, lexicon.steps)))
            for name, trained in (("lexicon", words), ("recogniser", published_recogniser())):
                reader = storing.with_model(reader, storing.lineage_of(name, trained), trained.files)
        return reader

    def _make(self, recipe: Recipe, model_set: ModelSet, inputs: str, most_lines: int | None) -> ModelSet:
        job = Job(
            self.data("train", most_lines), self.run_of(recipe.name, recipe.steps, inputs), self._start_of(recipe)
        )
        torch.manual_seed(self.settings.seed)
        with models.use_models(model_set):
            trained = recipe.make(job)

        credits = credits_for(self.data_folder, sorted(job.data.used_corpora))
        needed = [model_set.manifest.lineage(name) for name in recipe.needs]
        earlier = [start.manifest.lineage(recipe.name) for start in job.start]
        parents = (*trained.parents, *job.data.used_models, *needed, *earlier)
        trained = replace(trained, data=(*trained.data, *credits.values()), parents=parents)
        record, *ancestors = storing.lineage_of(recipe.name, trained)

        training = {"release": metadata.version("ownhand"), "seed": self.settings.seed, "inputs": inputs}
        if recipe.steps:
            training |= {"steps": trained.steps, "device": DEVICE}
        model_set = storing.with_model(model_set, [replace(record, training=training), *ancestors], trained.files)
        shutil.rmtree(job.run.checkpoint.parent, ignore_errors=True)
        return model_set

    def _report(self, recipe: Recipe, model_set: ModelSet) -> ModelSet:
        with models.use_models(model_set):
            report = recipe.report(self.data("dev", _REPORT_LINES)) or {"held-out writers": "none"}
        record, *ancestors = model_set.manifest.lineage(recipe.name)
        record = replace(record, report=json.loads(json.dumps(report)))
        return storing.with_model(model_set, [record, *ancestors], {})
