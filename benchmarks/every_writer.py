"""Learns a hand from every writer in a data folder, and checks that it can write every character and make a font.

    python benchmarks/every_writer.py DATA LOG

LOG gets one line for each writer, and a run that is started again passes over those. Failures are also printed.
`refused` is a clean refusal by `learn`, and is no failure. The exit status is 1 if LOG holds a failure.
"""

import argparse
import json
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet as pq

import ownhand
from ownhand.engines.model import HandModel
from ownhand.formats.samples import Source
from ownhand.ink import Ink
from ownhand.learning.lines import lines_in
from ownhand.scripts import LATIN
from ownhand.scripts.repertoire import CONSTRUCTIONS

PEN_LINES = 14  # about 80 words, which is a short page
SCANNED_LINES = 5  # fewer, since tracing a picture is slow
SINGLES = 60  # words or characters, in a table that has one to a row
FONT_EVERY = 25  # writers between builds of a font, which is slow
COMPOSED_SHARE = 40  # each writer writes every plain character, and one in this many of the composed ones, in turn
WORDS = "\"hello\" 'twas (jig), it's: 2½ “déjà” naïve; îlot? Việt! ışık „so“ »ja« a.b-c_d fizz@quay.ex 10⁻³"

Samples = tuple[list, str | None]
"""The sources to learn from, and their transcript."""


@dataclass(frozen=True)
class Writer:
    name: str
    split: str
    samples: Callable[[], Samples]


def table_samples(table: Path, ids: list[str]) -> Samples:
    rows = sorted(pq.read_table(table, filters=[("id", "in", ids)]).to_pylist(), key=lambda row: row["id"])
    transcript = "\n".join(row["text"] for row in rows)
    if "image" in rows[0]:
        return [row["image"] for row in rows], transcript
    return [Ink(np.c_[row["x"], row["y"]].astype(np.float32), np.array(row["stroke_ends"])) for row in rows], transcript


def table_writers(table: Path, data: Path) -> Iterator[Writer]:
    """Each writer's first rows by id. `#` marks crossed-out writing."""
    present = pq.read_schema(table).names
    columns = [column for column in ("id", "writer", "split", "text") if column in present]
    by_writer = defaultdict(list)
    for row in pq.read_table(table, columns=columns).to_pylist():
        if row["text"].strip() and "#" not in row["text"]:
            by_writer[row.get("writer") or "unknown"].append(row)
    for writer, rows in sorted(by_writer.items()):
        in_lines = sum(" " in row["text"] for row in rows) > len(rows) / 2
        count = (SCANNED_LINES if "image" in present else PEN_LINES) if in_lines else SINGLES
        ids = sorted(row["id"] for row in rows)[:count]
        name = f"{table.relative_to(data).with_suffix('').as_posix()}/{writer}"
        yield Writer(name, rows[0].get("split", "train"), partial(table_samples, table, ids))


def page_samples(picture: Path, transcript: str | None) -> Samples:
    return [picture], transcript


def page_writers(folder: Path) -> Iterator[Writer]:
    """Each page, with its transcript if the folder has one."""
    for picture in sorted(folder.glob("*.webp")):
        truth_file = picture.with_suffix(".json")
        truth = json.loads(truth_file.read_text("utf-8")) if truth_file.exists() else {}
        transcript = "\n".join(line["text"] for line in truth.get("lines", []))
        if "prompt" in truth:
            prompts = json.loads(folder.with_name(f"{folder.name}-prompts.json").read_text("utf-8"))
            transcript = prompts[truth["prompt"]]
        samples = partial(page_samples, picture, transcript or None)
        yield Writer(f"pages/{folder.name}/{picture.stem}", truth.get("split", "dev"), samples)


def writers_in(data: Path) -> list[Writer]:
    """One writer of each corpus in turn, with the dev writers first, so that a short run sees every kind."""
    patterns = ("ink/*.parquet", "lines/*.parquet", "open/*/*.parquet")
    corpora = [table_writers(table, data) for pattern in patterns for table in sorted(data.glob(pattern))]
    corpora += [page_writers(folder) for folder in sorted(data.glob("pages/*")) if folder.is_dir()]
    dev_first = [sorted(corpus, key=lambda writer: writer.split != "dev") for corpus in corpora]
    return [writer for turn in zip_longest(*dev_first) for writer in turn if writer]


def has_writing(source: Source) -> bool:
    try:
        return bool(lines_in(source, None))
    except ownhand.SampleError:
        return False


def learned(sources: list, transcript: str | None) -> ownhand.Hand:
    """One blank source, such as a lone full stop, has them all refused, so a second try leaves those out."""
    try:
        return ownhand.learn(sources, text=transcript)
    except ownhand.SampleError:
        usable = [has_writing(source) for source in sources] if len(sources) > 1 and transcript else []
        if all(usable) or not any(usable):
            raise
    lines = compress(transcript.split("\n"), usable)
    return ownhand.learn(list(compress(sources, usable)), text="\n".join(lines))


def exercise(hand: ownhand.Hand, number: int) -> None:
    """Raises if the hand, once saved and loaded, cannot write something."""
    HandModel.from_arrays(hand.model.to_arrays())  # raises if the model is unsound, which loading would hide by a refit
    with TemporaryDirectory() as folder:
        hand.save(path := Path(folder, "writer.hand"))
        hand = ownhand.Hand.load(path)
    characters = LATIN.plain + "".join(CONSTRUCTIONS)[number % COMPOSED_SHARE :: COMPOSED_SHARE]
    groups = [characters[start : start + 6] for start in range(0, len(characters), 6)]
    text = " ".join([WORDS, *groups])
    for engine in ("spline", "auto"):
        for page in ownhand.write(text, hand, engine=engine, seed=0).pages:
            if not np.isfinite(page.ink.points).all():
                raise ValueError(f"the {engine} engine gave points that are not finite")
    if number % FONT_EVERY == 0:
        ownhand.make_font(hand).encode("ttf")


def outcome_of(writer: Writer, number: int) -> str:
    try:
        sources, transcript = writer.samples()
        try:
            hand = learned(sources, transcript)
        except ownhand.OwnhandError as error:
            return f"refused\t{error}"
        exercise(hand, number)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[-4:]
        places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
        return f"FAILED\t{error!r} at {places}"
    return "ok\t"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("log", type=Path)
    parser.add_argument("--only", default="", help="try only the writers whose name holds this")
    arguments = parser.parse_args()
    arguments.log.touch()
    done = {line.split("\t")[0] for line in arguments.log.read_text("utf-8").splitlines()}
    for number, writer in enumerate(writers_in(arguments.data)):
        if writer.name not in done and arguments.only in writer.name:
            line = f"{writer.name}\t{outcome_of(writer, number)}"
            with arguments.log.open("a", encoding="utf-8") as log:
                print(line, file=log)
            if "\tFAILED\t" in line:
                print(line, flush=True)
    return int("\tFAILED\t" in arguments.log.read_text("utf-8"))


if __name__ == "__main__":
    sys.exit(main())
