"""Trains the neural writer: given some of a person's letters, predict their pen in words from other lines."""

import torch
from torch import Tensor
from torch.nn import functional

from ownhand.engines.neural.tokens import PADDING, ROWS, PenState
from ownhand.training.loop import DEVICE, Run, optimise
from ownhand.training.mixture import surprise
from ownhand.training.weights import Signature
from ownhand.training.writer_batches import GROUPS, LETTERS, STEPS, Batch, batches
from ownhand.training.writer_lessons import Lesson
from ownhand.training.writer_net import CELLS, LAYERS, WIDTH, Writer

_JITTER = 0.012  # x-heights by which the pen is put off its course, so that it learns to come back
_CODES, _MEMORY = torch.ones(1, 7, 4, dtype=torch.long), torch.zeros(1, 7, WIDTH)
_STATE = torch.zeros(LAYERS, 3, CELLS)
SIGNATURES = [
    Signature(
        {"rows": torch.ones(1, 7, ROWS, 3), "codes": _CODES}, ["memory"], {"rows": 1, "codes": 1, "memory": 1}, "study"
    ),
    Signature(
        {
            "codes": _CODES[:, :5],
            "clarity": torch.ones(1, 5),
            "memory": _MEMORY,
            "known": _CODES,
            "seen": torch.ones(1, 7),
        },
        ["plans"],
        dict.fromkeys(["codes", "clarity", "memory", "known", "seen", "plans"], 1),
        "plan",
    ),
    Signature(
        {"pen": torch.zeros(1, 3, 6), "plans": torch.zeros(1, 3, WIDTH), "hidden": _STATE, "cells": _STATE.clone()},
        ["mixture", "next_hidden", "next_cells"],
        dict.fromkeys(["pen", "plans", "hidden", "cells", "mixture", "next_hidden", "next_cells"], 1),
        "pen",
    ),
]


def loss_of(net: Writer, batch: Batch) -> Tensor:
    """Nats for each knot."""
    plans = net.plan(batch.codes, batch.clarity, net.study(batch.references, batch.known), batch.known, batch.seen)
    plans, weights = plans.reshape(-1, LETTERS, WIDTH), batch.weight.reshape(-1, LETTERS)
    rows = batch.rows.reshape(-1, LETTERS, ROWS, 3)
    held = (rows[..., :-1, 2:] == PenState.HOLD).cumsum(2)
    steps = torch.cat([rows[:, :, :-1], rows[:, :, 1:], held], -1).flatten(1, 2)
    unused = steps[..., 5] == PADDING
    knots, lengths = unused.byte().argsort(dim=1, stable=True).T, (~unused).sum(1).clamp(max=STEPS)
    nats = total = torch.zeros((), device=DEVICE)
    for word in lengths.argsort().chunk(GROUPS):
        order = knots[: STEPS if GROUPS == 1 else lengths[word].max(), word]
        letter = order // (ROWS - 1)
        at, state, to, mark, held = steps[word, order].split([2, 1, 2, 1, 1], -1)
        astray = torch.randn_like(at) * (2 * _JITTER * net.training * torch.rand_like(state[0]))
        at = at + astray
        came = functional.pad((to - at + astray.roll(-1, 0))[:-1], (0, 0, 0, 0, 1, 0))
        start = torch.zeros(LAYERS, len(word), CELLS, device=DEVICE)
        outputs = net.pen(torch.cat([at, came, state, held], -1), plans[word, letter], start, start)[0]
        weight = weights[word, letter] * (mark[..., 0] != PADDING)
        nats = nats + (surprise(outputs, to - at, mark[..., 0].long().clamp(min=0)) * weight).sum()
        total = total + weight.sum()
    return nats / (total + 1)


def train(lessons: list[Lesson], run: Run) -> None:
    net = Writer()
    optimise(net, SIGNATURES, batches(lessons), lambda batch: loss_of(net, batch), 2e-3, run, exact=True)
