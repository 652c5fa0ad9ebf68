"""Lines for the labeller to learn from, in its own pixels, and their augmentation."""

from dataclasses import dataclass

import numpy as np

from ownhand.corpora.corpus import group_by
from ownhand.corpora.normalising import row_of_characters
from ownhand.cutting.view import HEIGHT, MARGIN, PITCH, view_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.scripts.text import letters_of

_STEP = 2.2  # pixels between points
_WIDEST = 900  # pixels; the few longer lines would only pad their batches
_POINTS_FOR_A_LETTER = 6, 45  # beyond these, the ink and the text do not belong together
_ALPHANUMERIC_ODDS = 4  # against a sign's, in a row of single characters
CHARACTER_ROWS = Origin(Medium.PEN, "rows of single characters")


@dataclass(frozen=True, eq=False)
class Example:
    """`view.letters` is set once the line is aligned with its text."""

    text: str
    view: Ink
    origin: Origin

    @property
    def width(self) -> float:
        return float(self.view.points[:, 0].max())


def example_of(line: LabelledLine) -> Example | None:
    view = resample(view_of(resample(line.ink, 0.1), len(line.text)), _STEP)
    example = Example(line.text, view, line.origin)
    fewest, most = _POINTS_FOR_A_LETTER
    plausible = fewest < len(view.points) / len(letters_of(line.text)) < most
    return example if plausible and example.width < _WIDEST else None


def character_rows(characters: list[LabelledLine], count: int, rng: np.random.Generator) -> list[Example]:
    """Random rows of single characters. Their cuts are true, and they hold the digits and signs that prose lacks."""
    samples = group_by(characters, lambda character: character.text)
    odds = np.array([_ALPHANUMERIC_ODDS if same[0].text.isalnum() else 1 for same in samples], float)
    rows = []
    for _ in range(count if samples else 0):
        kinds = rng.choice(len(samples), rng.integers(8, 30), p=odds / odds.sum())
        chosen = [samples[kind][rng.integers(len(samples[kind]))] for kind in kinds]
        rows.append(_example_of_row(row_of_characters(chosen, rng)))
    return rows


def _example_of_row(row: LabelledLine) -> Example:
    return Example(row.text, resample(view_of(row.ink, len(row.text)), _STEP), CHARACTER_ROWS)


def augment(view: Ink, rng: np.random.Generator) -> Ink:
    """The line as another writer might have sized, leaned and waved it. Lengths are in pixels."""
    x, y = (view.points - [0, HEIGHT / 2]).T
    phases = rng.uniform(0, 2 * np.pi, 4)
    log_size = rng.normal(0, 0.13) + 0.1 * np.sin(x / 37 + phases[0])
    wander = rng.normal(0, 1) + rng.normal(0, 1.2) * np.sin(x / 55 + phases[1])
    tremor_down = 0.5 * np.sin(x / 5 + phases[2])
    y = y * np.exp(log_size) + wander + tremor_down
    tremor_across = 0.7 * np.sin(x / 6 + y / 7 + phases[3])
    x = x * np.exp(rng.normal(0, 0.08)) + y * rng.normal(0, 0.14) + tremor_across
    return view.at(np.c_[x - x.min() + MARGIN, y + HEIGHT / 2])


def centre_offsets(view: Ink) -> Array:
    """How far right of each point its letter's centre lies, in letter widths."""
    letters = np.asarray(view.letters)
    x = view.points[:, 0]
    centres = np.bincount(letters, x) / np.maximum(np.bincount(letters), 1)
    return (centres[letters] - x) / PITCH
