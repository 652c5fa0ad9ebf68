"""The long work of the studio, as the worker process runs it."""

import base64
import io
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

import ownhand
from ownhand import Hand, Ink, OwnhandError
from ownhand.errors import naming
from ownhand.fixing.pages import as_strokes
from ownhand.formats import saving
from ownhand.formats.documents import svg
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import pages_of
from ownhand.ink.pressure import pressed
from ownhand.mailing.names import file_stems
from ownhand.studio import keeping
from ownhand.studio.jobs import report

Upload = tuple[str, bytes]
"""A file's name and its content."""

CORRECTIONS = {
    work.__name__: work for work in (ownhand.drop_letter, ownhand.drop_line, ownhand.move_cut, ownhand.retype)
}
_SHOWN_PAGES = 20  # of a reading, with their pictures; more would make the answer slow to load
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
            return _learned(samples, text.strip() or None, key, name)
        except OwnhandError as error:
            raise _reworded(error, folder + os.sep, "") from error


def _reworded(error: OwnhandError, temporary_path: str, shown: str) -> OwnhandError:
    """The error without a path that means nothing to the user."""
    return type(error)(str(error).replace(temporary_path, shown))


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


def read(upload: Upload) -> dict[str, Any]:
    file_name, data = upload
    with naming(file_name):
        reading = ownhand.read(data, progress=report)
    shown = zip(reading.pages[:_SHOWN_PAGES], pages_of(data))
    pictures = [_picture(original, page.turns) for page, original in shown]
    lines = [[[(word.text, word.confidence) for word in line.words] for line in page.lines] for page in reading.pages]
    return {"text": reading.text, "pages": lines, "pictures": pictures, "file": reading.encode("pdf")}


def _picture(page: Ink | Picture, turns: int) -> str:
    """The page as a data URL, upright after that many quarter `turns`."""
    if isinstance(page, Ink):
        return data_url(svg.write(as_strokes(page, []), transparent=False), "image/svg+xml")
    image = Image.fromarray(np.rot90(page.pixels, turns))
    image.thumbnail(_SHOWN_SIZE)
    out = io.BytesIO()
    image.save(out, "JPEG", quality=_JPEG_QUALITY)
    return data_url(out.getvalue(), "image/jpeg")


def font(key: str, kind: str) -> dict[str, bytes]:
    return {"file": ownhand.make_font(keeping.hand_of(key)).encode(kind)}
