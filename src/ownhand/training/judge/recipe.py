"""Trains the judge to tell sound letters from spoiled ones."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand.errors import FileError
from ownhand.letters.soundness import inputs_of, judge
from ownhand.training.data import TrainingData
from ownhand.training.judge.examples import Examples
from ownhand.training.judge.network import SIGNATURE, Judge
from ownhand.training.loop import DEVICE, optimise
from ownhand.training.muon import Muon
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.weights import export, restore

_FILE = "judge.onnx"
_HALF_BATCH = 64  # sound letters, and then as many spoiled ones
_LEARNING_RATE = 3e-3
_NAMING_WEIGHT = 0.3  # of naming the sound letters, which only teaches the network their shapes sooner
_REPORTED = 1000  # letters of each kind


def _make_batch(examples: Examples, rng: np.random.Generator) -> list[Tensor]:
    letters = [examples.draw(is_sound, rng) for is_sound in (True, False) for _ in range(_HALF_BATCH)]
    return [torch.from_numpy(array) for array in inputs_of(letters).values()]


def _loss(network: Judge, batch: list[Tensor]) -> Tensor:
    pictures, features, classes = (part.to(DEVICE) for part in batch)
    description = network.describe(pictures, features)
    is_sound = torch.arange(len(classes), device=DEVICE) < _HALF_BATCH
    deciding = functional.binary_cross_entropy_with_logits(network.decide(description, classes), is_sound.float())
    naming = functional.cross_entropy(network.naming(description[:_HALF_BATCH]).float(), classes[:_HALF_BATCH])
    return deciding + _NAMING_WEIGHT * naming


def make(job: Job) -> Trained:
    examples = Examples(job.data)
    if not examples.sound:
        raise FileError("the labeller is sure of no letter, so the judge has none to learn from; train it for longer")
    network = Judge()
    restore(network, job.start_weights(_FILE))
    make_batch = partial(_make_batch, examples)
    steps = optimise(network, make_batch, partial(_loss, network), _LEARNING_RATE, job.run, optimiser_type=Muon)
    return Trained({_FILE: export(network, SIGNATURE)}, steps)


def report(held_out: TrainingData) -> Report:
    examples = Examples(held_out)
    if not examples.sound:
        return {}
    rng = np.random.default_rng(0)
    sound, spoiled = (judge([examples.draw(is_sound, rng) for _ in range(_REPORTED)]) for is_sound in (True, False))
    return {
        "sound letters passed, %": round(100 * float(np.mean(sound > 0)), 1),
        "spoiled letters caught, %": round(100 * float(np.mean(spoiled < 0)), 1),
    }


RECIPE = Recipe("judge", make, report, needs=("labeller",), steps=8_000)
