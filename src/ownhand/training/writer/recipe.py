"""Trains the neural writer: given some of a person's letters, predict their pen in words from other lines."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand import models
from ownhand.corpora.corpus import group_by
from ownhand.engines.neural.tokens import PADDING, ROWS, PenState
from ownhand.errors import FileError
from ownhand.letters.line import Medium
from ownhand.models import ModelSet
from ownhand.training.data import TrainingData
from ownhand.training.loop import DEVICE, optimise
from ownhand.training.mixture import mixture_nll
from ownhand.training.muon import Muon
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.weights import export, restore
from ownhand.training.writer.batches import LETTERS, Batch, BatchMaker
from ownhand.training.writer.examples import (
    Example,
    examples_of_characters,
    examples_of_writers,
    well_cut_writers,
)
from ownhand.training.writer.network import CELLS, LAYERS, SIGNATURES, WIDTH, Writer

_MOST_STEPS = 104  # knots of one word, whose rest is left off
_LENGTH_GROUPS = 1 if DEVICE == "cuda" else 3  # words are decoded by length on a CPU, where padding costs time
_JITTER = 0.024  # x-heights by which the pen may be put off its course, so that it learns to come back
_LEARNING_RATE = 2e-3
_RESUMED_LEARNING_RATE = 1e-3 if DEVICE == "cuda" else 1.5e-4  # the small batches of a CPU would undo a long run
_REPORT_BATCHES = 5


def _decoder_steps(rows: Tensor) -> Tensor:
    """Steps (words, LETTERS * (ROWS - 1), 7): the row before, the row to predict, and whether a join is held."""
    rows = rows.reshape(-1, LETTERS, ROWS, 3)
    holds_join = (rows[..., :-1, 2:] == PenState.HOLD).cumsum(2)
    return torch.cat([rows[:, :, :-1], rows[:, :, 1:], holds_join], -1).flatten(1, 2)


def _step_losses(network: Writer, steps: Tensor, plans: Tensor) -> Tensor:
    """Teacher forcing over `steps` (time, words, 7). Each step's negative log-likelihood."""
    position, state, target, target_state, holds_join = steps.split([2, 1, 2, 1, 1], -1)
    jitter = torch.randn_like(position) * _JITTER * torch.rand_like(state[0]) * network.training
    position = position + jitter
    move = target - position
    jittered_move = move + jitter.roll(-1, 0)
    last_move = functional.pad(jittered_move[:-1], (0, 0, 0, 0, 1, 0))

    zeros = torch.zeros(LAYERS, steps.shape[1], CELLS, device=DEVICE)
    outputs = network.decoder(torch.cat([position, last_move, state, holds_join], -1), plans, zeros, zeros)[0]
    return mixture_nll(outputs.float(), move, target_state[..., 0].long().clamp(min=0))


def loss(network: Writer, batch: Batch) -> Tensor:
    """Nats for each knot."""
    memory = network.encoder(batch.reference_rows, batch.reference_codes)
    plans = network.planner(batch.codes, batch.clarity, memory, batch.reference_codes, batch.visible)
    plans = plans.reshape(-1, LETTERS, WIDTH)
    letter_weights = batch.loss_weights.reshape(-1, LETTERS)

    steps = _decoder_steps(batch.rows)
    is_padding = steps[..., 5] == PADDING
    padding_last = is_padding.byte().argsort(dim=1, stable=True).T
    lengths = (~is_padding).sum(1).clamp(max=_MOST_STEPS)
    nats = total_weight = torch.zeros((), device=DEVICE)
    for words in lengths.argsort().chunk(_LENGTH_GROUPS):
        longest = _MOST_STEPS if _LENGTH_GROUPS == 1 else lengths[words].max()  # asking would stall a GPU
        order = padding_last[:longest, words]
        letters = order // (ROWS - 1)
        weights = letter_weights[words, letters] * ~is_padding[words, order]
        nats = nats + (_step_losses(network, steps[words, order], plans[words, letters]) * weights).sum()
        total_weight = total_weight + weights.sum()
    return nats / (total_weight + 1)


def _examples(data: TrainingData) -> list[Example]:
    lines = data.cut_lines(Medium.PEN) + data.cut_lines(Medium.PHOTO)
    return examples_of_writers(well_cut_writers(lines, data.word_corpora))


def _restored(sets: tuple[ModelSet, ...]) -> Writer:
    network = Writer()
    for part in SIGNATURES:
        restore(network.get_submodule(part), [model_set.read(f"writer-{part}.onnx") for model_set in sets])
    return network


def make(job: Job) -> Trained:
    make_batch = BatchMaker(_examples(job.data) + examples_of_characters(job.data.characters(), job.run.seed))
    network = _restored(job.start)
    learning_rate = _RESUMED_LEARNING_RATE if job.start else _LEARNING_RATE
    steps = optimise(
        network,
        make_batch,
        partial(loss, network),
        learning_rate,
        job.run,
        batches_on_device=True,
        optimiser_type=Muon,
    )
    files = {f"writer-{part}.onnx": export(network.get_submodule(part), SIGNATURES[part]) for part in SIGNATURES}
    return Trained(files, steps)


def report(held_out: TrainingData) -> Report:
    network = _restored((models.current(),)).to(DEVICE).eval()
    torch.manual_seed(0)
    losses = {}
    for examples in group_by(_examples(held_out), lambda example: example.origin.name):
        try:
            make_batch = BatchMaker(examples)
        except FileError:  # none of this corpus's held-out writers wrote enough
            continue
        with torch.no_grad():
            nats = np.mean([loss(network, make_batch()).item() for _ in range(_REPORT_BATCHES)])
        losses[examples[0].origin.name] = {"nats for each knot": round(float(nats), 3)}
    return losses


RECIPE = Recipe("writer", make, report, needs=("tracer", "labeller"), steps=20_000)
