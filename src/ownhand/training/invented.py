"""Lines that Ownhand writes itself, for what the corpora lack: capitals, digits, signs and accents."""

from collections.abc import Iterator

import numpy as np
from wordfreq import top_n_list

from ownhand.api.writing import write
from ownhand.hand.bank import bank
from ownhand.hand.borrow import borrowed
from ownhand.hand.hand import Hand
from ownhand.hand.manner import Manner
from ownhand.hand.model import Model
from ownhand.ink import Ink
from ownhand.ink.geometry import level
from ownhand.training.corpus import Record

LINES_EACH = 8  # in one invented hand
# 9 stands for a number, A for a capital, and w for a word.
_PATTERNS = (
    "9 9 9 9. 9) (9) 9% $9 £9 9€ 9.9 9:9 9/9 9-9 #9 +9 9° A9 A9-A A. A) 9th w: w; w? w! w, w. (w) [w] {w} w/w w-w w's "
    'w@w.w w_w "w" & = + - -> < > * ~9 w|w «w» ¿w? ¡w! w... 9^9 w\\w'
).split()


def _hand(rng: np.random.Generator) -> Hand:
    width, ascender, descender, capital = np.exp(rng.normal(0, [0.15, 0.25, 0.25, 0.12]))
    manner = Manner(
        rng.normal(0.1, 0.2),
        rng.uniform(0.1, 0.4),
        rng.uniform(1.2, 2.4),
        0.2,
        0.1,
        width,
        ascender,
        descender,
        capital,
        capital,
    )
    joins = bank().joins.shifted(rng.normal(-1, 4))
    return Hand(
        "",
        (),
        Model(borrowed(manner, 0.5 * rng.standard_normal([bank().tastes.shape[1]]), joins.share, []), joins, manner),
    )


def invented_lines(count: int, rng: np.random.Generator) -> Iterator[Record]:
    vocabularies = [top_n_list(language, 20000) for language in ("en", "en", "en", "fr", "de", "es", "pt", "da")]

    def filled(mark: str, words: list[str]) -> str:
        if mark == "w":
            return words[int(len(words) * rng.random() ** 2)]
        return str(int(10 ** rng.uniform(0, 4))) if mark == "9" else chr(rng.integers(65, 91)) if mark == "A" else mark

    for _ in range(count // LINES_EACH):
        hand, texts = _hand(rng), []
        for _ in range(LINES_EACH):
            words = vocabularies[rng.integers(len(vocabularies))]
            patterns = ["w" if rng.random() < 0.6 else str(rng.choice(_PATTERNS)) for _ in range(rng.integers(1, 6))]
            text = " ".join("".join(filled(mark, words) for mark in pattern) for pattern in ["w", *patterns])
            texts.append((text, text.capitalize(), text.title(), text.upper())[rng.integers(4)])
        document = write(
            "\n".join(texts), hand, seed=int(rng.integers(2**31)), neatness=0, wrap=False, skip_unknown=True
        )
        for line in document.pages[0].lines:
            yield Record("invented", "nobody", line.text, level(Ink.chain([word.ink for word in line.words])))
