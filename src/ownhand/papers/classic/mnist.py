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

_DAMAGE = ValueError, TypeError, LookupError, EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile


def read(path: Path) -> tuple[Array, Array]:
    """All the images (n, rows, columns) from 0 to 1 and their labels, the training part first."""
    with naming(path):
        try:
            images, labels = _read_npz(path) if path.suffix.lower() == ".npz" else _read_idx_files(path)
            if images.ndim != 3 or labels.shape != images.shape[:1]:
                raise ValueError("the images and the labels disagree")
        except _DAMAGE as error:
            raise FileError("it is not MNIST; give mnist.npz, or the folder of its IDX files") from error
    return images.astype(np.float32) / max(float(images.max()), 1), labels


def _read_npz(path: Path) -> tuple[Array, Array]:
    arrays = dict(np.load(io.BytesIO(files.load(path)), allow_pickle=False))
    splits = [split for split in ("train", "test") if f"x_{split}" in arrays]
    images = np.concatenate([arrays[f"x_{split}"] for split in splits])
    labels = np.concatenate([arrays[f"y_{split}"] for split in splits])
    return images, labels


def _read_idx_files(path: Path) -> tuple[Array, Array]:
    """`path` is the folder, or any file in it."""
    path.stat()  # a missing path is reported as that
    folder = path if path.is_dir() else path.parent
    by_name = {file.name.lower().removesuffix(".gz"): file for file in folder.iterdir() if file.is_file()}
    names = sorted(by_name, reverse=True)  # `train` before `t10k`
    images = np.concatenate([_read_idx(by_name[name]) for name in names if "idx3" in name])
    labels = np.concatenate([_read_idx(by_name[name]) for name in names if "idx1" in name])
    return images, labels


def _read_idx(path: Path) -> Array:
    """An IDX file's fourth byte counts its dimensions. Their sizes follow, as big-endian words, and then the data."""
    data = files.load(path)
    if data.startswith(b"\x1f\x8b"):
        data = files.limited(gzip.GzipFile(fileobj=io.BytesIO(data)), MOST_BYTES, "MB when unpacked")
    dimensions = data[3]
    shape = np.frombuffer(data, ">u4", count=dimensions, offset=4)
    return np.frombuffer(data, np.uint8, offset=4 + 4 * dimensions).reshape(shape)


def paper_split(count: int) -> tuple[slice, slice]:
    """The first 60% to train on and the rest to test on, as in Shah et al."""
    boundary = round(0.6 * count)
    return slice(boundary), slice(boundary, count)
