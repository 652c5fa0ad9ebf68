"""`ownhand.evaluate`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

from ownhand.corpora import Corpus, Unit, find_corpora
from ownhand.corpora.corpus import evenly, group_by
from ownhand.corpora.labelling import trace_line
from ownhand.corpora.normalising import levelled_lines, placed_characters
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.errors import FileError, as_path, check_type, one_of, within
from ownhand.evaluation.cuts import cut_accuracy, cut_quality
from ownhand.evaluation.likeness import likeness_of_writing
from ownhand.evaluation.reading import line_error_rates, page_error_rates
from ownhand.evaluation.tracing import tracing_accuracy
from ownhand.formats.files import PathLike
from ownhand.letters.line import LabelledLine, Medium

Results = dict[str, Any]

_LINES_ON_A_PAGE = 10  # for turning the limit on lines into one on pages
_LINES_OF_A_WRITER = 24  # that likeness needs: a sample, some probes and a gallery
_LINES_FOR_EACH_WRITER_TRIED = 12  # the limit on lines, divided by this, is the limit on writers


@dataclass(frozen=True)
class _HeldOut:
    """The `dev` writers' lines, at most `most` of each corpus for each measure."""

    corpora: list[Corpus]
    most: int

    @cached_property
    def _by_corpus(self) -> list[tuple[Corpus, list[LabelledLine]]]:
        """A corpus of pages is split into lines by our own reader, so it serves only if there is nothing else."""
        of_text = [corpus for corpus in self.corpora if corpus.unit != Unit.CHARACTER]
        of_lines = [corpus for corpus in of_text if not corpus.pages("dev")]
        return [(corpus, corpus.lines("dev", 20 * self.most)) for corpus in of_lines or of_text]

    def lines(self) -> list[LabelledLine]:
        """Pen lines are levelled, and photographed ones have their crops."""
        return self._prepared(lambda lines: evenly(lines, self.most))

    def writers_lines(self) -> list[LabelledLine]:
        """Runs of lines by a few of the writers who wrote most."""

        def choose(lines: list[LabelledLine]) -> list[LabelledLine]:
            writers = sorted(group_by(lines, lambda line: line.origin.writer), key=len, reverse=True)
            count = self.most // _LINES_FOR_EACH_WRITER_TRIED + 1
            return [line for written in writers[:count] for line in written[:_LINES_OF_A_WRITER]]

        return self._prepared(choose)

    def characters(self) -> list[LabelledLine]:
        corpora = [corpus for corpus in self.corpora if corpus.unit == Unit.CHARACTER and Medium.PEN in corpus.media]
        return [character for corpus in corpora for character in placed_characters(corpus.lines("dev", self.most))]

    def _prepared(self, choose: Callable[[list[LabelledLine]], list[LabelledLine]]) -> list[LabelledLine]:
        prepared = []
        for corpus, lines in self._by_corpus:
            chosen = choose(lines)
            prepared += levelled_lines([line for line in chosen if line.crop is None], corpus.unit)
            prepared += [line for line in chosen if line.crop is not None]
        return prepared


def _as_ink(lines: list[LabelledLine]) -> list[LabelledLine]:
    traced = map_on_all_cores(trace_line, [line for line in lines if line.crop is not None])
    return [line for line in lines if line.crop is None] + [line for line in traced if line]


def _reading(data: _HeldOut) -> Results:
    pages = {corpus.name: evenly(corpus.pages("dev"), data.most // _LINES_ON_A_PAGE + 1) for corpus in data.corpora}
    return {"lines": line_error_rates(data.lines()), "pages": page_error_rates(pages)}


def _tracing(data: _HeldOut) -> Results:
    lines = data.lines()
    return {
        "pen lines drawn as photos": tracing_accuracy([line for line in lines if line.crop is None]),
        "photos, read from their traced strokes": line_error_rates(_as_ink([x for x in lines if x.crop is not None])),
    }


def _cuts(data: _HeldOut) -> Results:
    return {"lines": cut_quality(_as_ink(data.lines())), "rows of single characters": cut_accuracy(data.characters())}


def _likeness(data: _HeldOut) -> Results:
    return likeness_of_writing(_as_ink(data.writers_lines()))


MEASURES = {"reading": _reading, "tracing": _tracing, "cuts": _cuts, "likeness": _likeness}


def evaluate(data: PathLike, measures: Iterable[str] = tuple(MEASURES), *, lines: int = 100) -> Results:
    """Measures the current models on the held-out writers in the folder `data`. docs/training.md defines each figure.

    `measures` are some of reading, tracing, cuts and likeness. Each uses about `lines` lines of each corpus.
    """
    return dict(measure_each(data, measures, lines))


def measure_each(data: PathLike, measures: Iterable[str], lines: int) -> Iterator[tuple[str, Results]]:
    """Each measure's name and results, as soon as it is done."""
    check_type("measures", measures, list | tuple | set, "a list of names")
    check_type("number of lines", lines, Integral, "a whole number")
    names = [one_of("measure", name, MEASURES) for name in measures]
    held_out = _HeldOut(find_corpora(as_path(data)), int(within("number of lines", lines, 1, 1_000_000)))
    if not held_out.lines():
        raise FileError(f"{data}: it has no held-out writers; give dev rows, or two or more writers, each in a folder")
    for name in names:
        yield name, MEASURES[name](held_out)
