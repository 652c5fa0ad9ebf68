"""Lifting single letters out of a normalised line, each with how it was entered and left."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of, word_spans

CORE_TOP = -1.15  # the y of the top of short letters, with a margin for those that run large
CORE_BOTTOM = 0.2  # and of their feet
_CRUMB = 0.22  # x-heights: a shorter piece of a neighbour's stroke is a cutting error
_OVERHANG = 0.35  # x-heights by which a loop or bar may reach over a neighbour at no cost in spacing
_LEAST_CORE = 0.15  # the share of a letter's points that must lie in the core for its sides to be measured there
_NO_LETTER = -9  # in place of an index: no letter's, nor next to any

# The rest were chosen by trial, and are in x-heights.
_LOWEST_MARK = -0.6  # the y below which no dot or accent reaches
_MARK_OVERLAP = 0.12  # by which a mark may dip below the top of its letter
_TALLEST_MARK = 1
_LEAST_BODY = 0.4  # the height of a piece that may begin or end a letter, as a bar or a dot may not
_LONGEST_DIRT = 0.8  # beside a small letter
_LONGEST_SPECK = 0.3  # where a longer piece might be a bar, or part of a capital or a digit
_DIRT_DISTANCE = 0.22  # from the rest of the letter
_LONGEST_STOP = 1.3
_HIGHEST_STOP = -0.65  # the y of its top
_STOP_OVERLAP = 0.35  # by which it may stand left of its letter's right edge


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
    """The left and right that spacing is measured from: those of the ink about the x-height, overhangs allowed.

    A loop below the baseline may reach any distance under its neighbours.
    """
    x, y = points.T
    core = x[(y > CORE_TOP) & (y < CORE_BOTTOM)]
    if len(core) < _LEAST_CORE * len(x):
        return float(x.min()), float(x.max())
    above_baseline = x[y < CORE_BOTTOM]
    left = min(core.min(), above_baseline.min() + _OVERHANG)
    right = max(core.max(), above_baseline.max() - _OVERHANG)
    return float(left), float(right)


def floating(ink: Ink) -> Array:
    """Which strokes hover over the rest of a letter, as dots and accents do."""
    _, top, _, bottom = ink.boxes.T
    is_body = (bottom > _LOWEST_MARK) | (bottom == bottom.max())
    is_above = bottom < top[is_body].min() + _MARK_OVERLAP
    return ~is_body & is_above & (bottom - top < _TALLEST_MARK)


@dataclass
class _Piece:
    """Part of a stroke inside one letter, and the letters that the stroke comes from and goes on to."""

    points: Array
    before: int
    after: int

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


def letters_in(line: Ink, text: str, confidence: Array, number: int = 0) -> tuple[list[Letter], list[Pair]]:
    """The letters of a normalised line that have ink, and those that are neighbours. `number` is the line's index."""
    pieces = _pieces_by_letter(line)
    chars = letters_of(text)
    letters: list[Letter] = []
    pairs = []
    for start, stop in word_spans(text.split()):
        for index in range(start, stop):
            char = chars[index]
            previous = index - 1 if index > start else None
            following = index + 1 if index + 1 < stop else None
            kept = pieces[index]
            if following is not None and char.isalnum() and not chars[following].isalnum():
                kept = [piece for piece in kept if not _is_a_stop(piece, kept)]
            if not kept:
                continue
            ink, entered, left, exit = _in_pen_order(_without_dirt(kept, char), previous, following)
            ink = _with_width_and_tone(ink, line, index)
            letter = Letter(char, ink, entered, left, exit, float(confidence[index]), place=(number, index))
            if letters and letters[-1].place[1] == index - 1:
                pairs.append(Pair(letters[-1], letter, spaced=index == start))
            letters.append(letter)
    return letters, pairs


