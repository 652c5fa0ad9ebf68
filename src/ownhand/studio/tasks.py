"""The long work of the studio, as the worker process runs it."""

import base64
import io
import os
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

import ownhand
from ownhand import Hand, Ink, OwnhandError
from ownhand.errors import OptionError, naming
from ownhand.fixing.pages import as_strokes
from ownhand.formats import saving
from ownhand.formats.documents import svg
from ownhand.formats.files import load_text
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import pages_of
from ownhand.formats.transcripts import transcript_beside
from ownhand.ink.pressure import pressed
from ownhand.mailing.names import file_stems
from ownhand.studio import corrections, documents, keeping
from ownhand.studio.jobs import report

Upload = tuple[str, bytes]
"""A file's name and its content."""

CORRECTIONS = {
    work.__name__: work for work in (ownhand.drop_letter, ownhand.drop_line, corrections.move_cut, corrections.retype)
}
_SHOWN_SIZE = 1400, 1400  # pixels, about the most that a screen shows of a picture
_JPEG_QUALITY = 80


def _learned(sources: list[Any], text: str | None, key: str, name: str) -> dict[str, str]:
    """Adds `sources` to the hand of that `key`. Without a key, it starts a hand called `name`."""

    def learn(earlier: Hand | None) -> Hand:
        return ownhand.learn(sources, text=text, add_to=earlier, name=None if earlier else name, progress=report)

    return {"hand": keeping.change(key, learn) if key else keeping.add(learn(None))}


def learn_files(uploads: list[Upload], text: str, key: str, name: str) -> dict[str, str]:
    """The files are laid side by side, so that `page.txt` is the transcript of `page.jpg` here too."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, safe) for safe in file_stems([file_name for file_name, _ in uploads])]
        saving.save({path: data for path, (_, data) in zip(paths, uploads)})
        samples = [path for path in paths if path.suffix.lower() != ".txt"]
        try:
            return _learned(samples, _transcript(text, paths, samples), key, name)
        except OwnhandError as error:
            without_path = _reworded(error, folder + os.sep, "")
            raise _reworded(without_path, "`ownhand sheet`", "the sheet on this screen") from error


def _transcript(typed: str, paths: list[Path], samples: list[Path]) -> str | None:
    """The transcript of all the samples: what was typed, or a lone text file that is named after none of them."""
    text_files = [path for path in paths if path not in samples]
    if typed.strip() and text_files:
        raise OptionError(f"{text_files[0]}: a transcript is typed too; clear that, or leave out this file")
    paired = {transcript_beside(sample) for sample in samples}
    unpaired = [path for path in text_files if path not in paired]
    if not unpaired:
        return typed.strip() or None
    if len(text_files) > 1:
        raise OptionError(f"{unpaired[0]}: it is named after no page; give it the name of its page, as page.txt")
    return load_text(unpaired[0], None)


def _reworded(error: OwnhandError, words: str, shown: str) -> OwnhandError:
    """The error without `words` that mean nothing to the user, such as a temporary path."""
    return type(error)(str(error).replace(words, shown))


def learn_drawing(lines: list[tuple[str, list[list[tuple[float, ...]]]]], key: str, name: str) -> dict[str, str]:
    """Each of `lines` is a prompt and the strokes that copied it, as x, y and perhaps pressure."""
    return _learned([pressed(strokes) for _, strokes in lines], " ".join(text for text, _ in lines), key, name)


def correct(key: str, correction: str, line: str, arguments: dict[str, Any]) -> dict[str, str]:
    work: Any = CORRECTIONS[correction]
    return {"hand": keeping.change(key, lambda hand: work(hand, line, **arguments))}


def import_hand(upload: Upload) -> dict[str, str]:
    file_name, data = upload
    with TemporaryDirectory() as folder:
        path = Path(folder, "hand")
        saving.save({path: data})
        try:
            return {"hand": keeping.add(Hand.load(path))}
        except OwnhandError as error:
            raise _reworded(error, str(path), file_name) from error


def data_url(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def read(upload: Upload) -> dict[str, str]:
    """Reads a file, saves the reading as a document, and returns its id."""
    file_name, data = upload
    with naming(file_name):
        reading = ownhand.read(data, progress=report)
    attachments = {"searchable.pdf": reading.encode("pdf")}
    pages = []
    for number, (page, original) in enumerate(zip(reading.pages, pages_of(data)), 1):
        ending, picture = _picture(original, page.turns)
        picture_name = f"page-{number}.{ending}"
        attachments[picture_name] = picture
        lines = [[(word.text, float(word.confidence)) for word in line.words] for line in page.lines]
        pages.append({"picture": picture_name, "lines": lines})
    document = secrets.token_hex(8)
    documents.attach(document, attachments)
    documents.save("reading", document, file_name, {"name": file_name, "text": reading.text, "pages": pages})
    return {"reading": document}


def _picture(page: Ink | Picture, turns: int) -> tuple[str, bytes]:
    """The ending and the content of a picture of the page, upright after that many quarter `turns`."""
    if isinstance(page, Ink):
        return "svg", svg.write(as_strokes(page, []), transparent=False)
    image = Image.fromarray(np.rot90(page.pixels, turns))
    image.thumbnail(_SHOWN_SIZE)
    out = io.BytesIO()
    image.save(out, "JPEG", quality=_JPEG_QUALITY)
    return "jpg", out.getvalue()


def font(key: str, kind: str) -> dict[str, bytes]:
    return {"file": ownhand.make_font(keeping.hand_of(key)).encode(kind)}
