"""The training writers of the pen corpora, as lines and as single characters."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from PIL import Image

from ownhand.alphabet import ZONES
from ownhand.ink import Ink
from ownhand.ink.geometry import despike, level, resample
from ownhand.vision.lines import only_line
from ownhand.vision.paper import darkness_of
from ownhand.vision.strips import traced

WORDS_IN_A_LINE = 4


@dataclass(frozen=True)
class Record:
    writer: str
    text: str
    ink: Ink


def train_rows(table: Path) -> Iterator[dict]:
    """The rows of a Parquet table that may be trained on. `#` in a line marks a crossing-out."""
    for batch in pq.read_table(table, filters=[("split", "=", "train")]).to_batches(2000):
        yield from (row for row in batch.to_pylist() if row["text"].strip() and "#" not in row["text"][1:])


def _records(data: Path, name: str) -> Iterator[Record]:
    for row in train_rows(data / "ink" / f"{name}.parquet"):
        ink = Ink(np.c_[row["x"], row["y"]].astype(np.float32), np.array(row["stroke_ends"]))
        yield Record(row["writer"] or "unknown", row["text"], ink)


def pen_lines(data: Path) -> Iterator[Record]:
    """Levelled lines: those of the line corpora, then one writer's single words set side by side."""
    for name in ("iam_ondb", "imadoc"):
        yield from (Record(r.writer, r.text, level(despike(r.ink))) for r in _records(data, name) if len(r.text) > 3)
    waiting = defaultdict(list)
    for word in _records(data, "unipen_words"):
        if len(word.text) > 1 and len(word.ink.points) > 8 * len(word.text):
            waiting[word.writer].append(word)
        if len(waiting[word.writer]) == WORDS_IN_A_LINE:
            yield _in_a_row(waiting.pop(word.writer))


def _in_a_row(words: list[Record]) -> Record:
    inks, left = [], 0.0
    for word in words:
        ink = level(word.ink)
        inks.append(ink.at(ink.points + np.array([left, 0])))
        left = inks[-1].points[:, 0].max() + 1.2
    return Record(words[0].writer, " ".join(word.text for word in words), level(Ink.chain(inks)))


def traced_lines(data: Path) -> Iterator[Record]:
    """The scanned lines, traced and levelled. Lines with `_` are the numbers of pages."""
    for name in ("iam", "copiste", "gnhk"):
        for row in train_rows(data / "lines" / f"{name}.parquet"):
            darkness = darkness_of(np.asarray(Image.open(io.BytesIO(row["image"])).convert("RGB")))
            if len(row["text"]) > 5 and "_" not in row["text"] and (course := only_line(darkness)):
                ink, _ = traced(darkness, course)
                if len(ink.points) > 100:
                    yield Record(row["writer"], row["text"], level(ink))


def characters(data: Path, step: float) -> Iterator[Record]:
    """Single characters, which were recorded with no baseline, each set in its zone with points `step` apart."""
    for name in ("digilets", "unipen_chars"):
        for record in _records(data, name):
            if zone := ZONES.get(record.text):
                low, size = record.ink.points.min(0), np.maximum(np.ptp(record.ink.points, axis=0), 1e-3)
                scale = min((zone.top - zone.bottom) / size[1], zone.widest / size[0])
                points = (record.ink.points - low - [0, size[1] / 2]) * scale - [0, (zone.top + zone.bottom) / 2]
                yield Record(record.writer, record.text, resample(record.ink.at(points), step))
