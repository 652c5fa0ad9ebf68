"""Trains the tracer on drawn pen ink."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand.evaluation.tracing import tracing_accuracy
from ownhand.ink import Ink
from ownhand.letters.line import evenly_sampled
from ownhand.training.data import TrainingData
from ownhand.training.loop import DEVICE, optimise
from ownhand.training.muon import Muon
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.tracer.examples import example
from ownhand.training.tracer.network import SIGNATURE, Tracer
from ownhand.training.weights import export, restore

_FILE = "tracer.onnx"
_BATCH = 40 if DEVICE == "cuda" else 8  # patches
_LEARNING_RATE, _RESUMED_LEARNING_RATE = 7e-3, 2.5e-3
_HEADING_WEIGHT = 0.25  # of the heading and retracing, against the centre line
_VOTE_WEIGHT = 0.25
_LOSS_SCALE = 10  # most pixels are bare paper, so the mean loss is small


def _make_batch(lines: list[Ink], rng: np.random.Generator) -> list[Tensor]:
    examples = [example(lines, rng) for _ in range(_BATCH)]
    return [torch.from_numpy(np.stack(part).astype(np.float32)) for part in zip(*examples)]


def _loss(network: Tracer, batch: list[Tensor]) -> Tensor:
    pictures, targets, centre_weights, vote_weights = (part.to(DEVICE) for part in batch)
    planes = network(pictures)
    ridge = targets[:, 0]
    centre_loss = functional.binary_cross_entropy_with_logits(planes[:, 0], ridge, centre_weights)
    heading_loss = (ridge * (planes[:, 1:4] - targets[:, 1:4]).square().sum(1)).mean()
    vote_errors = functional.smooth_l1_loss(planes[:, 4], targets[:, 4], reduction="none", beta=0.3)
    vote_loss = (ridge * vote_weights * vote_errors).mean()
    return _LOSS_SCALE * (centre_loss + _HEADING_WEIGHT * heading_loss + _VOTE_WEIGHT * vote_loss)


def make(job: Job) -> Trained:
    lines = [evenly_sampled(line.ink) for line in job.data.pen_lines()]
    network = Tracer()
    restore(network, job.start_weights(_FILE))
    learning_rate = _RESUMED_LEARNING_RATE if job.start else _LEARNING_RATE
    steps = optimise(
        network, partial(_make_batch, lines), partial(_loss, network), learning_rate, job.run, optimiser_type=Muon
    )
    return Trained({_FILE: export(network, SIGNATURE)}, steps)


def report(held_out: TrainingData) -> Report:
    return tracing_accuracy(held_out.pen_lines())


RECIPE = Recipe("tracer", make, report, steps=20_000)
