"""Saving letters into a folder, so that it is never part old and part new without saying so."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress
from pathlib import Path

from ownhand.errors import FileError, OptionError, OwnhandError, naming
from ownhand.formats import saving
from ownhand.formats.page_sets import Saved, listed
from ownhand.mailing.digests import digest_of
from ownhand.mailing.inventory import Inventory, Mailing, MailPiece
from ownhand.mailing.ledger import FILE_NAME, Entry, Ledger, name_digest
from ownhand.mailing.names import page_paths

UNFINISHED = "UNFINISHED - old and new letters are mixed.txt"
_UNFINISHED_TEXT = (
    b"A merge into this folder has not finished, so some of its letters are from an earlier run.\n"
    b"Run the merge again with --resume. This file goes when all the letters are up to date.\n"
    b"Made with Ownhand.\n"
)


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
    """One run of a merge into a folder."""

    def __init__(self, path: Path, mailing: Mailing, inputs: Sequence[object]) -> None:
        self._mailing = mailing
        self._inputs = inputs
        self._ledger = Ledger(path)
        found = Inventory(path, mailing, self._ledger)
        self._found = found
        self._marker = path / UNFINISHED
        self._was_marked = self._marker.exists()
        self._stale = found.stale()
        self._surplus = found.surplus()
        self._up_to_date = [found.is_up_to_date(letter) for letter in mailing.letters]
        outdated = (letter for letter, up_to_date in zip(mailing.letters, self._up_to_date) if not up_to_date)
        self._has_old_letters = bool(self._stale) or any(found.pages_of(letter.stem) for letter in outdated)
        self._saved: dict[str, Entry] = {}  # by the file's stem
        self._removed: list[Path] = []
        self._left: list[Path] = []
        self._set_aside: list[Path] = []

    def plan(self, resume: bool) -> list[bool]:
        """Says for each letter whether it is to be written, and refuses now if one of those may not be saved."""
        wanted = [not (resume and up_to_date) for up_to_date in self._up_to_date]
        self._check([letter.stem for letter in compress(self._mailing.letters, wanted)])
        return wanted

    def save(self, letter: MailPiece, pages: list[bytes]) -> list[Path]:
        """Saves all the pages of a letter or none, and removes any further pages of an earlier letter of that name."""
        found = self._found
        paths = page_paths(found.path_of(letter.stem), len(pages))
        stems = [path.stem for path in paths]
        self._check(stems)
        contents = dict(reversed(list(zip(paths, pages))))  # the first page appears last, when the letter is whole
        copies = dict(_hidden_copy(path) for path in paths if path.stem in found.edited)
        further = [stem for stem in found.pages_of(letter.stem) if stem not in stems]
        is_unrecorded = letter.stem not in found.unchanged
        stale = self._removable(
            stem for stem in further if stem in found.unchanged or (is_unrecorded and found.is_unrecorded_letter(stem))
        )

        digests = [digest_of(page) for page in pages]
        shared = (digest_of(sorted(digests)), letter.source, self._mailing.pattern, self._mailing.template)
        entries = [Entry(name_digest(path), digest, *shared) for path, digest in zip(paths, digests)]
        if self._has_old_letters and not self._saved:
            saving.save({self._marker: _UNFINISHED_TEXT})
        self._ledger.append(entries)
        saving.save(copies | contents, inputs=self._inputs, remove=stale)

        self._saved |= dict(zip(stems, entries))
        self._set_aside += copies
        self._removed += stale
        self._surplus += further
        return paths

    def finish(self) -> None:
        """Removes the letters that are no longer in the mailing, once all that are have been saved."""
        found = self._found
        stale = self._removable(self._stale)
        saving.save({}, inputs=self._inputs, remove=[*stale, *found.drafts, self._marker])
        self._removed += stale
        surplus = [stem for stem in sorted(self._surplus) if found.path_of(stem).exists()]
        ours = [stem for stem in surplus if found.is_recorded(stem) or found.is_unrecorded_letter(stem)]
        self._left = [*map(found.path_of, ours), *found.other_kinds]

        entries = [entry for stem, entry in (found.unchanged | self._saved).items() if found.path_of(stem).exists()]
        for path in [*map(found.path_of, found.edited - self._saved.keys()), *found.other_kinds]:
            entries += self._ledger.entries_for(path).values()
        self._ledger.rewrite(entries)

    def abandon(self) -> None:
        """Ends a run that failed. If it saved nothing, the folder is left as it was."""
        if self._saved:
            return
        if not self._was_marked:
            saving.save({}, remove=[self._marker])
        if not (self._found.unchanged or self._found.edited or self._found.other_kinds):
            self._ledger.rewrite([])

    def notices(self) -> Iterator[str]:
        outcome = Saved([], self._removed, self._left)
        yield from filter(None, [outcome.removal_notice, outcome.mix_notice])
        if self._set_aside:
            yield f"Replaced letters that had been edited. The edited files are kept as {listed(self._set_aside)}"
        if self._marker.exists():
            yield f"{self._marker.parent} now holds both old and new letters; run the merge again with --resume"

    def _removable(self, stems: Iterable[str]) -> list[Path]:
        return [path for path in map(self._found.path_of, stems) if saving.may_remove(path, self._inputs)]

    def _check(self, stems: list[str]) -> None:
        """The user named only the folder, so a file in it is replaced only if Ownhand made it."""
        saving.check(map(self._found.path_of, stems), inputs=self._inputs)
        for stem in stems:
            path = self._found.path_of(stem)
            has_content = path.is_file() and path.stat().st_size > 0
            if has_content and not (self._found.is_recorded(stem) or self._found.is_unrecorded_letter(stem)):
                raise OptionError(
                    f"{path}: a letter would replace it, and Ownhand did not make it; move it, or choose another folder"
                )


def _hidden_copy(path: Path) -> tuple[Path, bytes]:
    """The name and content for a copy of an edited letter, so that the edit is neither lost nor posted."""
    with naming(path):
        content = path.read_bytes()
    return path.with_name(f".{path.name}.{digest_of(content)[:4].hex()}.edited"), content
