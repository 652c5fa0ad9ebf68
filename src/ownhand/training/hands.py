"""Invents the built-in hands.

The network is shown the letters of several people who write somewhat alike, and writes as one person among them. It is
then shown what it wrote, and from its next page a hand is learned as a person's would be.
"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans2

from ownhand.engines.check import Checked
from ownhand.engines.model import HandModel
from ownhand.engines.neural import engine as neural
from ownhand.engines.neural.decoding import encode_references
from ownhand.engines.neural.engine import tokens_in
from ownhand.engines.neural.tokens import CODES, MOST_REFERENCES, LetterTokens, best_references
from ownhand.engines.spline.fitting.borrowing import borrowed
from ownhand.engines.spline.fitting.fit import fit
from ownhand.engines.spline.forms.bank import bank
from ownhand.engines.words import WrittenWord, in_a_row
from ownhand.errors import FileError
from ownhand.hand.builtin import ANYONE, file_of
from ownhand.ink import Array
from ownhand.letters.line import LabelledLine
from ownhand.letters.metrics import StyleMetrics
from ownhand.vision.sheet import SENTENCES

BLENDED = 6  # writers behind each hand, in equal shares
_GROUPS = 60
_WRITE = Checked((neural.write,) * 5)


class Recipe(NamedTuple):
    """`group` is chosen by eye, and holds only for the corpora of docs/models.md. The rest is as in a `StyleMetrics`."""

    group: int
    slant: float
    word_gap: float
    drift: float
    size: float = 2.5


RECIPES = {
    "neat": Recipe(59, 0.0, 1.25, 0.03),
    "round": Recipe(18, -0.06, 1.45, 0.05),
    "narrow": Recipe(46, 0.27, 1.1, 0.05),
    "backhand": Recipe(21, -0.22, 1.5, 0.06),
    "notes": Recipe(10, 0.04, 1.05, 0.06, 2.3),
    "casual": Recipe(44, 0.08, 2.0, 0.09, 1.9),
    "everyday": Recipe(47, 0.12, 1.55, 0.07),
    "airy": Recipe(28, 0.18, 2.2, 0.07, 2.0),
    "brisk": Recipe(7, 0.32, 1.9, 0.1),
    "hasty": Recipe(27, 0.3, 2.6, 0.12, 1.6),
    "school": Recipe(0, 0.03, 1.35, 0.04),
    "vintage": Recipe(40, 0.55, 1.4, 0.05, 2.0),
    "flowing": Recipe(17, 0.48, 1.4, 0.06),
    "elegant": Recipe(52, 0.33, 1.35, 0.03, 2.2),
}
_LINES = [
    *SENTENCES,
    "All Boxes Come Daily; Every Friday, Give Her Ink.",
    "Just Keep Lemons Moist, Not Over Piping Quince.",
    "Ring Six Times Until Vera Wakes X, Y or Z 1234567890",
]


def styles_of(writers: list[LetterTokens]) -> Array:
    """A unit vector for each writer: how the network sees their letters, against everyone's same letters."""
    memories, chars = [encode_references(own) for own in writers], [own.codes[:, 1] for own in writers]
    sums = np.zeros((CODES, memories[0].shape[1]))
    np.add.at(sums, np.concatenate(chars), np.concatenate(memories))
    usual = sums / np.bincount(np.concatenate(chars), minlength=CODES).clip(1)[:, None]
    styles = np.array([(memory - usual[own]).mean(0) for memory, own in zip(memories, chars)])
    return styles / np.linalg.norm(styles, axis=1, keepdims=True)


def blends(writers: list[LetterTokens]) -> list[LetterTokens]:
    """For each group of like writers, the letters of those at its centre."""
    writers = [best_references(own) for own in writers if len(own.codes) > 300 and np.mean(own.belief) > 0.8]
    if len(writers) < BLENDED:
        raise FileError(f"fewer than {BLENDED} writers show 300 clear letters; give more, each in a folder")
    styles, rng = styles_of(writers), np.random.default_rng(0)
    centres = kmeans2(styles, min(_GROUPS, len(writers) // BLENDED), 30, minit="++", seed=rng)[0]
    nearest = [[writers[at] for at in np.argsort(-styles @ centre)[:BLENDED]] for centre in centres]
    return [
        LetterTokens.chain([own.only(rng.permutation(len(own.codes))[: MOST_REFERENCES // BLENDED]) for own in group])
        for group in nearest
    ]


def settled(blend: LetterTokens, rng: np.random.Generator) -> HandModel:
    """A model whose references are all the network's own ink. It has the bank's forms, for rare signs."""
    forms, words = (
        borrowed(StyleMetrics(), 0 * bank().style_embeddings[0], 0, []),
        rng.permutation(" ".join(_LINES).split()).tolist(),
    )
    own = LetterTokens.chain([])
    for part in (words[:20], words[20:60], words[60:]):  # the earlier words settle the habits of the later
        shown = best_references(
            LetterTokens.chain([blend.only(np.flatnonzero(~np.isin(blend.codes[:, 1], own.codes[:, 1]))), own])
        )
        own = LetterTokens.chain(
            [
                own,
                tokens_in(
                    part, _WRITE(HandModel(forms, bank().joins, StyleMetrics(), references=shown), part, rng, 0.6, 1)
                ),
            ]
        )
    return HandModel(forms, bank().joins, StyleMetrics(), references=best_references(own))


def _sample(words: list[str], written: list[WrittenWord], gap: float) -> LabelledLine:
    ink = in_a_row(written, [len(word) for word in words], gap).ink
    return LabelledLine(" ".join(words), ink, np.ones(sum(map(len, words)), np.float32))


def invented(recipe: Recipe, blend: LetterTokens) -> HandModel:
    model = settled(blend, rng := np.random.default_rng(recipe.group))
    learned = fit(
        [_sample(words, _WRITE(model, words, rng, 0.6, 1), recipe.word_gap) for words in map(str.split, _LINES)]
    )
    metrics = replace(
        learned.metrics, slant=recipe.slant, word_gap=recipe.word_gap, drift=recipe.drift, size=recipe.size
    )
    return HandModel(
        learned.forms, learned.joins, replace(metrics, word_scatter=0.06 + recipe.drift), references=model.references
    )


def invent(writers: list[LetterTokens], folder: Path) -> None:
    groups = blends(writers)
    models = {name: invented(recipe, groups[recipe.group % len(groups)]) for name, recipe in RECIPES.items()}
    folder.mkdir(exist_ok=True)
    for name, model in models.items():
        np.savez_compressed(file_of(name, folder), allow_pickle=False, **model.arrays())
    every = LetterTokens.chain([model.references for model in models.values()])
    some = every.only(np.random.default_rng(0).permutation(len(every.codes))[:MOST_REFERENCES])
    np.savez_compressed(file_of(ANYONE, folder), allow_pickle=False, **asdict(some))
