"""Models as named arrays, which is how files hold them."""

import io
from dataclasses import asdict
from typing import Any

import numpy as np

from ownhand.ink import Array

Arrays = dict[str, Array]


def nested(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def unnested(prefix: str, arrays: Arrays) -> Arrays:
    """Those that `nested` put under `prefix`."""
    folder = f"{prefix}/"
    return {name.removeprefix(folder): array for name, array in arrays.items() if name.startswith(folder)}


def fields_as_arrays(instance: Any) -> Arrays:
    """A dataclass's fields by name. One that is a dataclass is nested, and one that is None is left out."""

    def flattened(fields: dict[str, Any]) -> Arrays:
        arrays: Arrays = {}
        for name, value in fields.items():
            if isinstance(value, dict):
                arrays |= nested(name, flattened(value))
            elif value is not None:
                arrays[name] = np.asarray(value)
        return arrays

    return flattened(asdict(instance))


def numbers_in(arrays: Arrays) -> dict[str, Any]:
    """The arrays that are not nested, as Python's own numbers."""
    return {name: float(array.item()) for name, array in arrays.items() if "/" not in name}


def as_npz(arrays: Arrays) -> bytes:
    np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
    return file.getvalue()
