"""Running one function over many jobs: here, on every core, or on a Dask cluster.

Jobs and results carry all their data. Each job runs with the model set that was in use when it was handed in.
"""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from multiprocessing import connection, get_context, parent_process
from numbers import Integral
from threading import Thread
from typing import Any, TypeVar

from ownhand import models
from ownhand.errors import FileError, check_type
from ownhand.models import ModelSet
from ownhand.progress import Progress, counted

Job = TypeVar("Job")
Result = TypeVar("Result")
Submit = Callable[[Callable[[], Any]], Callable[[], Any]]
"""Starts a call elsewhere, and returns a function that waits for its result."""

_AHEAD = 3  # jobs waiting for each worker: enough to keep it busy, and a bound on memory
_MOST_THREADS = 4  # each holds a network's working memory, and the Python between networks runs on one core anyway
_MOST_ON_WINDOWS = 61  # workers: Windows waits on 63 handles at most, and the pool needs two


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int = 1, cluster: str | None = None
) -> Iterator[Result]:
    """The results in the jobs' order, each once."""
    check_type("number of workers", workers, Integral, "a whole number")
    check_type("cluster", cluster, str | None, "the address of a Dask scheduler")
    model_set = models.current()
    calls = (partial(work, job) for job in jobs)
    if cluster:
        from ownhand.clusters import on_cluster

        return _results(calls, on_cluster(cluster, model_set))
    if workers > 1:
        return _results(calls, _on_cores(workers, model_set))
    return (call_with_models(model_set, call) for call in calls)


def in_threads(
    work: Callable[[Job], Result], jobs: Sequence[Job], step: str = "", progress: Progress | None = None
) -> list[Result]:
    """The results of short jobs that spend their time in a network or in OpenCV, which leave Python's lock free."""
    with in_background([partial(work, job) for job in jobs]) as results:
        return [result() for result in counted(results, step, progress)]


@contextmanager
def in_background(calls: Sequence[Callable[[], Result]]) -> Iterator[list[Callable[[], Result]]]:
    """Starts `calls` in threads, and gives for each a function that waits for its result.

    With one core, or in a worker, whose fellows have the others, that function makes the call itself.
    """
    threads = min(cores(), _MOST_THREADS)
    if threads == 1 or parent_process():
        yield list(calls)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield [pool.submit(call_with_models, models.current(), call).result for call in calls]
    finally:
        pool.shutdown(cancel_futures=True)


def call_with_models(model_set: ModelSet, call: Callable[[], Result]) -> Result:
    """Another thread or process does not inherit `use_models`, so the set travels with the call."""
    with models.use_models(model_set):
        return call()


def _results(
    calls: Iterable[Callable[[], Result]], place: AbstractContextManager[tuple[Submit, int]]
) -> Iterator[Result]:
    """`place` gives a way to submit calls, and the number of workers there."""
    with place as (submit, count):
        waiting: deque[Callable[[], Result]] = deque()
        for call in calls:
            waiting.append(submit(call))
            if len(waiting) > _AHEAD * count:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


def follow_parent(leash: connection.Connection | None = None) -> None:
    """A worker leaves Ctrl-C to its parent. It ends when the parent does, or closes the other end of `leash`."""

    def wait() -> None:
        if parent := parent_process():
            connection.wait([parent.sentinel, leash] if leash else [parent.sentinel])
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()


@contextmanager
def _on_cores(workers: int, model_set: ModelSet) -> Iterator[tuple[Submit, int]]:
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    context = get_context("spawn")
    leash, handle = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, follow_parent, (leash,))

    def submit(call: Callable[[], Any]) -> Callable[[], Any]:
        with _interrupts_held():
            return pool.submit(call_with_models, model_set, call).result

    with leash, handle:
        try:
            yield submit, workers
        except BrokenExecutor as error:
            raise FileError("a worker was stopped, perhaps for want of memory; try fewer --workers") from error
        except KeyboardInterrupt:
            handle.close()  # or the jobs in hand would run to their end
            raise
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts in here is deaf to Ctrl-C from the first, so it prints no traceback of its own."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    held_before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held_before)
