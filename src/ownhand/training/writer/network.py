"""The neural writer's network, in three parts that run once for a hand, once for a letter and once for a knot."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.engines.neural.mixture import output_size
from ownhand.engines.neural.tokens import CODES, ROWS, PenState
from ownhand.training.weights import Signature

WIDTH = 192  # of a reference's embedding, and of a plan
CELLS, LAYERS = 320, 2  # of the decoder's LSTM
_HEADS = 6
_SEGMENTS = 6  # of a letter, from its first knot to its last, that the encoder describes apart
_PEN_FEATURES = 21
_CONTEXT = 4  # codes for each letter: the one before, itself, and the two after
_DROPOUT = 0.1


def _pen_features(position: Tensor, move: Tensor, state: Tensor) -> Tensor:
    """_PEN_FEATURES numbers for a pen that has made `move` to come to `position`. Lengths are in x-heights."""
    phases = torch.cat([3 * position, 7 * position], -1)  # Fourier features, of about two and one x-heights a period
    heading = move / (move.square().sum(-1, keepdim=True) + 1e-3).sqrt()
    one_hot_state = (state[..., None] == torch.arange(len(PenState), device=state.device)).float()
    small_move = (4 * move).tanh()
    return torch.cat([position, 2 * move, heading, phases.sin(), phases.cos(), one_hot_state, small_move], -1)


class _ContextEmbedding(nn.Module):
    """A letter among its neighbours: the sum of an embedding for each of their codes in its place."""

    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Embedding(_CONTEXT * CODES, WIDTH)
        nn.init.normal_(self.table.weight, std=0.3)

    def forward(self, codes: Tensor) -> Tensor:
        return self.table(codes + CODES * torch.arange(_CONTEXT, device=codes.device)).sum(-2)


class StyleEncoder(nn.Module):
    """Embeds each of the writer's reference letters."""

    def __init__(self) -> None:
        super().__init__()
        self.step_mlp = nn.Sequential(nn.Linear(2 * _PEN_FEATURES, 96), nn.GELU(), nn.Linear(96, 80), nn.GELU())
        self.shape = nn.Linear(80 * _SEGMENTS + 1, WIDTH)
        self.context = _ContextEmbedding()
        self.mlp = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, rows: Tensor, codes: Tensor) -> Tensor:
        """(hands, letters, WIDTH) for the `rows` and `codes` of `LetterTokens`."""
        starts, ends = rows[..., :-1, :], rows[..., 1:, :]
        moves = ends[..., :2] - starts[..., :2]
        features = [_pen_features(side[..., :2], moves, side[..., 2]) for side in (starts, ends)]
        steps = self.step_mlp(torch.cat(features, -1))

        # Pool the steps into segments, with triangular weights along the letter.
        used = (ends[..., 2] >= 0).float()
        count = used.sum(-1, keepdim=True)
        place = (used.cumsum(-1) - 0.5) / count * _SEGMENTS - 0.5
        segments = torch.arange(_SEGMENTS, device=rows.device)[:, None]
        weights = (1 - (place[..., None, :] - segments).abs()).relu() * used[..., None, :]
        pooled = weights / (weights.sum(-1, keepdim=True) + 0.3) @ steps

        letters = self.shape(torch.cat([3 * pooled.flatten(-2), count / 10], -1)) + self.context(codes)
        return self.norm(letters + self.mlp(letters))


