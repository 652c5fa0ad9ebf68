"""MNIST, as Keras's .npz or as a folder of IDX files, gzipped or not."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from ownhand.errors import FileError, naming
from ownhand.formats import files
from ownhand.formats.limits import MOST_BYTES
from ownhand.ink import Array


def read(path: Path) -> tuple[Array, Array]:
    """All the images (n, rows, columns) from 0 to 1 and their labels, the training part first."""
    with naming(path):
        try:
            if path.suffix.lower() == ".npz":
                arrays = dict(np.load(io.BytesIO(files.load(path)), allow_pickle=False))
                parts = [
                    [arrays[f"{axis}_{part}"] for part in ("train", "test") if f"x_{part}" in arrays] for axis in "xy"
                ]
            else:
                path.stat()
                folder = path if path.is_dir() else path.parent
                named = {own.name.lower().removesuffix(".gz"): own for own in folder.iterdir() if own.is_file()}
                parts = [
                    [_idx(named[name]) for name in sorted(named, reverse=True) if kind in name]
                    for kind in ("idx3", "idx1")
                ]
            images, labels = map(np.concatenate, parts)
            if images.ndim != 3 or labels.shape != images.shape[:1]:
                raise ValueError("the images and the labels disagree")
        except (
            ValueError,
            TypeError,
            LookupError,
            EOFError,
            zlib.error,
            zipfile.BadZipFile,
            gzip.BadGzipFile,
        ) as error:
            raise FileError("it is not MNIST; give mnist.npz, or the folder of its IDX files") from error
    return images.astype(np.float32) / max(float(images.max()), 1), labels


def _idx(path: Path) -> Array:
    data = files.load(path)
    if data.startswith(b"\x1f\x8b"):
        data = files.limited(gzip.GzipFile(fileobj=io.BytesIO(data)), MOST_BYTES, "MB when unpacked")
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(np.frombuffer(data, ">u4", data[3], 4))


def paper_split(count: int) -> tuple[slice, slice]:
    """The first 60% to train on and the rest to test on, as in Shah et al."""
    return slice(round(0.6 * count)), slice(round(0.6 * count), count)
