"""Spoiling a sound letter in the ways that tracing and cutting do. Lengths are in x-heights.

Each fault takes the letter, a neighbour that stands beside it, and a generator. It gives None where it does not apply.
"""

from dataclasses import replace

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.letters.extraction import Letter, floating
from ownhand.scripts import LATIN

# Smaller faults than these leave a letter that is still fit to use.
_LOST_STROKE = 0.12, 0.65  # as a share of the letter's path
_CLIPPED = 0.25, 0.55  # likewise
_TAKEN = 0.35, 1.1  # of a neighbour's path
_GAP = 0.18, 0.35  # of the path, that a faint pen skips
_STRAY_DISTANCE = 0.25, 0.8  # from the letter's box
_LOOKALIKES = "Il1|/!ij", "O0oQDa", "S5s", "Z2z", "gq9y", "uvnrUV", "b6G", "tT+f", ",'.", "mnw", "el", "Aa"


def _with_more(letter: Letter, ink: Ink) -> Letter:
    return replace(letter, ink=Ink.chain([letter.ink, ink]))


def _keeping(letter: Letter, keep: Array) -> Letter | None:
    return replace(letter, ink=letter.ink.only(keep)) if 2 < keep.sum() < len(keep) else None


def lost_stroke(letter: Letter, _: Letter, rng: np.random.Generator) -> Letter | None:
    """A bar or a stem went to another letter. A lost dot is no fault, since it is given back."""
    shares = np.diff(letter.ink.ends, prepend=0) / len(letter.ink.points)
    losable = np.flatnonzero((shares > _LOST_STROKE[0]) & (shares < _LOST_STROKE[1]) & ~floating(letter.ink))
    return _keeping(letter, letter.ink.stroke_of_point != rng.choice(losable)) if len(losable) else None


def clipped(letter: Letter, _: Letter, rng: np.random.Generator) -> Letter | None:
    """One side went to a neighbour, or the top or the foot lay outside the line's strip."""
    direction = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])[rng.choice(4, p=[0.32, 0.32, 0.2, 0.16])]
    reach = letter.ink.points @ (direction + rng.normal(0, 0.15, 2))
    is_stem = np.ptp(letter.ink.points[:, 0]) < 0.35
    limit = np.sort(reach)[int(len(reach) * (1 - rng.uniform(*_CLIPPED)))]
    return None if is_stem else _keeping(letter, reach < limit)


def skipped(letter: Letter, _: Letter, rng: np.random.Generator) -> Letter | None:
    """The tracer missed a faint stretch."""
    points = letter.ink.points
    distances = np.hypot(*(points - points[rng.integers(len(points))]).T)
    return _keeping(letter, distances > np.sort(distances)[int(len(points) * rng.uniform(*_GAP))])


def neighbours_piece(letter: Letter, neighbour: Letter, rng: np.random.Generator) -> Letter | None:
    x = neighbour.ink.points[:, 0]
    remoteness = x if x.mean() > letter.ink.points[:, 0].mean() else -x
    taken = remoteness <= np.sort(remoteness)[min(int(len(x) * rng.uniform(*_TAKEN)), len(x) - 1)]
    piece = neighbour.ink.only(taken)
    is_only_a_lead = np.ptp(piece.points[:, 1]) < 0.45 and neighbour.char.isalnum()
    return None if is_only_a_lead else _with_more(letter, piece)


def shifted(letter: Letter, neighbour: Letter, rng: np.random.Generator) -> Letter | None:
    """Both cuts are out, in the same direction."""
    x = letter.ink.points[:, 0]
    nearness = x if neighbour.ink.points[:, 0].mean() > x.mean() else -x
    part = _keeping(letter, nearness > np.sort(nearness)[int(len(x) * rng.uniform(*_CLIPPED))])
    return part and neighbours_piece(part, neighbour, rng)


def stray_mark(letter: Letter, neighbour: Letter, rng: np.random.Generator) -> Letter | None:
    """A dot, or the tip of a loop from another line."""
    points = neighbour.ink.strokes[0]
    length = int(rng.choice([2, 4, len(points) // 3 + 2]))
    start = rng.integers(max(len(points) - length, 1))
    mark = points[start : start + length] - points[start : start + length].mean(0)
    left, top = letter.ink.points.min(0)
    right, bottom = letter.ink.points.max(0)
    distance = rng.uniform(*_STRAY_DISTANCE) + np.ptp(mark[:, 1]) / 2
    is_above = rng.random() < 0.6
    if is_above and (letter.char in LATIN.dotted or not letter.char.isascii()):
        return None
    place = rng.uniform(left - 0.3, right + 0.3), top - distance if is_above else bottom + distance
    return _with_more(letter, Ink.of([mark + place]))


def piece_of_rule(letter: Letter, _: Letter, rng: np.random.Generator) -> Letter | None:
    x = letter.ink.points[:, 0]
    ends = [x.min() - rng.uniform(0.2, 0.9), x.max() + rng.uniform(0.2, 0.9)]
    y = rng.choice([rng.normal(0.08, 0.12), rng.uniform(-2, 0.8)])
    return _with_more(letter, Ink.of([np.c_[ends, y + rng.normal(0, 0.02, 2)]]))


def other_letter(letter: Letter, neighbour: Letter, _: np.random.Generator) -> Letter | None:
    """The text slipped along the ink. That cannot be told where the two may be written alike."""
    chars = {LATIN.base_of(char) or char for char in (letter.char, neighbour.char)}
    may_be_alike = len({char.lower() for char in chars}) == 1 or any(chars <= set(group) for group in _LOOKALIKES)
    return None if may_be_alike else replace(neighbour, char=letter.char)


FAULTS = {
    lost_stroke: 3,
    clipped: 4,
    skipped: 1.2,
    neighbours_piece: 3,
    shifted: 2,
    stray_mark: 1.5,
    piece_of_rule: 0.7,
    other_letter: 2,
}
"""Each fault, and how often it is tried."""
