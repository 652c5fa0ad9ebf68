"""The corpora cut into letters by the shipped labeller, writer by writer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from ownhand.cutting.cuts import cut
from ownhand.ink import Ink
from ownhand.ink.gabor import STEP
from ownhand.ink.geometry import lean, resample, slant_of, smooth
from ownhand.letters import line as sample
from ownhand.letters.line import LabelledLine
from ownhand.training.corpus import Record, characters


@dataclass(frozen=True, eq=False)
class Writer:
    source: str
    name: str
    lines: list[LabelledLine]


def _by_writer(records: Iterable[Record]) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.source, record.writer].append(record)
    return list(groups.values())


def cut_writers(records: Iterable[Record], most: int, least_belief: float) -> Iterator[Writer]:
    """Up to `most` lines of each writer, less those that the labeller is not sure of."""
    for own in _by_writer(records):
        cuts = [(r.text, cut(smooth(resample(r.ink, sample.STEP), 2), r.text)) for r in own[:: len(own) // most + 1]]
        if lines := [LabelledLine(text, *found) for text, found in cuts if found and found[1].mean() > least_belief]:
            yield Writer(own[0].source, own[0].writer, lines)


def single_words(line: LabelledLine) -> Iterator[LabelledLine]:
    """The words of a line that was pieced together, and so has no one size or baseline."""
    words, letters = line.text.split(), np.asarray(line.ink.letters)
    for word, (first, last) in zip(words, pairwise(np.cumsum([0, *map(len, words)]))):
        ink = line.ink.only((letters >= first) & (letters < last))
        if len(ink.points) > 5:
            points = ink.points - np.array([ink.points[:, 0].min(), 0], np.float32)
            yield LabelledLine(word, Ink(points, ink.ends, np.asarray(ink.letters) - first), line.belief[first:last])


def upright_characters(data: Path) -> Iterator[list[Record]]:
    """Each writer's single characters, with the slant of their stems taken out."""
    for own in _by_writer(characters(data, STEP)):
        slant = slant_of(Ink.chain([record.ink for record in own if record.text in "BDEFHILPRTbdhklpt!|[]"]))
        yield [replace(one, ink=smooth(one.ink.at(lean(one.ink.points, -slant)), 3)) for one in own]
