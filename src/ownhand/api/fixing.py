"""`ownhand.fix`."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from ownhand.alphabet import clean
from ownhand.errors import OptionError, SampleError, TextError, naming, one_of
from ownhand.fixing.changes import not_found, planned_words
from ownhand.fixing.note import Change, edits_of
from ownhand.fixing.pages import as_picture, as_strokes
from ownhand.formats import files, pdf
from ownhand.formats.background import background_of
from ownhand.formats.files import PathLike
from ownhand.formats.image import Picture
from ownhand.formats.samples import Source, name_of, pages_of, transcript_of
from ownhand.ink import Ink
from ownhand.ink.geometry import despike
from ownhand.ink.page import A4_LENGTH, Page
from ownhand.ink.pens import PENS
from ownhand.layout.document import Document
from ownhand.progress import Progress
from ownhand.reading.lexicon import LANGUAGES, lexicon_for
from ownhand.reading.page import NO_WRITING, see

MOST_PAGES = 30
_PICTURES = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP", "tif": "TIFF", "tiff": "TIFF"}


@dataclass(frozen=True, eq=False)
class Fixed:
    """A corrected note: pictures if it was photographed, and otherwise pages of strokes."""

    changes: tuple[Change, ...]
    source: Source = field(repr=False)
    pages: tuple[Page | Picture, ...] = field(repr=False)

    def save(self, path: PathLike) -> None:
        """Pen ink is saved as `write` saves; a photo as a picture or PDF. The note itself is never replaced."""
        pictures = [page for page in self.pages if isinstance(page, Picture)]
        inputs = [self.source] if isinstance(self.source, str | Path) else []
        if not pictures:
            document = Document(tuple(page for page in self.pages if isinstance(page, Page)))
            files.refuse_overwriting(inputs, document.paths(path))
            document.save(path)
            return
        kind = files.ending_of(path, [*_PICTURES, "pdf"] if len(pictures) == 1 else ["pdf"])
        files.refuse_overwriting(inputs, [Path(path)])
        if kind == "pdf":
            sheets = [background_of(picture, A4_LENGTH) for picture in pictures]
            data = pdf.write([Page(s.width, s.height, (), Ink.of([]), PENS["ballpoint"], s.jpeg) for s in sheets])
        else:
            dpi = {"dpi": (pictures[0].dpi / pictures[0].scale,) * 2} if pictures[0].dpi else {}
            Image.fromarray(pictures[0].pixels).save(
                out := io.BytesIO(), _PICTURES[kind], **dpi, **({"quality": 95} if kind[0] in "jw" else {})
            )
            data = out.getvalue()
        files.save({Path(path): data})


def fix(
    source: Source,
    replacements: Mapping[str, str] | None = None,
    *,
    spelling: bool = False,
    language: str = "auto",
    seed: int | None = None,
    progress: Progress | None = None,
) -> Fixed:
    """Replaces whole words of a note in the note's own hand, and moves the rest of each line to fit.

    Capitals and punctuation are kept. `spelling` also corrects English or French words with one slip in them.
    """
    wanted = {clean(old).strip().lower(): " ".join(clean(new).split()) for old, new in (replacements or {}).items()}
    if not wanted and not spelling:
        raise OptionError("there is nothing to fix; give --replace OLD=NEW or --spelling")
    if any(len(old.split()) != 1 for old in wanted):
        raise OptionError("only single words can be replaced; give --replace for each")
    language, text = one_of("language", language, ("auto", *LANGUAGES)), transcript_of(source)
    with naming(name_of(source)):
        pages = list(pages_of(source, MOST_PAGES))
        lines = [(number, line) for number, page in enumerate(pages) for line in see(page, progress)]
        if not lines:
            raise SampleError(NO_WRITING)
        lexicon = lexicon_for(language, [line.frames for _, line in lines])
        words = planned_words([line.frames for _, line in lines], text, wanted, lexicon, spelling)
        edits, changes = edits_of(pages, lines, words, np.random.default_rng(seed), progress)
    if missing := not_found(wanted, words):
        raise TextError(f"{name_of(source)}: “{min(missing)}” was not found; see what `ownhand read` makes of the note")
    done = []
    for number, page in enumerate(pages):
        own = [
            (line, edits.get(at), [word.text for word, _ in words[at]])
            for at, (on, line) in enumerate(lines)
            if on == number
        ]
        done.append(as_strokes(despike(page), own) if isinstance(page, Ink) else as_picture(page, own))
    return Fixed(tuple(changes), source, tuple(done))
