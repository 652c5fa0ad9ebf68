"""Saving files whole or not at all. This is the one place that decides what may be replaced or removed.

- An input is never replaced, under any of its names.
- A hand is replaced only by a hand, and a hand replaces nothing else.
- A sample's transcript is replaced only with `force`. So is a picture or PDF, by a file of another kind.
- Folders, devices and write-protected files are left alone.
"""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ownhand.errors import FileError, OptionError, as_path, naming

_Identity = tuple[int, int]  # a file's device and inode
_PRODUCER = re.compile(
    rb"Software\0Ownhand"  # PNG
    rb"|Made with Ownhand"  # SVG, GIF and G-code
    rb"|PU79,119,110,104,97,110,100,0;"  # HPGL, where it is spelt by a move of the raised pen
    rb"|/Producer ?\(Ownhand|softwareName>Ownhand|>Ownhand</annotation"  # PDF, ALTO and InkML
    rb'|<xournal creator="Ownhand"'
)
_FIRST_BYTES: dict[str, bytes | tuple[bytes, ...]] = {  # that a file with each ending has. Ownhand saves no HEIC
    ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8", ".png": b"\x89PNG", ".webp": b"RIFF", ".pdf": b"%PDF",
    ".tif": (b"II", b"MM"), ".tiff": (b"II", b"MM"), ".heic": (),
}  # fmt: skip
_MOST_SEARCHED = 2**24  # bytes of a file in which its producer is looked for


def check(outputs: Iterable[Path], *, inputs: Iterable[object] = (), force: bool = False, hand: bool = False) -> None:
    """Refuses `outputs` that may not be replaced. `save` does this too: call it to refuse before long work.

    Those of `inputs` that name no file, such as None, bytes or a built-in hand, are passed over.
    `hand` says that a hand is being saved.
    """
    taken = {_identity(source) for source in inputs if isinstance(source, str | os.PathLike)}
    places: set[str] = set()
    for output in map(as_path, outputs):
        place = os.path.normcase(os.path.realpath(output))
        if place in places:
            raise OptionError(f"{output}: two outputs would both be saved there; give each its own name")
        places.add(place)
        with naming(output):
            try:
                status = output.stat()
            except FileNotFoundError:
                continue
            if (status.st_dev, status.st_ino) in taken:
                raise OptionError("it is also an input; choose another name for the output")
            _check_existing(output, status, hand)
            if not force and _is_transcript(output, taken):
                raise OptionError("it is a sample's transcript; use --force to replace it")


def save(
    contents: Mapping[Path, bytes],
    *,
    inputs: Iterable[object] = (),
    force: bool = False,
    hand: bool = False,
    remove: Iterable[Path] = (),
) -> None:
    """Writes each file beside its place, and moves them in, in order, once all are written.

    `remove` names stale files, which go just before the move. The caller must have proof that Ownhand made them.
    All are subject to `check`.
    """
    stale = [path for path in remove if path not in contents]
    check([*contents, *stale], inputs=inputs, force=force, hand=hand)
    if not (force or hand):
        for path, data in contents.items():
            _check_same_kind(path, data)
    targets = {path: Path(os.path.realpath(path)) for path in contents}  # a link stays a link
    drafts = {path: target.with_name(f".{os.urandom(6).hex()}.part") for path, target in targets.items()}
    with ExitStack() as cleanup:
        for path, data in contents.items():
            cleanup.callback(_discard, drafts[path])  # first, since Ctrl+C may come just as the file is made
            with naming(path), drafts[path].open("xb") as draft:
                if path.exists():
                    drafts[path].chmod(path.stat().st_mode)
                draft.write(data)
                draft.flush()
                os.fsync(draft.fileno())
        for path in stale:
            with naming(path):
                path.unlink(missing_ok=True)
        for path, target in targets.items():
            with naming(path):
                drafts[path].replace(target)


def _discard(draft: Path) -> None:
    with suppress(OSError):  # it was moved into place, or could not be made
        draft.unlink()


def may_remove(path: Path, inputs: Iterable[object] = ()) -> bool:
    """Whether `save` would agree to remove `path`. A link is the user's own doing, and stays."""
    try:
        check([path], inputs=inputs)
    except (FileError, OptionError):
        return False
    return not path.is_symlink()


def is_hand(path: Path) -> bool:
    """Whether the file at `path` holds a hand, whatever it is called."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("manifest.json") as manifest:
            return bool(re.search(rb'"producer"\s*:\s*"Ownhand"', manifest.read(_MOST_SEARCHED)))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError):
        return False


def made_by_ownhand(path: Path) -> bool:
    """Whether the file's metadata names Ownhand as its producer."""
    with naming(path), path.open("rb") as file:
        start = file.read(_MOST_SEARCHED)
    if start.startswith(b"\x1f\x8b"):  # a Xournal++ notebook is gzipped
        with suppress(zlib.error):
            start = zlib.decompressobj(wbits=31).decompress(start, _MOST_SEARCHED)
    return bool(_PRODUCER.search(start))


def _identity(path: str | os.PathLike[str]) -> _Identity | None:
    try:
        status = os.fstat(0) if path == "-" else Path(path).stat()  # standard input may be a file
    except (OSError, ValueError):  # whoever reads this input reports its fault
        return None
    return status.st_dev, status.st_ino


def _check_existing(path: Path, status: os.stat_result, saving_hand: bool) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise FileError("it is a folder or a device; name a file")
    if not os.access(path, os.W_OK):
        raise FileError("it is write-protected; allow writing to it, or choose another name")
    if not status.st_size:
        return
    holds_hand = path.suffix.lower() == ".hand" or is_hand(path)  # a damaged hand is known only by its name
    if holds_hand and not saving_hand:
        raise OptionError("it is a hand, which would be lost; choose another name for the output")
    if saving_hand and not holds_hand:
        raise OptionError("it is not a hand, and would be lost; choose another name, such as me.hand")


def _check_same_kind(path: Path, data: bytes) -> None:
    """Stops a slip such as `read a.jpg --format txt -o b.jpg` from costing a photo."""
    expected = _FIRST_BYTES.get(path.suffix.lower(), b"")
    if not data.startswith(expected) and path.exists() and path.stat().st_size:
        raise OptionError(f"{path}: another kind of file would replace it; choose another name, or use --force")


def _is_transcript(path: Path, inputs: set[_Identity | None]) -> bool:
    """Whether `path` is the text beside a sample. Two saved readings, `a.txt` and `a.pdf`, are no such pair."""
    if path.is_symlink() and _is_transcript(Path(os.path.realpath(path)), inputs):
        return True
    if path.suffix.lower() != ".txt":
        return False
    from ownhand.formats.samples import ENDINGS  # slow to import

    endings = [*ENDINGS, *map(str.upper, ENDINGS), ""]
    samples = [sample for sample in map(path.with_suffix, endings) if sample.is_file()]
    return any(_identity(sample) in inputs or not _could_be_reading(sample) for sample in samples)


def _could_be_reading(path: Path) -> bool:
    return path.suffix.lower() in (".pdf", ".xml", ".inkml", ".svg") and made_by_ownhand(path)
