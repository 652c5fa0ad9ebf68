"""Training runs on processors that have no bfloat16."""

import os
import subprocess
import sys

PROGRAM = """
from pathlib import Path
import torch
torch.cpu._is_avx512_bf16_supported = lambda: False
import ownhand
from ownhand.training import writer, writer_lessons
from ownhand.training.loop import Run, optimise
import numpy as np

tracks = ownhand.Hand.load("neat").model.references
lesson = writer_lessons.Lesson("own", tracks, np.arange(len(tracks.codes)) // 20)
writer.train([lesson], Run(0.001, Path("writer.onnx")))

layer = torch.nn.Linear(2, 1)
def loss_of(batch):
    print(layer(batch).dtype)
    return layer(batch).sum()
optimise(layer, [], [torch.ones(2)], loss_of, 1e-3, Run(0.001, Path("layer.onnx")))
"""


def test_training_keeps_to_float32_on_a_processor_without_bfloat16(tmp_path):
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "CUDA_VISIBLE_DEVICES": ""}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, text=True)
    assert printed == "torch.float32\n"
