"""Refitting a saved hand that was fitted with other models or other code, once.

Opening a hand never changes its file, so the new model is kept in the user's cache folder until the hand is saved.
"""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from ownhand import models
from ownhand.engines.model import HandModel
from ownhand.errors import OwnhandError
from ownhand.formats import saving
from ownhand.hand import file
from ownhand.hand.file import HandFile

_PACKAGE = Path(__file__).parents[1]
_FITTING = "cutting", "engines", "ink", "letters", "scripts"  # the folders whose code decides what is fitted
_KEPT = 20  # refitted models; each holds a person's letters, and takes about half a megabyte


@cache
def _code_hash() -> str:
    sources = sorted(path for folder in _FITTING for path in (_PACKAGE / folder).rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()[:16]


def fitting_key() -> str:
    """Changes whenever a hand's lines could give another model."""
    return f"{models.current().hash}-{_code_hash()}"


def current_model(saved: HandFile, data: bytes) -> HandModel:
    """The model of the hand in the file `data`, for the current models and code."""
    if saved.model and (saved.fitted_with == fitting_key() or not saved.lines):
        return saved.model
    name = hashlib.sha256(fitting_key().encode() + data).hexdigest()[:32]
    with suppress(OwnhandError, OSError, RuntimeError):
        if cached := file.decode((_cache_folder() / name).read_bytes()).model:
            os.utime(_cache_folder() / name)
            return cached
    model = HandModel.fit(list(saved.lines), picks=saved.picks)
    with suppress(OwnhandError, OSError, RuntimeError):  # without a cache, the hand only opens more slowly
        _remember(name, model)
    return model


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("ownhand", appauthor=False) / "refitted"


def _remember(name: str, model: HandModel) -> None:
    folder = _cache_folder()
    folder.mkdir(0o700, parents=True, exist_ok=True)
    (folder / name).unlink(missing_ok=True)
    saving.save({folder / name: file.encode(HandFile("", (), model, fitting_key()))}, hand=True)
    for stale in sorted(folder.glob("[!.]*"), key=lambda path: path.stat().st_mtime)[:-_KEPT]:
        stale.unlink()
