"""Running calls on a Dask cluster, whose workers and scheduler may fail or have another version of Ownhand.

No disk is shared. A worker that lacks the model set is sent it once, and keeps it in memory.
"""

import hashlib
import logging
import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

from ownhand.errors import FileError, OptionError, needing
from ownhand.models import ModelSet, use_models
from ownhand.models.manifest import Manifest
from ownhand.models.model_set import SHIPPED

_PATIENCE = 10  # seconds for the scheduler to answer, or for a worker to restart
_POLL = 1  # seconds between looks at the cluster's health
_DOWNLOAD = 60  # seconds to fetch one result, or to send a model set
_MOST_TRIES = 3  # for one call, if it keeps meeting new workers that lack the models
_KEPT_SETS = 4  # in a worker's memory; each takes about 20 MB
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


def _request(call: Callable[[], Any]) -> bytes:
    return pickle.dumps(_Request(pickle.dumps(call)))


class _ModelsLackingError(FileError):
    """The worker joined or restarted after the model set was handed out."""


@dataclass(frozen=True, eq=False)
class _SentModels(ModelSet):
    """A model set that a worker holds in memory, with the `contents` of each file by its path in the set."""

    contents: dict[str, bytes] = field(repr=False)

    def read(self, file: str) -> bytes:
        if file not in self.contents:
            raise FileError(f"the model set lacks {file}; finish the set with `ownhand train all`")
        return self.contents[file]


_received: dict[str, ModelSet] = {}  # on a worker: the sets that it was sent, by hash, oldest first


@cache
def _shipped_sets() -> dict[str, ModelSet]:
    return {model_set.hash: model_set for model_set in map(ModelSet.load, SHIPPED)}


def _lacks_models(set_hash: str) -> bool:
    """Runs on a worker."""
    return set_hash not in _received and set_hash not in _shipped_sets()


def _receive_models(set_hash: str, manifest: Manifest, contents: dict[str, bytes]) -> None:
    """On a worker: keeps a set, if its files match its manifest and its manifest matches its hash."""
    sent = _SentModels(Path(set_hash), manifest, contents)
    hashes = {file: hashlib.sha256(data).hexdigest() for file, data in contents.items()}
    if sent.hash != set_hash or hashes != manifest.file_hashes:
        raise FileError(f"the model set was damaged on its way to a worker; check the network, {_GO_ON}")
    _received[set_hash] = sent
    for oldest in list(_received)[:-_KEPT_SETS]:
        del _received[oldest]


def _call_with_models(set_hash: str, call: Callable[[], Any]) -> Any:
    """Runs on a worker."""
    model_set = _received.get(set_hash) or _shipped_sets().get(set_hash)
    if model_set is None:
        raise _ModelsLackingError(f"the cluster's workers keep losing the model set; give them more memory, {_GO_ON}")
    with use_models(model_set):
        return call()


def _wrong_version(theirs: str, ours: str) -> FileError:
    return FileError(f"a worker of the cluster has {theirs}, and this is version {ours}; install the same on each")


@contextmanager
def on_cluster(
    address: str, model_set: ModelSet
) -> Iterator[tuple[Callable[[Callable[[], Any]], Callable[[], Any]], int]]:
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
            cluster = _Cluster(client, address, model_set)
            threads = cluster.threads()
            if not threads:
                raise OptionError(f"the cluster at {address} has no workers; start some")
            cluster.hand_out_models()
            yield cluster.submit, threads
        finally:
            with suppress(OSError):
                client.close(timeout=_POLL)


@dataclass(frozen=True)
class _Cluster:
    client: Any
    address: str
    model_set: ModelSet

    def threads(self) -> int:
        with self._reaching_scheduler():
            return sum(self.client.nthreads(callback_timeout=_PATIENCE).values())

    def hand_out_models(self) -> None:
        """Sends the model set to each worker that lacks it. One that cannot answer will fail on its first call."""
        answers = self._ask_workers(partial(_lacks_models, self.model_set.hash))
        lacking = [worker for worker, (lacks, _) in answers.items() if lacks]
        if not lacking:
            return
        manifest = self.model_set.manifest
        contents = {file: self.model_set.read(file) for file in manifest.file_hashes}
        receive = partial(_receive_models, self.model_set.hash, manifest, contents)
        for _, error in self._ask_workers(receive, lacking).values():
            if error:
                raise error

    def _ask_workers(
        self, call: Callable[[], Any], workers: list[str] | None = None
    ) -> dict[str, tuple[Any, Exception | None]]:
        """Runs `call` on each of `workers`, or on all. Returns the answers of those that gave one, by address."""
        with self._reaching_scheduler():
            return self.client.run(
                pickle.loads, _request(call), workers=workers, on_error="ignore", callback_timeout=_DOWNLOAD
            )

    def submit(self, call: Callable[[], Any]) -> Callable[[], Any]:
        request = _request(partial(_call_with_models, self.model_set.hash, call))
        return partial(self._result_with_retries, request, self._start(request))

    def _start(self, request: bytes) -> Any:
        with self._reaching_scheduler(), warnings.catch_warnings(action="ignore"):  # a photo makes a "large graph"
            return self.client.submit(pickle.loads, request, pure=False)

    def _result_with_retries(self, request: bytes, future: Any) -> Any:
        for _ in range(_MOST_TRIES - 1):
            with suppress(_ModelsLackingError):
                return self._result(future)
            self.hand_out_models()
            future = self._start(request)
        return self._result(future)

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
