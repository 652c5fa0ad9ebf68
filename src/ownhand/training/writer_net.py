"""The neural writer, in three parts that run once for a hand, once for a letter and once for a knot."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ownhand.engines.neural.mixture import width_for
from ownhand.engines.neural.tokens import CODES, PenState

WIDTH = 192  # of a reference and of a plan
CELLS, LAYERS = 320, 2
_HEADS = 6
_STAGES = 6  # of a letter, from its first knot to its last, that a reference describes apart
_DROPOUT = 0.1


def _features(at: Tensor, move: Tensor, mark: Tensor) -> Tensor:
    """21 numbers for a pen that has made `move` to come to `at`."""
    waves = torch.cat([3 * at, 7 * at], -1)
    heading = move / (move.square().sum(-1, keepdim=True) + 1e-3).sqrt()
    marks = (mark[..., None] == torch.arange(len(PenState), device=mark.device)).float()
    return torch.cat([at, 2 * move, heading, waves.sin(), waves.cos(), marks, (4 * move).tanh()], -1)


class _Context(nn.Module):
    """A letter among its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Embedding(4 * CODES, WIDTH)
        nn.init.normal_(self.table.weight, std=0.3)

    def forward(self, codes: Tensor) -> Tensor:
        return self.table(codes + CODES * torch.arange(4, device=codes.device)).sum(-2)


class Study(nn.Module):
    """Describes each of the writer's own letters."""

    def __init__(self) -> None:
        super().__init__()
        self.knots = nn.Sequential(nn.Linear(2 * 21, 96), nn.GELU(), nn.Linear(96, 80), nn.GELU())
        self.shape, self.context = nn.Linear(80 * _STAGES + 1, WIDTH), _Context()
        self.mix = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, rows: Tensor, codes: Tensor) -> Tensor:
        """(hands, letters, WIDTH) for the `rows` and `codes` of `LetterTokens`."""
        used = (rows[..., 1:, 2] >= 0).float()
        moves = rows[..., 1:, :2] - rows[..., :-1, :2]
        ends = [_features(part[..., :2], moves, part[..., 2]) for part in (rows[..., :-1, :], rows[..., 1:, :])]
        count = used.sum(-1, keepdim=True)
        stage = (used.cumsum(-1) - 0.5) / count * _STAGES - 0.5
        near = (1 - (stage[..., None, :] - torch.arange(_STAGES, device=rows.device)[:, None]).abs()).relu()
        near = near * used[..., None, :]
        stages = near / (near.sum(-1, keepdim=True) + 0.3) @ self.knots(torch.cat(ends, -1))
        letters = self.shape(torch.cat([3 * stages.flatten(-2), count / 10], -1)) + self.context(codes)
        return self.norm(letters + self.mix(letters))


class _Look(nn.Module):
    """Attention to the references, each head with its own liking for the same letter and the same neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.pairs, self.gathered = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.liking = nn.Parameter(torch.tensor([[0.5], [2.0], [0.5], [0.0]]) * torch.linspace(1.5, 0, _HEADS))
        self.mix = nn.Sequential(
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 2 * WIDTH),
            nn.GELU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(2 * WIDTH, WIDTH),
        )

    def forward(self, plans: Tensor, memory: Tensor, alike: Tensor, seen: Tensor) -> Tensor:
        query, key, value = (
            part.reshape(part.shape[0], -1, _HEADS, WIDTH // _HEADS).transpose(1, 2)
            for part in (self.query(plans), *self.pairs(memory).split(WIDTH, -1))
        )
        bias = (3 * self.liking.T @ alike.flatten(2)).reshape(alike.shape[0], _HEADS, *alike.shape[2:])
        found = functional.scaled_dot_product_attention(query, key, value, bias + 1e4 * (seen[:, None, None] - 1))
        plans = plans + self.gathered(found.transpose(1, 2).flatten(2))
        return plans + self.mix(plans)


class Plan(nn.Module):
    """Decides how this writer would form each letter of a text."""

    def __init__(self) -> None:
        super().__init__()
        self.context, self.clarity = _Context(), nn.Linear(1, WIDTH)
        self.hand = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.looks, self.norm = nn.ModuleList([_Look(), _Look()]), nn.LayerNorm(WIDTH)

    def forward(self, codes: Tensor, clarity: Tensor, memory: Tensor, known: Tensor, seen: Tensor) -> Tensor:
        """(hands, letters, WIDTH). `known` has the codes of `memory`, and `seen` is 0 for a reference that is hidden.

        `clarity` runs from 0 for a writer's worst letter to 1 for their best.
        """
        hand = self.hand(seen[:, None] @ memory / (seen.sum(1)[:, None, None] + 1))
        plans = self.context(codes) + self.clarity(2 * clarity[..., None] - 1) + hand
        alike = (codes.transpose(1, 2)[..., None] == known.transpose(1, 2)[:, :, None]).float()
        for look in self.looks:
            plans = look(plans, memory, alike, seen)
        return self.norm(plans)


class Pen(nn.Module):
    """Graves's LSTM and mixture. In place of his window, it is given the plan of the letter that it is in."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = nn.LSTM(22 + WIDTH, CELLS, LAYERS, dropout=_DROPOUT)
        self.head = nn.Sequential(
            nn.Linear(CELLS + 22 + WIDTH, 256), nn.GELU(), nn.Linear(256, width_for(len(PenState)))
        )

    def forward(self, pen: Tensor, plans: Tensor, hidden: Tensor, cells: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`pen` (steps, words, 6) is its place, its last move, its mark, and whether a join is being held."""
        inputs = torch.cat([_features(pen[..., :2], pen[..., 2:4], pen[..., 4]), pen[..., 5:], plans], -1)
        outputs, (hidden, cells) = self.cells(inputs, (hidden, cells))
        return self.head(torch.cat([outputs, inputs], -1)), hidden, cells


class Writer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.study, self.plan, self.pen = Study(), Plan(), Pen()
