"""The training data, as pen lines, scanned lines and single characters.

It is either Parquet tables in `ink/` and `lines/`, of which only the `train` writers are used, or a folder of samples.
"""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from PIL import Image

from ownhand.errors import SampleError
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import despike, level, resample
from ownhand.scripts import LATIN
from ownhand.training.folder import matched_lines, transcribed_lines
from ownhand.vision.lines import only_line
from ownhand.vision.paper import darkness_of
from ownhand.vision.strips import traced

WORDS_IN_A_LINE = 4
UNKNOWN = "unknown"  # the writer of lines that name none


@dataclass(frozen=True)
class Record:
    source: str
    writer: str
    text: str
    ink: Ink


@dataclass(frozen=True, eq=False)
class Scan:
    source: str
    writer: str
    text: str
    darkness: Array


def _tables(data: Path, kind: str) -> list[Path]:
    return sorted((data / kind).glob("*.parquet"))


def _is_folder_of_samples(data: Path) -> bool:
    return not _tables(data, "ink") and not _tables(data, "lines")


def _rows(table: Path) -> Iterator[dict]:
    """`#` in a line marks a crossing-out."""
    for batch in pq.read_table(table, filters=[("split", "=", "train")]).to_batches(2000):
        yield from (row for row in batch.to_pylist() if row["text"].strip() and "#" not in row["text"][1:])


def _records(data: Path) -> Iterator[Record]:
    for table in _tables(data, "ink"):
        for row in _rows(table):
            ink = Ink(np.c_[row["x"], row["y"]].astype(np.float32), np.array(row["stroke_ends"]))
            yield Record(table.stem, row["writer"] or UNKNOWN, row["text"], ink)


def pen_lines(data: Path) -> Iterator[Record]:
    """Levelled lines. In a table of `words`, one writer's are set side by side."""
    if _is_folder_of_samples(data):
        lines = transcribed_lines(data)
        yield from (Record("ink", writer, text, level(line)) for writer, text, line in lines if isinstance(line, Ink))
    waiting = defaultdict(list)
    for record in _records(data):
        if not record.source.endswith("words"):
            if len(record.text) > 3:
                yield replace(record, ink=level(despike(record.ink)))
        elif len(record.text) > 1 and len(record.ink.points) > 8 * len(record.text):
            waiting[record.writer].append(record)
            if len(waiting[record.writer]) == WORDS_IN_A_LINE:
                yield _in_a_row(waiting.pop(record.writer))


def _in_a_row(words: list[Record]) -> Record:
    inks, left = [], 0.0
    for word in words:
        ink = level(word.ink)
        inks.append(ink.at(ink.points + np.array([left, 0])))
        left = inks[-1].points[:, 0].max() + 1.9
    return replace(words[0], text=" ".join(word.text for word in words), ink=level(Ink.chain(inks)))


def scans(data: Path) -> Iterator[Scan]:
    """Pictures of single lines."""
    if _is_folder_of_samples(data):
        lines = transcribed_lines(data)
        yield from (Scan("photos", writer, text, line) for writer, text, line in lines if not isinstance(line, Ink))
    for table in _tables(data, "lines"):
        for row in _rows(table):
            pixels = np.asarray(Image.open(io.BytesIO(row["image"])).convert("RGB"))
            yield Scan(table.stem, row["writer"], row["text"], darkness_of(pixels))


def page_lines(data: Path) -> Iterator[Scan]:
    """Lines as our own detector crops them from the pictures in `pages/`, each of which has its truth beside it."""
    for path in sorted(data.glob("pages/*/*.json")):
        if (truth := json.loads(path.read_text("utf-8")))["split"] == "train":
            if "prompt" in truth:
                text = json.loads((data / "pages" / f"{path.parent.name}-prompts.json").read_text("utf-8"))[
                    truth["prompt"]
                ]
            else:
                text = " ".join(line["text"] for line in truth["lines"])
            with suppress(SampleError):
                for said, line in matched_lines(path.with_suffix(".webp"), text):
                    yield Scan(f"{path.parent.name}_pages", truth["writer"], said, np.asarray(line))


def traced_lines(data: Path) -> Iterator[Record]:
    """The scanned lines, traced and levelled. Lines with `_` are the numbers of pages."""
    for scan in scans(data):
        if len(scan.text) > 5 and "_" not in scan.text and (line_path := only_line(scan.darkness)):
            ink = traced(scan.darkness, line_path).ink
            if len(ink.points) > 100:
                yield Record(scan.source, scan.writer, scan.text, level(ink))


def characters(data: Path, step: float) -> Iterator[Record]:
    """Single characters, which were recorded with no baseline, each set in its zone with points `step` apart."""
    for record in _records(data):
        if zone := LATIN.zones.get(record.text):
            low, size = record.ink.points.min(0), np.maximum(np.ptp(record.ink.points, axis=0), 1e-3)
            scale = min((zone.top - zone.bottom) / size[1], zone.widest / size[0])
            points = (record.ink.points - low - [0, size[1] / 2]) * scale - [0, (zone.top + zone.bottom) / 2]
            yield replace(record, ink=resample(record.ink.at(points), step))