def _with_width_and_tone(ink: Ink, line: Ink, index: int) -> Ink:
    """The `ink` of the letter at `index`, with the width and tone of the nearest points of that letter in its line."""
    if line.width is None or line.tone is None:
        return ink
    of_letter = np.flatnonzero(line.letters == index)
    nearest = of_letter[np.square(ink.points[:, None] - line.points[of_letter]).sum(2).argmin(1)]
    return replace(ink, width=line.width[nearest], tone=line.tone[nearest])


def _pieces_by_letter(line: Ink) -> dict[int, list[_Piece]]:
    """The line's strokes, cut wherever they pass from one letter to another."""
    pieces = defaultdict(list)
    for points, labels in zip(line.strokes, line.split(np.asarray(line.letters))):
        starts = np.flatnonzero(np.diff(labels, prepend=_NO_LETTER)).tolist()
        visited = [_NO_LETTER, *labels[starts].tolist(), _NO_LETTER]
        for run, (start, end) in enumerate(zip(starts, [*starts[1:], len(points)])):
            before, letter, after = visited[run : run + 3]
            piece = _Piece(points[start : end + 1], before, after)
            goes_back = after == letter - 1 and before != letter - 1
            comes_back = before == letter + 1 and after != letter + 1
            if goes_back or comes_back:  # it was traced against the writing
                piece = _Piece(piece.points[::-1], before=after, after=before)
            if piece.length > _CRUMB or len(starts) == 1:
                pieces[letter].append(piece)
    return pieces


def _longest(pieces: list[_Piece]) -> _Piece:
    return max(pieces, key=lambda piece: piece.length)


def _in_pen_order(pieces: list[_Piece], previous: int | None, following: int | None) -> tuple[Ink, bool, bool, int]:
    """A letter's `ink`, `entered`, `left` and `exit`. `previous` and `following` are its neighbours in its word."""
    indices = range(len(pieces))

    def length(index: int) -> float:
        return pieces[index].length

    head = max((index for index in indices if pieces[index].before == previous), key=length, default=None)
    tail = max((index for index in indices if pieces[index].after == following), key=length, default=None)
    least_length = _longest(pieces).length / 2
    bodies = [
        index for index in indices if length(index) > least_length and np.ptp(pieces[index].points[:, 1]) > _LEAST_BODY
    ]
    if head is not None:
        opening = head
    elif bodies:
        opening = next((index for index in bodies if index != tail), bodies[0])
    else:
        opening = 0
    order = [opening, *(index for index in indices if index != opening)]
    closing = tail if tail is not None else max(bodies, key=order.index, default=opening)
    ink = resample(Ink.of(pieces[index].points for index in order), LETTER_STEP)
    return ink, head is not None, tail is not None, order.index(closing)


def _without_dirt(pieces: list[_Piece], char: str) -> list[_Piece]:
    """A letter's pieces, less stray ones. Signs, and letters with a dot or an accent, keep all of theirs."""
    if not char.isalnum() or char not in LATIN.zones or char in LATIN.dotted:
        return pieces
    longest = _longest(pieces)
    return [piece for piece in pieces if piece is longest or not _is_dirt(piece, pieces, char)]


def _is_dirt(piece: _Piece, pieces: list[_Piece], char: str) -> bool:
    """A speck, a neighbour's dot, or the tip of a loop from another line. A bar may stand clear of its stem."""
    width, height = np.ptp(piece.points, axis=0)
    may_be_bar = char in LATIN.crossed and height <= width
    if piece.length > (_LONGEST_DIRT if char.islower() and not may_be_bar else _LONGEST_SPECK):
        return False
    rest = np.vstack([other.points for other in pieces if other is not piece])
    return bool(np.linalg.norm(rest[:, None] - piece.points, axis=2).min() > _DIRT_DISTANCE)


def _is_a_stop(piece: _Piece, pieces: list[_Piece]) -> bool:
    """Whether `piece` of a word's last letter is really the comma or stop after it, and would be written with it."""
    body = _longest(pieces)
    left, top = piece.points.min(0)
    is_beside = left > body.points[:, 0].max() - _STOP_OVERLAP
    return bool(piece is not body and piece.length < _LONGEST_STOP and top > _HIGHEST_STOP and is_beside)
