"""Three LSTM layers of 400 cells, a soft window over the text, and a mixture over the pen's next move."""

import torch
from torch import Tensor, nn

from ownhand.engines.neural.mixture import output_size
from ownhand.engines.neural.tokens import CODES
from ownhand.training.weights import Signature

CELLS, LAYERS = 400, 3
WINDOWS = 10  # Gaussians in the window
_INPUTS = {
    "pen": torch.zeros(2, 3),
    "text": torch.zeros(2, 9, dtype=torch.long),
    "window": torch.zeros(2, CODES),
    "places": torch.zeros(2, WINDOWS),
    "state": torch.zeros(2, 2 * LAYERS, CELLS),
}
_OUTPUTS = ["mixture", "next_window", "next_places", "next_state", "centre"]
SIGNATURE = Signature(_INPUTS, _OUTPUTS, {name: [0] for name in [*_INPUTS, *_OUTPUTS]} | {"text": [0, 1]})


class Graves(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.LSTMCell(3 + CODES, CELLS)
        self.window = nn.Linear(CELLS, 3 * WINDOWS)
        self.upper = nn.ModuleList(nn.LSTM(3 + CODES + CELLS, CELLS) for _ in range(LAYERS - 1))
        self.head = nn.Linear(LAYERS * CELLS, output_size(2))
        self.window.bias.data = torch.tensor([-2.3, 0, -2.5]).repeat_interleave(WINDOWS)  # a twelfth of a letter a step

    def _attend(self, hidden: Tensor, letters: Tensor, places: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Eqs. 46 to 51: the window over the one-hot `letters`, the places of its Gaussians, and their weights."""
        weights, precisions, advances = self.window(hidden).exp().split(WINDOWS, -1)
        places = places + advances
        offsets = places[..., None] - torch.arange(letters.shape[1], device=letters.device)
        attention = weights[:, None] @ (-precisions[..., None] * offsets * offsets).exp()
        return (attention @ letters)[:, 0], places, weights

    def forward(self, pen: Tensor, text: Tensor, window: Tensor, places: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        """One step. `state` holds each layer's hidden values and then its cells. Beyond its end, `text` is -1."""
        states = state.unbind(1)
        hidden, cells = self.first(torch.cat([pen, window], -1), states[:2])
        window, places, weights = self._attend(hidden, _one_hot(text), places)
        next_states = [hidden, cells]
        for layer, old_hidden, old_cells in zip(self.upper, states[2::2], states[3::2]):
            inputs = torch.cat([pen, window, hidden], -1)[None]
            _, (hidden, cells) = layer(inputs, (old_hidden[None], old_cells[None]))
            hidden, cells = hidden[0], cells[0]
            next_states += [hidden, cells]
        mixture = self.head(torch.cat(next_states[::2], -1))
        return mixture, window, places, torch.stack(next_states, 1), _centre(places, weights)

    def teacher_forced(self, pens: Tensor, text: Tensor) -> tuple[Tensor, Tensor]:
        """The mixtures and window centres for known moves (steps, lines, 3). Only the first layer needs a loop."""
        letters = _one_hot(text)
        window = letters[:, 0]
        places = torch.zeros(len(text), WINDOWS, device=text.device)
        state, steps = None, []
        for pen in pens:
            state = self.first(torch.cat([pen, window], -1), state)
            window, places, weights = self._attend(state[0], letters, places)
            steps.append((state[0], window, places, weights))
        hidden, windows, all_places, all_weights = map(torch.stack, zip(*steps))
        layers = [hidden]
        for layer in self.upper:
            layers.append(layer(torch.cat([pens, windows, layers[-1]], -1))[0])
        return self.head(torch.cat(layers, -1)), _centre(all_places, all_weights)


def _one_hot(text: Tensor) -> Tensor:
    return (text[..., None] == torch.arange(CODES, device=text.device)).float()


def _centre(places: Tensor, weights: Tensor) -> Tensor:
    return (places * weights).sum(-1) / (weights.sum(-1) + 1e-6)
