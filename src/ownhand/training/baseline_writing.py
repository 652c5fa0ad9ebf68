"""Writing with the baseline network, batched through ONNX Runtime, with Graves's biased and primed sampling."""

import numpy as np
from onnxruntime import InferenceSession

from ownhand.engines.neural.mixture import drawn
from ownhand.engines.neural.tokens import CODES
from ownhand.engines.words import STEP
from ownhand.ink import Array, Ink
from ownhand.ink.knots import through
from ownhand.training.baseline import CELLS, WINDOWS, Line, text_codes

_PATIENCE = 22  # knots for each character, after which a line that has lost its place is stopped


def write(
    network: InferenceSession, texts: list[str], rng: np.random.Generator, bias: float = 1.0, primer: Line | None = None
) -> list[Ink]:
    """One line for each text. With a `primer`, the pen is led through that real line, and goes on in its style."""
    led, before = (primer.pen, primer.text) if primer else (np.zeros((0, 3), np.float32), np.zeros(0, np.int64))
    codes = [np.r_[before, text_codes(text)] for text in texts]
    lengths = np.array([len(own) for own in codes])
    text = np.stack([np.pad(own, (0, lengths.max() - len(own)), constant_values=-1) for own in codes])
    pen, window = np.zeros((len(texts), 3), np.float32), np.eye(CODES, dtype=np.float32)[text[:, 0]]
    places, state = np.zeros((len(texts), WINDOWS), np.float32), np.zeros((len(texts), 6, CELLS), np.float32)
    going, lines = np.arange(len(texts)), [list[Array]() for _ in texts]
    for step in range(len(led) + _PATIENCE * (lengths.max() - len(before))):
        inputs = {"pen": pen, "text": text, "window": window, "places": places, "state": state}
        outputs, window, places, state, centres = network.run(None, inputs)
        if step < len(led):
            pen = np.tile(led[step], (len(pen), 1))
            continue
        last, pen = pen, np.column_stack(drawn(outputs, rng, bias, bias)).astype(np.float32)
        more = (centres < lengths[going] - np.where(last[:, 2], 1.6, 0)) | (step < len(led) + 2)
        going, pen, text, window, places, state = (own[more] for own in (going, pen, text, window, places, state))
        for line, move in zip(going.tolist(), pen):
            lines[line].append(move)
        if not len(going):
            break
    moves = [np.array(line) for line in lines]
    ends = [np.union1d(np.flatnonzero(own[:, 2]) + 1, [len(own)]) for own in moves]
    return [through(Ink(own[:, :2].cumsum(0), own_ends), STEP) for own, own_ends in zip(moves, ends)]
