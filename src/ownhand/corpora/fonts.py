"""Folders of handwriting fonts, in which training sets made-up text."""

from dataclasses import dataclass, field
from pathlib import Path

from ownhand.corpora.corpus import CorpusPage, Split, Unit, group_by
from ownhand.letters.line import LabelledLine, Medium

_FOLDER = "fonts"
_ENDINGS = {".ttf", ".otf", ".svg"}


@dataclass(frozen=True)
class FontCorpus:
    """Outline fonts and single-line SVG fonts. They hold no one's writing, so they have no lines of their own."""

    name: str
    files: list[Path] = field(repr=False)
    media: frozenset[Medium] = frozenset()
    unit: Unit = Unit.CHARACTER

    def pages(self, split: Split) -> list[CorpusPage]:
        return []

    def lines(self, split: Split, most: int | None = None) -> list[LabelledLine]:
        return []


def find_fonts(data: Path) -> list[FontCorpus]:
    """A corpus for each folder of fonts that is named `fonts`, or lies in one that is."""
    files = [path for path in sorted(data.rglob(f"{_FOLDER}/**/*")) if path.suffix.lower() in _ENDINGS]
    folders = group_by(files, lambda path: path.parent)
    return [FontCorpus(fonts[0].parent.relative_to(data).as_posix(), fonts) for fonts in folders]
