"""Saving a document as a file for each page, so that no page of an earlier run is left among them.

Each file of a set has a stamp: a comment that gives its place in the set and two checksums, of the set and of the
page. A stamp that holds proves that the file is a page of a set, unchanged, and not one that the user made.
"""

import re
import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ownhand.errors import OptionError, naming
from ownhand.formats import saving
from ownhand.formats.limits import MOST_BYTES
from ownhand.formats.plotters.languages import HPGL_PRODUCER

_STAMP = re.compile(rb"Ownhand (\d{1,9})/(\d{1,9}) (\d{10}) (\d{10})")
_STAMP_BYTES = 100  # from the end of a file, within which its stamp lies
_HPGL_PRODUCER = f"{HPGL_PRODUCER}\n".encode()
_HPGL_MOVE = re.compile(rb"PU((?:1?\d\d?,){30,60})0,0;")
_TRAILER_BYTES = {"png": 12, "gif": 1}  # that must stay last in a file
_COMMENTS = {"svg": b"<!-- %s -->\n", "gcode": b"; %s\n"}
_PAGE_DIGITS = 3  # at most, in a name that a person would take for a page's. More suggest a year or a date
_NAMED = 3  # files in one message


@dataclass(frozen=True)
class Saved:
    """The files that were written, the stale ones that were removed, and look-alikes that were left."""

    paths: list[Path]
    removed: list[Path]
    left: list[Path]

    @property
    def removal_notice(self) -> str:
        return f"Removed {listed(self.removed)}, from an earlier run" if self.removed else ""

    @property
    def mix_notice(self) -> str:
        return f"Not part of this run, and left in place: {listed(self.left)}" if self.left else ""


@dataclass(frozen=True)
class Stamp:
    number: int
    count: int
    set_checksum: int


def listed(paths: Sequence[Path]) -> str:
    """A few of `paths`, for a message."""
    names = ", ".join(map(str, paths[:_NAMED]))
    return names if len(paths) <= _NAMED else f"{names} and {len(paths) - _NAMED} more"


def numbered(path: Path, count: int, separator: str = "-") -> list[Path]:
    """`path`, or for several files `note-1.png`, `note-2.png` and so on."""
    if count == 1:
        return [path]
    return [_page_path(path, number, count, separator) for number in range(1, count + 1)]


def stamped(pages: Sequence[bytes], kind: str) -> list[bytes]:
    """The files of one set, each with its stamp."""
    checksums = [zlib.crc32(page) for page in pages]
    set_checksum = zlib.crc32(repr(checksums).encode())
    files = []
    for number, (page, checksum) in enumerate(zip(pages, checksums), 1):
        text = b"Ownhand %d/%d %010d %010d" % (number, len(pages), set_checksum, checksum)
        place = _stamp_place(page, kind)
        files.append(page[:place] + _comment(text, kind) + page[place:])
    return files


def stamp_of(path: Path) -> Stamp | None:
    """The file's stamp, if it has one and is unchanged since."""
    with naming(path):
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            return None
        data = path.read_bytes()
    kind = path.suffix.lower().removeprefix(".")
    found = _STAMP.search(_spelt_by_move(data) if kind == "hpgl" else data[-_STAMP_BYTES:])
    if not found:
        return None
    before, _, after = data.rpartition(_comment(found[0], kind))
    number, count, set_checksum, checksum = map(int, found.groups())
    return Stamp(number, count, set_checksum) if zlib.crc32(before + after) == checksum else None


def save_pages(path: Path, pages: Sequence[bytes], *, inputs: Iterable[object] = ()) -> Saved:
    """Saves one page as `path`, or several `stamped` pages as its `numbered` files, in place of an earlier run's.

    The user named only `path`, so a numbered file is replaced or removed only if it is surely a page of an earlier run.
    """
    inputs = list(inputs)
    paths = numbered(path, len(pages))
    saving.check(paths, inputs=inputs)
    look_alikes = _look_alikes(path)
    earlier = _earlier_pages(path, look_alikes)
    if len(paths) > 1:
        for page_path in paths:
            if page_path.exists() and page_path not in earlier:
                raise OptionError(
                    f"{page_path}: a page would replace it, and it is no unchanged page of an earlier {path.name}; "
                    "move it, or choose another name for the output"
                )
        if path.is_file():
            look_alikes[path] = "1"
            if saving.made_by_ownhand(path) and not stamp_of(path):
                earlier.add(path)
    others = sorted(look_alikes.keys() - set(paths))
    stale = [other for other in others if other in earlier and saving.may_remove(other, inputs)]
    left = [other for other in sorted(set(others) - set(stale)) if len(look_alikes[other]) <= _PAGE_DIGITS]
    saving.save(dict(zip(paths, pages)), inputs=inputs, remove=stale)
    return Saved(paths, stale, left)


def _page_path(path: Path, number: int, count: int, separator: str = "-") -> Path:
    return path.with_stem(f"{path.stem}{separator}{number:0{len(str(count))}}")


def _stamp_place(page: bytes, kind: str) -> int:
    if kind == "hpgl":  # the pen is then up and at the origin. By the end of the file, the paper may be out
        return page.index(_HPGL_PRODUCER) + len(_HPGL_PRODUCER)
    return len(page) - _TRAILER_BYTES.get(kind, 0)


def _spelt_by_move(data: bytes) -> bytes:
    """The text that `_comment` put in an HPGL file."""
    move = _HPGL_MOVE.match(data.partition(_HPGL_PRODUCER)[2])
    return bytes(map(int, move[1].split(b",")[:-1])) if move else b""


def _comment(text: bytes, kind: str) -> bytes:
    """`text` as a comment in a file of that `kind`."""
    if kind == "png":
        chunk = b"tEXtComment\0" + text
        return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    if kind == "gif":
        return b"!\xfe" + bytes([len(text)]) + text + b"\0"
    if kind == "hpgl":  # it has no comments, so the text is a move of the raised pen, as its producer's name is
        in_pairs = text + b"\0" if len(text) % 2 else text
        coordinates = [*in_pairs, 0, 0]
        return b"PU%s;\n" % ",".join(map(str, coordinates)).encode()
    return _COMMENTS[kind] % text


def _look_alikes(path: Path) -> dict[Path, str]:
    """The files that are named as pages of `path`, each with its digits."""
    pattern = re.compile(rf"{re.escape(path.stem)}-([0-9]+){re.escape(path.suffix)}", re.IGNORECASE)
    with naming(path):
        matches = [pattern.fullmatch(other.name) for other in path.parent.iterdir()]
    candidates = {path.with_stem(f"{path.stem}-{match[1]}"): match[1] for match in matches if match}
    return {other: digits for other, digits in candidates.items() if other.exists()}  # case matters on some disks


def _earlier_pages(path: Path, look_alikes: Iterable[Path]) -> set[Path]:
    """Those whose stamps agree with their names, and with the first page of their set if that is there."""
    stamps = {}
    for other in look_alikes:
        stamp = stamp_of(other)
        if stamp and other == _page_path(path, stamp.number, stamp.count):
            stamps[other] = stamp
    pages = set()
    for other, stamp in stamps.items():
        first = stamps.get(_page_path(path, 1, stamp.count), stamp)
        if first.set_checksum == stamp.set_checksum:
            pages.add(other)
    return pages
