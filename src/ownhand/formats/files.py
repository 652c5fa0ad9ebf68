"""Bytes and text from a file or standard input."""

import os
import re
import sys
from collections.abc import Collection
from io import BufferedIOBase, BytesIO
from typing import IO
from zipfile import ZipFile

from ownhand.errors import FileError, OptionError, as_path, naming
from ownhand.formats.encodings import check_encoding, text_of
from ownhand.formats.limits import MOST_BYTES, MOST_CHARACTERS, at_most

PathLike = str | os.PathLike[str]
_MOST_TEXT = 10_000_000  # bytes


def load(path: PathLike, most: int = MOST_BYTES) -> bytes:
    """The bytes of `path`, or of standard input for `-`."""
    if isinstance(path, str) and path == "-":
        if sys.stdin is None:
            raise FileError("standard input is closed; name a file")
        return limited(sys.stdin.buffer, most, "MB")
    with as_path(path).open("rb") as file:
        at_most(os.fstat(file.fileno()).st_size / 10**6, most // 10**6, "MB")
        return limited(file, most, "MB")


def limited(file: IO[bytes] | BufferedIOBase, most: int, unit: str) -> bytes:
    """All of `file`, unless that is over `most` bytes. Memory is taken only as the bytes come."""
    data = BytesIO()
    while part := file.read(2**20):
        data.write(part)
        at_most(data.tell() / 10**6, most // 10**6, unit)
    return data.getvalue()


def unzipped(data: bytes, most: int) -> ZipFile:
    """A zip that holds no more than `most` bytes."""
    archive = ZipFile(BytesIO(data))
    at_most(sum(member.file_size for member in archive.infolist()) / 10**6, most // 10**6, "MB when unpacked")
    return archive


def load_text(path: PathLike, encoding: str | None = None) -> str:
    """The text in a file. `text_of` says what `encoding` does."""
    check_encoding(encoding)
    with naming(path):
        text = text_of(load(path, _MOST_TEXT), encoding)
        at_most(len(text) - text.count("\r\n"), MOST_CHARACTERS, "characters")
        return text


def in_page_order(name: str) -> str:
    """A key for sorting that puts `page 2` before `page 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())


def ending_of(path: PathLike, endings: Collection[str]) -> str:
    """Which of `endings` the name of an output has."""
    ending = as_path(path).suffix.lower().removeprefix(".")
    if ending not in endings:
        raise OptionError(
            f"{path}: cannot save that kind of file; end its name in .{', .'.join(filter(None, endings))}"
        )
    return ending
