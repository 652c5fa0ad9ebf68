"""The `.hand` file: a zip of `manifest.json` and NumPy arrays. docs/formats.md describes it."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from ownhand.engines.arrays import Arrays, nested, unnested
from ownhand.engines.model import HandModel
from ownhand.errors import FileError
from ownhand.formats import files
from ownhand.hand import migrations
from ownhand.ink import Array, Ink
from ownhand.letters.boxed import IN_BOXES, is_boxed
from ownhand.letters.line import LabelledLine, Maker, Medium, Origin, SourcePage
from ownhand.letters.metrics import MeasuredPen
from ownhand.letters.transform import PageTransform
from ownhand.scripts.text import letters_of

FORMAT = 2
MOST_UNPACKED = 600_000_000  # bytes: some hundreds of photographed pages
_FURTHEST = 1e4  # core heights from a line's start
_MOST_MARK = 100  # times a line's usual width or tone
_EFFORT = 1  # of zlib's 9. A hand is saved at each correction, and more takes far longer for little gain
DAMAGE = (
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


@dataclass(frozen=True, eq=False)
class HandFile:
    """The lines are the truth, and `model` is a cache of what was fitted to them: None if it is missing or damaged.

    `fitted_with` names the model set and the code that fitted it. A copy of a built-in hand has a model and no lines.
    `picks`, `forgotten` and `invented_by` are as in a `Hand`.
    """

    name: str
    lines: tuple[LabelledLine, ...]
    model: HandModel | None
    fitted_with: str
    picks: Mapping[str, Array] = field(default_factory=dict)
    forgotten: frozenset[str] = frozenset()
    invented_by: Maker | None = None


def encode(hand: HandFile) -> bytes:
    manifest = {
        "format": FORMAT,
        "name": hand.name,
        "producer": "Ownhand",
        "fitted_with": hand.fitted_with,
        "lines": [_fields_of(line) for line in hand.lines],
        "forgotten": sorted(hand.forgotten),
        "invented_by": _maker_fields(hand.invented_by),
    }
    arrays = nested("model", hand.model.to_arrays()) if hand.model else {}
    arrays |= nested("workings", hand.model.workings) if hand.model and hand.lines else {}
    arrays |= nested("picks", {str(ord(char)): outline for char, outline in sorted(hand.picks.items())})
    for index, line in enumerate(hand.lines):
        arrays |= nested(f"lines/{index}", _arrays_of(line))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:  # ZipInfo has a fixed date, so the same hand gives the same bytes
        archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest, indent=1))
        for name, array in arrays.items():
            np.save(member := io.BytesIO(), array, allow_pickle=False)
            method = zipfile.ZIP_STORED if array.dtype.kind == "f" else zipfile.ZIP_DEFLATED  # floats hardly shrink
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), method, _EFFORT)
    return out.getvalue()


@np.errstate(all="ignore")  # damaged numbers are refused, not remarked on
def decode(data: bytes) -> HandFile:
    try:
        manifest, arrays = _unzip(data)
        if manifest["format"] == 1:
            manifest, arrays = migrations.from_format_1(manifest, arrays)
        model_arrays, line_arrays = _by_folder(arrays)
        lines = tuple(_line(fields, line_arrays[index]) for index, fields in enumerate(manifest["lines"]))
        model = None
        with suppress(*DAMAGE):  # it can be fitted again
            model = replace(HandModel.from_arrays(model_arrays), workings=unnested("workings", arrays))
        if not lines and not model:
            raise ValueError("a hand has neither lines nor a model")
        picks = _picks(unnested("picks", arrays))
        forgotten = frozenset(map(str, manifest.get("forgotten", ())))
        invented_by = None if lines else _maker(manifest, "invented_by", "hands")
        name, fitted_with = str(manifest["name"]), str(manifest["fitted_with"])
        return HandFile(name, lines, model, fitted_with, picks, forgotten, invented_by)
    except DAMAGE as error:
        raise FileError("it is damaged, or is not a hand; restore a copy or learn the hand again") from error


def name_in(path: Path) -> str | None:
    """A hand's name, without loading the hand; None if the file is no hand."""
    try:
        with zipfile.ZipFile(path) as archive:
            return str(json.loads(archive.read("manifest.json"))["name"])
    except DAMAGE:
        return None


def _unzip(data: bytes) -> tuple[dict[str, Any], Arrays]:
    with files.unzipped(data, MOST_UNPACKED) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        if manifest["format"] > FORMAT:
            raise FileError("it was saved by a newer Ownhand; upgrade to open it")
        arrays = {
            member.removesuffix(".npy"): np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
            for member in archive.namelist()
            if member.endswith(".npy")
        }
    return manifest, arrays


def _by_folder(arrays: Arrays) -> tuple[Arrays, dict[int, Arrays]]:
    """The model's arrays, and each line's by its index."""
    model: Arrays = {}
    lines: dict[int, Arrays] = {}
    for path, array in arrays.items():
        folder, _, rest = path.partition("/")
        if folder == "model":
            model[rest] = array
        elif folder == "lines":
            index, _, name = rest.partition("/")
            lines.setdefault(int(index), {})[name] = array
    return model, lines


