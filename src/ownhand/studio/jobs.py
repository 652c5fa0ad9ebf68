"""Long work, done one job at a time in a process of its own, so that typing never waits for it."""

import os
import secrets
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from multiprocessing import active_children, get_context
from typing import Any

from ownhand import models
from ownhand.errors import FileError, OptionError
from ownhand.workers import call_with_models, follow_parent

_REMEMBERED = 40  # finished jobs, whose results a tab may still fetch
_PROGRESS_BYTES = 80  # room for a step's name and two counts
_NICENESS = 10  # the preview comes first when the cores are busy
_state: Any = None  # in the worker: the shared bytes that tell how far it is


def _start(state: Any) -> None:
    global _state
    _state = state
    follow_parent()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def report(step: str, done: int, total: int) -> None:
    """The `progress` of work inside a job."""
    _state.value = f"{step} {done} {total}".encode()


def _run(work: Callable[..., Any], *arguments: Any) -> Any:
    report("Opening", 0, 0)
    return work(*arguments)


class Jobs:
    """The worker process, and the jobs that it was given."""

    def __init__(self) -> None:
        self._state = get_context("spawn").Array("c", _PROGRESS_BYTES, lock=False)
        self._futures: OrderedDict[str, Future[Any]] = OrderedDict()
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, get_context("spawn"), _start, (self._state,))

    def submit(self, work: Callable[..., Any], *arguments: Any) -> dict[str, str]:
        """Queues `work(*arguments)`, to run with the models that are in use now. Returns the answer for the browser."""
        call = partial(call_with_models, models.current(), partial(_run, work, *arguments))
        try:
            future = self._pool.submit(call)
        except BrokenExecutor:
            self._pool = self._new_pool()
            future = self._pool.submit(call)
        job = secrets.token_hex(8)
        self._futures[job] = future
        finished = [name for name, earlier in self._futures.items() if earlier.done()]
        for name in finished[:-_REMEMBERED]:
            del self._futures[name]
        return {"job": job}

    def result(self, job: str) -> Any:
        """What a job returned, or None while it runs. Raises what it raised."""
        if job not in self._futures:
            raise OptionError("that work is no longer here; start it again")
        try:
            return self._futures[job].result() if self._futures[job].done() else None
        except BrokenExecutor as error:
            raise FileError("the work was stopped, perhaps for want of memory; try smaller files") from error

    def progress(self) -> list[str]:
        """The step that the worker is at, the items done and the items in all."""
        return (self._state.value.decode() or "Starting 0 0").split()

    def close(self) -> None:
        """Work in hand is abandoned. A hand that was being saved stays as it was."""
        for worker in active_children():
            worker.terminate()
        self._pool.shutdown(cancel_futures=True)
