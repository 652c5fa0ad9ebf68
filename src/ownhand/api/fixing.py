"""`ownhand.fix`."""

import io
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from ownhand.errors import (
    OptionError,
    SampleError,
    as_path,
    check_callback,
    check_flags,
    check_type,
    naming,
    one_of,
)
from ownhand.fixing.changes import planned_words
from ownhand.fixing.note import Change, changes_of, edits_of
from ownhand.fixing.pages import as_picture, as_strokes, word_edits
from ownhand.fixing.phrases import with_phrases
from ownhand.fixing.spelling import CHECKED_LANGUAGES
from ownhand.formats import files, saving
from ownhand.formats.documents import pdf, png
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.pen import editing
from ownhand.formats.pictures.background import background_of
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.formats.transcripts import transcript_of
from ownhand.ink import Ink
from ownhand.ink.geometry import despike
from ownhand.ink.page import A4_LENGTH, Page
from ownhand.ink.pens import PENS
from ownhand.layout.document import Document
from ownhand.progress import Progress
from ownhand.reading.languages import LANGUAGES
from ownhand.reading.lexicon import lexicon_for
from ownhand.reading.page import NO_WRITING, recognise_page
from ownhand.scripts.text import clean

MOST_PAGES = 30
_LONGEST_REPLACEMENT = 200  # characters: more than any line holds
_QUALITY = 95  # of 100, so that a photo loses little by being compressed again
_PICTURES = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP", "tif": "TIFF", "tiff": "TIFF"}


@dataclass(frozen=True, eq=False)
class Fixed:
    """A corrected note: pictures if it was photographed, and otherwise pages of strokes.

    `edited_file` is the ending and the bytes of a pen file that could be changed in place.
    """

    changes: tuple[Change, ...]
    source: Source = field(repr=False)
    pages: tuple[Page | Picture, ...] = field(repr=False)
    edited_file: tuple[str, bytes] | None = field(default=None, repr=False)

    def save(self, path: PathLike, *, notify: Callable[[str], object] | None = None) -> list[Path]:
        """Pen ink is saved as `Document.save` saves; a photo as a picture or PDF. Returns the files.

        A Xournal++ or InkML note that is saved in its own format keeps all that was not changed.
        The note itself is never replaced.
        """
        pictures = [page for page in self.pages if isinstance(page, Picture)]
        inputs = (self.source,) if isinstance(self.source, str | os.PathLike) else ()
        if self.edited_file and as_path(path).suffix.lower() == f".{self.edited_file[0]}":
            saving.save({as_path(path): self.edited_file[1]}, inputs=inputs)
            return [Path(path)]
        if not pictures:
            document = Document(tuple(page for page in self.pages if isinstance(page, Page)), inputs=inputs)
            return document.save(path, notify=notify)
        kind = files.ending_of(path, [*_PICTURES, "pdf"] if len(pictures) == 1 else ["pdf"])
        data = _as_pdf(pictures) if kind == "pdf" else _as_image(pictures[0], _PICTURES[kind])
        saving.save({as_path(path): data}, inputs=inputs)
        return [Path(path)]


def _as_pdf(pictures: list[Picture]) -> bytes:
    sheets = [background_of(picture, A4_LENGTH) for picture in pictures]
    return pdf.write(
        [Page(sheet.width, sheet.height, (), Ink.of([]), PENS["ballpoint"], sheet.jpeg) for sheet in sheets]
    )


def _as_image(picture: Picture, kind: str) -> bytes:
    """`kind` is Pillow's name for the format."""
    options: dict[str, Any] = {}
    if kind == "PNG":
        options["pnginfo"] = png.producer_note()
    else:
        options["exif"] = Image.Exif()
        options["exif"][ExifTags.Base.Software] = "Ownhand"
    if picture.dpi:
        dpi = picture.dpi / picture.scale
        options["dpi"] = dpi, dpi
    if kind in ("JPEG", "WEBP"):
        options["quality"] = _QUALITY
    out = io.BytesIO()
    Image.fromarray(picture.pixels).save(out, kind, **options)
    return out.getvalue()


