"""The neural engine."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ownhand.engines.neural.decoding import write_knots
from ownhand.engines.neural.finishing import finish_words
from ownhand.engines.neural.model import NeuralModel
from ownhand.engines.neural.tokens import LetterTokens, best_references, codes_of, tokens_of
from ownhand.engines.spline.engine import SplineEngine
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.words import WordOptions, WrittenWord, in_a_row
from ownhand.letters.extraction import Letter, letters_in
from ownhand.letters.measuring import MeasuredLines
from ownhand.progress import Progress
from ownhand.scripts import LATIN

_BATCH = 384  # words at a time
_GAP_AROUND_SIGNS = 0.36  # x-heights, at least
_KNOWN = re.escape(LATIN.common + "’”" + LATIN.accented)
_PARTS = re.compile(f"([{_KNOWN}]{{1,24}})|[^{_KNOWN}]+")  # a longer word is rare, and would hold up its batch
_SENTENCE = (
    "The quick brown fox jumps over the lazy dog, and Five or Six big jet planes zoomed away at 10:45 on 23 May 1986."
)


class _Part(NamedTuple):
    """A stretch of a word, and whether the network knows its characters."""

    text: str
    is_known: bool


@dataclass(frozen=True)
class NeuralEngine:
    """Shows a network the writer's letters, and has it write afresh in their manner.

    The corpora hardly show accents and rare signs inside words, so those come from the same hand's spline `forms`.
    """

    forms: SplineModel

    def fit(self, lines: MeasuredLines, progress: Progress | None = None) -> NeuralModel:
        """The network is shown only letters that were kept as forms."""
        kept = {(form.line, form.letter) for form in self.forms.forms if form.own}

        def vetted(letter: Letter) -> Letter:
            return letter if letter.place in kept else replace(letter, confidence=0)

        tokens = [tokens_of([*map(vetted, letters)], line.text) for letters, line in zip(lines.letters, lines.lines)]
        references = best_references(LetterTokens.chain(tokens))
        return NeuralModel(references) if len(references) else self.fit_to_forms()

    def fit_to_forms(self) -> NeuralModel:
        """For a hand with no letters to show, the network is shown a sentence that is written with its forms."""
        words = _SENTENCE.split()
        written = SplineEngine().write(self.forms, words, WordOptions(np.random.default_rng(0)))
        return NeuralModel(tokens_of_words(words, written))

    def write(self, model: NeuralModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
        parts_of_words = [_parts_of(word) for word in words]
        parts = [part for word in parts_of_words for part in word]
        by_network = iter(self._write_known(model, [part.text for part in parts if part.is_known], options))
        by_forms = iter(SplineEngine().write(self.forms, [part.text for part in parts if not part.is_known], options))

        gap = max(self.forms.metrics.letter_gap, _GAP_AROUND_SIGNS) * options.letter_spacing
        written = []
        for word in parts_of_words:
            inks = [next(by_network if part.is_known else by_forms) for part in word]
            written.append(in_a_row(inks, [len(part.text) for part in word], gap))
        return written

    def _write_known(self, model: NeuralModel, texts: list[str], options: WordOptions) -> list[WrittenWord]:
        """Texts of about one length share a batch, so that they end together."""
        by_length = np.argsort([len(text) for text in texts], kind="stable").tolist()
        written: dict[int, WrittenWord] = {}
        for start in range(0, len(texts), _BATCH):
            indices = by_length[start : start + _BATCH]
            batch = [texts[index] for index in indices]
            knots = write_knots(model.references, codes_of(batch), options)
            written.update(zip(indices, finish_words(knots, batch, self.forms, options)))
        return [written[index] for index in range(len(texts))]


def _parts_of(word: str) -> list[_Part]:
    """A letter that the network lacks, such as `ı` or `ß`, sends its whole word to the forms, lest gaps split it."""
    parts = [_Part(match[0], bool(match[1])) for match in _PARTS.finditer(word)]
    lacks_a_letter = any(char.isalpha() for part in parts if not part.is_known for char in part.text)
    return [_Part(word, False)] if lacks_a_letter else parts


def tokens_of_words(words: list[str], written: list[WrittenWord]) -> LetterTokens:
    """Our own writing, as references."""
    letters = [letters_in(ink.ink, word, np.ones(len(word)))[0] for word, ink in zip(words, written)]
    return LetterTokens.chain([*map(tokens_of, letters, words)])
