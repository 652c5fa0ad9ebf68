"""Telling which language some words are in, by naive Bayes over hashed words and trigrams.

All the languages are columns of one small table, so more of them cost no time, and only one lexicon is ever loaded.
"""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ownhand.ink import Array
from ownhand.models import ModelSet, current

LANGUAGES = ("en", "fr", "de", "es", "it", "pt", "nl", "cs")
TABLE_FILE = "languages.npz"
ROWS = 2**16  # of the table. Trigrams are hashed to the first quarter, and whole words to the rest
TRIGRAM_ROWS = ROWS // 4
COST_STEPS = 4  # for each nat of a feature's negative log-probability, so that it fits in a byte

_LETTERS = re.compile(r"[^\W\d_]+")
_ENGLISH_LEAD = 4.0  # nats; a few words that could be in any language are most often English


def trigram_rows(word: str) -> list[int]:
    padded = f" {word} "
    return [zlib.crc32(padded[start : start + 3].encode()) % TRIGRAM_ROWS for start in range(len(word))]


def word_row(word: str) -> int:
    return TRIGRAM_ROWS + zlib.crc32(word.encode()) % (ROWS - TRIGRAM_ROWS)


def likeliest_language(texts: Iterable[str]) -> str:
    """One of LANGUAGES, whether or not the texts are in any of them."""
    words = _LETTERS.findall(" ".join(texts).casefold())
    rows = [row for word in words for row in (word_row(word), *trigram_rows(word))]
    costs = _table(current())[rows].sum(0) / COST_STEPS
    costs[LANGUAGES.index("en")] -= _ENGLISH_LEAD
    return LANGUAGES[np.argmin(costs)]


@lru_cache(2)
def _table(models: ModelSet) -> Array:
    """Each feature's cost in each language (ROWS, languages)."""
    return models.arrays(TABLE_FILE)["costs"].T
