"""A text that is being edited."""

import secrets
from collections.abc import Callable
from difflib import SequenceMatcher

from ownhand.ink.page import Word
from ownhand.layout.rows import Take


class Draft:
    """Remembers how each word was written. Give the same one to `write` after each edit, and only new words change."""

    def __init__(self) -> None:
        self.seed = secrets.randbits(63)
        self._how: object = None
        self._texts: list[str] = []
        self._takes: list[Take | None] = []

    def forget(self, word: Word) -> None:
        """Has a word of the last document written anew next time."""
        for number in word.pieces:
            self._takes[number] = None

    def takes(self, write: Callable[[list[str]], list[Take]], how: object, texts: list[str]) -> list[Take]:
        """A take for each of `texts`. All are new if `how` they are written has changed."""
        old = self._texts if how == self._how else []
        shared = range(min(len(old), len(texts)))  # an edit is in one place, and matching only there keeps this linear
        start = next((at for at in shared if old[at] != texts[at]), len(shared))
        end = next((at for at in shared[: len(shared) - start] if old[-1 - at] != texts[-1 - at]), len(shared) - start)
        blocks = SequenceMatcher(
            None, old[start : len(old) - end], texts[start : len(texts) - end]
        ).get_matching_blocks()
        kept: list[Take | None] = [None] * len(texts)
        for was, now, size in [
            (0, 0, start),
            (len(old) - end, len(texts) - end, end),
            *((a + start, b + start, n) for a, b, n in blocks),
        ]:
            kept[now : now + size] = self._takes[was : was + size]
        fresh = iter(write([text for text, take in zip(texts, kept) if take is None]))
        takes = [take or next(fresh) for take in kept]
        self._how, self._texts, self._takes = how, texts, list(takes)
        return takes
