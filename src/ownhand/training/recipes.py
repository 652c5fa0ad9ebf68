"""What `ownhand train` runs. docs/models.md gives the minutes that made the shipped weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ownhand.errors import FileError
from ownhand.training import (
    bank,
    baseline,
    corpus,
    digits,
    hands,
    labeller,
    labeller_lessons,
    lexicon,
    recogniser,
    recogniser_lessons,
    tracer,
    writer,
    writer_lessons,
)
from ownhand.training.cutting import cut_writers
from ownhand.training.loop import Run

_LINES_EACH = 150  # of one writer, at most
_CUT = 0.5  # the least mean belief in a line that a writing network learns from


def _pen_lines(data: Path) -> list[corpus.Record]:
    if not (lines := list(corpus.pen_lines(data))):
        raise FileError(f"{data}: it holds no lines of pen ink, which this recipe needs")
    return lines


def _labeller(data: Path, run: Run) -> None:
    """Traced lines can be cut only by a network that knows letters already, so they join when it is resumed."""
    pool = labeller_lessons.pen_lessons(_pen_lines(data))
    pool += labeller_lessons.character_lessons(data, len(pool) // 4, np.random.default_rng(0))
    labeller.train(pool + (2 * labeller_lessons.traced_lessons(data) if run.resume else []), run)


def _bank(data: Path, run: Run) -> None:
    found, pairs = bank.letters_of_writers(cut_writers(_pen_lines(data), bank.LINES_EACH, bank.SURE))
    bank.fit(found + bank.single_characters(data), pairs).save(run.out)


def _lessons(lines: list[corpus.Record]) -> list[writer_lessons.Lesson]:
    known = [line for line in lines if line.writer != corpus.UNKNOWN]
    return [writer_lessons.lesson_of(own) for own in cut_writers(known, _LINES_EACH, _CUT)]


def _writer(data: Path, run: Run) -> None:
    lessons = _lessons([*_pen_lines(data), *corpus.traced_lines(data)])
    writer.train([*lessons, *writer_lessons.single_lessons(data, np.random.default_rng(0))], run)


def _baseline(data: Path, run: Run) -> None:
    """IAM-OnDB alone, as in the paper, where it is among the data."""
    lines = _pen_lines(data)
    writers = cut_writers([line for line in lines if line.source == "iam_ondb"] or lines, _LINES_EACH, _CUT)
    baseline.train([baseline.line_of(line) for own in writers for line in own.lines], run)


RECIPES: dict[str, Callable[[Path, Run], None]] = {
    "tracer": lambda data, run: tracer.train(_pen_lines(data), run),
    "labeller": _labeller,
    "recogniser": lambda data, run: recogniser.train(recogniser_lessons.lessons(data), run),
    "writer": _writer,
    "baseline": _baseline,
    "hands": lambda data, run: hands.invent([own.tracks for own in _lessons(_pen_lines(data))], run.out),
    "digits": digits.train,
    "bank": _bank,
    "lexicon": lambda data, run: lexicon.build(run.out),
}
