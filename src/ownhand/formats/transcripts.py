"""The text file that says what a sample holds: `page.txt` beside `page.jpg`."""

import os
from pathlib import Path

from ownhand.errors import SampleError, as_path, naming
from ownhand.formats.files import load_text


def transcript_beside(source: object) -> Path | None:
    """`page.txt` for `page.jpg`, if it exists. A sample that is not a named file has none."""
    if not isinstance(source, str | os.PathLike) or source == "-":
        return None
    sample = as_path(source)
    if not sample.name:
        return None
    with naming(source):
        candidates = (sample.with_suffix(ending) for ending in (".txt", ".TXT", ".Txt"))
        return next((path for path in candidates if path.is_file()), None)


def transcript_of(source: object, encoding: str | None = None) -> str | None:
    """The text beside `source`, if there is one."""
    path = transcript_beside(source)
    if path is None:
        return None
    text = load_text(path, encoding)
    if not text.strip():
        raise SampleError(f"{path}: the transcript is empty; fill it in or remove it")
    return text
