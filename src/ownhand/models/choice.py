"""Which model set is in use.

It is that of the innermost `use_models`; or else OWNHAND_MODELS; or else the one last chosen in the studio; or else the
default.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

from ownhand.errors import FileError, naming
from ownhand.home import home
from ownhand.models.model_set import SHIPPED, ModelSet
from ownhand.models.runtime import open_network

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

DEFAULT = "research"
_CHOICE_FILE = "models.txt"
_chosen: ContextVar[ModelSet | None] = ContextVar("models", default=None)
_loaded = lru_cache(4)(ModelSet.load)


def current() -> ModelSet:
    if chosen := _chosen.get():
        return chosen
    if named := os.environ.get("OWNHAND_MODELS"):
        with naming("OWNHAND_MODELS"):
            return _loaded(named)
    return _loaded(_saved_choice(os.environ.get("OWNHAND_HOME")))


@lru_cache(1)
def _saved_choice(_home: str | None) -> str:
    """A damaged choice is an error, since the default set may be one that its user has no right to use."""
    path = home() / _CHOICE_FILE
    with naming(path):
        name = path.read_text("utf-8-sig", "replace").strip().lower() if path.exists() else DEFAULT
        if name not in SHIPPED:
            raise FileError(f"it should hold one of {', '.join(SHIPPED)}; correct it, or delete it")
    return name


def save_choice(name: str) -> None:
    """Makes a shipped set this user's usual one."""
    path = home() / _CHOICE_FILE
    with naming(path):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        draft.write_text(f"{name}\n", "ascii")
        draft.replace(path)
    _saved_choice.cache_clear()


@contextmanager
def use_models(models: ModelSet | str | os.PathLike[str]) -> Iterator[ModelSet]:
    """Inside this `with` block, this thread reads, learns and writes with `models`: a set, its name or its folder."""
    chosen = models if isinstance(models, ModelSet) else ModelSet.load(models)
    token = _chosen.set(chosen)
    try:
        yield chosen
    finally:
        _chosen.reset(token)


def session(name: str) -> InferenceSession:
    """A network of the current set, ready to run."""
    return _session(current(), name)


@lru_cache(12)  # the networks of two sets
def _session(models: ModelSet, name: str) -> InferenceSession:
    return open_network(models.read(f"{name}.onnx"))
