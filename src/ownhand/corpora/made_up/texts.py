"""Made-up texts with what the corpora lack: capitals, numbers, signs, accents and rare words."""

import string
from collections.abc import Sequence
from functools import cache

import numpy as np
from wordfreq import top_n_list

_LANGUAGES = {
    "en": 0.32, "de": 0.1, "fr": 0.07, "es": 0.11, "it": 0.06, "pt": 0.11, "nl": 0.05, "da": 0.03, "cs": 0.11,
    "pl": 0.04,
}  # fmt: skip
_VOCABULARY = 30_000  # words of each language
_PLAIN_WORDS = 0.66  # share of the tokens in a text
# In a pattern, w stands for a word, 9 for a number, d for one digit, A for a capital, and v for a variable.
_PATTERNS = (
    "9 9 9 9. 9) (9) 9% $9 £9 9€ $9.dd £d.dd d,dd€ 9.9 9:9 d:dd 9/9 9-9 #9 +9 9° 9th 9kg 9ml "
    "d/d/dd dd/dd/dddd dd/d dd.dd.dd dddd-dd-dd ddd-dddd (ddd) AAd dAA AdA dAd A9 A9-A A. A) "
    'w: w; w? w! w, w. (w) [w] {w} w/w w-w w\'s w@w.w w_w "w" w|w «w» ¿w? ¡w! w... w\\w w() w.w(9) w[d] w=9; '
    "& = + + - - - -> < > <= * ~9 9^d d+d=9 (d-d) "
    "d/d dd/dd/dd d/dd/dd d/dd/dddd dd/dd d/d/dddd $9 $d,ddd €9 £9 9% d:ddam d:ddpm @ = = / "
    "v=9 v=dv+d v(v) v(v)= v+v v-v v/v v*v dv v^d (v+d) (v,v) v<9 v>9 v>=d v!=v v==d v++ v+=d |v| A=9 A(v) "
    "w[v] w(v); w(w) <w> </w> w::w w->w w=w w_w() #w // { } }; && 'w' w/ ¿w w? ¡w w!"
).split()
_SINGLE_CHARACTERS = {"d": string.digits, "A": string.ascii_uppercase, "v": "abcfghijkmnpqrstuvxxxyyz"}


@cache
def _vocabulary(language: str) -> list[str]:
    return top_n_list(language, _VOCABULARY)


def _any_of(choices: Sequence[str], rng: np.random.Generator) -> str:
    return choices[int(rng.integers(len(choices)))]


def _fill(pattern: str, words: list[str], rng: np.random.Generator) -> str:
    parts = []
    for mark in pattern:
        if mark == "w":
            rank = int(len(words) ** rng.random() ** 0.6)  # far flatter than Zipf's law, so that rare words are seen
            parts.append(words[rank - 1])
        elif mark == "9":
            parts.append(str(int(10 ** rng.uniform(0, 4))))
        elif choices := _SINGLE_CHARACTERS.get(mark):
            parts.append(_any_of(choices, rng))
        else:
            parts.append(mark)
    return "".join(parts)


def _in_some_case(text: str, rng: np.random.Generator) -> str:
    titled = " ".join(word.title() if rng.random() < 0.5 else word for word in text.split())
    mixed = "".join(char.upper() if rng.random() < 0.7 or char in "ar" else char for char in text)  # as some print
    return str(rng.choice([text, text.capitalize(), titled, text.upper(), mixed], p=[0.33, 0.22, 0.23, 0.17, 0.05]))


def random_words(rng: np.random.Generator) -> list[str]:
    words = _vocabulary(rng.choice(list(_LANGUAGES), p=list(_LANGUAGES.values())))
    patterns = ["w" if rng.random() < _PLAIN_WORDS else _any_of(_PATTERNS, rng) for _ in range(rng.integers(1, 7))]
    return _in_some_case(" ".join(_fill(pattern, words, rng) for pattern in patterns), rng).split()
