"""The long work of the studio, as the worker process runs it."""

import base64
import io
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
from ownhand.mailing.names import file_stems
from ownhand.studio import keeping
from ownhand.studio.jobs import report

Upload = tuple[str, bytes]
CORRECTIONS = {
    work.__name__: work for work in (ownhand.drop_letter, ownhand.drop_line, ownhand.move_cut, ownhand.retype)
}
_SHOWN_PAGES = 20


def _learned(sources: list[Any], text: str | None, key: str, name: str) -> dict[str, str]:
    def learn(earlier: Hand | None) -> Hand:
        return ownhand.learn(sources, text=text, add_to=earlier, name=None if earlier else name, progress=report)

    return {"hand": keeping.change(key, learn) if key else keeping.add(learn(None))}


def learn_files(uploads: list[Upload], text: str, key: str, name: str) -> dict[str, str]:
    """The files are laid side by side, so that `page.txt` is the transcript of `page.jpg` here too."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, safe) for safe in file_stems([own for own, _ in uploads])]
        saving.save({path: data for path, (_, data) in zip(paths, uploads)})
        try:
            return _learned([path for path in paths if path.suffix.lower() != ".txt"], text.strip() or None, key, name)
        except OwnhandError as error:
            raise type(error)(str(error).replace(str(Path(folder, "x"))[:-1], "")) from error


def learn_drawing(lines: list[tuple[str, list[list[tuple[float, float]]]]], key: str, name: str) -> dict[str, str]:
    """Each of `lines` is a prompt and the strokes that copied it."""
    return _learned([Ink.of(strokes) for _, strokes in lines], " ".join(text for text, _ in lines), key, name)


def correct(key: str, correction: str, line: str, arguments: dict[str, Any]) -> dict[str, str]:
    work: Any = CORRECTIONS[correction]
    return {"hand": keeping.change(key, lambda hand: work(hand, line, **arguments))}


def import_hand(upload: Upload) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        saving.save({Path(folder, "hand"): upload[1]})
        try:
            return {"hand": keeping.add(Hand.load(Path(folder, "hand")))}
        except OwnhandError as error:
            raise type(error)(str(error).replace(str(Path(folder, "hand")), upload[0])) from error


def as_address(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def read(upload: Upload) -> dict[str, Any]:
    with naming(upload[0]):
        reading = ownhand.read(upload[1], progress=report)
    pictures = [_picture(page, own.turns) for own, page in zip(reading.pages[:_SHOWN_PAGES], pages_of(upload[1]))]
    lines = [[[(word.text, word.confidence) for word in line.words] for line in page.lines] for page in reading.pages]
    return {"text": reading.text, "pages": lines, "pictures": pictures, "file": reading.encode("pdf")}


def _picture(page: Ink | Picture, turns: int) -> str:
    if isinstance(page, Ink):
        return as_address(svg.write(as_strokes(page, []), transparent=False), "image/svg+xml")
    image = Image.fromarray(np.rot90(page.pixels, turns))
    image.thumbnail((1400, 1400))
    image.save(out := io.BytesIO(), "JPEG", quality=80)
    return as_address(out.getvalue(), "image/jpeg")


def font(key: str, kind: str) -> dict[str, bytes]:
    return {"file": ownhand.make_font(keeping.hand_of(key)).encode(kind)}
