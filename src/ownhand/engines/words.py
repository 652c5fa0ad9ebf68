"""Words in a hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ownhand.engines.model import HandModel
from ownhand.ink import Array, Ink

STEP = 0.165  # x-heights between the points of a written word, at most


@dataclass(frozen=True, eq=False)
class WrittenWord:
    """An upright word on y = 0 in x-heights. Its neighbours keep their distance from x = 0 and x = `width`."""

    ink: Ink
    width: float


class Engine(Protocol):
    def __call__(
        self, model: HandModel, words: list[str], rng: np.random.Generator, neatness: float, letter_spacing: float
    ) -> list[WrittenWord]:
        """Writes `words`, each of which has only characters that `model` has forms for."""


def divided(ink: Ink, lengths: Sequence[int] | Array) -> list[Ink]:
    """Words of `lengths` letters, which follow each other in `ink`, each with its own letters counted from 0."""
    word = np.repeat(np.arange(len(lengths)), lengths)[ink.letters]
    letters = (ink.letters - (np.cumsum(lengths) - lengths)[word]).astype(np.int16)
    edges = np.searchsorted(word, np.arange(len(lengths) + 1))
    strokes = np.searchsorted(ink.ends, edges, "right").tolist()
    return [
        Ink(ink.points[start:end], ink.ends[first:last] - start, letters[start:end])
        for start, end, first, last in zip(edges.tolist(), edges[1:].tolist(), strokes, strokes[1:])
    ]


def in_a_row(parts: list[WrittenWord], lengths: list[int], gap: float) -> WrittenWord:
    """`parts` of `lengths` letters, `gap` apart."""
    if len(parts) == 1:
        return parts[0]
    ink, widths = Ink.chain([part.ink for part in parts]), np.array([part.width + gap for part in parts])
    part_of = np.repeat(np.arange(len(parts)), [len(part.ink.points) for part in parts])
    ink.points[:, 0] += (np.cumsum(widths) - widths)[part_of]
    letters = np.concatenate([np.asarray(part.ink.letters) for part in parts]) + (np.cumsum(lengths) - lengths)[part_of]
    return WrittenWord(replace(ink, letters=letters), float(widths.sum() - gap))
