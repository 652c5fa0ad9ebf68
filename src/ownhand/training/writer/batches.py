"""Batches for the neural writer: some of a person's letters as references, and words from their other lines."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.stats import rankdata
from torch import Tensor

from ownhand.corpora.made_up import corpus as made_up
from ownhand.engines.neural.tokens import CODES, PADDING, WORD_EDGE, LetterTokens, PenState, codes_of
from ownhand.errors import FileError
from ownhand.ink import Array
from ownhand.letters.line import Medium
from ownhand.scripts import LATIN
from ownhand.training.loop import DEVICE
from ownhand.training.sampling import balanced_weights
from ownhand.training.writer.augmentation import random_warps, warp
from ownhand.training.writer.examples import SINGLE_CHARACTERS, Example

HANDS = 96 if DEVICE == "cuda" else 10  # in a batch
WORDS = 10  # of each hand
LETTERS = 10  # of each word, whose rest is left off
_REFERENCES = 256  # of each hand, before some are masked
_LEAST_LETTERS = 60  # of a writer: with fewer there is too little to show and to predict
# Shares of training. Pen ink has the true stroke order, and traced ink is what most users' references are.
_PEN_SHARE, _TRACED_SHARE, _CHARACTERS_SHARE = 0.54, 0.36, 0.1
_MADE_UP_SHARE = 0.07  # in place of pen ink's: it shows a pen's order, but not how people differ
_BORROWING_SHARE = 0.07  # of hands, which must write numbers and codes that they never showed: another writer's
_MOST_RARITY_WEIGHT = 2.5


@dataclass(frozen=True)
class Batch:
    """References (hands, _REFERENCES, ...), and the letters to write (hands, WORDS * LETTERS, ...)."""

    reference_rows: Tensor
    reference_codes: Tensor
    visible: Tensor
    rows: Tensor
    codes: Tensor
    clarity: Tensor
    loss_weights: Tensor


def _clarity(tokens: LetterTokens) -> Array:
    """Each letter's rank by confidence among the writer's. Joins lower confidence, so like is ranked with like."""
    entered = tokens.rows[:, 0, 2] == PenState.JOIN
    left = np.isin(tokens.rows[:, 1:, 2], [PenState.HOLD, PenState.JOIN]).any(1)
    kinds = entered + 2 * left
    ranks = np.zeros(len(tokens), np.float32)
    for kind in np.unique(kinds):
        alike = kinds == kind
        ranks[alike] = rankdata(tokens.confidence[alike]) / (alike.sum() + 1)
    return ranks


def _loss_weights(tokens: LetterTokens) -> Array:
    """0 for a letter that was cut badly, and more for a rare character than for a common one."""
    characters = tokens.codes[:, 1]
    against_usual = 40 * np.bincount(characters, minlength=CODES) / len(characters)  # a usual letter is one in 40
    rarity = np.minimum((against_usual + 1e-3) ** -0.2, _MOST_RARITY_WEIGHT)
    return (tokens.is_sure * rarity[characters]).astype(np.float32)


def _writer_odds(examples: list[Example]) -> Array:
    """A writer who wrote four times as much is drawn twice as often."""

    def share_of(example: Example) -> float:
        if example.origin == SINGLE_CHARACTERS:
            return _CHARACTERS_SHARE
        if example.origin.name == made_up.LINES:
            return _MADE_UP_SHARE
        return _PEN_SHARE if example.origin.medium == Medium.PEN else _TRACED_SHARE

    shares = np.array([share_of(example) for example in examples])
    corpora = np.array([example.origin.name for example in examples])
    sizes = np.sqrt([len(example.tokens) for example in examples])
    odds = np.zeros(len(examples))
    for share in np.unique(shares):
        group = shares == share
        odds[group] = share * balanced_weights(corpora[group].tolist(), sizes[group])
    return odds


def _uniform(*shape: int) -> Tensor:
    """From 0 to 1, for each hand of a batch."""
    return torch.rand(HANDS, *shape, device=DEVICE)


def _within(bounds: Tensor, writers: Tensor, places: Tensor) -> Tensor:
    """`places` (hands, n), wrapped into the range of indices that `bounds` gives each of `writers`."""
    counts = bounds[writers + 1] - bounds[writers]
    return bounds[writers, None] + places % counts[:, None]


class BatchMaker:
    """Holds every writer's letters in one row on the device, which would otherwise wait for its batches."""

    def __init__(self, examples: list[Example]) -> None:
        examples = [example for example in examples if len(example.tokens) > _LEAST_LETTERS]
        if not examples:
            raise FileError(f"no known writer has over {_LEAST_LETTERS} letters; give more, each writer's in a folder")
        tokens = LetterTokens.chain([example.tokens for example in examples])
        letter_bounds = np.cumsum([0, *(len(example.tokens) for example in examples)])
        word_starts = np.r_[np.flatnonzero(tokens.codes[:, 0] == WORD_EDGE), len(tokens)]
        line_ids = [example.line_numbers + first for example, first in zip(examples, letter_bounds)]
        odds = _writer_odds(examples)
        wrote_characters = np.array([example.origin == SINGLE_CHARACTERS for example in examples])

        def on_device(array: Array) -> Tensor:
            return torch.as_tensor(array, device=DEVICE)

        self._rows = on_device(tokens.rows)
        self._codes = on_device(tokens.codes.astype(np.int64))
        self._loss_weights = on_device(_loss_weights(tokens))
        self._clarity = on_device(np.concatenate([_clarity(example.tokens) for example in examples]))
        self._line_ids = on_device(np.concatenate(line_ids))
        self._word_starts = on_device(word_starts)
        self._letter_bounds = on_device(letter_bounds)
        self._word_bounds = on_device(np.searchsorted(word_starts, letter_bounds))
        self._writer_odds = on_device(odds)
        self._lender_odds = on_device(odds * wrote_characters + 1e-9)
        self._is_small_letter = on_device(np.isin(np.arange(CODES), codes_of([LATIN.small_letters])[:, 1]))

    def __call__(self, _: np.random.Generator | None = None) -> Batch:
        """A batch, by PyTorch's own random numbers, which the loop seeds."""
        writers = torch.multinomial(self._writer_odds, HANDS, True)
        borrows = _uniform(1) < _BORROWING_SHARE
        authors = torch.where(borrows[:, 0], torch.multinomial(self._lender_odds, HANDS, True), writers)

        first_word = (_uniform(1) * 1e6).long()
        words = _within(self._word_bounds, authors, first_word + torch.arange(WORDS, device=DEVICE))
        letters = self._word_starts[words, None] + torch.arange(LETTERS, device=DEVICE)
        in_word = (letters < self._word_starts[words + 1, None]).flatten(1)
        letters = letters.clamp(max=len(self._codes) - 1).flatten(1)
        codes = self._codes[letters]

        references = _within(self._letter_bounds, writers, (_uniform(_REFERENCES) * 1e6).long())
        warps = random_warps(HANDS, DEVICE)
        rows = warp(self._rows[letters].float(), codes, warps)
        rows[..., 2] = torch.where(in_word[..., None], rows[..., 2], PADDING)
        borrowed_small_letter = borrows & self._is_small_letter[codes[..., 1]]  # these would teach a stranger's hand
        return Batch(
            reference_rows=warp(self._rows[references].float(), self._codes[references], warps),
            reference_codes=self._codes[references],
            visible=self._visible(references, words, codes, borrows).float(),
            rows=rows,
            codes=codes,
            clarity=self._clarity[letters],
            loss_weights=self._loss_weights[letters] * ~borrowed_small_letter,
        )

    def _visible(self, references: Tensor, words: Tensor, codes: Tensor, borrows: Tensor) -> Tensor:
        """Which references the network may see. A user's sample is often short, and lacks some characters."""
        lacking = _uniform(CODES) < 0.6 * _uniform(1) - 0.2
        to_be_written = torch.zeros_like(lacking).scatter(1, codes[..., 1], True)
        lacking |= borrows & to_be_written & ~self._is_small_letter
        is_shown = ~lacking.gather(1, self._codes[references, 1])

        target_lines = self._line_ids[self._word_starts[words]]
        from_other_line = (self._line_ids[references, None] != target_lines[:, None]).all(-1)
        kept_share = 0.05 + 1.6 * _uniform(1) ** 1.5  # often no more than one sentence
        is_kept = _uniform(_REFERENCES) < kept_share
        return is_shown & from_other_line & is_kept & (self._loss_weights[references] > 0)
