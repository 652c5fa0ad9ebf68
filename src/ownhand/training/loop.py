"""The optimisation loop that every trainer shares."""

import copy
import io
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from torch import Tensor, nn

from ownhand.errors import FileError, naming
from ownhand.formats import files

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
REPORT_EVERY = 120  # seconds between a line of progress and a save

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Run:
    """How long to train, the ONNX file to keep the weights in, and one of the same network to go on from."""

    minutes: float
    out: Path
    resume: Path | None = None


@dataclass(frozen=True)
class Signature:
    """Example inputs, the outputs' names, and for each the axis that may have any length."""

    inputs: dict[str, Tensor]
    outputs: list[str]
    free: dict[str, int]


def optimise(
    net: nn.Module,
    signature: Signature,
    batches: Iterable[Batch],
    loss_of: Callable[[Batch], Tensor],
    rate: float,
    run: Run,
) -> None:
    """AdamW in bf16, with the rate falling to nothing as the time runs out."""
    if run.resume:
        restore(net, run.resume)
    net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.03, fused=True)
    start = reported = time.monotonic()
    losses = []
    for step, batch in enumerate(batches, 1):
        done = min((time.monotonic() - start) / (60 * run.minutes), 1)
        optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1, 1.5 * (1 - done))
        with torch.autocast(DEVICE, torch.bfloat16):
            loss = loss_of(batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 2.0)
        optimiser.step()
        losses.append(loss.item())
        if time.monotonic() > reported + REPORT_EVERY or done == 1:
            print(f"{done:4.0%}  step {step}  loss {sum(losses) / len(losses):.4f}", file=sys.stderr)
            export(net, signature, run.out)
            reported, losses = time.monotonic(), []
        if done == 1:
            break


def export(net: nn.Module, signature: Signature, out: Path) -> None:
    """Saves `net` as ONNX. Weights keep their names, for `restore`, and are stored at half precision."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            copy.deepcopy(net).cpu().eval(),
            tuple(signature.inputs.values()),
            graph := io.BytesIO(),  # type: ignore[arg-type]
            input_names=list(signature.inputs),
            output_names=signature.outputs,
            dynamic_axes={name: {axis: f"{name}_length"} for name, axis in signature.free.items()},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype("float16"), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    for node in model.graph.node:
        node.name = ""
    files.save({out: model.SerializeToString()})


def restore(net: nn.Module, path: Path) -> None:
    """Loads the weights of a file that `export` made."""
    with naming(path):
        try:
            graph = onnx.load_from_string(files.load(path)).graph
            stored = {
                item.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(item)) for item in graph.initializer
            }
            stored |= {
                n.output[0]: stored[n.input[0]] for n in graph.node if n.op_type == "Identity" and n.input[0] in stored
            }
            net.load_state_dict(
                {key: stored[key] if own.is_floating_point() else own for key, own in net.state_dict().items()}
            )
        except (KeyError, RuntimeError, DecodeError) as error:
            raise FileError("it does not hold this network; give a file that the same recipe made") from error


def conv_layer(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
