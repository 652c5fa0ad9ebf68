"""Hashes that stay the same from one run to the next, and from one computer to another."""

import dataclasses
import hashlib
import os
from collections.abc import Mapping

import numpy as np

DIGEST_BYTES = 16


def digest_of(value: object) -> bytes:
    """A hash of bytes, texts, numbers and arrays, or of containers and dataclasses of them. 200 and 200.0 are one."""
    return hashlib.blake2b(_serialised(value), digest_size=DIGEST_BYTES).digest()


def _serialised(value: object) -> bytes:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        value = sorted(value.items())
    if isinstance(value, list | tuple):
        return b"L" + b"".join(map(digest_of, value))
    if isinstance(value, bytes):
        return b"B" + value
    if isinstance(value, str):
        return b"S" + value.encode(errors="surrogatepass")
    return b"R" + repr(value).encode()
