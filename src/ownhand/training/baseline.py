"""The synthesis network of Graves, as Shah et al. use it: 3 x 400 LSTM, a soft window over the text, and RMSProp.

It is what the neural writer is measured against. Its weights are not shipped.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ownhand.engines.neural.mixture import width_for
from ownhand.engines.neural.tokens import CODES, codes_of
from ownhand.ink import Array
from ownhand.ink.knots import knots_of
from ownhand.letters.line import LabelledLine
from ownhand.training.loop import DEVICE, Run, optimise
from ownhand.training.mixture import surprise
from ownhand.training.weights import Signature

CELLS, WINDOWS = 400, 10
BATCH = 192 if DEVICE == "cuda" else 8
_LONGEST = 520  # knots in a line
_GUIDANCE = 0.5  # nats for each character by which the window is off the letter that our cuts say is being written
SIGNATURE = Signature(
    {
        "pen": torch.zeros(2, 3),
        "text": torch.zeros(2, 9, dtype=torch.long),
        "window": torch.zeros(2, CODES),
        "places": torch.zeros(2, WINDOWS),
        "state": torch.zeros(2, 6, CELLS),
    },
    ["mixture", "next_window", "next_places", "next_state", "centre"],
    dict.fromkeys(
        ["pen", "window", "places", "state", "mixture", "next_window", "next_places", "next_state", "centre"], 0
    )
    | {"text": (0, 1)},
)


@dataclass(frozen=True, eq=False)
class Line:
    """`pen` (n, 3) has each move and whether it ends a stroke. `places` is the character that it is in, or -1."""

    text: Array
    pen: Array
    places: Array


def text_codes(text: str) -> Array:
    """A space has code 0."""
    return np.concatenate([np.r_[codes_of([word])[:, 1], 0] for word in text.split()]).astype(np.int64)


def line_of(sample: LabelledLine) -> Line:
    """The recorder's stray points are gone already: see `corpus.pen_lines`."""
    knots = knots_of(sample.ink)
    nearest = [np.square(a[:, None] - b).sum(2).argmin(1) for a, b in zip(knots.strokes, sample.ink.strokes)]
    letters = np.asarray(sample.ink.letters)[np.concatenate([*map(np.add, nearest, sample.ink.starts)])]
    text, lifts = text_codes(sample.text), np.isin(np.arange(len(letters)), knots.ends - 1)
    places = np.where(letters < np.maximum.accumulate(letters), -1, np.flatnonzero(text)[letters])  # a late dot
    return Line(text, np.c_[np.diff(knots.points, axis=0, prepend=[[-1, 0]]), lifts].astype(np.float32), places)


class Baseline(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.window = nn.LSTMCell(3 + CODES, CELLS), nn.Linear(CELLS, 3 * WINDOWS)
        self.upper = nn.ModuleList(nn.LSTM(3 + CODES + CELLS, CELLS) for _ in range(2))
        self.head = nn.Linear(3 * CELLS, width_for(2))
        self.window.bias.data = torch.tensor([-2.3, 0, -2.5]).repeat_interleave(WINDOWS)  # a twelfth of a letter a step

    def _looked(self, hidden: Tensor, letters: Tensor, places: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Eqs. 46 to 51: the window, the places of its Gaussians, and their weights."""
        weights, narrowness, advances = self.window(hidden).exp().split(WINDOWS, -1)
        places = places + advances
        apart = places[..., None] - torch.arange(letters.shape[1], device=letters.device)
        return (weights[:, None] @ (-narrowness[..., None] * apart * apart).exp() @ letters)[:, 0], places, weights

    def forward(self, pen: Tensor, text: Tensor, window: Tensor, places: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        """One step. Beyond its end, `text` is -1."""
        states = state.unbind(1)
        after = list(self.first(torch.cat([pen, window], -1), states[:2]))
        window, places, weights = self._looked(after[0], _one_hot(text), places)
        for layer, hidden, cells in zip(self.upper, states[2::2], states[3::2]):
            both = layer(torch.cat([pen, window, after[-2]], -1)[None], (hidden[None], cells[None]))[1]
            after += [part[0] for part in both]
        return self.head(torch.cat(after[::2], -1)), window, places, torch.stack(after, 1), _centre(places, weights)

    def whole(self, pens: Tensor, text: Tensor) -> tuple[Tensor, Tensor]:
        """The mixtures and window centres for known moves (steps, lines, 3). Only the first layer needs a loop."""
        letters, state, steps = _one_hot(text), None, []
        window, places = letters[:, 0], torch.zeros(len(text), WINDOWS, device=DEVICE)
        for pen in pens:
            state = self.first(torch.cat([pen, window], -1), state)
            window, places, weights = self._looked(state[0], letters, places)
            steps.append((state[0], window, places, weights))
        hidden, window, places, weights = map(torch.stack, zip(*steps))
        layers = [hidden]
        for layer in self.upper:
            layers.append(layer(torch.cat([pens, window, layers[-1]], -1))[0])
        return self.head(torch.cat(layers, -1)), _centre(places, weights)


def _one_hot(text: Tensor) -> Tensor:
    return (text[..., None] == torch.arange(CODES, device=text.device)).float()


def _centre(places: Tensor, weights: Tensor) -> Tensor:
    return (places * weights).sum(-1) / (weights.sum(-1) + 1e-6)


def batches(lines: list[Line], rng: np.random.Generator) -> Iterator[list[Line]]:
    lines = [line for line in lines if len(line.pen) < _LONGEST]
    while True:
        order = np.argsort([len(line.pen) + rng.normal(0, 15) for line in lines])
        for start in rng.permutation(range(0, len(order), BATCH)):
            yield [lines[at] for at in order[start : start + BATCH]]


def losses(net: Baseline, batch: list[Line]) -> tuple[Tensor, Tensor]:
    """Nats for each knot, and how far off the window is."""
    pens, text, places = (
        pad_sequence([torch.from_numpy(getattr(line, name)) for line in batch], padding_value=-1).to(DEVICE)
        for name in ("pen", "text", "places")
    )
    used = (pens[..., 2] >= 0).float()
    pens = pens * used[..., None]
    pens[..., :2] *= (0.1 * net.training * torch.randn_like(pens[0, :, :2])).exp()
    outputs, centres = net.whole(functional.pad(pens[:-1], (0, 0, 0, 0, 1, 0)), text.T)
    off = ((centres - places).abs() - 0.5).relu() * (places >= 0)
    return (surprise(outputs, pens[..., :2], pens[..., 2].long()) * used).sum() / used.sum(), off.sum() / used.sum()


def train(lines: list[Line], run: Run) -> None:
    net = Baseline()

    def loss_of(batch: list[Line]) -> Tensor:
        nats, off = losses(net, batch)
        return nats + _GUIDANCE * off

    rmsprop = partial(torch.optim.RMSprop, alpha=0.95, eps=1e-5, momentum=0.9, centered=True)  # eqs. 38 to 41
    optimise(net, [SIGNATURE], batches(lines, np.random.default_rng()), loss_of, 2e-4, run, exact=True, method=rmsprop)