def fix(
    source: Source,
    replacements: Mapping[str, str] | None = None,
    *,
    spelling: bool = False,
    language: str = "auto",
    encoding: str | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Fixed:
    """Replaces whole words or phrases of a note in the note's own hand, and moves the rest of each line to fit.

    Every occurrence is replaced, unless a number picks one: `{"the#2": "a"}`.
    Capitals and punctuation are kept. `spelling` also corrects words with one slip in them.
    `language` is `en`, `fr`, `de`, `es`, `it`, `pt`, `nl`, `cs`, or `auto` to tell from the note. Czech spelling is not
    checked.
    `encoding` is that of a transcript that is not UTF-8.
    """
    check_callback("progress", progress)
    check_flags(spelling=spelling)
    check_encoding(encoding)
    if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
        raise OptionError("the seed must be a whole number from 0 up")
    wanted = _cleaned({} if replacements is None else replacements)
    if not wanted and not spelling:
        raise OptionError("there is nothing to fix; give --replace OLD=NEW or --spelling")
    language = one_of("language", language, ("auto", *LANGUAGES))
    text = transcript_of(source, encoding)
    with naming(name_of(source)):
        content = files.load(source) if isinstance(source, str | os.PathLike) else source
        pages = list(pages_of(content, MOST_PAGES))
        lines = [(number, line) for number, page in enumerate(pages) for line in recognise_page(page, progress)]
        if not lines:
            raise SampleError(NO_WRITING)
        outputs = [line.ctc for _, line in lines]
        lexicon = lexicon_for(language, outputs)
        if not wanted and not (lexicon and lexicon.language in CHECKED_LANGUAGES):
            known = ", ".join(CHECKED_LANGUAGES)
            raise SampleError(f"spelling is checked only in {known}; if it is in one of those, give --language")
        plans = planned_words(outputs, text, wanted, lexicon, spelling)
        plans = with_phrases(plans, wanted)
        edits = edits_of(pages, lines, plans, np.random.default_rng(seed), progress)

    fixed_pages: list[Page | Picture] = []
    pen_edits = []
    for number, page in enumerate(pages):
        page_lines = [
            (line, edits.get(index), [word.old.text for word in plans[index]])
            for index, (page_number, line) in enumerate(lines)
            if page_number == number
        ]
        if isinstance(page, Ink):
            fixed_pages.append(as_strokes(despike(page), page_lines))
            pen_edits.append(word_edits(page_lines))
        else:
            fixed_pages.append(as_picture(page, page_lines))
    edited_file = None
    if pen_edits and isinstance(content, bytes | bytearray | memoryview):
        with naming(name_of(source)):
            edited_file = editing.edited(bytes(content), pen_edits)
    return Fixed(tuple(changes_of(lines, plans)), source, tuple(fixed_pages), edited_file)


def _cleaned(replacements: Mapping[str, str]) -> dict[str, str]:
    """Each old word or phrase in lower case, with the text that replaces it."""
    check_type("replacements", replacements, Mapping, "a dict of old words and new ones")
    wanted: dict[str, str] = {}
    for old, new in replacements.items():
        check_type("word to replace", old, str, "a string")
        check_type(f"replacement for “{old}”", new, str, "a string")
        word = " ".join(clean(old).lower().split())
        text = " ".join(clean(new).split())
        if not word:
            raise OptionError("a word to replace is empty; give it as in --replace teh=the")
        if len(text) > _LONGEST_REPLACEMENT:
            raise OptionError(f"the replacement for “{word}” has over {_LONGEST_REPLACEMENT} characters; shorten it")
        if wanted.setdefault(word, text) != text:
            raise OptionError(f"“{old}” is given two replacements; give one")
    return wanted
