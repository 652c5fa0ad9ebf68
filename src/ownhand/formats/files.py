"""Bytes in from a file or standard input, and bytes out whole or not at all."""

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, nullcontext
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from ownhand.errors import FileError, OptionError, naming
from ownhand.formats.limits import MOST_BYTES, MOST_CHARACTERS, at_most

PathLike = str | os.PathLike[str]
_MOST_TEXT = 10_000_000  # bytes


def load(path: PathLike, most: int = MOST_BYTES) -> bytes:
    """The bytes of `path`, or of standard input for `-`."""
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
        if path != "-":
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


def text_of(data: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise FileError("it is not plain text; save it as UTF-8 text")
    return text


def load_text(path: PathLike) -> str:
    with naming(path):
        text = text_of(load(path, _MOST_TEXT))
        at_most(len(text) - text.count("\r\n"), MOST_CHARACTERS, "characters")
        return text


def save(files: Mapping[Path, bytes]) -> None:
    """Writes each file beside its place, and moves them in once all are written."""
    targets = {path: path.resolve() for path in files}  # a link stays a link
    drafts = {path: target.with_name(f".{os.urandom(6).hex()}.part") for path, target in targets.items()}
    with ExitStack() as stack:
        for path, data in files.items():
            with naming(path), drafts[path].open("xb") as draft:
                stack.callback(drafts[path].unlink, missing_ok=True)
                if path.exists():
                    if not path.is_file():
                        raise FileError("it is a folder or a device; name a file")
                    drafts[path].chmod(path.stat().st_mode)
                draft.write(data)
                draft.flush()
                os.fsync(draft.fileno())
        for path, target in targets.items():
            with naming(path):
                drafts[path].replace(target)


def ending_of(path: PathLike, endings: Collection[str]) -> str:
    """Which of `endings` the name of an output has."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in endings:
        raise OptionError(
            f"{path}: cannot save that kind of file; end its name in .{', .'.join(filter(None, endings))}"
        )
    return ending


def refuse_overwriting(inputs: Iterable[PathLike], outputs: Iterable[Path]) -> None:
    """Stops a command that would write over one of its own inputs, under any name."""

    def identity(path: Path) -> tuple[int, int]:
        return path.stat().st_dev, path.stat().st_ino

    taken = {identity(path) for path in map(Path, inputs) if path.exists()}
    for output in outputs:
        if output.exists() and identity(output) in taken:
            raise OptionError(f"{output}: it is also an input; choose another name for the output")
