"""Trains the labeller by Viterbi re-estimation: align each line with the network, then learn that alignment."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand import models
from ownhand.corpora.corpus import evenly, group_by
from ownhand.corpora.labelling import cut_line
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.cutting.view import OTHER, classes_of, inputs_of, width_of
from ownhand.errors import FileError
from ownhand.evaluation.cuts import cut_quality
from ownhand.ink import Array
from ownhand.letters.line import LabelledLine
from ownhand.models import ModelSet
from ownhand.scripts.text import letters_of
from ownhand.training import storing
from ownhand.training.data import TrainingData
from ownhand.training.labeller.alignment import align
from ownhand.training.labeller.examples import Example, augment, centre_offsets, character_rows, example_of
from ownhand.training.labeller.network import SIGNATURE, Labeller
from ownhand.training.loop import DEVICE, optimise
from ownhand.training.muon import Muon
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.sampling import LengthBuckets, balanced_weights, repeat_discounts
from ownhand.training.weights import export, restore

_FILE = "labeller.onnx"
_ROUNDS = 0.08, 0.1, 0.13, 0.19, 0.5  # shares of a run from scratch. Each round begins by aligning lines afresh
_LEAST_ALIGNED = 1500  # lines for a short round, which needs only as many as its share of the longest
# Traced lines have no writing order, so only a network that knows letters can align them. True cuts teach it sooner.
_ROUNDS_ON_PEN_INK, _ROUNDS_ON_MADE_UP_INK = 2, 1
_BATCH_WIDTH = 36_000 if DEVICE == "cuda" else 4000  # pixels of line
_WIDTH_STEP, _POINTS_STEP = 32, 64  # that batches are padded to a multiple of, so that kernels are reused
_LEARNING_RATE, _RESUMED_LEARNING_RATE = 3e-3, 5e-4
_OFFSET_WEIGHT = 3  # of the vote for a letter's centre, against its class
_CHARACTER_SHARE = 0.22  # of training that is rows of single characters, which no word helps to read
_MADE_UP_CHARACTER_SHARE = 0.08  # the same, where they are all the copybook's and soon learned
_NO_CLASS = -1
_USUAL_CONFIDENCE = 0.8  # the least median confidence in a letter that the product's thresholds are set for
_CALIBRATION_LINES = 100

Batch = tuple[Tensor, Tensor, Tensor, Tensor]
"""Images, points, and each point's class and offset."""


