"""A folder of letters: which are up to date, which files are stale, and saving new letters in their place."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ownhand.errors import FileError, OptionError, OwnhandError, naming
from ownhand.formats import saving
from ownhand.formats.page_sets import Saved, listed
from ownhand.mailing.digests import digest_of
from ownhand.mailing.ledger import FILE_NAME, Entry, Ledger, name_digest
from ownhand.mailing.names import folded, letter_of_page, numbered_stem, page_paths

UNFINISHED = "UNFINISHED - old and new letters are mixed.txt"
_UNFINISHED_TEXT = (
    b"A merge into this folder has not finished, so some of its letters are from an earlier run.\n"
    b"Run the merge again with --resume. This file goes when all the letters are up to date.\n"
    b"Made with Ownhand.\n"
)


class Letter(NamedTuple):
    """`source` is a hash of all that the letter is made from."""

    stem: str
    source: bytes


@dataclass(frozen=True)
class Mailing:
    """The letters that a folder is to hold, in files of one `kind`. If that is `paged`, each page has its own file.

    `pattern` and `template` are hashes. Earlier letters of this kind that share either were an earlier run of this
    mailing. Those that share neither belong to another, such as its envelopes, and are left alone.
    """

    letters: Sequence[Letter]
    kind: str
    paged: bool
    pattern: bytes
    template: bytes


@contextmanager
def opened(path: Path, mailing: Mailing, inputs: Sequence[object], notify: Callable[[str], None]) -> Iterator["Folder"]:
    """The folder, locked against other merges. Stale files are removed if the block ends well."""
    with naming(path):
        if path.exists() and not path.is_dir():
            raise OptionError("it is a file; name a folder")
        path.mkdir(parents=True, exist_ok=True)
    with _locked(path):
        folder = Folder(path, mailing, inputs)
        try:
            yield folder
            folder.finish()
        except BaseException:
            with suppress(OwnhandError):  # the first error is the one to report
                folder.abandon()
            raise
        finally:
            for notice in folder.notices():
                notify(notice)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock_path = folder / f"{FILE_NAME}.lock"
    with ExitStack() as stack:
        with naming(folder):
            try:
                stack.enter_context(FileLock(lock_path, timeout=0))
            except Timeout as error:
                raise FileError("another merge is writing there; wait for it, or choose another folder") from error
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes the file when the lock is released
                lock_path.unlink()


class Folder:
    """Each file of the mailing's kind is one of three: recorded and unchanged, recorded but edited, or unrecorded."""

    def __init__(self, path: Path, mailing: Mailing, inputs: Sequence[object]) -> None:
        self._path = path
        self._mailing = mailing
        self._inputs = inputs
        self._ledger = Ledger(path)
        self._marker = path / UNFINISHED
        self._was_marked = self._marker.exists()
        self._unchanged: dict[str, Entry] = {}  # by the file's stem
        self._edited: set[str] = set()
        self._stems_by_letter: dict[str, list[str]] = defaultdict(list)  # of the files there, by their letter's stem
        self._other_kinds: list[Path] = []  # recorded files in other formats
        self._saved_any = False
        self._removed: list[Path] = []
        self._left: list[Path] = []
        self._set_aside: list[Path] = []
        self._scan()

        planned = {letter.stem for letter in mailing.letters}
        self._surplus = [
            stem for letter, stems in self._stems_by_letter.items() if letter not in planned for stem in stems
        ]
        self._stale = {stem for stem in self._surplus if self._is_of_this_mailing(stem)} | self._unrecorded_tail()
        self._up_to_date = [self._is_up_to_date(letter) for letter in mailing.letters]
        self._has_old_letters = bool(self._stale) or any(
            letter.stem in self._stems_by_letter and not up_to_date
            for letter, up_to_date in zip(mailing.letters, self._up_to_date)
        )

    def plan(self, resume: bool) -> list[bool]:
        """Says for each letter whether it is to be written, and refuses now if one of those may not be saved."""
        wanted = [not (resume and up_to_date) for up_to_date in self._up_to_date]
        stems = [letter.stem for letter, is_wanted in zip(self._mailing.letters, wanted) if is_wanted]
        saving.check(map(self._file, stems), inputs=self._inputs)
        for stem in stems:
            self._refuse_foreign(self._file(stem))
        return wanted

    def save(self, letter: Letter, pages: list[bytes]) -> list[Path]:
        """Saves all the pages of a letter or none, and removes those that an earlier letter of that name had more."""
        paths = page_paths(self._file(letter.stem), len(pages))
        saving.check(paths, inputs=self._inputs)
        for path in paths:
            self._refuse_foreign(path)
        contents = dict(reversed(list(zip(paths, pages))))  # the first page appears last, when the letter is whole
        copies = dict(self._copy_of(path) for path in paths if path.stem in self._edited)
        extra = [stem for stem in self._stems_by_letter.get(letter.stem, ()) if self._file(stem) not in contents]
        stale = [self._file(stem) for stem in extra if self._is_stale_page(stem, letter)]

        digests = [digest_of(page) for page in pages]
        shared = (digest_of(sorted(digests)), letter.source, self._mailing.pattern, self._mailing.template)
        entries = [Entry(name_digest(path), digest, *shared) for path, digest in zip(paths, digests)]
        with naming(paths[0]):
            if self._has_old_letters and not self._saved_any:
                saving.save({self._marker: _UNFINISHED_TEXT})
            self._ledger.append(entries)
        saving.save(copies | contents, inputs=self._inputs, remove=stale)

        self._saved_any = True
        self._unchanged |= {path.stem: entry for path, entry in zip(paths, entries)}
        self._edited -= {path.stem for path in paths}
        self._set_aside += copies
        self._removed += stale
        self._surplus += [stem for stem in extra if self._file(stem) not in stale]
        return paths

    def finish(self) -> None:
        """Removes the letters that are no longer in the mailing, once all that are have been saved."""
        stale = [path for path in map(self._file, sorted(self._stale)) if saving.may_remove(path, self._inputs)]
        saving.save({}, inputs=self._inputs, remove=stale)
        self._removed += stale
        saving.save({}, remove=[self._marker])
        surplus = filter(Path.exists, map(self._file, sorted(self._surplus)))
        self._left = [path for path in surplus if self._ledger.entries_for(path) or saving.made_by_ownhand(path)]
        self._left += self._other_kinds

        entries = [entry for stem, entry in self._unchanged.items() if self._file(stem).exists()]
        for path in [*map(self._file, self._edited), *self._other_kinds]:
            entries += self._ledger.entries_for(path).values()
        self._ledger.rewrite(entries)

    def abandon(self) -> None:
        """Ends a run that failed. If it saved nothing, the folder is left as it was."""
        if not self._saved_any and not self._was_marked:
            saving.save({}, remove=[self._marker])
        if not (self._unchanged or self._edited or self._other_kinds):
            self._ledger.rewrite([])

    def notices(self) -> Iterator[str]:
        outcome = Saved([], self._removed, self._left)
        yield from filter(None, [outcome.removal_notice, outcome.mix_notice])
        if self._set_aside:
            yield f"Replaced letters that had been edited. The edited files are kept as {listed(self._set_aside)}"
        if self._marker.exists():
            yield f"{self._path} now holds both old and new letters; run the merge again with --resume"

    def _file(self, stem: str) -> Path:
        return self._path / f"{stem}.{self._mailing.kind}"

    def _scan(self) -> None:
        """Sorts the files that are there."""
        with naming(self._path):
            paths = sorted(path for path in self._path.iterdir() if path.is_file())
        planned = {folded(letter.stem): letter.stem for letter in self._mailing.letters}
        for path in paths:
            entries = self._ledger.entries_for(path)
            if path != self._file(path.stem):
                self._other_kinds += [path] if entries else []
                continue
            stem, letter = self._stem_and_letter(path, planned)
            self._stems_by_letter[letter].append(stem)
            if entries:
                with naming(path):
                    entry = entries.get(digest_of(path.read_bytes()))
                if entry:
                    self._unchanged[stem] = entry
                else:
                    self._edited.add(stem)

    def _stem_and_letter(self, path: Path, planned: dict[str, str]) -> tuple[str, str]:
        """The stems of the file and of its letter, as this run spells them if the disk takes both for one name."""
        first_page = letter_of_page(path.stem) if self._mailing.paged and folded(path.stem) not in planned else None
        letter = first_page or path.stem
        page_suffix = path.stem.removeprefix(letter)
        respelt = planned.get(folded(letter), letter)
        twin = self._file(respelt + page_suffix)
        if respelt != letter and twin.exists() and twin.samefile(path):
            letter = respelt
        return letter + page_suffix, letter

    def _is_up_to_date(self, letter: Letter) -> bool:
        first = self._unchanged.get(letter.stem)
        if first is None or first.source != letter.source:
            return False
        pages = [self._unchanged[stem] for stem in self._stems_by_letter[letter.stem] if stem in self._unchanged]
        return first.whole_letter == digest_of(sorted(page.content for page in pages))

    def _is_of_this_mailing(self, stem: str) -> bool:
        entry = self._unchanged.get(stem)
        return entry is not None and (
            entry.pattern == self._mailing.pattern or entry.template == self._mailing.template
        )

    def _is_unrecorded_letter(self, stem: str) -> bool:
        """Whether Ownhand made the file but the ledger does not have it, as when a folder is copied without that."""
        path = self._file(stem)
        return not self._ledger.entries_for(path) and path.is_file() and saving.made_by_ownhand(path)

    def _is_stale_page(self, stem: str, letter: Letter) -> bool:
        is_ours = stem in self._unchanged or (self._is_unrecorded_letter(stem) and letter.stem not in self._unchanged)
        return is_ours and saving.may_remove(self._file(stem), self._inputs)

    def _unrecorded_tail(self) -> set[str]:
        """The unrecorded letters whose numbers go on without a gap from this mailing's last."""
        total = len(self._mailing.letters)
        tail: set[str] = set()
        if self._mailing.letters[-1].stem == numbered_stem(total, total):
            for number in count(total + 1):
                letter = numbered_stem(number, total)
                if not self._is_unrecorded_letter(letter):
                    break
                tail.update(filter(self._is_unrecorded_letter, self._stems_by_letter.get(letter, ())))
        return tail

    def _refuse_foreign(self, path: Path) -> None:
        with naming(path):
            has_content = path.is_file() and path.stat().st_size > 0
        if has_content and not self._ledger.entries_for(path) and not saving.made_by_ownhand(path):
            raise OptionError(
                f"{path}: a letter would replace it, and Ownhand did not make it; move it, or choose another folder"
            )

    def _copy_of(self, path: Path) -> tuple[Path, bytes]:
        """A hidden copy of an edited letter, so that the edit is neither lost nor posted."""
        with naming(path):
            content = path.read_bytes()
        return path.with_name(f".{path.name}.{digest_of(content)[:4].hex()}.edited"), content
