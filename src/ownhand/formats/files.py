"""Bytes in from a file or standard input, and bytes out whole or not at all."""

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from ownhand.errors import FileError, OptionError, naming

PathLike = str | os.PathLike[str]
MOST_BYTES = 500_000_000


def load(path: PathLike) -> bytes:
    """The bytes of `path`, or of standard input for `-`."""
    with ExitStack() as stack:
        data = (sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))).read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise FileError(f"it is over {MOST_BYTES // 10**6} MB; split it")
    return data


def text_of(data: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise FileError("it is not plain text; save it as UTF-8 text")
    return text


def load_text(path: PathLike) -> str:
    with naming(path):
        return text_of(load(path))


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
