"""`ownhand.read`."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TypeGuard

import numpy as np

from ownhand.errors import FileError, OptionError, OwnhandError, SampleError, as_path, naming, one_of
from ownhand.formats import files, saving
from ownhand.formats.documents import alto, notebook, svg
from ownhand.formats.documents.text_layer import ReadPage
from ownhand.formats.files import PathLike
from ownhand.formats.pen import inkml
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.ink import Ink
from ownhand.ink.page import Page
from ownhand.models import ModelSet, current, use_models
from ownhand.progress import Progress, counted
from ownhand.reading.lexicon import LANGUAGES
from ownhand.reading.page import NO_WRITING, recognise_page
from ownhand.reading.result import boxed, decoded, stroked
from ownhand.workers import parallel_map

FORMATS = ("txt", "json", "alto", "pdf", "inkml", "svg")


def format_of(path: PathLike) -> str:
    """The format of a reading that the ending of `path` asks for."""
    ending = files.ending_of(path, [*FORMATS, "xml", "md", ""])
    return {"xml": "alto", "md": "txt", "": "txt"}.get(ending, ending)


@dataclass(frozen=True)
class Reading:
    """Pages of lines of words, each word with its box and confidence.

    Formats that show the page open `source` again, and refuse one that has changed since it was read.
    """

    pages: tuple[ReadPage, ...]
    source: Source = field(repr=False, compare=False)
    language: str = "auto"
    _file: Path | None = field(default=None, repr=False, compare=False)  # absolute, in case the folder is changed
    _checksums: tuple[int, ...] | None = field(default=None, repr=False, compare=False)  # of each page as it was read
    _models: ModelSet | None = field(default=None, repr=False, compare=False)  # that read it, and so must trace it

    @property
    def text(self) -> str:
        """A blank line parts the pages."""
        return "\n\n".join(page.text for page in self.pages if page.lines)

    def _repr_html_(self) -> str:
        """The text with its doubtful words marked, for Jupyter."""
        return notebook.write(self.pages)

    def save(self, path: PathLike, format: str | None = None, *, force: bool = False) -> None:
        """Saves in `format`, or in the one that the ending of `path` names.

        The source and any hand are never replaced, and a sample's transcript only with `force`.
        """
        target = as_path(path)
        inputs = [self._file or self.source]
        saving.check([target], inputs=inputs, force=force)
        saving.save({target: self.encode(format or format_of(path))}, inputs=inputs, force=force)

    def encode(self, format: str) -> bytes:
        """As `txt`, `json`, `alto`, a searchable `pdf`, or as strokes with their text in `inkml` or `svg`."""
        kind = one_of("format", format, FORMATS)
        if kind == "txt":
            return f"{self.text}\n".encode()
        if kind == "json":
            pages = [_as_json(page) for page in self.pages]
            return (json.dumps({"text": self.text, "pages": pages}, ensure_ascii=False) + "\n").encode()
        if kind == "alto":
            return alto.write(self.pages, self._file.name if self._file else None)
        if kind == "pdf":
            from ownhand.formats.documents import searchable_pdf

            return searchable_pdf.write(zip(self.pages, self._reopened(), strict=True))
        with use_models(self._models or current()):
            return _traced(self._reopened(), kind, self.language, None)

    def _reopened(self) -> Iterator[Ink | Picture]:
        source = self._file if self._file and _is_path(self.source) else self.source
        with naming(name_of(self.source)):
            if self._checksums is None:
                yield from pages_of(source)
                return
            for page, checksum in zip_longest(pages_of(source), self._checksums):
                if page is None or _checksum(page) != checksum:
                    raise FileError("it has changed since it was read; read it again")
                yield page


def read(source: Source, *, language: str = "auto", progress: Progress | None = None) -> Reading:
    """Reads the handwriting in a photo, a PDF or a pen recording.

    `source` is a path, bytes, a PIL image, a NumPy array of pixels, `Ink` or a `Document`.
    `language` is `en`, `fr`, `auto` to tell for each page, or `none` to trust the ink alone.
    """
    language = _language(language)
    with naming(name_of(source)):
        if isinstance(source, str) and source == "-":
            return _read(files.load("-"), None, language, progress)
        file = as_path(source).absolute() if _is_path(source) else None
        return _read(source, file, language, progress)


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
    language = _language(language)
    is_alone = len(paths) == 1 and not cluster  # then it is read here, and progress counts its lines

    def opened(path: PathLike) -> tuple[str, bytes | OwnhandError]:
        try:
            with naming(path):
                return str(path), files.load(path)
        except OwnhandError as error:
            return str(path), error

    work = partial(_encoded, format, language, progress if is_alone else None)
    results = parallel_map(work, map(opened, paths), 1 if is_alone else workers, cluster)
    steps = counted(paths, "Reading", None if is_alone else progress)
    return (result for result, _ in zip(results, steps, strict=True))


def _language(language: str) -> str:
    return one_of("language", language, ("auto", *LANGUAGES, "none"))


def _is_path(source: Source) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def _checksum(page: Ink | Picture) -> int:
    return zlib.crc32(np.ascontiguousarray(page.points if isinstance(page, Ink) else page.pixels).data)


def _as_json(page: ReadPage) -> dict[str, object]:
    lines = [{"text": line.text, "box": line.box, "words": list(map(asdict, line.words))} for line in page.lines]
    return {"box": page.box, "unit": page.unit, "turns": page.turns, "lines": lines}


def _read(source: Source, file: Path | None, language: str, progress: Progress | None) -> Reading:
    """`file` is where `source` is, or where its bytes came from."""
    pages, checksums = [], []
    for page in pages_of(source):
        pages.append(boxed(page, decoded(recognise_page(page, progress), language)))
        checksums.append(_checksum(page))
    reading = Reading(tuple(pages), source, language, file, tuple(checksums), current())
    if not reading.text:
        raise SampleError(NO_WRITING)
    return reading


def _traced(originals: Iterable[Ink | Picture], kind: str, language: str, progress: Progress | None) -> bytes:
    """The strokes of each page with their text, as `inkml` or `svg`."""
    pages: list[Page] = []
    for page in originals:
        if kind == "svg" and pages:
            raise OptionError("an SVG holds one page, and this has more; save it as InkML")
        pages.append(stroked(page, decoded(recognise_page(page, progress), language)))
    if not any(page.lines for page in pages):
        raise SampleError(NO_WRITING)
    return inkml.write(pages) if kind == "inkml" else svg.write(pages[0], transparent=False)


def _encoded(
    kind: str, language: str, progress: Progress | None, file: tuple[str, bytes | OwnhandError]
) -> bytes | OwnhandError:
    """One job of `read_many`. An error is returned, so that the other files are still read."""
    name, data = file
    try:
        with naming(name):
            if isinstance(data, OwnhandError):
                return data
            if kind in ("inkml", "svg"):
                return _traced(pages_of(data), kind, language, progress)
            return _read(data, None if name == "-" else Path(name), language, progress).encode(kind)
    except OwnhandError as error:
        return error
