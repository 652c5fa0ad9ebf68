"""A compact language model: how common each word is, and how likely any other spelling is."""

import math
import re
from bisect import bisect_left
from functools import lru_cache

import numpy as np

from ownhand.ink import Array
from ownhand.models import ModelSet, current
from ownhand.reading.ctc import CtcOutput

LANGUAGES = ("en", "fr")
SYMBOLS = " abcdefghijklmnopqrstuvwxyzàâæçèéêëîïôùûüÿœ'?"  # a word's edge, its letters, and any other letter
RARITY_STEPS = 10  # for each nat of a word's negative log-frequency, so that it fits in a byte
_UNLISTED = {False: 0.03, True: 0.35}  # the share of words that are not listed; with a capital, most are names
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)?")


def symbols_of(word: str) -> list[int]:
    return [SYMBOLS.find(char) % len(SYMBOLS) for char in word]


class Lexicon:
    """`words` are sorted and in lower case. `spelling` holds log-probabilities of each symbol after two others."""

    def __init__(self, language: str, words: list[str], shares: Array, spelling: Array) -> None:
        self.language = language
        self._words, self._spelling = words, spelling.astype(np.float32)
        self._totals = np.r_[0, np.cumsum(shares / shares.sum())].tolist()
        self.score = lru_cache(100_000)(self._score)

    def share(self, word: str, whole: bool = True) -> float:
        """How much of running text is `word`, or begins with it if it is not `whole`."""
        first, last = bisect_left(self._words, word), bisect_left(self._words, word + ("\0" if whole else "\uffff"))
        return self._totals[last] - self._totals[first]

    def _score(self, word: str, whole: bool) -> float:
        """The log-probability of a word, or of the beginning of one, in the case that it has."""
        lower = word.lower()
        if "'" in lower and not self.share(lower, whole):  # l'eau, Ada's
            first, _, second = word.partition("'")
            return self.score(first, True) + (self.score(second, whole) if second else 0) - 0.5
        symbols = [0, 0, *symbols_of(lower), *[0] * whole]
        spelt = math.exp(max(float(self._spelling[symbols[:-2], symbols[1:-1], symbols[2:]].sum()), -600))
        unlisted = _UNLISTED[word[0].isupper()]
        case = 0 if word == lower else -0.3 if word[1:] == lower[1:] else -1.5 if word.isupper() else -6
        return case + math.log((1 - unlisted) * self.share(lower, whole) + unlisted * spelt)

    def of_text(self, text: str, whole: bool) -> float:
        """The log-probability of `text`, whose last word may be unfinished."""
        if text.isalpha():
            return self.score(text, whole)
        words = list(_WORD.finditer(text))
        rest = len(text) - sum(len(word[0]) for word in words) - text.count(" ")
        glued = len(re.findall(r"[^\W\d]\d|\d[^\W\d]", text))
        return sum(self.score(word[0], whole or word.end() < len(text)) for word in words) - 3 * rest - 2 * glued

    def knows(self, text: str) -> bool:
        return all(self.share(part) for word in _WORD.findall(text.lower()) for part in word.split("'") if part)


def lexicon(language: str) -> Lexicon:
    """The current model set's lexicon for one of LANGUAGES."""
    return _load_lexicon(current(), language)


@lru_cache(2 * len(LANGUAGES))
def _load_lexicon(models: ModelSet, language: str) -> Lexicon:
    arrays = models.arrays(f"words-{language}.npz")
    words = arrays["words"].tobytes().decode().split()
    shares = np.exp(-arrays["rarity"].astype(float) / RARITY_STEPS)
    return Lexicon(language, words, shares, arrays["spelling"])


def lexicon_for(language: str, lines: list[CtcOutput]) -> Lexicon | None:
    """The lexicon of `language`. For `auto`, the one that suits `lines`, or none if they are in another language."""
    if language != "auto":
        return lexicon(language) if language in LANGUAGES else None
    words = [word for line in lines for word, _ in line.words][:300]
    best = max(map(lexicon, LANGUAGES), key=lambda candidate: sum(candidate.of_text(word, True) for word in words))
    sure = [word for line in lines for word, odds in line.words if odds > 0.8 and len(word) > 3 and word.islower()][
        :300
    ]
    return best if sum(map(best.knows, sure)) + 2 >= 0.5 * len(sure) else None
