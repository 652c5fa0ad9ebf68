"""Long work, done one job at a time in a process of its own, so that typing never waits for it."""

import logging
import os
import secrets
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import active_children, get_context
from threading import Lock
from typing import Any, NamedTuple

from ownhand import models
from ownhand.errors import FileError, OptionError, OwnhandError
from ownhand.workers import call_with_models, follow_parent

_REMEMBERED = 8  # dismissed jobs, whose files a tab may still fetch
_SHARED_BYTES = 80  # room for a job's id, or for a step's name and two counts
_NICENESS = 10  # the preview comes first when the cores are busy


class _Shared(NamedTuple):
    """Bytes that both processes see: how far the worker is, and the id of the job that it should give up."""

    progress: Any
    cancelled: Any


class _Cancelled(Exception):
    """Unwinds a job from inside its `progress`, so that it saves nothing."""


_shared: _Shared  # these two are set only in the worker
_job: bytes


def _start(shared: _Shared) -> None:
    global _shared
    _shared = shared
    follow_parent()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


def report(step: str, done: int, total: int) -> None:
    """The `progress` of work inside a job."""
    if _shared.cancelled.value == _job:
        raise _Cancelled
    _shared.progress.value = f"{step}|{done}|{total}".encode()


def _run(job: str, work: Callable[..., Any], *arguments: Any) -> Any:
    global _job
    _job = job.encode()
    return work(*arguments)


class Jobs:
    """The worker process and its queue. A job is listed, for every tab to see, until a tab dismisses it."""

    def __init__(self) -> None:
        self._shared = _Shared(*(get_context("spawn").Array("c", _SHARED_BYTES, lock=False) for _ in range(2)))
        self._lock = Lock()
        self._futures: dict[str, Future[Any]] = {}
        self._listed: dict[str, dict[str, Any]] = {}
        self._queue = ThreadPoolExecutor(1)  # a process pool takes calls ahead, and then they cannot be cancelled
        self._worker = self._new_worker()

    def _new_worker(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, get_context("spawn"), _start, (self._shared,))

    def submit(self, work: Callable[..., Any], *arguments: Any, **about: Any) -> dict[str, str]:
        """Queues `work(*arguments)`, to run with the models that are in use now. Returns the answer for the browser.

        `about` is listed with the job. The page shows its `title`, and goes by its `kind` when it ends.
        """
        job = secrets.token_hex(8)
        call = partial(call_with_models, models.current(), partial(_run, job, work, *arguments))
        with self._lock:
            self._futures[job] = self._queue.submit(self._in_worker, call)
            self._listed[job] = about
        return {"job": job}

    def _in_worker(self, call: Callable[[], Any]) -> Any:
        self._shared.progress.value = b"|0|0"
        try:
            return self._worker.submit(call).result()
        except BrokenExecutor as error:
            self._worker = self._new_worker()
            raise FileError("the work was stopped, perhaps for want of memory; try smaller files") from error
        except (OwnhandError, _Cancelled):
            raise
        except Exception as error:
            logging.exception("A job failed")
            raise OwnhandError("something went wrong; the terminal has the details") from error

    def listed(self) -> list[dict[str, Any]]:
        with self._lock:
            return [{"id": job, **about, **self._state_of(self._futures[job])} for job, about in self._listed.items()]

    def _state_of(self, future: Future[Any]) -> dict[str, Any]:
        if future.running():
            step, done, total = (self._shared.progress.value.decode().split("|") + ["0"] * 2)[:3]
            return {"state": "running", "step": step, "done": done, "total": total}
        if not future.done():
            return {"state": "waiting"}
        if future.cancelled() or isinstance(future.exception(), _Cancelled):
            return {"state": "cancelled"}
        if error := future.exception():
            return {"state": "failed", "error": str(error)}
        return {"state": "done", "result": {key: value for key, value in future.result().items() if key != "file"}}

    def file(self, job: str) -> bytes:
        """The file that a job made."""
        future = self._futures.get(job)
        if not future or self._state_of(future)["state"] != "done" or "file" not in future.result():
            raise OptionError("that file is no longer here; make it again")
        return future.result()["file"]

    def cancel(self, job: str) -> None:
        """A job that has begun stops at its next report of progress."""
        future = self._futures.get(job)
        if future and not future.cancel() and future.running():
            self._shared.cancelled.value = job.encode()

    def dismiss(self, job: str) -> None:
        with self._lock:
            self._listed.pop(job, None)
            for earlier in [other for other in self._futures if other not in self._listed][:-_REMEMBERED]:
                del self._futures[earlier]

    def close(self) -> None:
        """Work in hand is abandoned. A hand that was being saved stays as it was."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        for worker in active_children():
            worker.terminate()
        self._queue.shutdown()
        self._worker.shutdown()
