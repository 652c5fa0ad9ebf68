"""Warping a writer's letters into those of a writer who never was. Lengths are in x-heights."""

import torch
from torch import Tensor

from ownhand.engines.neural.tokens import CODES, WORD_EDGE, PenState

_PARAMETERS = 8  # of one warp
_MOST_STRENGTH = 1.3  # each hand's warps are scaled by a random factor up to this


def random_warps(hands: int, device: str) -> Tensor:
    """(hands, CODES, _PARAMETERS). Each character has a warp, and the one at WORD_EDGE is for the whole hand."""
    strength = _MOST_STRENGTH * torch.rand(hands, 1, 1, device=device)
    return torch.randn(hands, CODES, _PARAMETERS, device=device).clamp(-2, 2) * strength


def warp(rows: Tensor, codes: Tensor, warps: Tensor) -> Tensor:
    """Letters (hands, letters, ROWS, 3), warped by their hand's warp and their character's.

    Only the references can tell the network a character's warp, so it has to learn to copy them.
    """
    character = codes[..., 1:2].expand(-1, -1, _PARAMETERS)
    of_letter = warps.gather(1, character)[:, :, None].unbind(-1)
    of_hand = warps[:, WORD_EDGE, None, None].unbind(-1)
    x, y, states = rows.unbind(-1)

    shear = 0.05 * (of_hand[0] + of_letter[0]) * y
    letter_bow = 0.035 * (of_letter[1] * (2.5 * y).sin() + of_letter[2] * (2.5 * y).cos())
    hand_bow = 0.025 * (of_hand[1] * (3 * y).sin() + of_hand[2] * (3 * y).cos())
    sideways = shear + letter_bow + hand_bow
    width = (0.12 * of_hand[3] + 0.07 * of_letter[3]).exp()
    x = x * width + sideways - sideways[..., :1]  # a letter's x still counts from its first row

    ascender = (0.17 * of_hand[4] + 0.09 * of_letter[4]).exp()
    descender = (0.17 * of_hand[5] + 0.09 * of_letter[5]).exp()
    y = y.clamp(-1, 0) + (y + 1).clamp(max=0) * ascender + y.clamp(min=0) * descender
    ripple = 0.03 * (of_letter[6] * (2 * x).sin() + of_letter[7] * (1 - (2 * x).cos())) * y.cos()
    y = y * (0.05 * of_hand[6]).exp() + ripple

    starts_lifted = states[..., :1] == PenState.END  # a lifted pen waits at a fixed height, which is not warped
    first_y = torch.where(starts_lifted, rows[..., :1, 1], y[..., :1])
    return torch.stack([x, torch.cat([first_y, y[..., 1:]], -1), states], -1)
