"""Lines that the neural writer writes in hands that no one has."""

import numpy as np

from ownhand.corpora.parallel import map_on_all_cores
from ownhand.engines.neural.model import NeuralModel
from ownhand.engines.neural.tokens import CODES, MOST_REFERENCES, LetterTokens
from ownhand.engines.words import WordOptions, in_a_row
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.ink.geometry import lean, level
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.training.recogniser.texts import random_text

SYNTHETIC = Origin(Medium.PEN, "synthetic")
_LINES_EACH = 24  # in one made-up hand


def synthetic_lines(writers: list[LetterTokens], count: int, seed: int) -> list[LabelledLine]:
    """About `count` levelled lines."""
    rng = np.random.default_rng(seed)
    hands = [(_blend(writers, rng), int(rng.integers(2**63))) for _ in range(count // _LINES_EACH + 1)]
    return [line for lines in map_on_all_cores(_write_lines, hands, batch=4) for line in lines]


def _blend(writers: list[LetterTokens], rng: np.random.Generator) -> LetterTokens:
    """References with some characters from one writer, and the rest from another."""
    first, second = (writers[index] for index in rng.integers(len(writers), size=2))
    swapped = rng.random(CODES) < rng.uniform(-0.3, 0.5)
    both = LetterTokens.chain([first.only(~swapped[first.codes[:, 1]]), second.only(swapped[second.codes[:, 1]])])
    both = both if both.is_sure.any() else first
    return both.only(rng.permutation(np.flatnonzero(both.confidence > 0))[: MOST_REFERENCES // 3])


def _write_lines(hand: tuple[LetterTokens, int]) -> list[LabelledLine]:
    references, seed = hand
    rng = np.random.default_rng(seed)
    plain = Hand.load(DEFAULT)
    texts = [random_text(rng) for _ in range(_LINES_EACH)]
    rows = [text.split() for text in texts if set(text) <= set(plain.characters + " ")]
    options = WordOptions(rng, neatness=rng.uniform(0, 0.4))
    every_word = [word for row in rows for word in row]
    written = iter(plain.model.neural_engine.write(NeuralModel(references), every_word, options))
    slant = rng.normal(0.08, 0.17)
    word_gap = rng.uniform(0.9, 2.2)  # x-heights
    lines = []
    for words in rows:
        ink = in_a_row([next(written) for _ in words], [len(word) for word in words], word_gap).ink
        lines.append(LabelledLine(" ".join(words), SYNTHETIC, level(ink.at(lean(ink.points, slant)))))
    return lines
