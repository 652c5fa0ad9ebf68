"""`ownhand.read`."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, TypeGuard, TypeVar, cast

import numpy as np
from PIL import Image

from ownhand.errors import FileError, OptionError, OwnhandError, SampleError, as_path, check_flags, naming, one_of
from ownhand.formats import files, saving
from ownhand.formats.documents import notebook, svg
from ownhand.formats.documents.text_layer import ReadPage
from ownhand.formats.files import PathLike
from ownhand.formats.pen import inkml
from ownhand.formats.pictures.image import Picture
from ownhand.formats.readings import alto, json_pages, markdown, plain, png
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.ink import Ink
from ownhand.ink.page import Page
from ownhand.models import ModelSet, current, use_models
from ownhand.progress import Progress, counted
from ownhand.reading.lexicon import LANGUAGES
from ownhand.reading.page import NO_WRITING, recognise_either_way
from ownhand.reading.result import boxed, decoded, stroked
from ownhand.reading.scanning import Sheet, cleaned, sheet_of
from ownhand.workers import parallel_map

FORMATS = ("txt", "md", "docx", "json", "alto", "pdf", "png", "inkml", "svg")
_MARKED = ("txt", "md", "docx")  # the formats that can mark doubtful words
_TRACED = ("inkml", "svg")
_PICTURED = ("pdf", "png")  # which are worth having of a cleaned page with no writing
Result = TypeVar("Result")


def format_of(path: PathLike) -> str:
    """The format of a reading that the ending of `path` asks for."""
    ending = files.ending_of(path, [*FORMATS, "xml", ""])
    return {"xml": "alto", "": "txt"}.get(ending, ending)


def checked_format(format: str, mark_doubtful: bool) -> str:
    check_flags(mark_doubtful=mark_doubtful)
    kind = one_of("format", format, FORMATS)
    if mark_doubtful and kind not in _MARKED:
        raise OptionError(f"doubtful words cannot be marked in {kind}; choose one of {', '.join(_MARKED)}")
    return kind


class _Origin(NamedTuple):
    """Where some of a reading's pages came from. `file` is absolute, in case the folder is changed."""

    source: Source
    file: Path | None = None
    checksums: tuple[int, ...] | None = None  # of each page as it was read

    def reopened(self) -> Iterator[Ink | Picture]:
        source = self.file if self.file and _is_path(self.source) else self.source
        with naming(name_of(self.source)):
            if self.checksums is None:
                yield from pages_of(source)
                return
            for page, checksum in zip_longest(pages_of(source), self.checksums):
                if page is None or _checksum(page) != checksum:
                    raise FileError("it has changed since it was read; read it again")
                yield page


