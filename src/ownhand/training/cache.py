"""The folder where training keeps prepared data and checkpoints between runs."""

import hashlib
import logging
import os
import pickle
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from ownhand.errors import naming
from ownhand.models.manifest import digest

log = logging.getLogger(__name__)

Value = TypeVar("Value")

_PACKAGE = Path(__file__).parents[1]
_PREPARING = ("corpora", "cutting", "ink", "letters", "reading", "scripts", "vision")  # the code that prepares data


def write_whole(path: Path, data: bytes) -> None:
    """Writes one of training's own files, so that a kill leaves either the old one or the new."""
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}.part")
        draft.write_bytes(data)
        draft.replace(path)


def hash_of_files(paths: list[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with naming(path), path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]


@cache
def _code_hash() -> str:
    return hash_of_files([path for folder in _PREPARING for path in sorted((_PACKAGE / folder).rglob("*.py"))])


def cached(folder: Path, label: str, inputs: Any, compute: Callable[[], Value]) -> Value:
    """What `compute` gives, from the cache if the same code has computed it from the same `inputs` before.

    Several runs may share the folder: one computes a value, and the others wait for it.
    """
    path = folder / f"{digest([label, inputs, _code_hash()])}.pickle"
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return pickle.loads(path.read_bytes())
        started = time.monotonic()
        value = compute()
        write_whole(path, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        log.info("%s: %.0f s", label, time.monotonic() - started)
        return value
