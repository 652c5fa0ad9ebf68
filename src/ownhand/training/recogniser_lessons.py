"""Lines for the recogniser to learn from, and how each is spoiled toward a phone photo."""

import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.reading.ctc import ALPHABET
from ownhand.reading.recogniser import HEIGHT, picture_of
from ownhand.scripts.text import clean
from ownhand.training import corpus, spoil
from ownhand.training.cutting import cut_writers
from ownhand.training.invented import LINES_EACH, invented_lines
from ownhand.training.writer_lessons import lesson_of

_PLAINLY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})


@dataclass(frozen=True, eq=False)
class Lesson:
    """A scanned line as bytes of darkness, or a pen line."""

    source: str
    text: str
    line: Array | Ink


def _typed(text: str) -> str:
    """`text` with punctuation spaced as people type it. Some corpora set every mark apart."""
    text = " ".join(clean(text).translate(_PLAINLY).split())
    text = re.sub(r"(?<=[a-z]) ' (?=(s|t|ll|d|ve|re|m)\b)", "'", text)
    text = re.sub(r"(?<=\() | (?=[.,)]|'(s|t|ll|d|ve|re|m)\b)|(?<=^\") |(?<=[.,!?]) (?=\"( |$))| (?=\"$)", "", text)
    return re.sub(r'(?<![^ ])" ([^"]+?) ?"', r'"\1"', text)


def lessons(data: Path) -> list[Lesson]:
    scans, pen = [*corpus.scans(data), *corpus.page_lines(data)], list(corpus.pen_lines(data))
    found = [Lesson(scan.source, _typed(scan.text), (255 * scan.darkness).astype(np.uint8)) for scan in scans]
    writers = [lesson_of(writer).tracks for writer in cut_writers([*pen, *corpus.traced_lines(data)], 8, 0.5)]
    pen += invented_lines(writers, 2 * len(found) + LINES_EACH, np.random.default_rng(0))
    found += [Lesson(line.source, _typed(line.text), line.ink) for line in pen]
    return [lesson for lesson in found if set(lesson.text) <= set(ALPHABET)]


def _warped(strip: Array, characters: int, rng: np.random.Generator) -> Array:
    """Stretched, leaned, rippled, and cropped more or less tightly."""
    height, width = strip.shape
    zoom = height / HEIGHT * np.exp(rng.normal(0.07, 0.11))
    across = min(zoom * np.exp(rng.normal(-0.03, 0.14)), width / characters / 11)  # each needs a frame and a half
    y, x = np.indices((HEIGHT, int(width / across) + 16), np.float32)
    y -= HEIGHT / 2
    ripple = rng.uniform(0, 1.3)
    from_x = (x - 8 + rng.normal(0, 0.17) * y + ripple * spoil.clouds(x.shape, 13, rng)) * across
    from_y = (y + rng.normal(0, 1.3) + ripple * spoil.clouds(x.shape, 13, rng) + spoil.clouds(x.shape, 90, rng)) * zoom
    return cv2.remap(strip, from_x.astype(np.float32), (from_y + height / 2).astype(np.float32), cv2.INTER_LINEAR)


def spoiled(lesson: Lesson, rng: np.random.Generator) -> Array:
    pen = isinstance(lesson.line, Ink)
    if isinstance(lesson.line, Ink):
        strip = picture_of(lesson.line, int(rng.choice([1, 3, 3, 4, 5])))
    else:
        strip = lesson.line.astype(np.float32) / 255
    strip = _warped(cv2.GaussianBlur(strip, (3, 3), 0.3 if pen else 0.5), len(lesson.text), rng)
    strip /= max(float(np.percentile(strip, 99.5)), 0.05)
    if rng.random() < 0.3:
        return strip
    strip = np.minimum(strip * rng.uniform(0.9, 1.7), 1.2) ** rng.uniform(0.7, 1.6)
    if rng.random() < 0.5:  # the lines above and below
        pitch, own = int(HEIGHT * rng.uniform(0.66, 0.95)), strip.copy()
        strip[:-pitch] += np.roll(own, rng.integers(1000), 1)[pitch:]
        strip[pitch:] += np.roll(own, rng.integers(1000), 1)[:-pitch]
    if rng.random() < 0.4:
        strip += 0.6 * spoil.ruled(strip.shape, 0.7 * HEIGHT, HEIGHT * rng.uniform(0.7, 1.1), rng)
    return spoil.photographed(strip, rng, softness=0.7)
