"""Which model set is in use: that of the innermost `use_models`, or else OWNHAND_MODELS, or else the default."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

from ownhand.models.model_set import ModelSet
from ownhand.models.runtime import open_network

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

DEFAULT = "research"
_chosen: ContextVar[ModelSet | None] = ContextVar("models", default=None)
_loaded = lru_cache(4)(ModelSet.load)


def current() -> ModelSet:
    return _chosen.get() or _loaded(os.environ.get("OWNHAND_MODELS") or DEFAULT)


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