def _picks(arrays: Arrays) -> dict[str, Array]:
    """In the file, each is named by its character's code point."""
    if not arrays:
        return {}
    from ownhand.engines.spline.fitting.correspondence import POINTS  # most hands open without it

    picks = {chr(int(name)): outline.astype(np.float32) for name, outline in arrays.items()}
    if not all(outline.shape == (POINTS, 6) and np.abs(outline).max() < _FURTHEST for outline in picks.values()):
        raise ValueError("a pick is no outline")
    return picks


def _fields_of(line: LabelledLine) -> dict[str, Any]:
    return {
        "text": line.text,
        "medium": line.origin.medium,
        "boxed": is_boxed(line),
        "pen": line.pen and asdict(line.pen),
        "core_height_mm": line.core_height_mm,
        "dropped": line.dropped,
        "corrected": line.corrected,
        "letter_numbers": line.letter_numbers,
        "page": line.page and asdict(line.page),
        "key": line.given_key,
        "traced_by": _maker_fields(line.traced_by),
        "cut_by": _maker_fields(line.cut_by),
    }


def _maker_fields(maker: Maker | None) -> dict[str, Any] | None:
    return {"model": maker.model, "data": sorted(maker.data)} if maker else None


def _maker(fields: dict[str, Any], field_name: str, model_name: str) -> Maker | None:
    if field_name not in fields:
        return migrations.unrecorded_maker(model_name)
    record = fields[field_name]
    return Maker(str(record["model"]), frozenset(map(str, record["data"]))) if record else None


def _arrays_of(line: LabelledLine) -> Arrays:
    arrays = {
        "points": line.ink.points,
        "ends": line.ink.ends,
        "letters": line.ink.letters,
        "width": _as_type(line.ink.width, np.float16),
        "tone": _as_type(line.ink.tone, np.float16),
        "confidence": line.confidence,
        "crop": line.crop,
        "matrix": line.transform and line.transform.matrix,
        "columns": line.transform and line.transform.columns,
    }
    return {name: array for name, array in arrays.items() if isinstance(array, np.ndarray)}


def _as_type(channel: Array | None, dtype: type) -> Array | None:
    return None if channel is None else channel.astype(dtype)


def _line(fields: dict[str, Any], arrays: Arrays) -> LabelledLine:
    pen, numbers, millimetres = fields["pen"], fields["letter_numbers"], fields["core_height_mm"]
    page, key = fields.get("page"), fields.get("key")
    if key is not None and not re.fullmatch("[0-9a-f]{16}", key):
        raise ValueError("a line's key is no hash")
    width, tone = (_as_type(arrays.get(name), np.float32) for name in ("width", "tone"))
    line = LabelledLine(
        text=fields["text"],
        origin=IN_BOXES if fields.get("boxed") else Origin(Medium(fields["medium"])),
        ink=Ink(arrays["points"], arrays["ends"], arrays["letters"], width, tone),
        confidence=arrays["confidence"],
        crop=arrays.get("crop"),
        pen=MeasuredPen(tuple(pen["colour"]), pen["width"]) if pen else None,
        core_height_mm=None if millimetres is None else float(millimetres),
        transform=PageTransform(arrays["matrix"], arrays.get("columns")) if "matrix" in arrays else None,
        dropped=tuple(map(int, fields["dropped"])),
        corrected=bool(fields["corrected"]),
        letter_numbers=None if numbers is None else tuple(map(int, numbers)),
        page=SourcePage(str(page["key"]), bool(page["is_guided"]), bool(page["is_square_on"])) if page else None,
        given_key=key,
        traced_by=_maker(fields, "traced_by", "tracer") if fields["medium"] == Medium.PHOTO else None,
        cut_by=None if fields.get("boxed") else _maker(fields, "cut_by", "labeller"),
    )
    if not (_has_valid_ink(line) and _has_valid_labels(line) and _has_valid_photo(line)):
        raise ValueError("a line's parts disagree")
    return line


def _has_valid_ink(line: LabelledLine) -> bool:
    ink = line.ink
    if ink.points.shape != (ink.ends[-1], 2) or (np.diff(ink.ends, prepend=0) <= 0).any():
        return False
    for channel in ink.width, ink.tone:
        if channel is not None and (channel.shape != (len(ink.points),) or (np.abs(channel) > _MOST_MARK).any()):
            return False
    return bool(np.abs(ink.points).max() < _FURTHEST and ink.steps.max() < 1)


def _has_valid_labels(line: LabelledLine) -> bool:
    count = len(letters_of(line.text))
    letters = np.asarray(line.ink.letters)
    return bool(
        letters.shape == (len(line.ink.points),)
        and 0 <= letters.min() <= letters.max() < count
        and line.confidence.shape == (count,)
        and 0 <= line.confidence.min() <= line.confidence.max() < 1.001
        and all(0 <= index < count for index in line.dropped)
        and len(set(line.letter_ids)) == count
    )


def _has_valid_photo(line: LabelledLine) -> bool:
    has_valid_crop = line.crop is None or (line.crop.ndim == 2 and line.crop.dtype == np.uint8)
    return has_valid_crop and all(part.is_valid for part in (line.pen, line.transform) if part)
