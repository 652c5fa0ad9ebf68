"""Making an exported network do its sums in 8-bit integers, which is between two and three times as fast.

Only the graph changes. The file keeps its weights as they were, so that training can go on from them, and ONNX Runtime
rounds them once, as it opens the network.
"""

from typing import Any

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

_RUNTIME_DOMAIN = "com.microsoft"  # of ONNX Runtime's own operators
# Weights take 7 bits. An x86 CPU without VNNI adds pairs of products in 16 bits, which 255 x 127 x 2 would overflow.
_LARGEST_WEIGHT = 63
_LARGEST_ACTIVATION = 255
_LEAST_RANGE = 1e-8  # of a channel's weights, which may all be 0
# Activations are clipped this far above their channel's mean. They are sparse, so their tails are long.
_DEVIATIONS = 6


class _Graph:
    """A graph whose nodes are being written again, and what the old one held."""

    def __init__(self, old: onnx.GraphProto) -> None:
        self.nodes: list[NodeProto] = []
        self.inputs = {port.name for port in old.input}
        self.weights = {weight.name: numpy_helper.to_array(weight) for weight in old.initializer}
        for node in old.node:
            if node.op_type == "Identity" and node.input[0] in self.weights:  # the exporter stores equal weights once
                self.weights[node.output[0]] = self.weights[node.input[0]]
        self.readers = {name: node for node in old.node for name in node.input}

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Returns the name of the new node's output."""
        output = f"int8_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        return self.add("Constant", value=numpy_helper.from_array(np.array(value, dtype)))

    def rounded(self, weights: str, axes: list[int]) -> tuple[str, str, str]:
        """`weights` as integers, with a scale and a zero point for each channel. A channel runs along `axes`."""
        largest = self.add("ReduceMax", self.add("Abs", weights), axes=axes)
        scales = self.add("Div", self.add("Max", largest, self.constant(_LEAST_RANGE)), self.constant(_LARGEST_WEIGHT))
        integers = self.add("Cast", self.add("Round", self.add("Div", weights, scales)), to=TensorProto.INT8)
        scales = self.add("Squeeze", scales, self.constant(axes, np.int64))
        return integers, scales, self.add("Cast", self.add("Sub", scales, scales), to=TensorProto.INT8)


def quantise(model: onnx.ModelProto) -> None:
    """Changes its linear layers, its LSTMs, its blocks of convolution, batch normalisation and ReLU, and its sampling.

    Every matrix product in it must be with weights.
    """
    graph = _Graph(model.graph)
    in_bytes: dict[str, tuple[str, str]] = {}  # for the output of each block, its bytes and their scale
    for node in model.graph.node:
        if node.op_type == "MatMul":
            inputs = [node.input[0], *graph.rounded(node.input[1], [0])]
            graph.nodes.append(helper.make_node("DynamicQuantizeMatMul", inputs, node.output, domain=_RUNTIME_DOMAIN))
        elif node.op_type == "LSTM":
            _add_lstm(graph, node)
        elif node.op_type == "Conv":
            _add_block(graph, node, in_bytes)
        elif node.op_type == "GridSample":
            _add_sampling(graph, node)
        elif node.op_type != "BatchNormalization" and node.output[0] not in in_bytes:
            graph.nodes.append(node)
    model.graph.ClearField("node")
    model.graph.node.extend(graph.nodes)
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


def _add_lstm(graph: _Graph, lstm: NodeProto) -> None:
    sequence, input_weights, hidden_weights, bias, lengths, hidden, cells = lstm.input
    (of_input, *input_scaling), (of_hidden, *hidden_scaling) = (
        graph.rounded(graph.add("Transpose", weights, perm=[0, 2, 1]), [1])
        for weights in (input_weights, hidden_weights)
    )
    no_peepholes = ""
    inputs = [
        sequence,
        of_input,
        of_hidden,
        bias,
        lengths,
        hidden,
        cells,
        no_peepholes,
        *input_scaling,
        *hidden_scaling,
    ]
    node = helper.make_node("DynamicQuantizeLSTM", inputs, lstm.output, domain=_RUNTIME_DOMAIN)
    node.attribute.extend(lstm.attribute)
    graph.nodes.append(node)


