import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from ownhand import models
from ownhand.cutting.view import inputs_of, view_of, width_of
from ownhand.engines.mixes import by_spline
from ownhand.engines.neural.mixture import COMPONENTS, MEAN
from ownhand.engines.words import WordOptions
from ownhand.hand.builtin import built_in
from ownhand.models.runtime import open_network
from ownhand.training.labeller.network import SIGNATURE, Labeller
from ownhand.training.weights import export, restore
from ownhand.training.writer.network import SIGNATURES, StrokeDecoder

NETWORKS = {"labeller": (Labeller, SIGNATURE), "writer-decoder": (StrokeDecoder, SIGNATURES["decoder"])}


def exact_and_rounded(name, inputs):
    """The first output of the shipped weights in PyTorch, and once they are exported again."""
    kind, signature = NETWORKS[name]
    restore(network := kind().eval(), [models.current().read(f"{name}.onnx")])
    with torch.no_grad():
        exact = network(*map(torch.from_numpy, inputs.values()))[0].numpy()
    exported = export(network, signature)
    assert "DynamicQuantizeLSTM" in {node.op_type for node in onnx.load_from_string(exported).graph.node}
    return exact, open_network(exported).run(None, inputs)[0]


def test_the_labeller_reads_as_it_does_in_floating_point():
    ink = by_spline(built_in("flowing"), ["Typography"], WordOptions(np.random.default_rng(0)))[0].ink
    view = view_of(ink.at(ink.points + np.array([0, 0.5])), 10)
    image, points = inputs_of(view, width_of(view))
    points[:2, :2] = (-1.2, -1), (1, 1.3)  # beyond the picture's border
    exact, rounded = np.exp(exact_and_rounded("labeller", {"image": image[None], "points": points[None]}))
    assert np.abs(exact - rounded).sum(-1).mean() < 0.03 and np.abs(exact - rounded)[0, :2].max() < 0.1


def test_the_decoder_moves_as_it_does_in_floating_point():
    rng = np.random.default_rng(0)
    shapes = {name: (len(value), 50, value.shape[2]) for name, value in SIGNATURES["decoder"].inputs.items()}
    inputs = {name: rng.uniform(-0.5, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    exact, rounded = exact_and_rounded("writer-decoder", inputs)
    assert np.abs(exact - rounded).reshape(50, -1, COMPONENTS)[:, MEAN].mean() < 0.01  # x-heights


@pytest.mark.parametrize("name", NETWORKS)
def test_no_sum_of_two_products_overflows_16_bits(name, tmp_path):
    """That is how an x86 CPU without VNNI adds them."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(tmp_path / "folded.onnx")
    onnxruntime.InferenceSession(models.current().read(f"{name}.onnx"), options)
    arrays = map(onnx.numpy_helper.to_array, onnx.load(tmp_path / "folded.onnx").graph.initializer)
    weights = np.concatenate([array.ravel() for array in arrays if array.dtype == np.int8])
    assert len(weights) > 500_000 and 2 * 255 * int(np.abs(weights).max()) < 2**15
