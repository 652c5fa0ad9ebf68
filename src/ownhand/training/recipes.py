"""What `ownhand train` runs. docs/models.md gives the minutes that made the shipped weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ownhand.errors import FileError
from ownhand.training import bank, corpus, digits, labeller, labeller_lessons, lexicon, recogniser, tracer
from ownhand.training.loop import Run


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
    found, pairs = bank.cut_lines(_pen_lines(data))
    bank.fit(found + bank.single_characters(data), pairs).save(run.out)


RECIPES: dict[str, Callable[[Path, Run], None]] = {
    "tracer": lambda data, run: tracer.train(_pen_lines(data), run),
    "labeller": _labeller,
    "recogniser": lambda data, run: recogniser.train(recogniser.lessons(data), run),
    "digits": digits.train,
    "bank": _bank,
    "lexicon": lambda data, run: lexicon.build(run.out),
}
