"""Running the models over many lines, on every core."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from ownhand.workers import cores, parallel_map

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_EACH = 2  # fewer would not repay the start of a worker


def map_on_all_cores(work: Callable[[Item], Result], items: Sequence[Item], batch: int = 50) -> list[Result]:
    """`work` of each item, in order. The workers use the model set that is current here."""
    batches = [items[start : start + batch] for start in range(0, len(items), batch)]
    workers = min(cores(), len(batches) // _BATCHES_EACH)
    results = parallel_map(partial(_run_batch, work), batches, workers)
    return [result for done in results for result in done]


def _run_batch(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [work(item) for item in items]
