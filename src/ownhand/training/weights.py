"""A network's weights as an ONNX file, which both the product and a later run can load."""

import copy
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from ownhand.errors import FileError
from ownhand.training.quantising import quantise

_HALF = ".half"  # ends the name of a weight that is stored at half precision


@dataclass(frozen=True)
class Signature:
    """Example inputs, the names of the outputs, and for each of either the axes that may have any length.

    The networks that writing spends its time in do their sums `in_integers`.
    """

    inputs: dict[str, Tensor]
    outputs: list[str]
    dynamic_axes: dict[str, list[int]]
    in_integers: bool = False


def export(network: nn.Module, signature: Signature) -> bytes:
    """`network` as ONNX. Weights keep their names, for `restore`, and matrices are stored at half precision."""
    axes = {name: {axis: f"{name}_{axis}" for axis in free} for name, free in signature.dynamic_axes.items()}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            copy.deepcopy(network).cpu().eval(),
            tuple(signature.inputs.values()),
            graph := io.BytesIO(),  # type: ignore[arg-type]
            input_names=list(signature.inputs),
            output_names=signature.outputs,
            dynamic_axes=axes,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype("float16"), name + _HALF))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    if signature.in_integers:
        quantise(model)
    for node in model.graph.node:
        node.name = ""  # the names would only make the file larger
    return model.SerializeToString()


def restore(network: nn.Module, exported: Sequence[bytes]) -> None:
    """Loads the mean of files that `export` made. With none, the network keeps its initial weights."""
    stored = [_weights_in(data, network) for data in exported]
    if stored:
        means = {name: torch.stack([weights[name] for weights in stored]).mean(0) for name in stored[0]}
        network.load_state_dict(network.state_dict() | means)


def _weights_in(data: bytes, network: nn.Module) -> dict[str, Tensor]:
    graph = onnx.load_from_string(data).graph
    stored = {item.name.removesuffix(_HALF): numpy_helper.to_array(item) for item in graph.initializer}
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:  # the exporter stores equal weights once
            stored[node.output[0]] = stored[node.input[0]]
    shapes = {name: weight.shape for name, weight in network.state_dict().items() if weight.is_floating_point()}
    try:
        return {name: torch.tensor(stored[name]).float().view(shape) for name, shape in shapes.items()}
    except (KeyError, RuntimeError) as error:
        raise FileError("the weights to go on from are of another network; leave out --resume") from error
