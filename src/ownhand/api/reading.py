"""`ownhand.read`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from ownhand.errors import OptionError, OwnhandError, SampleError, naming, one_of
from ownhand.formats import alto, files, inkml, svg
from ownhand.formats.files import PathLike
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.formats.text_layer import ReadPage
from ownhand.ink.page import Page
from ownhand.progress import Progress, counted
from ownhand.reading.lexicon import LANGUAGES
from ownhand.reading.page import NO_WRITING, see
from ownhand.reading.result import boxed, decoded, stroked
from ownhand.workers import spread

FORMATS = ("txt", "json", "alto", "pdf", "inkml", "svg")


def format_of(path: PathLike) -> str:
    """The format of a reading that the ending of `path` asks for."""
    ending = files.ending_of(path, [*FORMATS, "xml", "md", ""])
    return {"xml": "alto", "md": "txt", "": "txt"}.get(ending, ending)


@dataclass(frozen=True)
class Reading:
    """Pages of lines of words, each word with its box and confidence.

    Formats that show the page open `source` again.
    """

    pages: tuple[ReadPage, ...]
    source: Source = field(repr=False, compare=False)
    language: str = "auto"

    @property
    def text(self) -> str:
        """A blank line parts the pages."""
        return "\n\n".join(page.text for page in self.pages if page.lines)

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Saves in `format`, or in the one that the ending of `path` names."""
        files.refuse_overwriting([self.source] if isinstance(self.source, str | Path) else [], [Path(path)])
        files.save({Path(path): self.encode(format or format_of(path))})

    def encode(self, format: str) -> bytes:
        """As `txt`, `json`, `alto`, a searchable `pdf`, or as strokes with their text in `inkml` or `svg`."""
        kind = one_of("format", format, FORMATS)
        if kind == "txt":
            return f"{self.text}\n".encode()
        if kind == "json":
            pages = [
                asdict(page) | {"lines": [{"text": x.text, "box": x.box} | asdict(x) for x in page.lines]}
                for page in self.pages
            ]
            return (json.dumps({"text": self.text, "pages": pages}, ensure_ascii=False) + "\n").encode()
        if kind == "alto":
            return alto.write(self.pages)
        if kind == "pdf":
            from ownhand.formats import searchable_pdf

            return searchable_pdf.write(zip(self.pages, pages_of(self.source)))
        return _traced(self.source, kind, self.language, None)


def read(source: Source, *, language: str = "auto", progress: Progress | None = None) -> Reading:
    """Reads the handwriting in a photo, a PDF or a pen recording: a path, bytes, a PIL image or `Ink`.

    `language` is `en`, `fr`, `auto` to tell for each page, or `none` to trust the ink alone.
    """
    language = _language(language)
    with naming(name_of(source)):
        return _read(files.load("-") if source == "-" else source, language, progress)


def read_many(
    paths: Sequence[PathLike],
    format: str,
    *,
    language: str = "auto",
    workers: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Iterator[bytes | OwnhandError]:
    """Each file's reading in `format`, or the error that it met, in order."""
    language, alone = _language(language), len(paths) == 1 and not cluster

    def opened(path: PathLike) -> tuple[str, bytes | OwnhandError]:
        try:
            with naming(path):
                return str(path), files.load(path)
        except OwnhandError as error:
            return str(path), error

    work = partial(_encoded, format, language, progress if alone else None)
    results = spread(work, map(opened, paths), 1 if alone else workers, cluster)
    return (result for result, _ in zip(results, counted(paths, "Reading", None if alone else progress), strict=True))


def _language(language: str) -> str:
    return one_of("language", language, ("auto", *LANGUAGES, "none"))


def _read(source: Source, language: str, progress: Progress | None) -> Reading:
    reading = Reading(
        tuple(boxed(page, decoded(see(page, progress), language)) for page in pages_of(source)), source, language
    )
    if not reading.text:
        raise SampleError(NO_WRITING)
    return reading


def _traced(source: Source, kind: str, language: str, progress: Progress | None) -> bytes:
    pages: list[Page] = []
    for page in pages_of(source):
        if kind == "svg" and pages:
            raise OptionError("an SVG holds one page, and this has more; save it as InkML")
        pages.append(stroked(page, decoded(see(page, progress), language)))
    if not any(page.lines for page in pages):
        raise SampleError(NO_WRITING)
    return inkml.write(pages) if kind == "inkml" else svg.write(pages[0], transparent=False)


def _encoded(
    kind: str, language: str, progress: Progress | None, file: tuple[str, bytes | OwnhandError]
) -> bytes | OwnhandError:
    name, data = file
    try:
        with naming(name):
            if isinstance(data, OwnhandError):
                return data
            if kind in ("inkml", "svg"):
                return _traced(data, kind, language, progress)
            return _read(data, language, progress).encode(kind)
    except OwnhandError as error:
        return error
