"""The IAM-OnDB download: a file of strokes for each line, and a file of text for each form."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ownhand.corpora.corpus import CorpusPage, Split, Unit, has_editor_marks, subset
from ownhand.corpora.samples import split_by_writer
from ownhand.errors import naming
from ownhand.formats.files import load, load_text
from ownhand.formats.samples import pages_of
from ownhand.ink import Ink
from ownhand.letters.line import LabelledLine, Medium, Origin

_LINE_FILE = re.compile(r"(?P<form>\w\d\d-\d+[a-z]?)-(?P<number>\d+)")  # a01-000u-02
_WRITER = re.compile(rb'writerID="(\d+)"')


@dataclass(frozen=True)
class LineFiles:
    """Each file holds one line of pen ink, so no reader is needed to find it."""

    name: str
    splits: dict[Split, list[CorpusPage]] = field(repr=False)
    files: list[Path] = field(repr=False)
    media: frozenset[Medium] = frozenset([Medium.PEN])
    unit: Unit = Unit.LINE

    def pages(self, split: Split) -> list[CorpusPage]:
        return []

    def lines(self, split: Split, most: int | None = None) -> list[LabelledLine]:
        lines = []
        for file in subset(self.splits[split], lambda file: file.writer, most):
            origin = Origin(Medium.PEN, self.name, file.writer)
            with naming(file.path):
                lines += [LabelledLine(file.text, origin, ink) for ink in pages_of(file.path) if isinstance(ink, Ink)]
        return lines


def open_iam_ondb(folder: Path) -> LineFiles:
    """Its folders are named after the prompts, which many people copied. Only `original/` names the true writers."""
    text_files = {path.stem: path for path in folder.rglob("*.txt")}
    recordings = {path.parent.name + path.stem.removeprefix("strokes"): path for path in folder.rglob("strokes*.xml")}
    forms: dict[str, tuple[str, list[str]]] = {}
    files = []
    for path in sorted(folder.rglob("*.xml")):
        match = _LINE_FILE.fullmatch(path.stem)
        if not match or (form := match["form"]) not in text_files:
            continue
        if form not in forms:
            forms[form] = _writer_of(recordings.get(form)), _written_lines(text_files[form])
        writer, texts = forms[form]
        index = int(match["number"]) - 1
        if 0 <= index < len(texts) and not has_editor_marks(texts[index]):
            files.append(CorpusPage(path, texts[index], writer))
    sources = [file.path for file in files] + [text_files[form] for form in forms] + sorted(recordings.values())
    return LineFiles("iam_ondb", split_by_writer(files), sources)


def _writer_of(recording: Path | None) -> str:
    found = _WRITER.search(load(recording)) if recording else None
    return found[1].decode() if found else ""


def _written_lines(text_file: Path) -> list[str]:
    """The lines as they were written follow `CSR:`. Before it stands the printed prompt."""
    written = load_text(text_file).partition("CSR:")[2]
    return [line.strip() for line in written.splitlines() if line.strip()]
