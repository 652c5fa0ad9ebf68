"""Batches for the neural writer: some of a person's letters, and words from their other lines, warped alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy.stats import rankdata
from torch import Tensor

from ownhand.engines.neural.tokens import CODES, EDGE, PADDING, LetterTokens, PenState, codes_of
from ownhand.ink import Array
from ownhand.letters.line import LEAST_CONFIDENCE
from ownhand.scripts import LATIN
from ownhand.training.loop import DEVICE
from ownhand.training.writer_lessons import SINGLES, Lesson

SHARES = {
    "iam_ondb": 0.29,
    "imadoc": 0.06,
    "unipen_words": 0.24,
    "iam": 0.17,
    "copiste": 0.12,
    "gnhk": 0.02,
    SINGLES: 0.1,
}
# Hands in a batch, and groups of words of about one length. Padding costs a CPU much, and a GPU nothing.
HANDS, GROUPS = (96, 1) if DEVICE == "cuda" else (10, 3)
WORDS, LETTERS, STEPS = 10, 10, 104  # of each hand; then of each word, whose rest is left off
REFERENCES = 256
_GUESTS = 0.07  # of hands, which must write numbers and codes that they never showed: another writer's


@dataclass(frozen=True)
class Batch:
    """References (hands, REFERENCES, ...) and the letters to write (hands, WORDS * LETTERS, ...)."""

    references: Tensor
    known: Tensor
    seen: Tensor
    rows: Tensor
    codes: Tensor
    clarity: Tensor
    weight: Tensor


def _clarity(tracks: LetterTokens) -> Array:
    """Each letter's rank by belief among the writer's own. Joins lower belief, so like is ranked with like."""
    ends = (tracks.rows[:, 0, 2] == PenState.JOIN) + 2 * np.isin(
        tracks.rows[:, 1:, 2], [PenState.HOLD, PenState.JOIN]
    ).any(1)
    ranks = np.zeros(len(ends), np.float32)
    for kind in np.unique(ends):
        ranks[ends == kind] = rankdata(tracks.belief[ends == kind]) / ((ends == kind).sum() + 1)
    return ranks


def _warped(rows: Tensor, codes: Tensor, habits: Tensor) -> Tensor:
    """Letters (hands, n, ROWS, 3) of a writer who never was. `habits` (hands, CODES, 12) is standard normal.

    Each character is also warped in its own way, which only the references can tell.
    """
    own = habits.gather(1, codes[..., 1:2].expand(-1, -1, 12))[:, :, None].unbind(-1)
    common = habits[:, EDGE, None, None].unbind(-1)
    x, y, marks = rows.unbind(-1)
    sway = 0.05 * (common[0] + own[0]) * y + 0.035 * (own[1] * (2.5 * y).sin() + own[2] * (2.5 * y).cos())
    sway = sway + 0.025 * (common[1] * (3 * y).sin() + common[2] * (3 * y).cos())
    x = x * (0.12 * common[3] + 0.07 * own[3]).exp() + sway - sway[..., :1]
    rise, fall = ((0.17 * common[at] + 0.09 * own[at]).exp() for at in (4, 5))
    y = y.clamp(-1, 0) + (y + 1).clamp(max=0) * rise + y.clamp(min=0) * fall
    y = y * (0.05 * common[6]).exp() + 0.03 * (own[6] * (2 * x).sin() + own[7] * (1 - (2 * x).cos())) * y.cos()
    return torch.stack(
        [x, torch.where(marks == PenState.DONE, torch.cat([rows[..., :1, 1], y[..., 1:]], -1), y), marks], -1
    )


def batches(lessons: list[Lesson]) -> Iterator[Batch]:
    """Everything is drawn on the device, which would otherwise wait for it."""
    lessons = [lesson for lesson in lessons if len(lesson.lines) > 60]
    every = LetterTokens.chain([lesson.tracks for lesson in lessons])
    sizes, sources = np.array([len(own.lines) for own in lessons]), np.array([own.source for own in lessons])
    odds = np.sqrt(sizes)
    for name in np.unique(sources):
        odds[sources == name] *= SHARES.get(name, 0.3) / odds[sources == name].sum()
    rarity = np.minimum((np.bincount(every.codes[:, 1], minlength=CODES) / len(every.codes) * 40 + 1e-3) ** -0.2, 2.5)
    rows, codes, weight, clarity, lines, letters_from, words, odds_of, singles, small = (
        torch.as_tensor(part, device=DEVICE)
        for part in (
            every.rows,
            every.codes.astype(np.int64),
            ((every.belief > LEAST_CONFIDENCE) * rarity[every.codes[:, 1]]).astype(np.float32),
            np.concatenate([_clarity(own.tracks) for own in lessons]),
            np.concatenate([own.lines + start for own, start in zip(lessons, np.cumsum(sizes) - sizes)]),
            np.r_[0, np.cumsum(sizes)],
            np.r_[np.flatnonzero(every.codes[:, 0] == EDGE), len(every.codes)],
            odds,
            odds * (sources == SINGLES) + 1e-9,
            np.isin(np.arange(CODES), codes_of([LATIN.small_letters])[:, 1]),
        )
    )
    words_from = torch.searchsorted(words, letters_from)

    def chance(*shape: int) -> Tensor:
        return torch.rand(HANDS, *shape, device=DEVICE)

    def among(bounds: Tensor, who: Tensor, places: Tensor) -> Tensor:
        return bounds[who, None] + places % (bounds[who + 1] - bounds[who])[:, None]

    while True:
        hand, guest = torch.multinomial(odds_of, HANDS, True), chance(1) < _GUESTS
        author = torch.where(guest[:, 0], torch.multinomial(singles, HANDS, True), hand)
        word = among(words_from, author, (chance(1) * 1e6).long() + torch.arange(WORDS, device=DEVICE))
        letter = words[word, None] + torch.arange(LETTERS, device=DEVICE)
        inside, letter = (letter < words[word + 1, None]).flatten(1), letter.clamp(max=len(codes) - 1).flatten(1)
        shown = among(letters_from, hand, (chance(REFERENCES) * 1e6).long())
        hidden = chance(CODES) < 0.6 * chance(1) - 0.2
        hidden |= guest & torch.zeros_like(hidden).scatter(1, codes[letter, 1], True) & ~small
        apart = (lines[shown, None] != lines[words[word]][:, None]).all(-1)
        few = chance(REFERENCES) < (0.05 + 1.6 * chance(1) ** 1.5)  # often no more than one sentence
        seen = apart & few & (weight[shown] > 0) & ~hidden.gather(1, codes[shown, 1])
        habits = torch.randn(HANDS, CODES, 12, device=DEVICE).clamp(-2, 2) * (1.3 * chance(1, 1))
        targets = _warped(rows[letter].float(), codes[letter], habits)
        targets[..., 2] = torch.where(inside[..., None], targets[..., 2], PADDING)
        yield Batch(
            _warped(rows[shown].float(), codes[shown], habits),
            codes[shown],
            seen.float(),
            targets,
            codes[letter],
            clarity[letter],
            weight[letter] * ~(guest & small[codes[letter, 1]]),
        )
