"""Made-up texts with what the corpora lack: capitals, numbers, signs, accents and rare words."""

import string
from functools import cache

import numpy as np
from wordfreq import top_n_list

_LANGUAGES = {"en": 0.5, "de": 0.14, "fr": 0.1, "es": 0.07, "it": 0.05, "pt": 0.06, "nl": 0.05, "da": 0.03}
_VOCABULARY = 30_000  # words of each language
_PLAIN_WORDS = 0.7  # share of the tokens in a text
# In a pattern, w stands for a word, 9 for a number, d for one digit, and A for a capital.
_PATTERNS = (
    "9 9 9 9. 9) (9) 9% $9 £9 9€ $9.dd £d.dd d,dd€ 9.9 9:9 d:dd 9/9 9-9 #9 +9 9° 9th 9kg 9ml "
    "d/d/dd dd/dd/dddd dd/d dd.dd.dd dddd-dd-dd ddd-dddd (ddd) AAd dAA AdA dAd A9 A9-A A. A) "
    'w: w; w? w! w, w. (w) [w] {w} w/w w-w w\'s w@w.w w_w "w" w|w «w» ¿w? ¡w! w... w\\w w() w.w(9) w[d] w=9; '
    "& = + + - - - -> < > <= * ~9 9^d d+d=9 (d-d)"
).split()


@cache
def _vocabulary(language: str) -> list[str]:
    return top_n_list(language, _VOCABULARY)


def _fill(pattern: str, words: list[str], rng: np.random.Generator) -> str:
    parts = []
    for mark in pattern:
        if mark == "w":
            rank = int(len(words) ** rng.random() ** 0.6)  # far flatter than Zipf's law, so that rare words are seen
            parts.append(words[rank - 1])
        elif mark == "9":
            parts.append(str(int(10 ** rng.uniform(0, 4))))
        elif mark in "dA":
            parts.append(str(rng.choice(list(string.digits if mark == "d" else string.ascii_uppercase))))
        else:
            parts.append(mark)
    return "".join(parts)


def _in_some_case(text: str, rng: np.random.Generator) -> str:
    titled = " ".join(word.title() if rng.random() < 0.5 else word for word in text.split())
    mixed = "".join(char.upper() if rng.random() < 0.7 or char in "ar" else char for char in text)  # as some print
    return str(rng.choice([text, text.capitalize(), titled, text.upper(), mixed], p=[0.25, 0.2, 0.33, 0.17, 0.05]))


def random_text(rng: np.random.Generator) -> str:
    words = _vocabulary(rng.choice(list(_LANGUAGES), p=list(_LANGUAGES.values())))
    patterns = ["w" if rng.random() < _PLAIN_WORDS else str(rng.choice(_PATTERNS)) for _ in range(rng.integers(1, 8))]
    return _in_some_case(" ".join(_fill(pattern, words, rng) for pattern in patterns), rng)
