"""Measures what `ownhand evaluate` does not: the confidence of words, and `compare`. It uses the dev writers.

OWNHAND_DATA=DIR python benchmarks/accuracy.py [confidence compare]
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import ownhand
from ownhand import Ink
from ownhand.corpora.corpus import evenly, group_by
from ownhand.learning.lines import label_lines, lines_in
from ownhand.letters.likeness import compare_traits, traits_of

DATA = Path(os.environ["OWNHAND_DATA"])
PUNCTUATION = ".,;:!?\"'()"
TABLES_READ = (
    "lines/iam lines/gnhk lines/copiste open/lines/dhsd_words open/lines/poilus ink/iam_ondb ink/imadoc".split()
)
LINES_READ = 150  # of each corpus
SURE = 0.9  # confidence
SAMPLE_WORDS = 80
QUESTIONS = 6  # other lines of each writer, at most
SHORTEST_QUESTION = 20  # characters


def dev_rows(table: str) -> list[dict]:
    rows = pq.read_table(DATA / f"{table}.parquet", filters=[("split", "=", "dev")]).to_pylist()
    return sorted((row for row in rows if "#" not in row["text"]), key=lambda row: row["id"])


def source_of(row: dict) -> bytes | Ink:
    return row.get("image") or Ink(np.c_[row["x"], row["y"]].astype(np.float32), np.array(row["stroke_ends"]))


def confidence() -> None:
    """A word is right if the line has it, in the same case. Punctuation at its ends is ignored."""
    results = []
    for table in TABLES_READ:
        first = len(results)
        for row in evenly(dev_rows(table), LINES_READ):
            truth = {word.strip(PUNCTUATION) for word in row["text"].replace("’", "'").split()}
            with suppress(ownhand.SampleError):
                words = [word for line in ownhand.read(source_of(row)).pages[0].lines for word in line.words]
                results += [(word.confidence, word.text.strip(PUNCTUATION) in truth) for word in words]
        sure = [is_right for confidence, is_right in results[first:] if confidence > SURE]
        print(f"{table}: {len(sure)} of {len(results) - first} words are above {SURE}, {np.mean(sure):.1%} right")
    confidences, right = np.array(results).T
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, SURE), (SURE, 1)):
        in_band = (confidences > low) & (confidences <= high)
        print(f"confidence {low} to {high}: {in_band.sum()} words, {right[in_band].mean():.1%} right")


def labelled(source: object, text: str | None = None) -> list:
    with suppress(ownhand.SampleError):
        return label_lines(lines_in(source, None), text, None)
    return []


def pen_writers() -> list[tuple[list, list[dict]]]:
    """Each writer's first 80 words as labelled lines, and their other rows."""
    writers = []
    for corpus in ("iam_ondb", "imadoc"):
        for rows in group_by(dev_rows(f"ink/{corpus}"), lambda row: row["writer"]):
            words_so_far = np.cumsum([len(row["text"].split()) for row in rows])
            count = min(np.searchsorted(words_so_far, SAMPLE_WORDS) + 1, len(rows) // 2)
            sample = [line for row in rows[:count] for line in labelled(source_of(row), row["text"])]
            writers.append((sample, rows[count:]))
    return writers


def photo_writers() -> list[tuple[list, list[dict]]]:
    """Each page as labelled lines, and its writer's rows from other pages."""
    writers = []
    for corpus in ("iam", "copiste"):
        rows = dev_rows(f"lines/{corpus}")
        for path in sorted((DATA / "pages" / corpus).glob("*.json")):
            page = json.loads(path.read_text())
            transcript = " ".join(line["text"] for line in page["lines"])
            others = [row for row in rows if row["writer"] == page["writer"] and row["page"] != path.stem]
            writers.append((labelled(path.with_suffix(".webp"), transcript), others))
    return writers


def nearest_hand(lines: list, hands: list) -> int | None:
    if not lines:
        return None
    return int(np.argmin([distance for distance, _ in compare_traits(traits_of(lines), hands)]))


def compare() -> None:
    """How often a writer's other lines, together and one by one, are put nearest to their hand."""
    for kind, writers in (("pen", pen_writers()), ("photo", photo_writers())):
        hands = [traits_of(sample) for sample, _ in writers]
        alone, together = [], []
        for number, (_, others) in enumerate(writers):
            rows = [row for row in others if len(row["text"]) >= SHORTEST_QUESTION][:QUESTIONS]
            questions = [labelled(source_of(row)) for row in rows]
            alone += [nearest_hand(lines, hands) == number for lines in questions]
            if questions:
                together.append(nearest_hand([line for lines in questions for line in lines], hands) == number)
        print(f"{len(hands)} {kind} writers: {np.mean(together):.1%} by all lines, {np.mean(alone):.1%} by one")


if __name__ == "__main__":
    parts = [confidence, compare]
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()
