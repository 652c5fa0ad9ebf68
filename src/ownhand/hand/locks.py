"""Locks that keep two programs, or two threads, from changing one hand at once."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ownhand.errors import naming


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for the lock on `path`, under whatever name it is reached, and holds it. A thread may take it twice.

    The lock's own file is in the user's cache folder. Only an account that has none gets it beside `path`.
    """
    from filelock import FileLock
    from platformdirs import user_cache_path

    target = Path(os.path.realpath(path))
    digest = hashlib.sha256(os.fsencode(str(target).casefold())).hexdigest()[:32]
    try:
        folder = user_cache_path("ownhand", appauthor=False) / "locks"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        usable = os.access(folder, os.W_OK)
    except (OSError, RuntimeError):
        usable = False
    lock_path = folder / digest if usable else target.with_name(f".{digest}.lock")
    with ExitStack() as stack:
        with naming(path):
            stack.enter_context(FileLock(lock_path, is_singleton=True))
        yield
