"""Builds the language models from wordfreq, which shares no text with any handwriting corpus."""

from pathlib import Path

import numpy as np
from wordfreq import get_frequency_dict

from ownhand.reading.lexicon import LANGUAGES, SYMBOLS, symbols_of

WORDS = 90_000  # of each language


def build(folder: Path, count: int = WORDS) -> None:
    folder.mkdir(exist_ok=True)
    for language in LANGUAGES:
        shares = get_frequency_dict(language)
        words = sorted([word for word in shares if set(word) <= set(SYMBOLS[1:-1])][:count])
        counts = np.zeros((len(SYMBOLS),) * 3)
        for word in words:  # each once: unlisted words are spelt like rare ones
            symbols = [0, 0, *symbols_of(word), 0]
            np.add.at(counts, (symbols[:-2], symbols[1:-1], symbols[2:]), 1)
        pairs = (counts.sum(0) + 0.5) / (counts.sum(0) + 0.5).sum(1, keepdims=True)
        spelling = np.log((counts + 20 * pairs) / (counts.sum(2, keepdims=True) + 20))
        np.savez_compressed(
            folder / f"words-{language}.npz",
            words=np.frombuffer("\n".join(words).encode(), np.uint8),
            rarity=np.rint(-10 * np.log([shares[word] for word in words])).astype(np.uint8),
            spelling=spelling.astype(np.float16),
        )
