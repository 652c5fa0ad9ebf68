"""Running one function over many jobs: here, on every core, or on a Dask cluster.

Jobs and results carry all their data.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import TypeVar

from ownhand.errors import FileError, OptionError, needing

Job = TypeVar("Job")
Result = TypeVar("Result")
_AHEAD = 3  # jobs waiting for each worker: enough to keep it busy, and a bound on memory


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int = 1, cluster: str | None = None
) -> Iterator[Result]:
    """The results in the jobs' order, each once."""
    if workers <= 1 and not cluster:
        yield from map(work, jobs)
        return
    with _on_cluster(cluster) if cluster else _on_cores(workers) as (executor, count):
        waiting: deque[Future[Result]] = deque()
        for job in jobs:
            waiting.append(executor.submit(work, job))
            if len(waiting) > _AHEAD * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()


@contextmanager
def _on_cores(workers: int) -> Iterator[tuple[Executor, int]]:
    pool = ProcessPoolExecutor(workers, get_context("spawn"), follow_parent)
    try:
        yield pool, workers
    except BrokenExecutor as error:
        raise FileError("a worker was stopped, perhaps for want of memory; try fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _on_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    with needing("cluster"):
        from distributed import Client
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"no Dask scheduler answers at {address}; check the address") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise OptionError(f"the cluster at {address} has no workers; start some")
        yield client.get_executor(pure=False), threads
