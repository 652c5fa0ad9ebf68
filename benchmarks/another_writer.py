"""How often the studio asks whether new writing is the same person's, when it is and when it is not.

OWNHAND_DATA=DIR python benchmarks/another_writer.py
"""

import os
from dataclasses import replace
from pathlib import Path

from ownhand.api.comparing import signs_of_another_writer
from ownhand.corpora.corpus import by_writer
from ownhand.corpora.labelling import cut_line, trace_line
from ownhand.corpora.tables import Table
from ownhand.ink.geometry import level
from ownhand.letters.line import Medium

DATA = Path(os.environ["OWNHAND_DATA"])
TABLES = {
    "ink/iam_ondb": Medium.PEN,
    "ink/imadoc": Medium.PEN,
    "lines/iam": Medium.PHOTO,
    "lines/copiste": Medium.PHOTO,
}
WRITERS = 12  # of each corpus, at most
KNOWN_LINES = 8  # a writer's first
NEW_LINES = 5  # and last


def labelled(lines: list) -> list:
    inked = (replace(line, ink=level(line.ink)) if line.crop is None else trace_line(line) for line in lines)
    return [cut for line in inked if line and (cut := cut_line(line))]


def main() -> None:
    own, others = [], []
    for name, medium in TABLES.items():
        writers = by_writer(Table(name, DATA / f"{name}.parquet", medium).lines("dev"))
        enough = [lines for lines in writers if len(lines) >= KNOWN_LINES + NEW_LINES][:WRITERS]
        samples = [(labelled(lines[:KNOWN_LINES]), labelled(lines[-NEW_LINES:])) for lines in enough]
        for writer, (known, _) in enumerate(samples):
            for other, (_, new) in enumerate(samples):
                (own if other == writer else others).append(bool(signs_of_another_writer(known, new)))
    print(f"asked about {sum(own)} of {len(own)} writers' own lines, and {sum(others)} of {len(others)} of others'")


if __name__ == "__main__":
    main()
