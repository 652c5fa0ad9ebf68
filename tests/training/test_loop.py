import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from ownhand.training import loop
from ownhand.training.loop import Run, optimise
from ownhand.training.mixture import mixture_nll
from ownhand.training.sampling import LengthBuckets, balanced_weights

WITHOUT_BFLOAT16 = """
from functools import partial
from pathlib import Path
import numpy as np
import torch
torch.cpu._is_avx512_bf16_supported = lambda: False
import ownhand
from ownhand.letters.line import Medium, Origin
from ownhand.training.loop import Run, optimise
from ownhand.training.writer import batches, examples, network, recipe

tokens = ownhand.Hand.load("neat").model.neural.references
make_batch = batches.BatchMaker([examples.Example(Origin(Medium.PEN), tokens, np.arange(len(tokens)) // 20)])
writer = network.Writer()
writer.decoder.lstm.register_forward_hook(lambda layer, inputs, outputs: print(outputs[0].dtype))
optimise(writer, make_batch, partial(recipe.loss, writer), 1e-3, Run(1, Path("checkpoint.pt")))
"""


def test_training_keeps_to_float32_on_a_processor_without_bfloat16(tmp_path):
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "CUDA_VISIBLE_DEVICES": ""}
    printed = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_BFLOAT16], cwd=tmp_path, env=environment, text=True
    )
    assert set(printed.split()) == {"torch.float32"}


def test_an_interrupted_run_goes_on_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def train(checkpoint, stop_after=None):
        torch.manual_seed(0)
        network = torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(3, 1))
        batches = []

        def loss_of(batch):
            if len(batches) == stop_after:
                raise KeyboardInterrupt
            batches.append(batch)
            return network(batch.to(loop.DEVICE)).square().mean()

        def make_batch(rng):
            return torch.from_numpy(rng.random((4, 3), np.float32))

        optimise(network, make_batch, loss_of, 0.1, Run(9, tmp_path / checkpoint), batches_on_device=True)
        return network[1].weight.tolist(), len(batches)

    with pytest.raises(KeyboardInterrupt):
        train("broken.pt", stop_after=5)
    assert train("broken.pt") == (train("whole.pt")[0], 4)


def test_the_loss_is_that_of_a_bivariate_gaussian():
    outputs = torch.tensor([0, 1, 2, np.log(0.5 - 0.008), np.log(2 - 0.008), np.arctanh(0.5 / 0.97), 0, 0])
    nats = mixture_nll(outputs.repeat_interleave(20)[None], torch.tensor([[1.3, 0.5]]), torch.tensor([1]))
    gaussian = multivariate_normal([1, 2], [[0.25, 0.5], [0.5, 4]])
    assert nats.item() == pytest.approx(np.log(2) - gaussian.logpdf([1.3, 0.5]))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 1000)), min_size=1))
def test_weights_do_not_depend_on_the_names_of_corpora(examples):
    names, sizes = zip(*examples)
    weights = balanced_weights(names, np.array(sizes, float))
    renamed = balanced_weights([{"a": "iam", "b": "zzz", "c": "A"}[name] for name in names], np.array(sizes, float))
    assert weights.sum() == pytest.approx(1) and weights == pytest.approx(renamed)


def test_a_small_corpus_is_lifted_but_stays_the_smaller():
    weights = balanced_weights(["small"] + ["large"] * 100, np.ones(101))
    assert 0.1 < weights[0] < 0.2


def test_batches_are_of_one_length_and_follow_the_weights():
    lengths, weights = np.repeat([10.0, 100.0], 50), np.repeat([1.0, 3.0], 50)
    buckets, rng, drawn = LengthBuckets(lengths, weights), np.random.default_rng(0), Counter()
    for _ in range(1000):
        batch = lengths[buckets.draw(400, rng)]
        drawn[batch[0]] += batch.sum()
    assert drawn[100] / drawn[10] == pytest.approx(3, rel=0.25)
