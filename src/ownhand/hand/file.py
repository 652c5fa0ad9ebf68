"""The `.hand` file: a zip of `manifest.json` and NumPy arrays. docs/formats.md describes it."""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from ownhand.engines import model
from ownhand.engines.model import HandModel
from ownhand.errors import FileError
from ownhand.formats import files
from ownhand.ink import Array, Ink
from ownhand.letters.line import LabelledLine
from ownhand.scripts.text import letters_of

FORMAT = 1
MOST_UNPACKED = 600_000_000  # bytes: some hundreds of photographed pages
_FURTHEST = 1e4  # spreads
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    LookupError,
    ValueError,
    TypeError,
    EOFError,
    RuntimeError,
    AttributeError,
    OSError,
    SystemError,  # a name that is not Unicode
    SyntaxError,
    TokenError,  # NumPy tokenises a header that it cannot parse
    MemoryError,
    OverflowError,
)


def encode(name: str, samples: tuple[LabelledLine, ...], fitted: HandModel) -> bytes:
    manifest = {
        "format": FORMAT,
        "name": name,
        "producer": "Ownhand",
        "model": model.VERSION,
        "texts": [s.text for s in samples],
    }
    arrays = {f"model/{key}": value for key, value in fitted.arrays().items()}
    for index, sample in enumerate(samples):
        parts = {"points": sample.ink.points, "ends": sample.ink.ends, "letters": sample.ink.letters}
        parts |= {
            "belief": sample.belief,
            "picture": sample.picture,
            "pen": sample.pen,
            "dropped": np.array(sample.dropped, int),
        }
        arrays |= {f"samples/{index}/{key}": value for key, value in parts.items() if value is not None}
    manifest["corrected"] = [index for index, sample in enumerate(samples) if sample.corrected]
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:  # ZipInfo has a fixed date, so the same hand gives the same bytes
        archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest, indent=1))
        for key, value in arrays.items():
            np.save(part := io.BytesIO(), value, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{key}.npy"), part.getvalue(), zipfile.ZIP_DEFLATED)
    return out.getvalue()


@np.errstate(all="ignore")  # damaged numbers are refused, not remarked on
def decode(data: bytes) -> tuple[str, tuple[LabelledLine, ...], HandModel | None]:
    """The name, the samples, and the model if this release fitted it and it is sound."""
    try:
        with files.unzipped(data, MOST_UNPACKED) as archive:
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] > FORMAT:
                raise FileError("it was saved by a newer Ownhand; upgrade to open it")
            folders: dict[str, dict[str, Array]] = {}
            for member in archive.namelist():
                folder, _, file = member.rpartition("/")
                if file.endswith(".npy"):
                    folders.setdefault(folder, {})[file[:-4]] = np.load(
                        io.BytesIO(archive.read(member)), allow_pickle=False
                    )
        samples = tuple(_sample(text, folders[f"samples/{index}"]) for index, text in enumerate(manifest["texts"]))
        samples = tuple(
            replace(sample, corrected=index in manifest["corrected"]) for index, sample in enumerate(samples)
        )
        fitted = None if samples else HandModel.from_arrays(folders["model"])
        if samples and manifest["model"] == model.VERSION:
            with suppress(*_DAMAGE):  # it is only a cache
                fitted = HandModel.from_arrays(folders["model"])
        return str(manifest["name"]), samples, fitted
    except _DAMAGE as error:
        raise FileError("it is damaged, or is not a hand; restore a copy or learn the hand again") from error


def name_in(path: Path) -> str | None:
    """A hand's name, without loading the hand; None if the file is no hand."""
    try:
        with zipfile.ZipFile(path) as archive:
            return str(json.loads(archive.read("manifest.json"))["name"])
    except _DAMAGE:
        return None


def _sample(text: str, arrays: dict[str, Array]) -> LabelledLine:
    points, ends, letters, belief = (arrays[key] for key in ("points", "ends", "letters", "belief"))
    whole = points.shape == (ends[-1], 2) and letters.shape == (ends[-1],) and belief.shape == (len(letters_of(text)),)
    if not (
        whole
        and np.abs(points).max() < _FURTHEST
        and 0 <= belief.min() <= belief.max() < 1.001
        and (np.diff(ends, prepend=0) > 0).all()
        and Ink(points, ends).steps.max() < 1
        and 0 <= letters.min() <= letters.max() < len(belief)
    ):
        raise ValueError("a sample's arrays disagree")
    return LabelledLine(
        text,
        Ink(points, ends, letters),
        belief,
        arrays.get("picture"),
        arrays.get("pen"),
        tuple(arrays["dropped"].tolist()),
    )
