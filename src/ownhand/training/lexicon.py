"""Builds the language models from wordfreq, which shares no text with any handwriting corpus."""

import io
import string
from itertools import islice

import numpy as np
from wordfreq import get_frequency_dict

from ownhand.corpora.corpus import group_by
from ownhand.ink import Array
from ownhand.models.manifest import Credit
from ownhand.reading import languages
from ownhand.reading.languages import LANGUAGES, likeliest_language
from ownhand.reading.lexicon import RARITY_STEPS, lexicon, symbols_of
from ownhand.training.data import TrainingData
from ownhand.training.recipe import Job, Recipe, Report, Trained

WORDFREQ = Credit("wordfreq", "Robyn Speer", "data CC BY-SA 4.0, which the lexicon files keep")
_WORDS = 90_000  # of each language
_BIGRAM_WEIGHT = 20  # trigrams that the bigram estimate counts as, when the two are mixed
_FRENCH = "àâæçèéêëîïôùûüÿœ"  # which English borrows
_ACCENTED = {
    "en": _FRENCH, "fr": _FRENCH, "de": "äöüé", "es": "áéíñóúü", "it": "àèéìíòóù", "pt": "àáâãçéêíóôõúü",
    "nl": "áäèéëíïóöü", "cs": "áčďéěíňóřšťúůýž",
}  # fmt: skip

# The table that tells the languages apart
_TELLING_WORDS = 12_000  # of each language; more would crowd the table's rows
_RAREST_WORD = 3e-7  # the share of running text that any other word is taken to have
_RAREST_TRIGRAM = 3e-7  # likewise, of all trigrams
_TRIGRAM_EXPONENT = 0.5  # on a word's frequency: trigrams matter most for words that are too rare for the table


def _spelling_model(words: list[str], letters: str) -> Array:
    """The log-probability of each symbol after two others. Each word counts once: unlisted words are like rare ones."""
    trigrams = np.zeros((len(letters) + 2,) * 3)
    padded = [[0, 0, *symbols_of(word, letters), 0] for word in words]
    seen = np.array([trigram for symbols in padded for trigram in zip(symbols, symbols[1:], symbols[2:])])
    np.add.at(trigrams, tuple(seen.T), 1)
    bigrams = trigrams.sum(0) + 0.5
    bigram_odds = bigrams / bigrams.sum(1, keepdims=True)
    return np.log((trigrams + _BIGRAM_WEIGHT * bigram_odds) / (trigrams.sum(2, keepdims=True) + _BIGRAM_WEIGHT))


def _letters_of(language: str) -> str:
    return string.ascii_lowercase + _ACCENTED[language] + "'"


def _frequencies_of(language: str) -> dict[str, float]:
    """The commonest words first."""
    letters = set(_letters_of(language))
    spelt = ((word, share) for word, share in get_frequency_dict(language).items() if set(word) <= letters)
    return dict(islice(spelt, _WORDS))


def _lexicon_file(frequencies: dict[str, float], letters: str) -> bytes:
    words = sorted(frequencies)
    rarity = -RARITY_STEPS * np.log([frequencies[word] for word in words])
    np.savez_compressed(
        file := io.BytesIO(),
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        rarity=np.rint(rarity).astype(np.uint8),
        letters=letters,
        spelling=_spelling_model(words, letters).astype(np.float16),
    )
    return file.getvalue()


def _feature_costs(frequencies: dict[str, float]) -> Array:
    """One language's column of the table."""
    words, trigrams = np.zeros((2, languages.ROWS))
    for word, share in islice(frequencies.items(), _TELLING_WORDS):
        words[languages.word_row(word)] += share
    for word, share in frequencies.items():
        trigrams[languages.trigram_rows(word)] += share**_TRIGRAM_EXPONENT
    is_trigram = np.arange(languages.ROWS) < languages.TRIGRAM_ROWS
    shares = np.where(is_trigram, trigrams / trigrams.sum() + _RAREST_TRIGRAM, words + _RAREST_WORD)
    return np.rint(-languages.COST_STEPS * np.log(shares)).astype(np.uint8)


def make(job: Job) -> Trained:
    files, costs = {}, []
    for language in LANGUAGES:
        frequencies = _frequencies_of(language)
        files[f"words-{language}.npz"] = _lexicon_file(frequencies, _letters_of(language))
        costs.append(_feature_costs(frequencies))
    np.savez_compressed(table := io.BytesIO(), costs=np.array(costs))
    return Trained(files | {languages.TABLE_FILE: table.getvalue()}, data=(WORDFREQ,))


def report(held_out: TrainingData) -> Report:
    listed = {}
    for lines in group_by(held_out.pen_lines() + held_out.photo_lines(), lambda line: line.origin.name):
        words = [word for line in lines for word in line.text.split()]
        share = np.mean(list(map(lexicon(likeliest_language(words)).knows, words)))
        listed[lines[0].origin.name] = {"words listed, %": round(100 * float(share), 1)}
    return listed


RECIPE = Recipe("lexicon", make, report)
