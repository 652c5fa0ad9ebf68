"""The training data at each stage of preparation: loaded, traced and cut. Every stage is cached."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ownhand import models
from ownhand.corpora import Corpus, Split, Unit
from ownhand.corpora.corpus import by_writer, evenly
from ownhand.corpora.fonts import FontCorpus
from ownhand.corpora.labelling import cut_line, trace_line
from ownhand.corpora.made_up.corpus import MadeUpCorpus
from ownhand.corpora.normalising import levelled_lines, placed_characters
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.corpora.typewriting import is_typewritten
from ownhand.letters.line import LabelledLine, Medium
from ownhand.models import ModelSet
from ownhand.models.manifest import ModelRecord
from ownhand.training.cache import cached, hash_of_files

Value = TypeVar("Value")

_MOST_CUT = 150  # lines of one writer
_CHARACTER_SHARE = 4  # a limit of n lines for a corpus is one of n / 4 samples for each single character


@dataclass(frozen=True, eq=False)
class TrainingData:
    """One split of the corpora, with at most `most` lines of each.

    Pages are split into lines by the model set that `page_reader` gives. Lines are traced and cut by the current set.
    What a recipe asks for is noted in `used_corpora` and `used_models`, and so reaches the manifest.
    """

    corpora: list[Corpus]
    split: Split
    cache_folder: Path
    page_reader: Callable[[], ModelSet]
    most: int | None = None
    used_corpora: set[str] = field(default_factory=set)
    used_models: list[list[ModelRecord]] = field(default_factory=list)

    def photo_lines(self) -> list[LabelledLine]:
        """Lines with their crops."""
        return [line for corpus in self._of_text(Medium.PHOTO) for line in self._loaded(corpus, Medium.PHOTO)]

    def pen_lines(self) -> list[LabelledLine]:
        """Levelled pen ink."""
        return [line for corpus in self._of_text(Medium.PEN) for line in self._levelled(corpus, Medium.PEN)]

    def traced_lines(self) -> list[LabelledLine]:
        """The photographed lines as levelled ink."""
        return [line for corpus in self._of_text(Medium.PHOTO) for line in self._levelled(corpus, Medium.PHOTO)]

    def cut_lines(self, medium: Medium, for_each_writer: int = _MOST_CUT) -> list[LabelledLine]:
        """Up to so many lines of each known writer, cut into letters. A typist's are left out."""
        writers = by_writer(line for corpus in self._of_text(medium) for line in self._cut(corpus, medium))
        by_hand = [written for written in writers if medium == Medium.PEN or not is_typewritten(written)]
        return _of_each_writer(by_hand, for_each_writer)

    def characters(self) -> list[LabelledLine]:
        """Single characters of pen ink, in x-heights."""
        found = []
        for corpus in self.corpora:
            if corpus.unit == Unit.CHARACTER and Medium.PEN in corpus.media:
                found += self._placed(corpus)
        return found

    def fonts(self) -> list[Path]:
        """The files of handwriting fonts."""
        corpora = [corpus for corpus in self.corpora if isinstance(corpus, FontCorpus)]
        self.used_corpora.update(corpus.name for corpus in corpora)
        return [path for corpus in corpora for path in corpus.files]

    @property
    def is_pen_ink_made_up(self) -> bool:
        return any(isinstance(corpus, MadeUpCorpus) for corpus in self.corpora)

    @property
    def truest_medium(self) -> Medium:
        """The one that best shows how people write. Real pen ink has the true order of strokes."""
        return Medium.PHOTO if self.is_pen_ink_made_up else Medium.PEN

    @property
    def word_corpora(self) -> set[str]:
        """The names of the corpora whose lines were pieced together from single words."""
        return {corpus.name for corpus in self.corpora if corpus.unit == Unit.WORD}

    def _of_text(self, medium: Medium) -> list[Corpus]:
        return [corpus for corpus in self.corpora if medium in corpus.media and corpus.unit != Unit.CHARACTER]

    def _fonts_among(self, files: list[Path]) -> list[str]:
        """The names of the font corpora that have any of `files`, as made-up writing may."""
        return [corpus.name for corpus in self.corpora if isinstance(corpus, FontCorpus) and {*files} & {*corpus.files}]

    def _stage(
        self, action: str, corpus: Corpus, model_names: list[str], compute: Callable[[], list[Value]], *settings: Any
    ) -> list[Value]:
        lineages = [models.current().manifest.lineage(name) for name in model_names]
        if corpus.pages(self.split):
            lineages.append(self.page_reader().manifest.lineage("recogniser"))
        inputs = [content_hash(tuple(corpus.files)), self.most, [lineage[0].id for lineage in lineages], settings]
        found = cached(self.cache_folder, f"{action} {corpus.name} ({self.split})", inputs, compute)
        if found:
            self.used_corpora.add(corpus.name)
            self.used_corpora.update(self._fonts_among(corpus.files))
            self.used_models.extend(lineages)
        return found

    def _loaded(self, corpus: Corpus, medium: Medium) -> list[LabelledLine]:
        def load() -> list[LabelledLine]:
            with models.use_models(self.page_reader() if corpus.pages(self.split) else models.current()):
                return corpus.lines(self.split, self.most)

        return [line for line in self._stage("loading", corpus, [], load) if line.origin.medium == medium]

    def _placed(self, corpus: Corpus) -> list[LabelledLine]:
        most = self.most and self.most // _CHARACTER_SHARE + 1
        return self._stage("placing", corpus, [], lambda: placed_characters(corpus.lines(self.split, most)))

    def _levelled(self, corpus: Corpus, medium: Medium) -> list[LabelledLine]:
        def level() -> list[LabelledLine]:
            return levelled_lines(self._loaded(corpus, medium), corpus.unit)

        def trace() -> list[LabelledLine]:
            return [line for line in map_on_all_cores(trace_line, self._loaded(corpus, medium)) if line]

        if medium == Medium.PEN:
            return self._stage("levelling", corpus, [], level)
        return self._stage("tracing", corpus, ["tracer"], trace)

    def _cut(self, corpus: Corpus, medium: Medium) -> list[LabelledLine]:
        def cut() -> list[LabelledLine]:
            lines = _of_each_writer(by_writer(self._levelled(corpus, medium)), _MOST_CUT)
            return [line for line in map_on_all_cores(cut_line, lines) if line]

        model_names = ["labeller"] if medium == Medium.PEN else ["labeller", "tracer"]
        return self._stage("cutting", corpus, model_names, cut, medium)


def _of_each_writer(writers: list[list[LabelledLine]], most: int) -> list[LabelledLine]:
    return [line for written in writers for line in evenly(written, most)]


def content_hash(files: tuple[Path, ...]) -> str:
    """Changes when any of the files does. Each state of them is read only once."""
    return _content_hash(files, tuple(path.stat().st_mtime_ns for path in files))


@cache
def _content_hash(files: tuple[Path, ...], _times: tuple[int, ...]) -> str:
    return hash_of_files(list(files))
