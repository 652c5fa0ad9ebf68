"""Small corpora of Ownhand's own writing. Each writer is a built-in hand."""

import pyarrow as pa
import pyarrow.parquet as pq
from making import PROSE, picture_of, saved, words_of

import ownhand
from ownhand import Ink
from ownhand.scripts import LATIN

SCANNED = "the harbour every morning"
TRAIN = ["neat", "round", "narrow", "backhand", "notes", "casual", "everyday", "airy", "school", "brisk"]
DEV = ["flowing", "elegant"]


def pen_row(writer, split, text, ink):
    points = {"x": ink.points[:, 0], "y": ink.points[:, 1], "stroke_ends": ink.ends}
    return {"writer": writer, "split": split, "text": text} | points


def save_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path)


def make_tables(folder):
    """Pen lines, single characters and scanned lines."""
    lines, characters, scans = [], [], []
    singles = ownhand.write(" ".join(LATIN.plain), "neat", seed=0, engine="spline")
    for seed, hand in enumerate(TRAIN + DEV):
        split = "train" if hand in TRAIN else "dev"
        text = PROSE[:230] if hand in TRAIN else PROSE
        for page in ownhand.write(text, hand, seed=seed, engine="spline", paper="a5").pages:
            lines += [pen_row(hand, split, line.text, Ink.chain([w.ink for w in line.words])) for line in page.lines]
        image = picture_of(ownhand.write(SCANNED, hand, seed=seed, engine="spline", paper="150x14mm", margin=0))
        scans.append({"writer": hand, "split": split, "text": SCANNED, "image": saved(image, "WEBP")})
        for word in words_of(singles):  # the same shapes from everyone, so that each has a cluster
            stretched = word.ink.at(word.ink.points * [1 + seed / 50, 1])
            characters.append(pen_row(hand, split, word.text, stretched))
    save_table(folder / "ink" / "prose.parquet", lines)
    save_table(folder / "ink" / "singles.parquet", characters)
    save_table(folder / "lines" / "scans.parquet", scans)
    (folder / "credits.toml").write_text('[prose]\ntitle = "Prose"\nmakers = "Ownhand"\nterms = "MIT"\n')
    return folder
