"""Bringing a saved hand up to date with other models or other code, once.

Opening a hand never changes its file, so the result is kept in the user's cache folder until the hand is saved.
"""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from ownhand import models
from ownhand.engines.model import HandModel
from ownhand.errors import OwnhandError
from ownhand.formats import saving
from ownhand.hand import file
from ownhand.hand.file import HandFile
from ownhand.letters.line import LabelledLine, Maker
from ownhand.models.manifest import digest
from ownhand.progress import Progress

_PACKAGE = Path(__file__).parents[1]
_FITTING = "cutting", "engines", "ink", "letters", "scripts"  # the folders whose code decides what is fitted
_KEPT = 20  # refitted hands; each holds a person's writing, and takes about a megabyte for a page


@cache
def _code_hash() -> str:
    sources = sorted(path for folder in _FITTING for path in (_PACKAGE / folder).rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()[:16]


def fitting_key() -> str:
    """Changes whenever a hand's lines could give another model, or could need to be traced or cut afresh."""
    data = [sorted(Maker.current(name).data) for name in ("tracer", "labeller")]
    return f"{models.current().hash}-{_code_hash()}-{digest(data)}"


def with_current_ink(
    lines: Iterable[LabelledLine], progress: Progress | None = None, tried: Collection[LabelledLine] = ()
) -> list[LabelledLine]:
    """`lines`, with any that foreign models made traced and cut afresh, unless that was `tried` and failed."""
    lines = list(lines)
    failed = {(line.key, line.traced_by, line.cut_by) for line in tried}
    foreign = [line for line in lines if line.is_foreign and (line.key, line.traced_by, line.cut_by) not in failed]
    if not foreign:
        return lines
    from ownhand.hand.retracing import redone  # most hands open without these
    from ownhand.workers import in_threads

    renewed = dict(zip(foreign, in_threads(redone, foreign, "Tracing afresh", progress)))
    return [renewed.get(line, line) for line in lines]


def up_to_date(saved: HandFile, data: bytes) -> HandFile:
    """The hand in the file `data`, with the lines and the model that the current models and code give."""
    if saved.model and (saved.fitted_with == fitting_key() or not saved.lines):
        return saved
    name = hashlib.sha256(fitting_key().encode() + data).hexdigest()[:32]
    with suppress(OwnhandError, OSError, RuntimeError):
        cached = file.decode((_cache_folder() / name).read_bytes())
        if cached.model:
            os.utime(_cache_folder() / name)
            return cached
    lines = with_current_ink(saved.lines)
    model = HandModel.fit(lines, picks=saved.picks)
    refitted = replace(saved, lines=tuple(lines), model=model, fitted_with=fitting_key())
    with suppress(OwnhandError, OSError, RuntimeError):  # without a cache, the hand only opens more slowly
        _remember(name, refitted)
    return refitted


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("ownhand", appauthor=False) / "refitted"


def _remember(name: str, hand: HandFile) -> None:
    folder = _cache_folder()
    folder.mkdir(0o700, parents=True, exist_ok=True)
    (folder / name).unlink(missing_ok=True)
    saving.save({folder / name: file.encode(hand)}, hand=True)
    for stale in sorted(folder.glob("[!.]*"), key=lambda path: path.stat().st_mtime)[:-_KEPT]:
        stale.unlink()
