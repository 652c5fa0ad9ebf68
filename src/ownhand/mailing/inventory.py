"""What a folder holds before a merge, and how that stands to the letters that it is to hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ownhand.errors import FileError, naming
from ownhand.formats import saving
from ownhand.mailing.digests import digest_of
from ownhand.mailing.ledger import Entry, Ledger
from ownhand.mailing.names import folded, letter_of_page, numbered_stem


class MailPiece(NamedTuple):
    """One letter of a mailing. `stem` names its file, and `source` is a hash of all that it is made from."""

    stem: str
    source: bytes


@dataclass(frozen=True)
class Mailing:
    """The letters that a folder is to hold, in files of one `kind`. If that is `paged`, each page has its own file.

    `pattern` and `template` are hashes. Earlier letters of this kind that share either were an earlier run of this
    mailing. Those that share neither belong to another, such as its envelopes, and are left alone.
    """

    letters: Sequence[MailPiece]
    kind: str
    paged: bool
    pattern: bytes
    template: bytes


class Inventory:
    """A file of the mailing's kind is `unchanged` since the ledger recorded it, or `edited` since, or unrecorded.

    Such files are known by their stems. `other_kinds` are the recorded files in other formats, and `drafts` are those
    that a killed run wrote but did not move into place.
    """

    def __init__(self, folder: Path, mailing: Mailing, ledger: Ledger) -> None:
        self._folder = folder
        self._mailing = mailing
        self._ledger = ledger
        self._planned = {folded(letter.stem): letter.stem for letter in mailing.letters}
        self._pages: dict[str, list[str]] = defaultdict(list)  # by the stem of their letter
        self.unchanged: dict[str, Entry] = {}
        self.edited: set[str] = set()
        self.other_kinds: list[Path] = []
        self.drafts: list[Path] = []
        with naming(folder):
            paths = sorted(path for path in folder.iterdir() if path.is_file())
        for path in paths:
            with naming(path):
                self._add(path)

    def path_of(self, stem: str) -> Path:
        return self._folder / f"{stem}.{self._mailing.kind}"

    def pages_of(self, letter_stem: str) -> list[str]:
        """The files that are named as pages of a letter, whoever made them."""
        return self._pages.get(letter_stem, [])

    def is_up_to_date(self, letter: MailPiece) -> bool:
        """Whether the letter was made from the same source, and all its pages are there unchanged."""
        first = self.unchanged.get(letter.stem)
        if first is None or first.source != letter.source:
            return False
        pages = [self.unchanged[stem] for stem in self.pages_of(letter.stem) if stem in self.unchanged]
        return first.whole_letter == digest_of(sorted(page.content for page in pages))

    def is_recorded(self, stem: str) -> bool:
        return bool(self._ledger.entries_for(self.path_of(stem)))

    def is_unrecorded_letter(self, stem: str) -> bool:
        """Whether Ownhand made the file but the ledger does not have it, as when a folder is copied without that."""
        path = self.path_of(stem)
        try:
            return not self.is_recorded(stem) and path.is_file() and saving.made_by_ownhand(path)
        except FileError:  # a file that cannot be read proves nothing
            return False

    def surplus(self) -> list[str]:
        """The files that belong to none of the mailing's letters."""
        planned = set(self._planned.values())
        return [stem for letter, stems in self._pages.items() if letter not in planned for stem in stems]

    def stale(self) -> list[str]:
        """The surplus files that are surely from an earlier run of this mailing."""
        return [*filter(self._is_of_this_mailing, self.surplus()), *self._unrecorded_tail()]

    def _add(self, path: Path) -> None:
        entries = self._ledger.entries_for(path)
        if path == self.path_of(path.stem):
            stem, letter = self._stem_and_letter(path)
            self._pages[letter].append(stem)
            entry = entries.get(digest_of(path.read_bytes())) if entries else None
            if entry:
                self.unchanged[stem] = entry
            elif entries:
                self.edited.add(stem)
        elif entries:
            self.other_kinds.append(path)
        elif path.match(".*.part") and self._ledger.has_content(digest_of(path.read_bytes())):
            self.drafts.append(path)

    def _stem_and_letter(self, path: Path) -> tuple[str, str]:
        """The stems of the file and of its letter, as this run spells them if the disk takes both for one name."""
        may_be_later_page = self._mailing.paged and folded(path.stem) not in self._planned
        letter = (letter_of_page(path.stem) if may_be_later_page else None) or path.stem
        page_suffix = path.stem.removeprefix(letter)
        respelt = self._planned.get(folded(letter), letter)
        twin = self.path_of(respelt + page_suffix)
        if respelt != letter and twin.exists() and twin.samefile(path):
            letter = respelt
        return letter + page_suffix, letter

    def _is_of_this_mailing(self, stem: str) -> bool:
        entry = self.unchanged.get(stem)
        if entry is None:
            return False
        return entry.pattern == self._mailing.pattern or entry.template == self._mailing.template

    def _unrecorded_tail(self) -> Iterator[str]:
        """The unrecorded letters whose numbers go on without a gap from this mailing's last."""
        total = len(self._mailing.letters)
        if self._mailing.letters[-1].stem != numbered_stem(total, total):
            return
        for number in count(total + 1):
            letter = numbered_stem(number, total)
            if not self.is_unrecorded_letter(letter):
                return
            yield from filter(self.is_unrecorded_letter, self.pages_of(letter))
