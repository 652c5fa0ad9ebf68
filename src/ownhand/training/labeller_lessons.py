"""Lines for the labeller to learn from. No corpus has letter cuts, so each is cut anew by the network's own beliefs."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ownhand.cutting.alignment import divide, word_ends
from ownhand.cutting.view import CORE_HEIGHT, HEIGHT, MARGIN, PITCH, classes_of, view_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import headings, level, resample
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of
from ownhand.training import corpus

STEP = 2.2  # pixels between points
WIDEST = 800  # pixels; the few longer lines would only pad their batches


@dataclass(frozen=True)
class Lesson:
    """A line in the labeller's pixels. `view.letters` is set where the cuts are known."""

    text: str
    view: Ink
    traced: bool = False


def lesson_of(text: str, line: Ink, traced: bool = False) -> Lesson:
    return Lesson(text, resample(view_of(resample(line, 0.1), len(text)), STEP), traced)


def usable(lesson: Lesson) -> bool:
    per_letter = len(lesson.view.points) / len(letters_of(lesson.text))
    return bool(lesson.view.points[:, 0].max() < WIDEST and 6 < per_letter < 45)


def pen_lessons(lines: list[corpus.Record]) -> list[Lesson]:
    return [lesson for line in lines if usable(lesson := lesson_of(line.text, line.ink))]


def traced_lessons(data: Path) -> list[Lesson]:
    """Scanned lines, which teach the look of traced ink, and accents."""
    lines = corpus.traced_lines(data)
    return [lesson for line in lines if usable(lesson := lesson_of(line.text, line.ink, traced=True))]


def character_lessons(data: Path, count: int, rng: np.random.Generator) -> list[Lesson]:
    """Random rows of single characters. Their cuts are true, and they hold the digits and signs that prose lacks."""
    inks = defaultdict(list)
    for record in corpus.characters(data, STEP / CORE_HEIGHT):
        inks[record.text].append(record.ink)
    if not inks:
        return []
    odds = np.array([(4 if char.isalnum() else 1) * (char in inks) for char in LATIN.plain], float)
    lessons = []
    for _ in range(count):
        text = "".join(rng.choice(list(LATIN.plain), rng.integers(8, 30), p=odds / odds.sum()))
        row, left = [], 0.0
        for char in text:
            ink = inks[char][rng.integers(len(inks[char]))]
            row.append(ink.at(ink.points * rng.uniform(0.85, 1.15, 2) + [left, rng.normal(0, 0.06)]))
            left = row[-1].points[:, 0].max() + rng.uniform(-0.05, 0.5) + 0.8 * (rng.random() < 0.15)
        letters = np.repeat(np.arange(len(row)), [len(ink.points) for ink in row])
        lessons.append(Lesson(text, replace(view_of(level(Ink.chain(row)), len(text)), letters=letters)))
    return lessons


def distort(view: Ink, rng: np.random.Generator) -> Ink:
    """The line as another writer might have sized, leaned and waved it."""
    x, y = (view.points - [0, HEIGHT / 2]).T
    phase = rng.uniform(0, 2 * np.pi, 4)
    y = y * np.exp(rng.normal(0, 0.13) + 0.1 * np.sin(x / 37 + phase[0]))
    y = y + rng.normal(0, 1) + rng.normal(0, 1.2) * np.sin(x / 55 + phase[1]) + 0.5 * np.sin(x / 5 + phase[2])
    x = x * np.exp(rng.normal(0, 0.08)) + y * rng.normal(0, 0.14) + 0.7 * np.sin(x / 6 + y / 7 + phase[3])
    return view.at(np.c_[x - x.min() + MARGIN, y + HEIGHT / 2])


def _late(view: Ink) -> Array:
    """Whether each point is in a dot or bar that the writer went back to add."""
    left, top, right, bottom = view.boxes.T
    reached = np.r_[-np.inf, np.maximum.accumulate(right)[:-1]]
    small = bottom - top < 1.3 * CORE_HEIGHT
    late = (right < reached - 0.8 * PITCH) | (small & (left < reached - 1.5 * PITCH))
    return late[view.stroke_of_point]


def _edges(view: Ink, ends_word: Array) -> tuple[Array, Array]:
    """Where letters may meet in writing order, and the scores: best at a lift, else on a lone stroke going right."""
    x = view.points[:, 0]
    dx, dy = headings(view).T
    reached, to_come = np.maximum.accumulate(x), np.minimum.accumulate(x[::-1])[::-1]
    clearance = np.r_[0, to_come[1:] - reached[:-1]] / PITCH  # negative where the two sides would overlap
    score = -1.5 + 0.7 * dx - 1.2 * np.maximum(dy - 0.3, 0) + 3 * np.minimum(clearance, 0)
    score[view.starts] = 1 + 3 * np.clip(clearance[view.starts], -1.5, 0.2)
    possible = (dx > 0.15) & (clearance > -1.2)
    possible[view.starts] = True
    as_space = np.full(len(x), -8.0)
    as_space[view.starts] = 5 * np.clip(clearance[view.starts], -1, 1)
    score -= 4 * np.maximum(clearance - 0.6, 0)
    edges = np.flatnonzero(possible)
    scores = np.where(ends_word[:, None], as_space[edges], score[edges])
    return np.append(edges, len(x)), np.c_[scores, np.zeros(len(scores))]


def cut_in_writing_order(lesson: Lesson, beliefs: Array) -> Array | None:
    """The letter of each point of pen ink, given log-likelihoods (n, classes)."""
    letters, late = letters_of(lesson.text), _late(lesson.view)
    fit = 0.3 * np.maximum(beliefs[:, classes_of(letters)], -6)
    early = lesson.view.only(~late)
    found = divide(fit[~late].T, *_edges(early, word_ends(lesson.text)), letters)
    if found is None:
        return None
    labels = np.zeros(len(late), np.int64)
    labels[~late] = found
    centres = np.bincount(found, early.points[:, 0]) / np.bincount(found)
    expects = np.array([2.0 if char in "ijtfx" else 1.0 if not char.islower() else 0.0 for char in letters])
    strokes = lesson.view.stroke_of_point
    for stroke in np.unique(strokes[late]):
        own = strokes == stroke
        distance = np.abs(lesson.view.points[own, 0, None] - centres) / PITCH
        labels[own] = (expects + fit[own].mean(0) - 1.5 * distance).argmax(1)
    return labels