class _CrossAttention(nn.Module):
    """Attention to the references. Each head has a learned bias toward the same letter and the same neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.key_value = nn.Linear(WIDTH, 2 * WIDTH)
        self.output = nn.Linear(WIDTH, WIDTH)
        self.match_bias = nn.Parameter(torch.tensor([[0.5], [2.0], [0.5], [0.0]]) * torch.linspace(1.5, 0, _HEADS))
        self.mlp = nn.Sequential(
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 2 * WIDTH),
            nn.GELU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(2 * WIDTH, WIDTH),
        )

    def forward(self, plans: Tensor, memory: Tensor, matches: Tensor, visible: Tensor) -> Tensor:
        """`matches` (hands, _CONTEXT, letters, references) is 1 where a letter and a reference share that code."""
        query, key, value = (
            part.reshape(part.shape[0], -1, _HEADS, WIDTH // _HEADS).transpose(1, 2)
            for part in (self.query(plans), *self.key_value(memory).split(WIDTH, -1))
        )
        bias = 3 * self.match_bias.T @ matches.flatten(2)
        bias = bias.reshape(matches.shape[0], _HEADS, *matches.shape[2:])
        mask = 1e4 * (visible[:, None, None] - 1)
        attended = functional.scaled_dot_product_attention(query, key, value, bias + mask)
        plans = plans + self.output(attended.transpose(1, 2).flatten(2))
        return plans + self.mlp(plans)


class LetterPlanner(nn.Module):
    """Decides how this writer would form each letter of a text."""

    def __init__(self) -> None:
        super().__init__()
        self.context = _ContextEmbedding()
        self.clarity = nn.Linear(1, WIDTH)
        self.style = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.layers = nn.ModuleList([_CrossAttention(), _CrossAttention()])
        self.norm = nn.LayerNorm(WIDTH)

    def forward(
        self, codes: Tensor, clarity: Tensor, memory: Tensor, reference_codes: Tensor, visible: Tensor
    ) -> Tensor:
        """(hands, letters, WIDTH). `memory` is the encoder's output, and `visible` is 0 for a masked reference.

        `clarity` runs from 0 for a writer's worst letter to 1 for their best.
        """
        mean_reference = visible[:, None] @ memory / (visible.sum(1)[:, None, None] + 1)
        style_embedding = self.style(mean_reference)
        plans = self.context(codes) + self.clarity(2 * clarity[..., None] - 1) + style_embedding
        matches = (codes.transpose(1, 2)[..., None] == reference_codes.transpose(1, 2)[:, :, None]).float()
        for layer in self.layers:
            plans = layer(plans, memory, matches, visible)
        return self.norm(plans)


class StrokeDecoder(nn.Module):
    """Graves's LSTM and mixture. In place of his window over the text, it gets the plan of the letter that it is in."""

    def __init__(self) -> None:
        super().__init__()
        inputs = _PEN_FEATURES + 1 + WIDTH
        self.lstm = nn.LSTM(inputs, CELLS, LAYERS, dropout=_DROPOUT)
        self.head = nn.Sequential(nn.Linear(CELLS + inputs, 256), nn.GELU(), nn.Linear(256, output_size(len(PenState))))

    def forward(self, pen: Tensor, plans: Tensor, hidden: Tensor, cells: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`pen` (steps, words, 6) is its position, its last move, its state, and whether a join is being held."""
        inputs = torch.cat([_pen_features(pen[..., :2], pen[..., 2:4], pen[..., 4]), pen[..., 5:], plans], -1)
        outputs, (hidden, cells) = self.lstm(inputs, (hidden, cells))
        return self.head(torch.cat([outputs, inputs], -1)), hidden, cells


class Writer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = StyleEncoder()
        self.planner = LetterPlanner()
        self.decoder = StrokeDecoder()


def _signature(inputs: dict[str, Tensor], outputs: list[str], in_integers: bool = False) -> Signature:
    """Axis 1 counts letters or words in every input and output."""
    return Signature(inputs, outputs, {name: [1] for name in [*inputs, *outputs]}, in_integers)


SIGNATURES = {
    "encoder": _signature(
        {"rows": torch.ones(1, 7, ROWS, 3), "codes": torch.ones(1, 7, _CONTEXT, dtype=torch.long)}, ["memory"]
    ),
    "planner": _signature(
        {
            "codes": torch.ones(1, 5, _CONTEXT, dtype=torch.long),
            "clarity": torch.ones(1, 5),
            "memory": torch.zeros(1, 7, WIDTH),
            "reference_codes": torch.ones(1, 7, _CONTEXT, dtype=torch.long),
            "visible": torch.ones(1, 7),
        },
        ["plans"],
    ),
    "decoder": _signature(
        {
            "pen": torch.zeros(1, 3, 6),
            "plans": torch.zeros(1, 3, WIDTH),
            "hidden": torch.zeros(LAYERS, 3, CELLS),
            "cells": torch.zeros(LAYERS, 3, CELLS),
        },
        ["mixture", "next_hidden", "next_cells"],
        in_integers=True,
    ),
}
