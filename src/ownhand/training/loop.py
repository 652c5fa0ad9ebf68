"""The optimisation loop that every trainer shares."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import onnx
import torch
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
REPORT_EVERY = 200  # steps between a line of progress and a checkpoint

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Run:
    """How long to train, where to keep the weights that a later run goes on from, and where to export."""

    minutes: float
    checkpoint: Path
    out: Path


def optimise(net: nn.Module, batches: Iterable[Batch], loss_of: Callable[[Batch], Tensor], rate: float, run: Run) -> None:
    """AdamW in bf16, with the rate falling to nothing as the time runs out."""
    net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if run.checkpoint.exists():
        net.load_state_dict(torch.load(run.checkpoint, map_location=DEVICE))
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.03, fused=True)
    start, losses = time.monotonic(), []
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
        if step % REPORT_EVERY == 0 or done == 1:
            print(f"{done:4.0%}  step {step}  loss {sum(losses) / len(losses):.4f}", flush=True)
            torch.save(net.state_dict(), run.checkpoint)
            losses = []
        if done == 1:
            break
    net.cpu().eval()


def export(net: nn.Module, inputs: dict[str, Tensor], outputs: list[str], free: dict[str, int], out: Path) -> None:
    """Saves `net` as ONNX. `free` names, for each input or output, the axis that may have any length."""
    axes = {name: {axis: f"{name}_length"} for name, axis in free.items()}
    torch.onnx.export(
        net,
        tuple(inputs.values()),
        out,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(out)
    for weight in model.graph.initializer:  # stored at half precision, and widened once as it is loaded
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weight).astype("float16"), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, out)


def conv_layer(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
