"""Corpora that are Parquet tables: pen ink in `ink/`, and pictures of lines in `lines/`."""

import io
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ownhand.corpora.corpus import CorpusPage, Split, Unit, evenly, group_by, has_editor_marks, subset
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.errors import FileError, needing
from ownhand.ink import Array, Ink
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.vision.paper import darkness_of
from ownhand.vision.single_line import only_line

_MOSTLY = 0.9  # share of a table's rows that decides its unit
_LABELS = ["writer", "split", "text"]
_CONTENT = {Medium.PEN: ["x", "y", "stroke_ends"], Medium.PHOTO: ["image"]}


@dataclass(frozen=True)
class Table:
    """Each row has a `writer`, a `split` and a `text`, and either `x`, `y` and `stroke_ends` or an `image`."""

    name: str
    path: Path
    medium: Medium

    @property
    def media(self) -> frozenset[Medium]:
        return frozenset([self.medium])

    @property
    def files(self) -> list[Path]:
        return [self.path]

    @cached_property
    def unit(self) -> Unit:
        texts = [text or "" for text in self._read(["text"])["text"].to_pylist()] or [" "]
        if np.mean([len(text) == 1 for text in texts]) > _MOSTLY:
            return Unit.CHARACTER
        return Unit.WORD if np.mean([" " not in text for text in texts]) > _MOSTLY else Unit.LINE

    def pages(self, split: Split) -> list[CorpusPage]:
        return []

    def lines(self, split: Split, most: int | None = None) -> list[LabelledLine]:
        table = self._read(_LABELS + _CONTENT[self.medium])
        writers, splits, texts = (table[column].to_pylist() for column in _LABELS)
        held_out = {writer for writer, row_split in zip(writers, splits) if writer and row_split != "train"}
        wanted = [
            row
            for row, text in enumerate(texts)
            if splits[row] == split
            and not (split == "train" and writers[row] in held_out)
            and text
            and text.strip()
            and not has_editor_marks(text)
        ]
        if self.unit == Unit.CHARACTER:  # a subset must still hold every character
            rows = _some_of_each_character(wanted, texts, most)
        else:
            rows = subset(wanted, writers.__getitem__, most)
        chosen = table.take(np.array(rows, np.int64))
        records = (record for batch in chosen.to_batches(2000) for record in batch.to_pylist())
        if self.medium == Medium.PEN:
            return [self._line(record) for record in records]
        return map_on_all_cores(partial(Table._line, self), list(records), batch=200)

    def _read(self, columns: list[str]) -> Any:
        with needing("train"):
            import pyarrow
            import pyarrow.parquet

        try:
            return pyarrow.parquet.read_table(self.path, columns=columns)
        except (pyarrow.ArrowException, OSError) as error:
            raise FileError(f"{self.path}: it is no Parquet table with the columns {', '.join(columns)}") from error

    def _line(self, row: dict[str, Any]) -> LabelledLine:
        origin = Origin(self.medium, self.name, row["writer"] or "")
        text = " ".join(row["text"].split())
        if self.medium == Medium.PHOTO:
            return LabelledLine(text, origin, crop=_crop_of(row["image"]))
        points = np.c_[row["x"], row["y"]].astype(np.float32)
        return LabelledLine(text, origin, Ink(points, np.array(row["stroke_ends"])))


def _some_of_each_character(rows: list[int], texts: list[str], most: int | None) -> list[int]:
    return sorted(row for same in group_by(rows, texts.__getitem__) for row in evenly(same, most))


def _crop_of(image: bytes) -> Array:
    """The picture of a line as bytes of darkness, cropped to its writing as `read` would crop it."""
    darkness = darkness_of(np.asarray(Image.open(io.BytesIO(image)).convert("RGB")))
    if path := only_line(darkness):
        (left, middle), (right, _) = path.middle
        top = max(round(middle - path.height / 2), 0)
        darkness = darkness[top : round(middle + path.height / 2) + 1, max(round(left), 0) : round(right) + 1]
    return np.rint(255 * darkness).astype(np.uint8)
