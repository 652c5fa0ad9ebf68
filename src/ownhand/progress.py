"""How long work reports to whoever is waiting for it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the items done and the items in all."""

Item = TypeVar("Item")


def counted(items: Sequence[Item], step: str, progress: Progress | None) -> Iterator[Item]:
    """Yields `items`, reporting before each one and after the last."""
    for done, item in enumerate(items):
        if progress:
            progress(step, done, len(items))
        yield item
    if progress:
        progress(step, len(items), len(items))
