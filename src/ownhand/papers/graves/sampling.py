"""Writing with Graves's network, batched through ONNX Runtime, with his biased and primed sampling."""

import numpy as np
from onnxruntime import InferenceSession

from ownhand.engines.neural.mixture import sample_move
from ownhand.engines.neural.tokens import CODES
from ownhand.engines.words import POINT_SPACING
from ownhand.ink import Array, Ink
from ownhand.ink.knots import through
from ownhand.papers.graves.examples import Example, text_codes
from ownhand.papers.graves.network import CELLS, LAYERS, WINDOWS

_PATIENCE = 22  # knots for each character, after which a line that has lost its place is stopped
_END_MARGIN = 1.6  # characters before the end of its text, from which a lift ends a line
_LEAST_KNOTS = 2


def write(
    network: InferenceSession,
    texts: list[str],
    rng: np.random.Generator,
    bias: float = 1.0,
    primer: Example | None = None,
) -> list[Ink]:
    """One line for each text. With a `primer`, the pen is led through that real line, and goes on in its style."""
    primer = primer or Example(np.zeros(0, np.int64), np.zeros((0, 3), np.float32), np.zeros(0))
    codes = [np.r_[primer.text, text_codes(text)] for text in texts]
    lengths = np.array([len(row) for row in codes])
    padded = np.stack([np.pad(row, (0, lengths.max() - len(row)), constant_values=-1) for row in codes])
    inputs = {
        "pen": np.zeros((len(texts), 3), np.float32),
        "text": padded,
        "window": np.eye(CODES, dtype=np.float32)[padded[:, 0]],
        "places": np.zeros((len(texts), WINDOWS), np.float32),
        "state": np.zeros((len(texts), 2 * LAYERS, CELLS), np.float32),
    }

    def advance() -> tuple[Array, Array]:
        mixture, inputs["window"], inputs["places"], inputs["state"], centres = network.run(None, inputs)
        return mixture, centres

    for move in primer.pen:
        advance()
        inputs["pen"] = np.tile(move, (len(texts), 1))

    unfinished = np.arange(len(texts))
    moves: list[list[Array]] = [[] for _ in texts]
    for step in range(_PATIENCE * (lengths.max() - len(primer.text))):
        mixture, centres = advance()
        has_lifted = inputs["pen"][:, 2] > 0
        goes_on = (centres < lengths[unfinished] - _END_MARGIN * has_lifted) | (step < _LEAST_KNOTS)
        inputs["pen"] = np.column_stack(sample_move(mixture, rng, bias, bias)).astype(np.float32)
        inputs = {name: values[goes_on] for name, values in inputs.items()}
        unfinished = unfinished[goes_on]
        if not len(unfinished):
            break
        for line, move in zip(unfinished.tolist(), inputs["pen"]):
            moves[line].append(move)
    return [_ink_of(np.array(line)) for line in moves]


def _ink_of(moves: Array) -> Ink:
    ends = np.union1d(np.flatnonzero(moves[:, 2]) + 1, [len(moves)])
    return through(Ink(moves[:, :2].cumsum(0), ends), POINT_SPACING)
