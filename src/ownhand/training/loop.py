"""The optimisation loop that every trainer shares."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from ownhand.training.weights import Signature, export, restore

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# bfloat16 is quicker on a processor that has it. Elsewhere it is several times slower, or missing.
HAS_BFLOAT16 = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
REPORT_EVERY = 120  # seconds between a line of progress and a save

_ADAMW = partial(torch.optim.AdamW, weight_decay=0.03, fused=True)

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Run:
    """How long to train, the ONNX file to keep the weights in, and any of the same network to go on from."""

    minutes: float
    out: Path
    resume: tuple[Path, ...] = ()


def optimise(
    net: nn.Module,
    signatures: list[Signature],
    batches: Iterable[Batch],
    loss_of: Callable[[Batch], Tensor],
    rate: float,
    run: Run,
    exact: bool = False,
    method: Callable[..., torch.optim.Optimizer] = _ADAMW,
) -> None:
    """The rate falls to nothing as the time runs out. Arithmetic is bf16, unless a pen's places need it `exact`."""
    for signature in signatures if run.resume else []:
        restore(net.get_submodule(signature.part), [signature.file(path) for path in run.resume])
    net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    torch.backends.cuda.matmul.allow_tf32 = True
    optimiser = method(net.parameters())
    start = reported = time.monotonic()
    losses = []
    for step, batch in enumerate(batches, 1):
        done = min((time.monotonic() - start) / (60 * run.minutes), 1)
        optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1, 1.5 * (1 - done))
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16 and not exact):
            loss = loss_of(batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 2.0)
        for weight in net.parameters():
            if weight.grad is not None:
                weight.grad.nan_to_num_(0)  # one batch that overflows must not end the run
        optimiser.step()
        losses.append(loss.detach())
        if time.monotonic() > reported + REPORT_EVERY or done == 1:
            print(f"{done:4.0%}  step {step}  loss {torch.stack(losses).nanmean():.4f}", file=sys.stderr)
            for signature in signatures:
                export(net.get_submodule(signature.part), signature, signature.file(run.out))
            reported, losses = time.monotonic(), []
        if done == 1:
            break


def conv_layer(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
