"""A network's weights as ONNX files, which both the product and a later run can load."""

import copy
import io
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from torch import Tensor, nn

from ownhand.errors import FileError, naming
from ownhand.formats import files, saving


@dataclass(frozen=True)
class Signature:
    """Example inputs, the outputs' names, and for each the axes that may have any length.

    Where a network runs in parts, each has a signature that names it, and a file of its own: `NAME-part.onnx`.
    """

    inputs: dict[str, Tensor]
    outputs: list[str]
    free: Mapping[str, int | tuple[int, ...]]
    part: str = ""

    def file(self, path: Path) -> Path:
        return path.with_stem(f"{path.stem}-{self.part}") if self.part else path


def export(net: nn.Module, signature: Signature, out: Path) -> None:
    """Saves `net` as ONNX. Weights keep their names, for `restore`, and are stored at half precision."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            copy.deepcopy(net).cpu().eval(),
            tuple(signature.inputs.values()),
            graph := io.BytesIO(),  # type: ignore[arg-type]
            input_names=list(signature.inputs),
            output_names=signature.outputs,
            dynamic_axes={
                name: {axis: f"{name}_{axis}" for axis in np.ravel(axes).tolist()}
                for name, axes in signature.free.items()
            },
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
    saving.save({out: model.SerializeToString()})


def restore(net: nn.Module, paths: list[Path]) -> None:
    """Loads the mean of files that `export` made. That of a run's stages reads strangers better than its last."""
    own, stored = net.state_dict(), [_weights(net, path) for path in paths]
    net.load_state_dict(own | {key: torch.stack([one[key] for one in stored]).mean(0) for key in stored[0]})


def _weights(net: nn.Module, path: Path) -> dict[str, Tensor]:
    with naming(path):
        try:
            graph = onnx.load_from_string(files.load(path)).graph
            stored = {item.name.removesuffix(".half"): numpy_helper.to_array(item) for item in graph.initializer}
            copies = [node for node in graph.node if node.op_type == "Identity" and node.input[0] in stored]
            stored |= {node.output[0]: stored[node.input[0]] for node in copies}
            wanted = {key: own for key, own in net.state_dict().items() if own.is_floating_point()}
            return {key: torch.tensor(stored[key]).float().view(own.shape) for key, own in wanted.items()}
        except (KeyError, RuntimeError, DecodeError) as error:
            raise FileError("it does not hold this network; give a file that the same recipe made") from error
