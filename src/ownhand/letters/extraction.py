"""Lifting single letters out of a standing line, each with how it was entered and left."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

CORE_TOP = -1.15  # the y of the top of short letters, with a margin for those that run large
CORE_BOTTOM = 0.2  # and of their feet
_CRUMB = 0.22  # x-heights: a shorter piece of a neighbour's stroke is a cutting error
_OVERHANG = 0.35  # x-heights by which a loop or bar may reach over a neighbour at no cost in spacing


@dataclass(frozen=True, eq=False)
class Letter:
    """One letter as written, in its line's coordinates.

    If it is `entered` from the letter before, that is at the start of its first stroke. If it is `left` for the
    next, that is at the end of stroke `exit`; any strokes after that one were added later.
    """

    char: str
    ink: Ink
    entered: bool = False
    left: bool = False
    exit: int = 0
    confidence: float = 1.0
    place: tuple[int, int] = (-1, -1)  # which line of the hand, and which letter of it

    @cached_property
    def sides(self) -> tuple[float, float]:
        return sides_of(self.ink.points)


@dataclass(frozen=True, eq=False)
class Pair:
    """Two letters that stood side by side, with or without a space."""

    first: Letter
    second: Letter
    spaced: bool

    @property
    def joined(self) -> bool:
        return self.first.left and self.second.entered

    @property
    def gap(self) -> float:
        return self.second.sides[0] - self.first.sides[1]


def sides_of(points: Array) -> tuple[float, float]:
    """The left and right that spacing is measured from: those of the ink about the x-height, overhangs allowed."""
    x, y = points.T
    core = x[(y > CORE_TOP) & (y < CORE_BOTTOM)]
    if len(core) < 0.15 * len(x):
        core = x
    return float(min(core.min(), x.min() + _OVERHANG)), float(max(core.max(), x.max() - _OVERHANG))


def floating(ink: Ink) -> Array:
    """Which strokes hover over the rest of a letter, as dots and accents do."""
    _, top, _, bottom = ink.boxes.T
    body = (bottom > -0.6) | (bottom == bottom.max())
    return ~body & (bottom < top[body].min() + 0.12) & (bottom - top < 1)


@dataclass
class _Piece:
    """Part of a stroke inside one letter, and the letters that the stroke comes from and goes on to."""

    points: Array
    before: int
    after: int

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


def _pieces(line: Ink) -> dict[int, list[_Piece]]:
    pieces = defaultdict(list)
    for points, letters in zip(line.strokes, line.split(np.asarray(line.letters))):
        starts = np.flatnonzero(np.diff(letters, prepend=-9)).tolist()
        runs = [-9, *letters[starts].tolist(), -9]
        for at, (start, end) in enumerate(zip(starts, [*starts[1:], len(points)])):
            before, own, after = runs[at : at + 3]
            piece = _Piece(points[start : end + 1], before, after)
            if (after == own - 1 and before != own - 1) or (before == own + 1 and after != own + 1):
                piece = _Piece(piece.points[::-1], after, before)  # traced against the writing
            if piece.length > _CRUMB or len(starts) == 1:
                pieces[own].append(piece)
    return pieces


def _letter(
    char: str, place: tuple[int, int], pieces: list[_Piece], confidence: float, first: bool, last: bool
) -> Letter:
    index = place[1]
    longest = max(pieces, key=lambda piece: piece.length)
    if char.isascii() and char.isalnum() and char not in LATIN.dotted:
        pieces = [piece for piece in pieces if piece is longest or not _is_dirt(piece, pieces, char)]
    heads = [at for at, piece in enumerate(pieces) if piece.before == index - 1 and not first]
    tails = [at for at, piece in enumerate(pieces) if piece.after == index + 1 and not last]
    head, tail = (max(ends, key=lambda at: pieces[at].length, default=None) for ends in (heads, tails))
    bodies = [
        at
        for at, piece in enumerate(pieces)
        if piece.length > 0.5 * longest.length and np.ptp(piece.points[:, 1]) > 0.4
    ]
    opening = head if head is not None else next((at for at in bodies if at != tail), tail or 0) if bodies else 0
    order = [opening, *(at for at in range(len(pieces)) if at != opening)]
    closing = tail if tail is not None else max(bodies, key=order.index, default=opening)
    ink = resample(Ink.of(pieces[at].points for at in order), LETTER_STEP)
    return Letter(char, ink, head is not None, tail is not None, order.index(closing), confidence, place)


def _is_dirt(piece: _Piece, pieces: list[_Piece], char: str) -> bool:
    """A speck, a neighbour's dot, or the tip of a loop from another line. A bar may stand clear of its stem."""
    width, height = np.ptp(piece.points, axis=0)
    if piece.length > (0.8 if char.islower() and (char not in LATIN.crossed or height > width) else 0.3):
        return False
    rest = np.vstack([other.points for other in pieces if other is not piece])
    return bool(np.linalg.norm(rest[:, None] - piece.points, axis=2).min() > 0.22)


def _is_a_stop(piece: _Piece, pieces: list[_Piece]) -> bool:
    """Whether `piece` of a word's last letter is really the comma or stop after it, and would be written with it."""
    longest, (left, top) = max(pieces, key=lambda other: other.length), piece.points.min(0)
    beside = left > longest.points[:, 0].max() - 0.35
    return bool(piece is not longest and piece.length < 1.3 and top > -0.65 and beside)


def letters_in(line: Ink, text: str, confidence: Array, number: int = 0) -> tuple[list[Letter], list[Pair]]:
    """The letters of a standing line that have ink, and those of them that are neighbours."""
    pieces, chars = _pieces(line), letters_of(text)
    breaks = set(np.cumsum([0] + [len(word) for word in text.split()]).tolist())
    for index, char in enumerate(chars[1:]):
        if not char.isalnum() and chars[index].isalnum() and index + 1 not in breaks:
            pieces[index] = [piece for piece in pieces[index] if not _is_a_stop(piece, pieces[index])]
    found = {
        index: _letter(
            char, (number, index), pieces[index], float(confidence[index]), index in breaks, index + 1 in breaks
        )
        for index, char in enumerate(chars)
        if pieces[index]
    }
    pairs = [Pair(found[index - 1], letter, index in breaks) for index, letter in found.items() if index - 1 in found]
    return list(found.values()), pairs
