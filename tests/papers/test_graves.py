import numpy as np
import onnxruntime
import torch
from torch.nn import functional

import ownhand
from ownhand.engines.neural.tokens import CODES
from ownhand.papers.graves import sampling
from ownhand.papers.graves.examples import example_of
from ownhand.papers.graves.network import Graves

TEXT = "the harbour every morning"


def test_it_trains_and_writes_primed(command, corpora):
    assert command("train", "baseline", "--data", corpora, "--steps", 1, "-o", "graves.onnx")[0] == 0
    primer = example_of(ownhand.learn(ownhand.write(TEXT, seed=1).pages[0].ink, text=TEXT).samples[0])
    network = onnxruntime.InferenceSession("graves.onnx")
    short, long = sampling.write(network, ["a", "a longer line"], np.random.default_rng(0), primer=primer)
    assert len(short.points) < len(long.points) and np.isfinite(long.points).all()


def test_its_one_step_agrees_with_its_training_pass():
    torch.manual_seed(0)
    network, pens, text = Graves(), torch.randn(5, 2, 3), torch.tensor([[3, 4, 0], [5, 0, -1]])
    state = [functional.one_hot(text[:, 0], CODES).float(), torch.zeros(2, 10), torch.zeros(2, 6, 400)]
    for pen, wanted in zip(pens, network.teacher_forced(pens, text)[0]):
        mixture, *state, _ = network(pen, text, *state)
        assert torch.allclose(mixture, wanted, atol=1e-5)
