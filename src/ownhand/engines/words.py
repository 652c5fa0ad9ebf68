"""Words as the engines write them: upright, on y = 0, in x-heights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.scripts.text import first_letters

POINT_SPACING = 0.165  # x-heights between the points of a written word, at most


@dataclass(frozen=True)
class WordOptions:
    """`neatness` runs from 0 for the writer's full scatter to 1. `letter_spacing` is a factor on the writer's own.

    With `plainly`, being legible counts for more than being the writer's own. `shunned` has the places, as in
    `WrittenWord.samples`, of letters that have just been misread, and so are used only if no other will do.
    """

    rng: np.random.Generator
    neatness: float = 0.5
    letter_spacing: float = 1.0
    plainly: bool = False
    shunned: frozenset[tuple[int, int]] = frozenset()


@dataclass(frozen=True, eq=False)
class WrittenWord:
    """Its neighbours keep their distance from x = 0 and x = `width`. A loop or a bar may reach past those.

    If it was written with forms, `sources` has the legibility of each letter's sample, or None for a borrowed one.
    `samples` says in the same way where each sample is: the index of its line in the hand, and its index in that line.
    """

    ink: Ink
    width: float
    sources: list[float | None] | None = None
    samples: list[tuple[int, int] | None] | None = None


def is_code(word: str) -> bool:
    """Whether a reader has no word to guess its characters from, as in a number, an acronym or a formula's `k`."""
    is_lone_letter = len(word) == 1 and word.islower() and word != "a"
    is_in_capitals = sum(map(str.isupper, word)) > max(sum(map(str.islower, word)), 1)
    return is_lone_letter or is_in_capitals or any(map(str.isdigit, word))


def split_into_words(ink: Ink, lengths: Sequence[int] | Array) -> list[Ink]:
    """Words of `lengths` letters, which follow each other in `ink`, each with its letters counted from 0."""
    letter_of_point = np.asarray(ink.letters)
    word_of_point = np.repeat(np.arange(len(lengths)), lengths)[letter_of_point]
    letters = (letter_of_point - first_letters(lengths)[word_of_point]).astype(np.int16)
    renumbered = replace(ink, letters=letters)
    point_edges = np.searchsorted(word_of_point, np.arange(len(lengths) + 1)).tolist()
    stroke_edges = np.searchsorted(ink.ends, point_edges, "right").tolist()
    return [
        renumbered.taken(slice(start, end), ink.ends[first:last] - start)
        for start, end, first, last in zip(point_edges, point_edges[1:], stroke_edges, stroke_edges[1:])
    ]


def in_a_row(parts: list[WrittenWord], lengths: list[int], gap: float) -> WrittenWord:
    """`parts` of `lengths` letters, `gap` apart, as one word."""
    if len(parts) == 1:
        return parts[0]
    ink = Ink.chain([part.ink for part in parts])
    advances = np.array([part.width + gap for part in parts])
    part_of_point = np.repeat(np.arange(len(parts)), [len(part.ink.points) for part in parts])
    ink.points[:, 0] += (np.cumsum(advances) - advances)[part_of_point]
    letters = np.asarray(ink.letters) + first_letters(lengths)[part_of_point]
    return WrittenWord(replace(ink, letters=letters), float(advances.sum() - gap))
