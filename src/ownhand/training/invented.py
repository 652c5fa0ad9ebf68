"""Lines that the neural writer makes up, for what the corpora lack: capitals, digits, signs, accents and new hands."""

from collections.abc import Iterator

import numpy as np
from wordfreq import top_n_list

from ownhand.engines.model import HandModel
from ownhand.engines.neural import engine as neural
from ownhand.engines.neural.tokens import MOST_REFERENCES, LetterTokens
from ownhand.engines.words import in_a_row
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.ink.geometry import lean, level
from ownhand.training.corpus import Record

LINES_EACH = 24  # in one invented hand
# 9 stands for a number, A for a capital, and w for a word.
_PATTERNS = (
    "9 9 9 9. 9) (9) 9% $9 £9 9€ 9.9 9:9 9/9 9-9 #9 +9 9° A9 A9-A A. A) 9th w: w; w? w! w, w. (w) [w] {w} w/w w-w w's "
    'w@w.w w_w "w" & = + + - - - -> < > * ~9 w|w «w» ¿w? ¡w! w... 9^9 w\\w'
).split()


def _text(words: list[str], rng: np.random.Generator) -> str:
    def filled(mark: str) -> str:
        if mark == "w":
            return words[int(len(words) ** rng.random() ** 0.6) - 1]
        return str(int(10 ** rng.uniform(0, 4))) if mark == "9" else chr(rng.integers(65, 91)) if mark == "A" else mark

    patterns = ["w" if rng.random() < 0.72 else str(rng.choice(_PATTERNS)) for _ in range(rng.integers(1, 8))]
    text = " ".join("".join(map(filled, pattern)) for pattern in patterns)
    some = "".join(char.upper() if rng.random() < 0.7 or char in "ar" else char for char in text)
    titled = " ".join(word.title() if rng.random() < 0.5 else word for word in text.split())
    return str(rng.choice([text, text.capitalize(), titled, text.upper(), some], p=[0.25, 0.2, 0.33, 0.17, 0.05]))


def invented_lines(writers: list[LetterTokens], count: int, rng: np.random.Generator) -> Iterator[Record]:
    """Each hand has some characters from one of `writers` and the rest from another."""
    vocabularies = [top_n_list(language, 30000) for language in [*["en"] * 12, "fr", "fr", "de", "es", "pt", "da"]]
    plain = Hand.load(DEFAULT)
    for _ in range(count // LINES_EACH):
        first, second = (writers[at] for at in rng.integers(len(writers), size=2))
        swapped = rng.random(256) < rng.uniform(-0.3, 0.5)
        both = LetterTokens.chain([first.only(~swapped[first.codes[:, 1]]), second.only(swapped[second.codes[:, 1]])])
        shown = both.only(rng.permutation(np.flatnonzero(both.belief > 0))[: MOST_REFERENCES // 3])
        model = HandModel(plain.model.forms, plain.model.joins, plain.model.metrics, references=shown)
        texts = [_text(vocabularies[rng.integers(len(vocabularies))], rng) for _ in range(LINES_EACH)]
        lines = [text.split() for text in texts if set(text) <= set(plain.characters + " ")]
        written = iter(neural.write(model, [word for line in lines for word in line], rng, rng.uniform(0, 0.4), 1))
        slant, gap = rng.normal(0.08, 0.17), rng.uniform(0.9, 2.2)
        for words in lines:
            ink = in_a_row([next(written) for _ in words], [len(word) for word in words], gap).ink
            yield Record("invented", "nobody", " ".join(words), level(ink.at(lean(ink.points, slant))))
