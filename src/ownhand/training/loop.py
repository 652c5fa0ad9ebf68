"""The optimisation loop that every network shares."""

import io
import itertools
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from ownhand.training.cache import write_whole
from ownhand.workers import cores

log = logging.getLogger(__name__)

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# bfloat16 is quicker on a processor that has it. Elsewhere it is several times slower, or missing.
HAS_BFLOAT16 = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
WEIGHT_DECAY = 0.03
CHECKPOINT_SECONDS = 60.0  # between checkpoints, each with a line of progress

_WARM_UP_STEPS = 10, 100  # the learning rate rises over a tenth of the run, within these bounds
_DECAY_SHARE = 2 / 3  # of the run, at its end, over which the rate falls to nothing
_MOST_GRADIENT_NORM = 2.0
_ADAMW = partial(torch.optim.AdamW, weight_decay=WEIGHT_DECAY, fused=True)

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Run:
    """How long to train, and where to keep the state that an interrupted run goes on from.

    A run lasts `minutes` if they are given, and otherwise `steps`. Only a run of steps can be repeated exactly.
    """

    steps: int
    checkpoint: Path
    seed: int = 0
    minutes: float | None = None

    def part(self, number: int, share: float) -> "Run":
        """One of several runs that share this one's length."""
        return replace(
            self,
            steps=max(round(share * self.steps), 1),
            checkpoint=self.checkpoint.with_stem(f"{self.checkpoint.stem}-{number}"),
            seed=int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0]),
            minutes=self.minutes and share * self.minutes,
        )


class _Batches(Dataset, Generic[Batch]):
    """Each step's batch depends only on the seed and the step, whichever process makes it."""

    def __init__(self, make_batch: Callable[[np.random.Generator], Batch], seed: int) -> None:
        self._make_batch = make_batch
        self._seed = seed

    def __getitem__(self, step: int) -> Batch:
        return self._make_batch(np.random.default_rng([self._seed, step]))


def _start_loader(_: int) -> None:
    import cv2

    cv2.setNumThreads(0)  # OpenCV's threads do not survive a fork


def _batches_from(batches: _Batches[Batch], first_step: int, in_workers: bool) -> Iterator[Batch]:
    steps = itertools.count(first_step)
    if not in_workers:
        return map(batches.__getitem__, steps)
    workers = max(cores() - 1, 1)
    return iter(DataLoader(batches, None, sampler=steps, num_workers=workers, worker_init_fn=_start_loader))


def optimise(
    network: nn.Module,
    make_batch: Callable[[np.random.Generator], Batch],
    loss_of: Callable[[Batch], Tensor],
    learning_rate: float,
    run: Run,
    *,
    full_precision: bool = False,
    batches_on_device: bool = False,
    optimiser_type: Callable[..., torch.optim.Optimizer] = _ADAMW,
) -> int:
    """Trains `network`, and returns the number of steps that it took.

    Arithmetic is bfloat16 where the device has it, unless `full_precision` is asked for.
    A GPU is fed by worker processes, unless the batches are made on the device.
    """
    network.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    network.train()
    torch.backends.cuda.matmul.allow_tf32 = True
    optimiser = optimiser_type(network.parameters())
    step, seconds = _restore(network, optimiser, run.checkpoint)
    started = time.monotonic() - seconds

    def progress() -> float:
        return (time.monotonic() - started) / (60 * run.minutes) if run.minutes else step / run.steps

    batches = _batches_from(_Batches(make_batch, run.seed), step, DEVICE == "cuda" and not batches_on_device)
    warm_up = max(_WARM_UP_STEPS) if run.minutes else int(np.clip(run.steps // 10, *_WARM_UP_STEPS))
    checkpointed = time.monotonic()
    losses = []
    while step == 0 or progress() < 1:
        torch.manual_seed(run.seed * 2**24 + step)
        schedule = min((step + 1) / warm_up, 1, max(1 - progress(), 0) / _DECAY_SHARE)
        optimiser.param_groups[0]["lr"] = learning_rate * schedule
        batch = next(batches)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16 and not full_precision):
            loss = loss_of(batch)
        _descend(network, optimiser, loss)
        losses.append(loss.detach())
        step += 1
        if time.monotonic() >= checkpointed + CHECKPOINT_SECONDS or progress() >= 1:
            _save(network, optimiser, step, time.monotonic() - started, run.checkpoint)
            log.info("%3.0f%%  step %d  loss %.4f", 100 * min(progress(), 1), step, torch.stack(losses).nanmean())
            checkpointed = time.monotonic()
            losses = []
    network.eval()
    return step


def _descend(network: nn.Module, optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    norm = nn.utils.clip_grad_norm_(network.parameters(), _MOST_GRADIENT_NORM)
    if norm.isfinite():  # one batch that overflows must not end the run
        optimiser.step()


def _save(network: nn.Module, optimiser: torch.optim.Optimizer, step: int, seconds: float, path: Path) -> None:
    state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step, "seconds": seconds}
    torch.save(state, buffer := io.BytesIO())
    write_whole(path, buffer.getvalue())


def _restore(network: nn.Module, optimiser: torch.optim.Optimizer, path: Path) -> tuple[int, float]:
    """Loads the checkpoint, if there is one. Returns the steps and the seconds that are done."""
    if not path.exists():
        return 0, 0.0
    state: dict[str, Any] = torch.load(path, DEVICE)
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    log.info("going on from step %d", state["step"])
    return state["step"], state["seconds"]


def conv_block(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, kernel: int = 3) -> nn.Sequential:
    """Convolution, batch normalisation and ReLU."""
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