def _add_block(graph: _Graph, conv: NodeProto, in_bytes: dict[str, tuple[str, str]]) -> None:
    """The normalisation is folded into the kernels, and gives the output's range. Clipping to bytes is the ReLU."""
    norm = graph.readers[conv.output[0]]
    relu = graph.readers[norm.output[0]]
    zero = graph.constant(0, np.uint8)
    image, kernels = conv.input
    attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in conv.attribute}
    if image in graph.inputs:
        # The quick kernels take four channels at a time. Squares of four pixels supply them, and the stride is then 1.
        assert attributes["strides"] == [2, 2] and not any(pad % 2 for pad in attributes["pads"])
        image, kernels = (graph.add("SpaceToDepth", array, blocksize=2) for array in (image, kernels))
        attributes = {"pads": [pad // 2 for pad in attributes["pads"]]}
        image_scale = graph.constant(1 / _LARGEST_ACTIVATION)  # a picture's values lie between 0 and 1
        image = graph.add("QuantizeLinear", image, image_scale, zero)
    else:
        image, image_scale = in_bytes[image]

    gain, shift, mean, variance = (graph.weights[name] for name in norm.input[1:])
    factors = gain / np.sqrt(variance + helper.get_node_attr_value(norm, "epsilon"))
    folded = graph.add("Mul", kernels, graph.constant(factors[:, None, None, None]))
    weights, weight_scales, weight_zeros = graph.rounded(folded, [1, 2, 3])
    bias = graph.add("Div", graph.constant(shift - mean * factors), graph.add("Mul", weight_scales, image_scale))
    bias = graph.add("Cast", graph.add("Round", bias), to=TensorProto.INT32)

    scale = graph.constant((shift + _DEVIATIONS * np.abs(gain)).max() / _LARGEST_ACTIVATION)
    inputs = image, image_scale, zero, weights, weight_scales, weight_zeros, scale, zero, bias
    output = graph.add("QLinearConv", *inputs, **attributes)
    in_bytes[relu.output[0]] = output, scale
    if graph.readers[relu.output[0]].op_type != "Conv":
        # The runtime convolves with channels last, and cancels the first of these transpositions against its own.
        # The reshaping changes nothing, but keeps it from cancelling the two against each other before that.
        pixels = graph.add("Cast", graph.add("Transpose", output, perm=[0, 2, 3, 1]), to=TensorProto.FLOAT)
        pixels = graph.add("Reshape", pixels, graph.constant([0, 0, 0, -1], np.int64))
        graph.nodes.append(
            helper.make_node("Transpose", [graph.add("Mul", pixels, scale)], relu.output, perm=[0, 3, 1, 2])
        )


def _add_sampling(graph: _Graph, sampling: NodeProto) -> None:
    """Bilinear sampling of one image at a row of points, with its border repeated.

    Integer convolutions keep a pixel's channels together, so whole pixels are gathered here. GridSample would have the
    image transposed, and then work out the same four weights again for every channel.
    """
    image, grid = sampling.input

    def integers(*values: int) -> str:
        return graph.constant(values, np.int64)

    def reshaped(array: str, *shape: int) -> str:
        return graph.add("Reshape", array, integers(*shape))

    pixels = graph.add("Transpose", image, perm=[0, 2, 3, 1])
    size = graph.add("Cast", graph.add("Gather", graph.add("Shape", pixels), integers(2, 1)), to=TensorProto.FLOAT)
    one = graph.constant(1)
    shares = graph.add("Mul", graph.add("Add", reshaped(grid, -1, 1, 2), one), graph.constant(0.5))
    places = graph.add("Sub", graph.add("Mul", shares, size), graph.constant(0.5))  # (points, 1, 2) in pixels
    corners = graph.add("Add", graph.add("Floor", places), graph.constant([[0, 0], [1, 0], [0, 1], [1, 1]]))
    nearness = graph.add("Sub", one, graph.add("Abs", graph.add("Sub", corners, places)))
    inside = graph.add("Min", graph.add("Relu", corners), graph.add("Sub", size, one))

    def x_and_y(pairs: str) -> list[str]:
        return [graph.add("Gather", pairs, graph.constant(axis, np.int64), axis=2) for axis in (0, 1)]

    weights = reshaped(graph.add("Mul", *x_and_y(nearness)), -1, 1, 4)
    column, row = x_and_y(inside)
    numbers = graph.add("Add", graph.add("Mul", row, graph.add("Gather", size, integers(0))), column)
    gathered = graph.add(
        "Gather", graph.add("Flatten", pixels, axis=3), graph.add("Cast", numbers, to=TensorProto.INT64)
    )
    samples = graph.add("Unsqueeze", graph.add("MatMul", weights, gathered), integers(0))  # (1, points, 1, channels)
    graph.nodes.append(helper.make_node("Transpose", [samples], sampling.output, perm=[0, 3, 2, 1]))
