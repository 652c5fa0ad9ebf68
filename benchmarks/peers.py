"""Ownhand against its peers, in CPU time and in one run."""

import statistics
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import onnxruntime
from measuring import command, cost_of, heading, row, seconds_of
from onnxruntime.quantization import quantize_dynamic

from ownhand.papers.graves import sampling
from ownhand.papers.graves.network import SIGNATURE, Graves
from ownhand.training.weights import export

_KNOTS = 9.4  # that the baseline draws for each character of IAM-OnDB, spaces included
_PPOCR = """
import sys, pypdfium2, rapidocr
reader = rapidocr.RapidOCR(params={"Global.log_level": "error"})
for page in pypdfium2.PdfDocument(sys.argv[1]):
    reader(page.render(200 / 72).to_numpy(), use_cls=False, text_score=0)
"""


def _baselines() -> dict[str, str]:
    """The files of Graves's network as it is trained, and with the 8-bit sums that our own networks use."""
    Path("baseline.onnx").write_bytes(export(Graves(), SIGNATURE))
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = "folded.onnx"
    onnxruntime.InferenceSession("baseline.onnx", options)
    quantize_dynamic("folded.onnx", "8-bit.onnx", ["MatMul", "LSTM"], reduce_range=True)
    return {"the baseline network, batched, without start-up or saving": "baseline.onnx", "in 8 bits": "8-bit.onnx"}


def _baseline_seconds(file: str, text: str) -> float:
    """Untrained weights take as long for a step as trained ones, so they are run for as many steps as those need."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network, lines, steps = onnxruntime.InferenceSession(file, options), textwrap.wrap(text, 60), 0

    class Counted:
        def run(self, names, inputs):
            nonlocal steps
            steps += len(inputs["pen"])
            return network.run(names, inputs)

    seconds = seconds_of(lambda: sampling.write(Counted(), lines, np.random.default_rng(0)), 1, time.process_time)
    return seconds / steps * _KNOTS * len(text)


def writing_peers() -> None:
    text = Path("10.txt").read_text()
    baselines = {what: _baseline_seconds(file, text) for what, file in _baselines().items()}
    theirs = next(iter(baselines.values()))
    for what, seconds in baselines.items():
        row(what, seconds, len(text) / seconds, theirs / seconds)
    for source, hand in ("a pen", "me.hand"), ("a photo", "photo.hand"):
        ours = statistics.median(command(f"write --file 10.txt --hand {hand} -o out.pdf").cpu for _ in range(3))
        row(f"`write` to PDF, in a hand from {source}", ours, len(text) / ours, theirs / ours)


def peers() -> None:
    heading("ten pages", "CPU-seconds", "characters a CPU-second", "times the peer's speed")
    writing_peers()
    theirs, ours = cost_of([sys.executable, "-c", _PPOCR, "note10.pdf"]).cpu, command("read note10.pdf").cpu
    row("PP-OCRv6 small, reading", theirs, "", "")
    row("`read`", ours, "", theirs / ours)
