"""The hidden file that says what each file in a folder of letters was made from. It holds only hashes.

A line is added before its file is saved, and counts only while a file of that name has that content. The ledger is
therefore true wherever a run is killed.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ownhand.errors import naming
from ownhand.formats import saving
from ownhand.mailing.digests import DIGEST_BYTES, digest_of
from ownhand.mailing.names import folded

FILE_NAME = ".ownhand-merge"
_HEADER = b"# Made with Ownhand, for merge --resume. Format 1"


class Entry(NamedTuple):
    """Hashes of one file's name and content, of all its letter's files, and of what the letter was made from.

    The file name `pattern` and the `template` tell one mailing from another in the same folder.
    """

    name: bytes
    content: bytes
    whole_letter: bytes
    source: bytes
    pattern: bytes
    template: bytes


_LINE = re.compile(rb" ".join([rb"([0-9a-f]{%d})" % (2 * DIGEST_BYTES)] * len(Entry._fields)))


def name_digest(path: Path) -> bytes:
    return digest_of(folded(path.name))


class Ledger:
    def __init__(self, folder: Path) -> None:
        """Reads the folder's ledger, if it has one. A line that was cut short or damaged is passed over."""
        self._path = folder / FILE_NAME
        self._entries: dict[bytes, dict[bytes, Entry]] = {}  # by name, and then by content
        saving.check([self._path])
        if self._path.exists():
            with naming(self._path), self._path.open("rb") as file:
                for match in filter(None, (_LINE.fullmatch(line.strip()) for line in file)):
                    self._keep(Entry(*(bytes.fromhex(digest.decode()) for digest in match.groups())))

    def entries_for(self, path: Path) -> dict[bytes, Entry]:
        """What has been saved under that name, by the hash of its content."""
        return self._entries.get(name_digest(path), {})

    def has_content(self, content: bytes) -> bool:
        """Whether a file with that hash was saved, or was about to be, under any name."""
        return any(content in entries for entries in self._entries.values())

    def append(self, entries: list[Entry]) -> None:
        with naming(self._path.parent), self._path.open("ab") as file:
            file.write(_lines(entries))
        for entry in entries:
            self._keep(entry)

    def rewrite(self, entries: Iterable[Entry]) -> None:
        """Forgets all but `entries`."""
        if lines := _lines(sorted(set(entries))):
            saving.save({self._path: _HEADER + lines + b"\n"})
        else:
            saving.save({}, remove=[self._path])

    def _keep(self, entry: Entry) -> None:
        self._entries.setdefault(entry.name, {})[entry.content] = entry


def _lines(entries: Iterable[Entry]) -> bytes:
    """Each line starts with its line break, so that none is joined to one that was cut short."""
    return "".join("\n" + " ".join(digest.hex() for digest in entry) for entry in entries).encode()
