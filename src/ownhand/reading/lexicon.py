"""A compact language model: how common each word is, and how likely any other spelling is."""

import math
import re
from bisect import bisect_left
from functools import lru_cache

import numpy as np

from ownhand.ink import Array
from ownhand.models import ModelSet, current
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.languages import LANGUAGES, likeliest_language

RARITY_STEPS = 10  # for each nat of a word's negative log-frequency, so that it fits in a byte
_EDGE = 0  # the symbol before and after a word
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)?")
_LETTER_BY_DIGIT = re.compile(r"[^\W\d]\d|\d[^\W\d]")

_UNLISTED = 0.03  # the share of words that are not listed
_UNLISTED_CAPITALISED = 0.35  # of those with a capital, many of which are names
_LEAST_SPELLING = -600  # log-probability; the probability of a longer word would underflow to 0

# What a text loses for each of these, in nats. They were chosen by trial.
_APOSTROPHE_COST = 0.5  # two words joined by one
_CAPITAL_COST = 0.3
_ALL_CAPITALS_COST = 1.5
_MIXED_CASE_COST = 6
_SIGN_COST = 3  # a character that is in no word, such as a digit or a comma
_LETTER_BY_DIGIT_COST = 2  # the two side by side, as when an O is misread for a 0

# Telling the language
_WORDS_TRIED = 300  # more than a page, which bounds the time
_SURE_WORD = 0.8  # confidence above which a word that is not listed is foreign rather than misread
_LEAST_TELLING = 4  # letters; shorter words are in most languages' lists
_LEAST_LISTED = 0.5  # the share of such words that the page's language must list
_FORGIVEN_WORDS = 2  # unlisted ones, so that a short note does not lose its language


def symbols_of(word: str, letters: str) -> list[int]:
    """Each character's place in `letters`, counting from 1. Any other character takes the place after the last."""
    return [letters.find(char) + 1 or len(letters) + 1 for char in word]


def _case_cost(word: str) -> float:
    lower = word.lower()
    if word == lower:
        return 0
    if word[1:] == lower[1:]:
        return _CAPITAL_COST
    return _ALL_CAPITALS_COST if word.isupper() else _MIXED_CASE_COST


class Lexicon:
    """`words` are sorted and case-folded, so `ß` is `ss`.

    `spelling` holds log-probabilities of each symbol after two others: a word's edge, `letters`, and any other letter.
    """

    def __init__(self, language: str, words: list[str], shares: Array, letters: str, spelling: Array) -> None:
        self.language = language
        self.letters = letters
        self._words = words
        self._spelling = spelling.astype(np.float32)
        self._totals = np.r_[0, np.cumsum(shares / shares.sum())].tolist()
        self.score = lru_cache(100_000)(self._score)

    def share(self, word: str, whole: bool = True) -> float:
        """How much of running text is `word`, or begins with it if it is not `whole`."""
        word = word.casefold()
        first = bisect_left(self._words, word)
        last = bisect_left(self._words, word + ("\0" if whole else "\uffff"))
        return self._totals[last] - self._totals[first]

    def _score(self, word: str, whole: bool) -> float:
        """The log-probability of a word, or of the beginning of one, in the case that it has."""
        lower = word.casefold()
        if "'" in lower and not self.share(lower, whole):  # l'eau, Ada's
            first, _, second = word.partition("'")
            return self.score(first, True) + (self.score(second, whole) if second else 0) - _APOSTROPHE_COST
        symbols = [_EDGE, _EDGE, *symbols_of(lower, self.letters)]
        if whole:
            symbols.append(_EDGE)
        trigram_scores = self._spelling[symbols[:-2], symbols[1:-1], symbols[2:]]
        by_spelling = math.exp(max(float(trigram_scores.sum()), _LEAST_SPELLING))
        unlisted = _UNLISTED_CAPITALISED if word[0].isupper() else _UNLISTED
        return math.log((1 - unlisted) * self.share(lower, whole) + unlisted * by_spelling) - _case_cost(word)

    def of_text(self, text: str, whole: bool) -> float:
        """The log-probability of `text`, whose last word may be unfinished."""
        if text.isalpha():
            return self.score(text, whole)
        words = list(_WORD.finditer(text))
        word_scores = sum(self.score(word[0], whole or word.end() < len(text)) for word in words)
        signs = len(text) - sum(len(word[0]) for word in words) - text.count(" ")
        letters_by_digits = len(_LETTER_BY_DIGIT.findall(text))
        return word_scores - _SIGN_COST * signs - _LETTER_BY_DIGIT_COST * letters_by_digits

    def knows(self, text: str) -> bool:
        """Whether every word of `text` is listed."""
        return all(self.share(part) for word in _WORD.findall(text) for part in word.split("'") if part)


def lexicon(language: str) -> Lexicon:
    """The current model set's lexicon for one of LANGUAGES."""
    return _load_lexicon(current(), language)


@lru_cache(2 * len(LANGUAGES))
def _load_lexicon(models: ModelSet, language: str) -> Lexicon:
    arrays = models.arrays(f"words-{language}.npz")
    words = arrays["words"].tobytes().decode().split()
    shares = np.exp(-arrays["rarity"].astype(float) / RARITY_STEPS)
    return Lexicon(language, words, shares, str(arrays["letters"]), arrays["spelling"])


def lexicon_for(language: str, lines: list[CtcOutput]) -> Lexicon | None:
    """The lexicon of `language`. For `auto`, the one that suits `lines`, or none if they are in another language."""
    if language != "auto":
        return lexicon(language) if language in LANGUAGES else None
    read = [word for line in lines for word in line.words]
    best = lexicon(likeliest_language(word for word, _ in read[:_WORDS_TRIED]))

    sure = [word for word, confidence in read if confidence > _SURE_WORD]
    telling = [word for word in sure if len(word) >= _LEAST_TELLING and word.islower()][:_WORDS_TRIED]
    listed = sum(best.knows(word) for word in telling)
    return best if listed + _FORGIVEN_WORDS >= _LEAST_LISTED * len(telling) else None
