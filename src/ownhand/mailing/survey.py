"""Checking every row before any letter is written."""

import html
from collections.abc import Callable, Iterable, Iterator

from ownhand.errors import FileError, TextError
from ownhand.mailing.records import Record
from ownhand.mailing.template import Template

NAMED_FAULTS = 5  # in one message
NAMED_ROWS = 20  # in one message


class Survey:
    """Gathers what is wrong with the rows, and what the user should be told of them, in memory that does not grow."""

    def __init__(
        self,
        letter: Template,
        pattern: Template,
        markup: bool,
        unwritable_in: Callable[[str], str],
        named: Callable[[Iterable[str]], str],
    ) -> None:
        """`pattern` names the files. `unwritable_in` finds what the hand cannot write, and `named` lists it."""
        self._names = pattern.names | letter.names
        self._required = letter.required | pattern.required
        self._written = set(letter.names)
        self._unwritable_in = unwritable_in
        self._named = named
        self._count = 0  # of visible rows
        self._hidden = 0
        self._faults = FirstFew(NAMED_FAULTS)
        self._unwritable_rows = FirstFew(NAMED_ROWS)
        fixed_text = html.unescape(letter.fixed_text) if markup else letter.fixed_text
        self.unwritable = dict.fromkeys(unwritable_in(fixed_text))
        self._template_is_unwritable = bool(self.unwritable)
        self._has_fixed_ink = bool(fixed_text.strip())

    def add(self, record: Record) -> bool:
        """Takes note of a row, and says whether it can have a letter."""
        if record.hidden:
            self._hidden += 1
            return False
        self._count += 1
        empty = {key: "is empty" for key, text in record.cells.items() if not text and key in self._required}
        for key, fault in (record.faults | empty).items():
            self._faults.add(f"row {record.row}: “{self._names[key]}” {fault}")
        written = "\n".join(text for key, text in record.cells.items() if key in self._written)
        if unwritable := self._unwritable_in(written):
            self.unwritable |= dict.fromkeys(unwritable)
            self._unwritable_rows.add(str(record.row))
        has_ink = any(not char.isspace() and char not in unwritable for char in written)
        if not (has_ink or self._has_fixed_ink or record.faults or empty):
            self._faults.add(f"row {record.row}: there is nothing to write")
        return not record.faults

    def refuse_faults(self, skip_unknown: bool) -> None:
        """Raises one error for all that stands in the way."""
        causes, remedies = [], []
        if self._faults.count:
            causes.append(self._faults.joined("; "))
            remedies.append("correct or hide those rows, or write {Field?} for a field that may be empty")
        if self.unwritable and not skip_unknown:
            causes.append(f"{self._unwritable_places()}: cannot write {self._named(self.unwritable)}")
            remedies.append("remove what cannot be written, or use --skip-unknown to leave a gap")
        if causes:
            advice = "; ".join(remedies)
            raise TextError(f"{'; '.join(causes)}. {advice[0].upper()}{advice[1:]}")
        if not self._count and self._hidden:
            raise FileError("every row under its headings is hidden; change the filter, and save it again")
        if not self._count:
            raise FileError("there is no row under its headings; add one")

    def notices(self) -> Iterator[str]:
        if self._hidden:
            yield f"Left out {self._hidden:,} hidden or filtered row{'s' if self._hidden > 1 else ''}"
        if self.unwritable:
            yield f"Skipped {self._named(self.unwritable)} in {self._unwritable_places()}"

    def _unwritable_places(self) -> str:
        places = ["the template"] if self._template_is_unwritable else []
        if self._unwritable_rows.count:
            places.append(self._unwritable_rows.as_rows())
        return " and ".join(places)


class FirstFew:
    """Counts items, and keeps as many as a message has room for."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._items: list[str] = []
        self.count = 0

    def add(self, item: str) -> None:
        self.count += 1
        if self.count <= self._most:
            self._items.append(item)

    def joined(self, separator: str) -> str:
        rest = [f"and {self.count - self._most:,} more"] if self.count > self._most else []
        return separator.join(self._items + rest)

    def as_rows(self) -> str:
        """`row 3` or `rows 3, 8`."""
        return f"{'rows' if self.count > 1 else 'row'} {self.joined(', ')}"
