"""Builds the language models from wordfreq, which shares no text with any handwriting corpus."""

import io

import numpy as np
from wordfreq import get_frequency_dict

from ownhand.corpora.corpus import group_by
from ownhand.ink import Array
from ownhand.models.manifest import Credit
from ownhand.reading.lexicon import LANGUAGES, RARITY_STEPS, SYMBOLS, lexicon, symbols_of
from ownhand.training.data import TrainingData
from ownhand.training.recipe import Job, Recipe, Report, Trained

WORDFREQ = Credit("wordfreq", "Robyn Speer", "data CC BY-SA 4.0, which the lexicon files keep")
_WORDS = 90_000  # of each language
_BIGRAM_WEIGHT = 20  # trigrams that the bigram estimate counts as, when the two are mixed


def _spelling_model(words: list[str]) -> Array:
    """The log-probability of each symbol after two others. Each word counts once: unlisted words are like rare ones."""
    trigrams = np.zeros((len(SYMBOLS),) * 3)
    padded = [[0, 0, *symbols_of(word), 0] for word in words]
    seen = np.array([trigram for symbols in padded for trigram in zip(symbols, symbols[1:], symbols[2:])])
    np.add.at(trigrams, tuple(seen.T), 1)
    bigrams = trigrams.sum(0) + 0.5
    bigram_odds = bigrams / bigrams.sum(1, keepdims=True)
    return np.log((trigrams + _BIGRAM_WEIGHT * bigram_odds) / (trigrams.sum(2, keepdims=True) + _BIGRAM_WEIGHT))


def _lexicon_file(language: str) -> bytes:
    frequencies = get_frequency_dict(language)
    letters = set(SYMBOLS[1:-1])
    words = sorted([word for word in frequencies if set(word) <= letters][:_WORDS])
    rarity = -RARITY_STEPS * np.log([frequencies[word] for word in words])
    np.savez_compressed(
        file := io.BytesIO(),
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        rarity=np.rint(rarity).astype(np.uint8),
        spelling=_spelling_model(words).astype(np.float16),
    )
    return file.getvalue()


def make(job: Job) -> Trained:
    return Trained({f"words-{language}.npz": _lexicon_file(language) for language in LANGUAGES}, data=(WORDFREQ,))


def report(held_out: TrainingData) -> Report:
    listed = {}
    for lines in group_by(held_out.pen_lines() + held_out.photo_lines(), lambda line: line.origin.name):
        words = [word for line in lines for word in line.text.split()]
        share = max(np.mean([lexicon(language).knows(word) for word in words]) for language in LANGUAGES)
        listed[lines[0].origin.name] = {"words listed, %": round(100 * float(share), 1)}
    return listed


RECIPE = Recipe("lexicon", make, report)
