"""Trains Graves's network with RMSProp, on the lines of pen ink that were written as lines."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ownhand.errors import FileError
from ownhand.letters.line import Medium
from ownhand.papers.graves.examples import DELAYED, Example, example_of
from ownhand.papers.graves.network import SIGNATURE, Graves
from ownhand.training.data import TrainingData
from ownhand.training.loop import DEVICE, Run, optimise
from ownhand.training.mixture import mixture_nll
from ownhand.training.sampling import LengthBuckets
from ownhand.training.weights import export

STEPS = 2000
_BATCH_KNOTS = 60_000 if DEVICE == "cuda" else 2400
_LONGEST = 520  # knots in a line
_GUIDANCE = 0.5  # nats for each character by which the window is off the letter that our cuts say is being written
_SIZE_NOISE = 0.1  # the deviation of the log of a line's width and of its height
_LEARNING_RATE = 2e-4
_RMSPROP = partial(torch.optim.RMSprop, alpha=0.95, eps=1e-5, momentum=0.9, centered=True)  # eqs. 38 to 41

Batch = list[Tensor]
"""The examples' `pen`, `text` and `places`, each padded with -1 and with time as its first axis."""


def _make_batch(examples: list[Example], buckets: LengthBuckets, rng: np.random.Generator) -> Batch:
    chosen = [examples[index] for index in buckets.draw(_BATCH_KNOTS, rng)]
    parts = zip(*((example.pen, example.text, example.places) for example in chosen))
    return [pad_sequence([torch.from_numpy(array) for array in part], padding_value=-1) for part in parts]


def _loss(network: Graves, batch: Batch) -> Tensor:
    pens, text, places = (part.to(DEVICE) for part in batch)
    used = (pens[..., 2] >= 0).float()
    pens = pens * used[..., None]
    pens[..., :2] *= (_SIZE_NOISE * torch.randn_like(pens[0, :, :2])).exp()
    previous = functional.pad(pens[:-1], (0, 0, 0, 0, 1, 0))
    mixtures, centres = network.teacher_forced(previous, text.T)
    nats = mixture_nll(mixtures, pens[..., :2], pens[..., 2].long()) * used
    window_misses = ((centres - places).abs() - 0.5).relu() * (places != DELAYED)
    return (nats + _GUIDANCE * window_misses).sum() / used.sum()


def train(data: TrainingData, run: Run) -> bytes:
    """The trained network, as ONNX."""
    lines = [line for line in data.cut_lines(Medium.PEN) if line.origin.name not in data.word_corpora]
    examples = [example for example in map(example_of, lines) if len(example.pen) < _LONGEST]
    if not examples:
        raise FileError("the data holds no lines of pen ink by known writers, which this recipe needs; add some")
    lengths = np.array([len(example.pen) for example in examples], float)
    make_batch = partial(_make_batch, examples, LengthBuckets(lengths, lengths))
    network = Graves()
    optimise(
        network, make_batch, partial(_loss, network), _LEARNING_RATE, run, full_precision=True, optimiser_type=_RMSPROP
    )
    return export(network, SIGNATURE)
