"""Marks that people add to a line and that are not letters: crossings-out, underlines, rings, bullets and ticks.

They are drawn on a strip of darkness that is HEIGHT high. Lengths are in pixels.
"""

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.raster import rasterise
from ownhand.reading.ctc import BULLET, CROSSED_OUT
from ownhand.reading.recogniser import HEIGHT

# Shares of lines. A word can be marked only in the half of them whose gaps are plain.
_CROSSED_OUT_SHARE, _STRESSED_SHARE, _BULLET_SHARE = 0.12, 0.1, 0.05
_INKED = 0.35  # darkness, in a column that is part of a word
_PLAIN_GAP = 1.5  # the narrowest gap between words is this many times the widest gap within one
_LEAST_CROSSED = 20  # a narrower word with a stroke through it might be a letter
_FINE = 2  # marks are drawn at this many times the size, for smooth edges

_CIRCLE = np.c_[np.cos(turn := np.linspace(0, 2 * np.pi, 14)), np.sin(turn)]
_BOX = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
_TICK = [(-0.9, 0.1), (-0.3, 0.9), (1.3, -1.4)]
_BLOT = np.vstack([_CIRCLE * radius for radius in (1, 0.7, 0.4, 0.1)])
# Each bullet's strokes, and the bounds of its radius.
_BULLETS: list[tuple[list, tuple[float, float]]] = [
    ([_BLOT], (1.5, 4.5)),
    ([_BLOT], (1.5, 4.5)),
    ([_CIRCLE], (2.5, 4.5)),
    ([_BOX], (6, 12)),
    ([_TICK], (6, 12)),
    ([_BOX, _TICK], (7, 12)),
]


def add_marks(strip: Array, text: str, rng: np.random.Generator) -> tuple[Array, str]:
    """Now and then, the strip with a mark on it, and what it then says."""
    words = text.split()
    chance = rng.random()
    if chance < _CROSSED_OUT_SHARE + _STRESSED_SHARE and (spans := _word_spans(strip, len(words))):
        index = rng.integers(len(words))
        left, right = spans[index]
        if chance >= _CROSSED_OUT_SHARE:
            strip = _drawn_on(strip, _stress(left, right, rng), rng)
        elif right - left >= _LEAST_CROSSED and len(words) > 1:  # a stroke through a whole line may be a rule
            middle = float(np.average(np.arange(HEIGHT), weights=strip[:, left:right].sum(1) ** 2))
            strip = _drawn_on(strip, _crossing_out(left, right, middle, rng), rng)
            words[index] = CROSSED_OUT
    if rng.random() < _BULLET_SHARE and words[0][0].isalnum():
        strip = np.hstack([_bullet(rng), strip])
        words.insert(0, BULLET)
    return strip, " ".join(words)


def _word_spans(strip: Array, count: int) -> list[tuple[int, int]]:
    """The first and last columns of each of `count` words; none unless the gaps between them are plain."""
    inked = np.flatnonzero(strip[HEIGHT // 5 : -HEIGHT // 5].max(0) > _INKED)
    gaps = np.diff(inked)
    if len(gaps) < count:
        return []
    widest = np.argsort(-gaps, kind="stable")[:count]
    if count > 1 and gaps[widest[-2]] < _PLAIN_GAP * gaps[widest[-1]]:
        return []
    words = np.split(inked, np.sort(widest[:-1]) + 1)
    return [(int(word[0]), int(word[-1])) for word in words]


def _crossing_out(left: int, right: int, middle: float, rng: np.random.Generator) -> list[Array]:
    """One or more strokes through a word, a scribble along it, or a zigzag over it."""
    ends = np.array([left - rng.uniform(-1, 7), right + rng.uniform(-1, 7)])
    kind = rng.random()
    if kind < 0.6:
        x = np.linspace(ends[0], ends[1], 4)
        count = rng.choice([1, 1, 2, 2, 3])
        heights = middle + rng.normal(0, 1.2 * count, count)
        return [np.c_[x, y + np.linspace(-1, 1, 4) * rng.normal(-1, 2.5) + rng.normal(0, 0.7, 4)] for y in heights]
    if kind < 0.8:
        x = np.resize(ends, rng.integers(4, 10))
        return [np.c_[x + rng.normal(0, 3, len(x)), middle + rng.normal(0, 4.5, len(x))]]
    x = np.arange(ends[0], ends[1], rng.uniform(1.5, 5))
    swing = np.resize([-1, 1], len(x)) * rng.uniform(5, 12) * rng.uniform(0.6, 1.3, len(x))
    return [np.c_[x - rng.uniform(0, 0.8) * swing, middle + swing]]


def _stress(left: int, right: int, rng: np.random.Generator) -> list[Array]:
    """An underline or a ring. The word is still to be read."""
    if rng.random() < 0.2:
        radii = (right - left) / 2 + rng.uniform(6, 12), HEIGHT * rng.uniform(0.4, 0.55)
        return [_CIRCLE * radii + [(left + right) / 2, HEIGHT / 2]]
    x = np.linspace(left - rng.uniform(-3, 8), right + rng.uniform(-3, 8), 4)
    first = HEIGHT * rng.uniform(0.76, 0.95)
    return [np.c_[x, first + 4 * line + rng.normal(0, 1, 4)] for line in range(rng.choice([1, 1, 2]))]


def _bullet(rng: np.random.Generator) -> Array:
    shape, radii = _BULLETS[rng.integers(len(_BULLETS))]
    radius = rng.uniform(*radii)
    centre = 1.2 * radius + 4, HEIGHT * rng.normal(0.52, 0.05)
    strokes = [(stroke + rng.normal(0, 0.1, np.shape(stroke))) * radius + centre for stroke in shape]
    return _drawn_on(np.zeros((HEIGHT, int(2.5 * radius + rng.uniform(5, 25))), np.float32), strokes, rng)


def _drawn_on(strip: Array, strokes: list[Array], rng: np.random.Generator) -> Array:
    ink = Ink.of(strokes)
    fine = rasterise(ink.at(ink.points * _FINE), _FINE * HEIGHT, _FINE * strip.shape[1], int(rng.integers(2, 5)))
    mark = cv2.resize(fine, strip.shape[::-1], interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    return np.maximum(strip, mark * rng.uniform(0.7, 1.05))
