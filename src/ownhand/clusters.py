"""Running calls on a Dask cluster, whose workers and scheduler may fail or have another version of Ownhand."""

import hashlib
import logging
import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

from ownhand.errors import FileError, OptionError, needing

_PATIENCE = 10  # seconds for the scheduler to answer, or for a worker to restart
_POLL = 1  # seconds between looks at the cluster's health
_DOWNLOAD = 60  # seconds to fetch one result
_GO_ON = "and run the command again; `merge --resume` keeps the letters that are done"
_LOGGERS = ("distributed", "distributed.client", "tornado.application")


@cache
def _version() -> str:
    """The release, with a digest of the code: two clones of one release can write differently."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{metadata.version('ownhand')}+{digest.hexdigest()[:8]}"


@dataclass(frozen=True)
class _Request:
    """A pickled call that runs as it is unpickled.

    Dask is given only `pickle.loads` and bytes, so a worker with another Ownhand, or none, fails in a way we can name.
    """

    call: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _answer, (_version(), self.call)


def _answer(version: str, call: bytes) -> tuple[Any, Exception | None]:
    """On the worker: the call's result, or its error. Any error that Dask raises is then the cluster's own."""
    if version != _version():
        return None, _wrong_version(f"Ownhand {_version()}", version)
    try:
        return pickle.loads(call)(), None
    except Exception as error:
        return None, error


def _wrong_version(theirs: str, ours: str) -> FileError:
    return FileError(f"a worker of the cluster has {theirs}, and this is version {ours}; install the same on each")


@contextmanager
def on_cluster(address: str) -> Iterator[tuple[Callable[[Callable[[], Any]], Callable[[], Any]], int]]:
    """A `workers.Submit` for the cluster at `address`, and the number of its threads."""
    with needing("cluster"):
        from distributed import Client
    with _quiet_logs():
        try:
            with warnings.catch_warnings(action="ignore"):  # Dask's table of its own libraries' versions
                client = Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise OptionError(f"no Dask scheduler answers at {address}; check the address") from error
        try:
            cluster = _Cluster(client, address)
            threads = cluster.threads()
            if not threads:
                raise OptionError(f"the cluster at {address} has no workers; start some")
            yield cluster.submit, threads
        finally:
            with suppress(OSError):
                client.close(timeout=_POLL)


@dataclass(frozen=True)
class _Cluster:
    client: Any
    address: str

    def threads(self) -> int:
        with self._reaching_scheduler():
            return sum(self.client.nthreads(callback_timeout=_PATIENCE).values())

    def submit(self, call: Callable[[], Any]) -> Callable[[], Any]:
        request = pickle.dumps(_Request(pickle.dumps(call)))
        with self._reaching_scheduler(), warnings.catch_warnings(action="ignore"):  # a photo makes a "large graph"
            future = self.client.submit(pickle.loads, request, pure=False)
        return partial(self._result, future)

    def _result(self, future: Any) -> Any:
        last_worker_seen = time.monotonic()
        while (answer := self._poll(future)) is None:
            if self.threads():
                last_worker_seen = time.monotonic()
            elif time.monotonic() - last_worker_seen > _PATIENCE:
                raise FileError(f"the cluster at {self.address} has lost all its workers; start some, {_GO_ON}")
        result, error = answer
        if error:
            raise error
        return result

    def _poll(self, future: Any) -> tuple[Any, Exception | None] | None:
        """The worker's answer, if it comes soon."""
        from distributed import KilledWorker

        with self._reaching_scheduler():
            try:
                future.exception(timeout=_POLL)  # waits for the call to end
                return future.result(timeout=_DOWNLOAD)
            except TimeoutError:
                return None
            except (ImportError, AttributeError):
                return None, _wrong_version("another Ownhand, or none", _version())
            except KilledWorker:
                return None, FileError(f"the cluster's workers keep dying; give them more memory, {_GO_ON}")

    @contextmanager
    def _reaching_scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask's errors have no common base, and a closed client raises a bare Exception
            raise FileError(f"the Dask scheduler at {self.address} stopped answering; restart it, {_GO_ON}") from error


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs a traceback for each failure that we report in a line."""
    with ExitStack() as restore:
        for logger in map(logging.getLogger, _LOGGERS):
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield
