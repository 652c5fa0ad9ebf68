"""Measures confidence, tracing and `compare` on the dev writers of the corpora in OWNHAND_DATA.

python benchmarks/accuracy.py [confidence tracing compare]
"""

import json
import os
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy.spatial import KDTree

import ownhand
from ownhand import Ink
from ownhand.ink.geometry import despike, headings, level, resample, smooth
from ownhand.ink.raster import distance_to
from ownhand.learning.lines import label_lines, lines_in
from ownhand.letters.likeness import compare_traits, traits_of
from ownhand.training import spoil
from ownhand.vision.tracing import tracer

DATA = Path(os.environ["OWNHAND_DATA"])


def rows(table: str) -> list[dict]:
    found = pq.read_table(DATA / f"{table}.parquet", filters=[("split", "=", "dev")]).to_pylist()
    return sorted((row for row in found if "#" not in row["text"]), key=lambda row: row["id"])


def source(row: dict) -> bytes | Ink:
    return row.get("image") or Ink(np.c_[row["x"], row["y"]].astype(np.float32), np.array(row["stroke_ends"]))


def confidence() -> None:
    """A word is right if the line has it, in the same case; punctuation at its ends is ignored."""
    found = []
    for table in ("lines/iam", "lines/gnhk", "lines/copiste", "ink/iam_ondb", "ink/imadoc"):
        for row in (own := rows(table))[:: len(own) // 80]:
            truth = {word.strip(".,;:!?\"'()") for word in row["text"].replace("’", "'").split()}
            with suppress(ownhand.SampleError):
                words = [word for line in ownhand.read(source(row)).pages[0].lines for word in line.words]
                found += [(word.confidence, word.text.strip(".,;:!?\"'()") in truth) for word in words]
    given, right = np.array(found).T
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        own = (given > low) & (given <= high)
        print(f"confidence {low} to {high}: {own.sum()} words, {right[own].mean():.1%} right")


def tracing() -> None:
    """True strokes, drawn with a random pen on plain or ruled paper, spoiled like a photo, and traced."""
    rng, scores = np.random.default_rng(0), []
    for row in (rows("ink/iam_ondb") + rows("ink/imadoc"))[::8]:
        line = smooth(resample(level(despike(source(row))), 0.05), 2)
        truth = line.at(line.points * tracer.CORE_HEIGHT + [10, tracer.HEIGHT / 2])
        shape = tracer.HEIGHT, int(truth.points[:, 0].max()) + 10
        darkness = spoil.inked(distance_to(truth, shape), rng.uniform(1.3, 3.5), rng)
        darkness += spoil.ruled(shape, 56, 60, rng) * (rng.random() < 0.5)
        found = tracer.trace(spoil.photographed(darkness, rng))
        apart, nearest = KDTree(truth.points).query(found.points)
        along = (headings(found) * headings(truth)[nearest]).sum(1) > 0
        scores.append([(KDTree(found.points).query(truth.points)[0] < 1.5).mean(), (apart < 1.5).mean(), along.mean()])
    print(
        "tracing: {:.1%} of the true line found, {:.1%} of the traced line true, {:.1%} the right way".format(
            *np.mean(scores, 0)
        )
    )


def compare() -> None:
    """Each writer's hand is their first 80 words, or one page. Up to six other lines are the question."""

    def samples(given: object, text: str | None = None) -> list:
        with suppress(ownhand.SampleError):
            return label_lines(lines_in(given, None), text, None)
        return []

    pen, photo = [], []
    for corpus in ("iam_ondb", "imadoc"):
        by_writer = defaultdict(list)
        for row in rows(f"ink/{corpus}"):
            by_writer[row["writer"]].append(row)
        for own in by_writer.values():
            count = min(np.searchsorted(np.cumsum([len(row["text"].split()) for row in own]), 80) + 1, len(own) // 2)
            pen.append(([one for row in own[:count] for one in samples(source(row), row["text"])], own[count:]))
    for corpus in ("iam", "copiste"):
        lines = rows(f"lines/{corpus}")
        for path in sorted((DATA / "pages" / corpus).glob("*.json")):
            page = json.loads(path.read_text())
            others = [row for row in lines if row["writer"] == page["writer"] and row["page"] != path.stem]
            photo.append((samples(path.with_suffix(".webp"), " ".join(line["text"] for line in page["lines"])), others))
    for kind, writers in (("pen", pen), ("photo", photo)):
        hands, alone, together = [traits_of(own) for own, _ in writers], [], []
        for number, (_, others) in enumerate(writers):
            asked = [samples(source(row)) for row in [row for row in others if len(row["text"]) >= 20][:6]]
            firsts = [
                own and np.argmin([d for d, _ in compare_traits(traits_of(own), hands)]) == number
                for own in [*asked, [one for own in asked for one in own]]
            ]
            alone += map(bool, firsts[:-1])
            together += [bool(firsts[-1])] * bool(asked)
        print(
            f"compare, {len(hands)} {kind} writers: {np.mean(together):.1%} by all lines, {np.mean(alone):.1%} by one"
        )


if __name__ == "__main__":
    parts = [confidence, tracing, compare]
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()