@dataclass(frozen=True)
class Reading:
    """Pages of lines of words, each word with its box and confidence. A page's `blocks` are its structure.

    Formats that show the page open `source` again, and refuse one that has changed since it was read.
    """

    pages: tuple[ReadPage, ...]
    source: Source | Sequence[Source] = field(repr=False, compare=False)
    language: str = "auto"
    _origins: tuple[_Origin, ...] = field(default=(), repr=False, compare=False)
    _models: ModelSet | None = field(default=None, repr=False, compare=False)  # that read it, and so must trace it

    def __post_init__(self) -> None:
        if not self._origins:
            object.__setattr__(self, "_origins", tuple(_Origin(one, _file_of(one)) for one in _listed(self.source)))

    @classmethod
    def join(cls, readings: Iterable["Reading"]) -> "Reading":
        """The pages of all `readings`, in order."""
        parts = list(readings) if isinstance(readings, Iterable) else []
        if not parts or not all(isinstance(part, Reading) for part in parts):
            raise OptionError("give a list of one or more readings to join")
        origins = tuple(origin for part in parts for origin in part._origins)
        language = parts[0].language if len({part.language for part in parts}) == 1 else "auto"
        pages = tuple(page for part in parts for page in part.pages)
        return cls(pages, tuple(origin.source for origin in origins), language, origins, parts[0]._models)

    @classmethod
    def from_json(cls, data: bytes | str, source: Source | Sequence[Source] = ()) -> "Reading":
        """A reading from its `json` format. Only the formats that show the page need its `source`."""
        return cls(json_pages.read(data), source)

    @property
    def text(self) -> str:
        """A blank line parts the pages."""
        return plain.text_of(self.pages)

    def _repr_html_(self) -> str:
        """The text with its doubtful words marked, for Jupyter."""
        return notebook.write(self.pages)

    def corrected(self, page: int, line: int, word: int, text: str) -> "Reading":
        """The reading with other text for one word, or none. All count from 0, and no word's number changes."""
        pages = list(self.pages)
        try:
            pages[page] = pages[page].corrected(line, word, " ".join(text.split()))
        except (IndexError, TypeError, AttributeError) as error:
            raise OptionError("give the numbers of a page, a line on it and a word in that, then its text") from error
        return replace(self, pages=tuple(pages))

    def pictures(self) -> Iterator[Image.Image | None]:
        """For each page, the picture that its boxes lie in, which is the cleaned one if any. Pen ink has none."""
        return (Image.fromarray(look.pixels) if isinstance(look, Picture) else None for look in self._looks())

    def save(
        self, path: PathLike, format: str | None = None, *, mark_doubtful: bool = False, force: bool = False
    ) -> None:
        """Saves in `format`, or in the one that the ending of `path` names.

        The source and any hand are never replaced, and a sample's transcript only with `force`.
        """
        target = as_path(path)
        inputs = [origin.file for origin in self._origins]
        saving.check([target], inputs=inputs, force=force)
        content = self.encode(format or format_of(path), mark_doubtful=mark_doubtful)
        saving.save({target: content}, inputs=inputs, force=force)

    def encode(self, format: str, *, mark_doubtful: bool = False) -> bytes:
        """As `txt`, `md`, `docx`, `json`, `alto`, a searchable `pdf`, `png`, or as strokes in `inkml` or `svg`.

        `mark_doubtful` puts `[?]` after each word that is worth checking, or in `docx` highlights it.
        """
        kind = checked_format(format, mark_doubtful)
        if kind == "txt":
            return f"{plain.text_of(self.pages, mark_doubtful)}\n".encode()
        if kind == "md":
            return markdown.write(self.pages, mark_doubtful)
        if kind == "docx":
            from ownhand.formats.readings import word

            return word.write(self.pages, mark_doubtful)
        if kind == "json":
            return json_pages.write(self.pages)
        if kind == "alto":
            return alto.write(self.pages, self._picture_name())
        if kind == "pdf":
            from ownhand.formats.readings import searchable_pdf

            return searchable_pdf.write(zip(self.pages, self._looks(), strict=True))
        if kind == "png":
            return png.write(self._looks())
        with use_models(self._models or current()):
            return _traced(self._looks(), kind, self.language, None)

    def _picture_name(self) -> str | None:
        """That of the one file that the boxes lie in. A cleaned page's is the PNG that it would be saved as."""
        file = self._origins[0].file if len(self._origins) == 1 else None
        if file is None:
            return None
        return f"{file.stem}.png" if any(page.sheet for page in self.pages) else file.name

    def _looks(self) -> Iterator[Ink | Picture]:
        originals = (page for origin in self._origins for page in origin.reopened())
        for page, original in zip_longest(self.pages, originals):
            if page is None or original is None:
                raise OptionError("this format shows the pages, so the reading needs the source that it was read from")
            if page.sheet and isinstance(original, Picture):
                original = cleaned(original, Sheet(np.array(page.sheet), (int(page.box[2]), int(page.box[3]))))
            yield original


def read(
    source: Source | Sequence[Source], *, language: str = "auto", clean: bool = False, progress: Progress | None = None
) -> Reading:
    """Reads the handwriting in a photo, a PDF or a pen recording.

    `source` is a path, bytes, a PIL image, a NumPy array of pixels, `Ink` or a `Document`, or a list of them.
    `language` is a code such as `en` or `fr`, `auto` to tell for each page, or `none` to trust the ink alone.
    `clean` makes a scan of each photo, and reads that: the sheet alone, upright and flat, on white.
    """
    language = _language(language)
    check_flags(clean=clean)
    if isinstance(source, list | tuple):
        if not source or any(isinstance(one, list | tuple) for one in source):
            raise OptionError("give a list of one or more files or pictures, or pixels as a NumPy array")
        steps = counted(source, "Reading", progress)
        return Reading.join([read(one, language=language, clean=clean) for one in steps])
    (source,) = _listed(source)
    with naming(name_of(source)):
        is_piped = isinstance(source, str) and source == "-"
        return _read(files.load("-") if is_piped else source, _file_of(source), language, clean, progress)


