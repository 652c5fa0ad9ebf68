"""Training lines from a folder of samples with transcripts beside them, or from the IAM-OnDB download."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ownhand.errors import FileError, OwnhandError
from ownhand.formats.files import load_text
from ownhand.formats.samples import ENDINGS, pages_of
from ownhand.formats.transcripts import transcript_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import despike
from ownhand.reading.page import PenLine, see
from ownhand.reading.recogniser import HEIGHT
from ownhand.reading.transcript import as_transcribed
from ownhand.scripts.text import clean
from ownhand.vision.strips import strip_of


@cache
def transcribed_lines(folder: Path) -> list[tuple[str, str, Ink | Array]]:
    """Writer, text, and pen ink or darkness. A folder stands for a writer. A bad sample is named and passed."""
    found, forms = [], {path.stem: path for path in folder.rglob("*.txt")}
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in ENDINGS):
        try:
            found += [(path.parent.name, text, line) for text, line in _lines(path, forms)]
        except OwnhandError as error:
            print(f"{path}: {error}", file=sys.stderr)
    if not found:
        raise FileError(f"{folder}: it holds no Parquet tables, and no samples with transcripts; check the path")
    return found


def matched_lines(path: Path, transcript: str) -> Iterator[tuple[str, Ink | Array]]:
    """The lines of a sample that plainly say their share of `transcript`, as pen ink or darkness."""
    seen = [line for page in pages_of(path) for line in see(page)]
    for line, words in zip(seen, as_transcribed([line.frames for line in seen], clean(transcript))):
        if words and all(word.trusted for word in words):
            text = " ".join(word.text for word in words)
            if isinstance(line, PenLine):
                yield text, line.ink
            else:
                yield text, strip_of(line.darkness, line.line_path, line.line_path.height, HEIGHT)


def _lines(path: Path, forms: dict[str, Path]) -> Iterator[tuple[str, Ink | Array]]:
    form, _, number = path.stem.rpartition("-")
    if transcript := transcript_of(path):
        yield from matched_lines(path, transcript)
    elif form in forms and number.isdigit():  # a01-000u-02.xml is the second line after `CSR:` in a01-000u.txt
        texts = [text.strip() for text in load_text(forms[form]).partition("CSR:")[2].splitlines() if text.strip()]
        for text, page in zip(texts[int(number) - 1 :], pages_of(path)):
            if isinstance(page, Ink) and "#" not in text:
                yield text, despike(page)