def _make_batch(pool: list[Example], buckets: LengthBuckets, rng: np.random.Generator) -> Batch:
    examples = [pool[index] for index in buckets.draw(_BATCH_WIDTH, rng)]
    views = [augment(example.view, rng) for example in examples]
    width = -(-max(map(width_of, views)) // _WIDTH_STEP) * _WIDTH_STEP
    most_points = -(-max(len(view.points) for view in views) // _POINTS_STEP) * _POINTS_STEP
    images = []
    points = np.zeros((len(views), most_points, 4), np.float32)
    classes = np.full((len(views), most_points), _NO_CLASS)
    offsets = np.zeros((len(views), most_points), np.float32)
    for row, (example, view) in enumerate(zip(examples, views)):
        used = np.s_[row, : len(view.points)]
        image, points[used] = inputs_of(view, width)
        images.append(image)
        classes[used] = classes_of(letters_of(example.text))[view.letters]
        offsets[used] = centre_offsets(view)
    return (
        torch.from_numpy(np.stack(images)),
        torch.from_numpy(points),
        torch.from_numpy(classes),
        torch.from_numpy(offsets),
    )


def _loss(network: Labeller, batch: Batch) -> Tensor:
    images, points, classes, offsets = (part.to(DEVICE) for part in batch)
    log_probs, votes = network(images, points)
    class_loss = functional.nll_loss(log_probs.flatten(0, 1), classes.flatten(), ignore_index=_NO_CLASS)
    used = classes != _NO_CLASS
    vote_losses = functional.smooth_l1_loss(votes, offsets, reduction="none", beta=0.1)
    return class_loss + _OFFSET_WEIGHT * (vote_losses * used).sum() / used.sum()


def _examples(lines: list[LabelledLine]) -> list[Example]:
    return [example for example in map(example_of, lines) if example]


def _log_priors(examples: list[Example]) -> Array:
    counts = np.bincount(classes_of(letters_of("".join(example.text for example in examples))), minlength=OTHER + 1)
    return np.log(counts / counts.sum() + 1e-4)


def _aligned(examples: list[Example], log_priors: Array | None) -> list[Example]:
    """Those that can be aligned, less those that fit so badly for their corpus that their text must be wrong."""
    results = [result for result in map_on_all_cores(partial(align, log_priors), examples, batch=200) if result]
    kept = []
    for corpus in group_by(results, lambda result: result[0].origin.name):
        worst = 3 * np.median([fit for _, fit in corpus]) - 1  # nats for each point
        kept += [example for example, fit in corpus if fit > worst]
    return kept


def _buckets(aligned: list[Example], rows: list[Example], share_of_rows: float) -> LengthBuckets:
    texts = [example.text for example in aligned]
    sizes = repeat_discounts(texts) * [len(text) for text in texts]
    line_weights = (1 - share_of_rows) * balanced_weights([example.origin.name for example in aligned], sizes)
    row_weights = np.full(len(rows), share_of_rows / max(len(rows), 1))
    return LengthBuckets(np.array([example.width for example in aligned + rows]), np.r_[line_weights, row_weights])


def _as_model_set(network: Labeller, job: Job) -> ModelSet:
    """A set that holds only the network as it is now, uncalibrated, for the workers to align with."""
    trained = Trained({_FILE: export(network, SIGNATURE)}, settings={"confidence_exponent": 1.0})
    empty = storing.open_or_start(job.run.checkpoint.parent / "aligner")
    return storing.with_model(empty, storing.lineage_of("labeller", trained), trained.files)


def _confidence_exponent(lines: list[LabelledLine]) -> float:
    """The power that brings the current labeller's median confidence up to the usual. A well trained one needs none."""
    cut = [line for line in map(cut_line, evenly(lines, _CALIBRATION_LINES)) if line]
    median = np.median(np.concatenate([[_USUAL_CONFIDENCE], *(line.confidence for line in cut)]))
    return round(float(np.log(_USUAL_CONFIDENCE) / np.log(np.clip(median, 1e-6, _USUAL_CONFIDENCE))), 3)


def make(job: Job) -> Trained:
    rng = np.random.default_rng(job.run.seed)
    is_made_up = job.data.is_pen_ink_made_up
    pen_lines, traced_lines = job.data.pen_lines(), job.data.traced_lines()
    pen, traced = _examples(pen_lines), _examples(traced_lines)
    if not pen:
        raise FileError("no line of the data's pen ink fits its text, and the labeller starts from those; check them")
    rows = character_rows(job.data.characters(), len(pen), rng)
    log_priors = _log_priors(pen + traced + rows)
    truly_cut, uncut = (pen, []) if is_made_up else ([], pen)
    share_of_rows = _MADE_UP_CHARACTER_SHARE if is_made_up else _CHARACTER_SHARE
    rounds = (1.0,) if job.start else _ROUNDS
    rounds_on_pen_ink = 0 if job.start else _ROUNDS_ON_MADE_UP_INK if is_made_up else _ROUNDS_ON_PEN_INK

    network = Labeller()
    restore(network, job.start_weights(_FILE))
    learning_rate = _RESUMED_LEARNING_RATE if job.start else _LEARNING_RATE
    steps = 0
    for number, share in enumerate(rounds):
        is_untrained = number == 0 and not job.start
        examples = uncut if number < rounds_on_pen_ink else uncut + traced
        wanted = max(round(len(examples) * share / max(rounds)), _LEAST_ALIGNED)
        chosen = [examples[index] for index in np.sort(rng.permutation(len(examples))[:wanted])]
        with models.use_models(_as_model_set(network, job)):
            lines = truly_cut + _aligned(chosen, None if is_untrained else log_priors)
        make_batch = partial(_make_batch, lines + rows, _buckets(lines, rows, share_of_rows))
        run = job.run.part(number, share)
        steps += optimise(network, make_batch, partial(_loss, network), learning_rate, run, optimiser_type=Muon)

    with models.use_models(_as_model_set(network, job)):
        exponent = _confidence_exponent(traced_lines if is_made_up else pen_lines)
    return Trained({_FILE: export(network, SIGNATURE)}, steps, {"confidence_exponent": exponent})


def report(held_out: TrainingData) -> Report:
    return cut_quality(held_out.pen_lines() + held_out.traced_lines())


RECIPE = Recipe("labeller", make, report, needs=("tracer",), steps=20_000)