def read_many(
    paths: Sequence[PathLike],
    format: str,
    *,
    language: str = "auto",
    clean: bool = False,
    mark_doubtful: bool = False,
    workers: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Iterator[bytes | OwnhandError]:
    """Each file's reading in `format`, or the error that it met, in order."""
    work = partial(_encoded, checked_format(format, mark_doubtful), mark_doubtful, _language(language), clean)
    return _for_each_file(work, paths, workers, cluster, progress)


def read_each(
    paths: Sequence[PathLike],
    *,
    language: str = "auto",
    clean: bool = False,
    workers: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Reading | OwnhandError]:
    """Each file's reading, or the error that it met, in order."""
    results = _for_each_file(partial(_portable, _language(language), clean), paths, workers, cluster, progress)
    return (replace(result, _models=current()) if isinstance(result, Reading) else result for result in results)


def _language(language: str) -> str:
    return one_of("language", language, ("auto", *LANGUAGES, "none"))


def _is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def _file_of(source: Source) -> Path | None:
    return as_path(source).absolute() if _is_path(source) and source != "-" else None


def _listed(source: Source | Sequence[Source]) -> list[Source]:
    return list(source) if isinstance(source, list | tuple) else [cast(Source, source)]


def _checksum(page: Ink | Picture) -> int:
    return zlib.crc32(np.ascontiguousarray(page.points if isinstance(page, Ink) else page.pixels).data)


def _read(source: Source, file: Path | None, language: str, clean: bool, progress: Progress | None) -> Reading:
    """`file` is where `source` is, or where its bytes came from. A cleaned page is kept even if it has no writing."""
    pages, checksums = [], []
    for page in pages_of(source):
        checksums.append(_checksum(page))
        mesh = []
        if clean and isinstance(page, Picture):
            sheet = sheet_of(page)
            page, mesh = cleaned(page, sheet), sheet.mesh.tolist()
        seen, lines = recognise_either_way(page, progress)
        read_page = boxed(seen, decoded(lines, language), is_flipped=seen is not page)
        pages.append(replace(read_page, sheet=tuple(tuple((x, y) for x, y in row) for row in mesh)))
    if not any(page.lines or page.sheet for page in pages):
        raise SampleError(NO_WRITING)
    return Reading(tuple(pages), source, language, (_Origin(source, file, tuple(checksums)),), current())


def _traced(originals: Iterable[Ink | Picture], kind: str, language: str, progress: Progress | None) -> bytes:
    """The strokes of each page with their text, as `inkml` or `svg`."""
    pages: list[Page] = []
    for page in originals:
        if kind == "svg" and pages:
            raise OptionError("an SVG holds one page, and this has more; save it as InkML")
        seen, lines = recognise_either_way(page, progress)
        pages.append(stroked(seen, decoded(lines, language)))
    if not any(page.lines for page in pages):
        raise SampleError(NO_WRITING)
    return inkml.write(pages) if kind == "inkml" else svg.write(pages[0], transparent=False)


FileWork = Callable[[bytes, Path | None, Progress | None], Result]
"""Something to do with a file's content, given where that is from."""


def _for_each_file(
    work: FileWork[Result], paths: Sequence[PathLike], workers: int, cluster: str | None, progress: Progress | None
) -> Iterator[Result | OwnhandError]:
    is_alone = len(paths) == 1 and not cluster  # then it is read here, and progress counts its lines

    def opened(path: PathLike) -> tuple[str, Path | None, bytes | OwnhandError]:
        try:
            with naming(path):
                return str(path), _file_of(path), files.load(path)
        except OwnhandError as error:
            return str(path), None, error

    job = partial(_caught, work, progress if is_alone else None)
    results = parallel_map(job, map(opened, paths), 1 if is_alone else workers, cluster)
    steps = counted(paths, "Reading", None if is_alone else progress)
    return (result for result, _ in zip(results, steps, strict=True))


def _caught(
    work: FileWork[Result], progress: Progress | None, opened: tuple[str, Path | None, bytes | OwnhandError]
) -> Result | OwnhandError:
    """One job of `_for_each_file`. An error is returned, so that the other files are still read."""
    name, file, data = opened
    try:
        with naming(name):
            return data if isinstance(data, OwnhandError) else work(data, file, progress)
    except OwnhandError as error:
        return error


def _encoded(
    kind: str,
    mark_doubtful: bool,
    language: str,
    clean: bool,
    data: bytes,
    file: Path | None,
    progress: Progress | None,
) -> bytes:
    if kind in _TRACED and not clean:
        return _traced(pages_of(data), kind, language, progress)
    reading = _read(data, file, language, clean, progress)
    if not reading.text and kind not in _PICTURED:
        raise SampleError(NO_WRITING)
    return reading.encode(kind, mark_doubtful=mark_doubtful)


def _portable(language: str, clean: bool, data: bytes, file: Path | None, progress: Progress | None) -> Reading:
    """A reading that is light to send back from a worker: it names its file in place of the content, and no models."""
    reading = _read(data, file, language, clean, progress)
    source = file if file and file.is_file() else data  # a pipe cannot be opened again
    return Reading(reading.pages, source, language, (reading._origins[0]._replace(source=source),))
