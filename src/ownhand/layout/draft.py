"""A text that is being edited."""

import secrets
from collections.abc import Callable
from difflib import SequenceMatcher

from ownhand.ink.page import Word
from ownhand.layout.rows import WrittenPiece


class Draft:
    """Remembers how each word was written. Give the same one to `write` after each edit, and only new words change."""

    def __init__(self) -> None:
        self.seed = secrets.randbits(63)
        self._settings: object = None
        self._texts: list[str] = []
        self._written: list[WrittenPiece | None] = []

    def forget(self, word: Word) -> None:
        """Has a word of the last document written anew next time."""
        for number in word.pieces:
            self._written[number] = None

    def rewrite(
        self, write: Callable[[list[str]], list[WrittenPiece]], settings: object, texts: list[str]
    ) -> list[WrittenPiece]:
        """Each of `texts` as it was written last time, or else by `write`. All are new if `settings` have changed."""
        old_texts = self._texts if settings == self._settings else []
        kept: list[WrittenPiece | None] = [None] * len(texts)
        for old_start, new_start, count in matching_runs(old_texts, texts):
            kept[new_start : new_start + count] = self._written[old_start : old_start + count]
        fresh = iter(write([text for text, piece in zip(texts, kept) if piece is None]))
        written = [piece or next(fresh) for piece in kept]
        self._settings = settings
        self._texts = texts
        self._written = list(written)
        return written


def matching_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """The runs that two lists share, each as its start in `old`, its start in `new` and its length.

    An edit is mostly in one place. Leaving the common prefix and suffix out of the diff keeps its time linear.
    """
    prefix = _common_prefix_length(old, new)
    suffix = _common_prefix_length(old[prefix:][::-1], new[prefix:][::-1])
    old_end = len(old) - suffix
    new_end = len(new) - suffix
    blocks = SequenceMatcher(None, old[prefix:old_end], new[prefix:new_end]).get_matching_blocks()
    inner = [(prefix + block.a, prefix + block.b, block.size) for block in blocks]
    return [(0, 0, prefix), *inner, (old_end, new_end, suffix)]


def _common_prefix_length(first: list[str], second: list[str]) -> int:
    differences = (index for index, (one, other) in enumerate(zip(first, second)) if one != other)
    return next(differences, min(len(first), len(second)))
