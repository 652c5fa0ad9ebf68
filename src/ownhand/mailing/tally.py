"""How the rows of a merge came out, and what the user should be told of it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from ownhand.errors import TextError
from ownhand.mailing.survey import NAMED_FAULTS, NAMED_ROWS, FirstFew
from ownhand.scripts.text import named


class Outcome(NamedTuple):
    """One row's letter. `shrunk_to` is an x-height in millimetres, and a `fault` says why there is no letter."""

    row: int
    page_count: int = 0
    shrunk_to: float | None = None
    skipped: str = ""
    thumbnails: tuple[bytes, ...] = ()
    fault: str = ""


class Tally:
    """Gathers outcomes. Its memory does not grow with them, except for `proofs`, which are those with thumbnails."""

    def __init__(self) -> None:
        self.proofs: list[Outcome] = []
        self.plotting_seconds = 0.0
        self._faults = FirstFew(NAMED_FAULTS)
        self._faulty_rows = FirstFew(NAMED_ROWS)
        self._advice = ""
        self._rows_by_page_count: dict[int, FirstFew] = defaultdict(lambda: FirstFew(NAMED_ROWS))
        self._shrunk_count = 0
        self._smallest: tuple[float, int] | None = None  # the x-height and its row
        self._skipped: dict[str, None] = {}

    def add(self, outcomes: Iterable[Outcome], plotting_seconds: float = 0.0) -> None:
        self.plotting_seconds += plotting_seconds
        for outcome in outcomes:
            if outcome.fault:
                cause, _, self._advice = outcome.fault.rpartition("; ")
                self._faults.add(f"row {outcome.row}: {cause}")
                self._faulty_rows.add(str(outcome.row))
                continue
            self._rows_by_page_count[outcome.page_count].add(str(outcome.row))
            self._skipped |= dict.fromkeys(outcome.skipped)
            if outcome.shrunk_to:
                self._shrunk_count += 1
                this = (outcome.shrunk_to, outcome.row)
                self._smallest = min(self._smallest or this, this)
            if outcome.thumbnails:
                self.proofs.append(outcome)

    def refuse_faults(self, may_be_more: bool = False) -> None:
        """Raises one error for all the rows that could not be written. There `may_be_more` if some were not tried."""
        if not self._faults.count:
            return
        causes = self._faults.joined("; ")
        if self._faults.count > NAMED_FAULTS:
            causes += f" ({self._faulty_rows.as_rows()}{', and perhaps others' if may_be_more else ''})"
        raise TextError(f"{causes}; {self._advice}")

    def warnings(self, reported: Container[str]) -> Iterator[str]:
        """Names the rows that ran to more pages than the rest, and skipped characters not yet `reported`."""
        groups = dict(sorted(self._rows_by_page_count.items()))
        usual = min(groups, default=0)
        longer = [f"{rows.as_rows()} ran to {count} pages" for count, rows in groups.items() if count > usual]
        if longer:
            others = "1 page" if usual == 1 else f"{usual} pages"
            yield f"{' and '.join(longer).capitalize()}, where the rest have {others}; --fit keeps each to one page"
        if unreported := [char for char in self._skipped if char not in reported]:
            yield f"Skipped {named(unreported)} in boxes whose hand cannot write that"

    def length_notice(self, planned_pages: int) -> str | None:
        """Says how long the letters are, if all run to the same number of pages, over those planned."""
        page_count, *others = self._rows_by_page_count or [1]
        return None if others or page_count <= planned_pages else f"Each letter has {page_count} pages"

    def shrinking_notice(self) -> str | None:
        if self._smallest is None:
            return None
        size, row = self._smallest
        if self._shrunk_count == 1:
            return f"Shrank the writing of row {row} to {size:.1f} mm, to fit"
        return f"Shrank the writing of {self._shrunk_count:,} rows to fit; the smallest is row {row}, at {size:.1f} mm"
