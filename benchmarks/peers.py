"""Ownhand against its peers, in CPU time and in one run."""

import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import onnxruntime
from measuring import command, cost_of, heading, row, seconds_of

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


def _baseline_seconds(text: str) -> float:
    """Untrained weights take as long for a step as trained ones, so they are run for as many steps as those need."""
    Path("baseline.onnx").write_bytes(export(Graves(), SIGNATURE))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network, lines, steps = onnxruntime.InferenceSession("baseline.onnx", options), textwrap.wrap(text, 60), 0

    class Counted:
        def run(self, names, inputs):
            nonlocal steps
            steps += len(inputs["pen"])
            return network.run(names, inputs)

    seconds = seconds_of(lambda: sampling.write(Counted(), lines, np.random.default_rng(0)), 1, time.process_time)
    return seconds / steps * _KNOTS * len(text)


def peers() -> None:
    heading("ten pages", "CPU-seconds", "characters a CPU-second", "times the peer's speed")
    text = Path("10.txt").read_text()
    theirs = _baseline_seconds(text)
    row("the baseline network, batched, without start-up or saving", theirs, len(text) / theirs, "")
    for engine in ("auto", "spline", "neural"):
        ours = command(f"write --file 10.txt --hand me.hand --engine {engine} -o out.svg").cpu
        row(f"`write --engine {engine}`, to SVG", ours, len(text) / ours, theirs / ours)
    theirs, ours = cost_of([sys.executable, "-c", _PPOCR, "note10.pdf"]).cpu, command("read note10.pdf").cpu
    row("PP-OCRv6 small, reading", theirs, "", "")
    row("`read`", ours, "", theirs / ours)
