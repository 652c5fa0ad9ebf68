"""What every corpus offers, whatever its files look like."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from ownhand.letters.line import LabelledLine, Medium

Split = Literal["train", "dev"]
Item = TypeVar("Item")

_LEAST_RUN = 12  # items of one writer that a subset keeps together: about 80 words, which is enough for a hand


class Unit(StrEnum):
    """How much writing one item of a corpus holds."""

    CHARACTER = "character"
    WORD = "word"
    LINE = "line"


@dataclass(frozen=True)
class CorpusPage:
    """A file of handwriting that has not been split into lines, and all that it says."""

    path: Path
    text: str
    writer: str


class Corpus(Protocol):
    """`name` only labels the corpus: it must not change how it is used."""

    @property
    def name(self) -> str: ...

    @property
    def media(self) -> frozenset[Medium]: ...

    @property
    def unit(self) -> Unit: ...

    @property
    def files(self) -> list[Path]:
        """All that its lines are made from."""

    def pages(self, split: Split) -> list[CorpusPage]:
        """Its whole pages, if it has any. Their lines are found by the detector and the recogniser."""

    def lines(self, split: Split, most: int | None = None) -> list[LabelledLine]:
        """Up to about `most` items. A pen line has its ink as recorded; a photographed one has its crop."""


def group_by(items: Iterable[Item], key: Callable[[Item], object]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def by_writer(lines: Iterable[LabelledLine]) -> list[list[LabelledLine]]:
    """Each known writer's lines in each corpus."""
    return group_by((line for line in lines if line.origin.writer), lambda line: line.origin)


def evenly(items: Sequence[Item], most: int | None) -> list[Item]:
    """Up to `most` of `items`, evenly spaced and in order."""
    if most is None or len(items) <= most:
        return list(items)
    return [items[index * len(items) // most] for index in range(most)]


def subset(items: Sequence[Item], writer_of: Callable[[Item], object], most: int | None) -> list[Item]:
    """Up to `most` items, from as many writers as can each give a useful run of them."""
    if most is None or len(items) <= most:
        return list(items)
    writers = evenly(group_by(items, writer_of), max(most // _LEAST_RUN, 1))
    return [item for written in writers for item in evenly(written, most // len(writers))]


def has_editor_marks(text: str) -> bool:
    """Whether a label holds a mark that is not on the page.

    Corpora put `#` for a crossing-out, and `@` for a stroke that only joins two letters. A true `@` is in an address,
    or stands alone.
    """
    if len(text) == 1:
        return False
    joining = any("@" in word and len(word) > 1 and "." not in word[1:-1] for word in text.split())
    return "#" in text or joining
