"""Lifting single letters out of a normalised line, each with how it was entered and left."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample, unchained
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
    is_above_baseline = y < CORE_BOTTOM
    core = x[(y > CORE_TOP) & is_above_baseline]
    if len(core) < _LEAST_CORE * len(x):
        return float(x.min()), float(x.max())
    above_baseline = x[is_above_baseline]
    left = min(core.min(), above_baseline.min() + _OVERHANG)
    right = max(core.max(), above_baseline.max() - _OVERHANG)
    return float(left), float(right)


def floating(ink: Ink) -> Array:
    """Which strokes hover over the rest of a letter, as dots and accents do."""
    _, top, _, bottom = ink.boxes.T
    is_body = (bottom > _LOWEST_MARK) | (bottom == bottom.max())
    is_above = bottom < top[is_body].min() + _MARK_OVERLAP
    return ~is_body & is_above & (bottom - top < _TALLEST_MARK)


class _Piece(NamedTuple):
    """Part of a stroke inside one letter, and the letters that the stroke comes from and goes on to.

    `indices` are those of its `points` in the line.
    """

    points: Array
    indices: Array
    length: float
    height: float
    before: int
    after: int


class _Arrangement(NamedTuple):
    """A letter's pieces in the pen's order, with `entered`, `left` and `exit` as in a `Letter`."""

    pieces: list[_Piece]
    entered: bool
    left: bool
    exit: int


def letters_in(line: Ink, text: str, confidence: Array, number: int = 0) -> tuple[list[Letter], list[Pair]]:
    """The letters of a normalised line that have ink, and those that are neighbours. `number` is the line's index."""
    pieces = _pieces_by_letter(line)
    chars = letters_of(text)
    spans = word_spans(text.split())
    arranged: dict[int, _Arrangement] = {}
    for start, stop in spans:
        for index in range(start, stop):
            char = chars[index]
            previous = index - 1 if index > start else None
            following = index + 1 if index + 1 < stop else None
            kept = pieces[index]
            if following is not None and char.isalnum() and not chars[following].isalnum():
                kept = [piece for piece in kept if not _is_a_stop(piece, kept)]
            if kept:
                arranged[index] = _in_pen_order(_without_dirt(kept, char), previous, following)
    if not arranged:
        return [], []

    inks = _inks_of([arrangement.pieces for arrangement in arranged.values()], line)
    letters = {
        index: Letter(chars[index], ink, entered, left, exit, float(confidence[index]), place=(number, index))
        for (index, (_, entered, left, exit)), ink in zip(arranged.items(), inks)
    }
    word_starts = {start for start, _ in spans}
    pairs = [
        Pair(letters[index - 1], letters[index], index in word_starts) for index in letters if index - 1 in letters
    ]
    return list(letters.values()), pairs


def _inks_of(letters: list[list[_Piece]], line: Ink) -> list[Ink]:
    """Each letter's pieces at even steps, with the width and tone of the nearest point of `line`."""
    strokes = [piece.indices for pieces in letters for piece in pieces]
    indices = np.concatenate(strokes)
    ends = np.cumsum([len(stroke) for stroke in strokes])
    # As the channel of letters, each point's index in the line is carried to the new point nearest to it.
    even = resample(Ink(line.points[indices], ends, letters=indices), LETTER_STEP)
    marks = {} if line.width is None or line.tone is None else {"width": line.width, "tone": line.tone}
    ink = Ink(even.points, even.ends, **{name: values[even.letters] for name, values in marks.items()})
    return unchained(ink, [len(pieces) for pieces in letters])


def _pieces_by_letter(line: Ink) -> dict[int, list[_Piece]]:
    """The line's strokes, cut wherever they pass from one letter to another. Each piece runs on to the next."""
    pieces: dict[int, list[_Piece]] = defaultdict(list)
    if not len(line):
        return pieces
    labels = np.asarray(line.letters).astype(int)
    is_lifted_before = np.zeros(len(labels) + 1, bool)
    is_lifted_before[0] = is_lifted_before[line.ends] = True
    firsts = np.flatnonzero(is_lifted_before[:-1] | (np.diff(labels, prepend=_NO_LETTER) != 0))
    nexts = np.append(firsts[1:], len(labels))
    lasts = nexts - is_lifted_before[nexts]
    befores = np.where(is_lifted_before[firsts], _NO_LETTER, labels[firsts - 1])
    afters = np.where(is_lifted_before[nexts], _NO_LETTER, labels[lasts])

    along = np.cumsum(line.steps)
    y = line.points[:, 1]
    tops, bottoms = (extreme(extreme.reduceat(y, firsts), y[lasts]) for extreme in (np.minimum, np.maximum))
    indices = np.arange(len(labels))
    columns = labels[firsts], firsts, lasts, along[lasts] - along[firsts], bottoms - tops, befores, afters
    for letter, first, last, length, height, before, after in zip(*(column.tolist() for column in columns)):
        if length > _CRUMB or before == after == _NO_LETTER:
            span = indices[first : last + 1]
            points = line.points[first : last + 1]
            goes_back = after == letter - 1 and before != letter - 1
            comes_back = before == letter + 1 and after != letter + 1
            if goes_back or comes_back:  # it was traced against the writing
                pieces[letter].append(_Piece(points[::-1], span[::-1], length, height, before=after, after=before))
            else:
                pieces[letter].append(_Piece(points, span, length, height, before, after))
    return pieces


def _longest(pieces: list[_Piece]) -> _Piece:
    return max(pieces, key=lambda piece: piece.length)


def _in_pen_order(pieces: list[_Piece], previous: int | None, following: int | None) -> _Arrangement:
    """`previous` and `following` are the letter's neighbours in its word."""
    if len(pieces) == 1:
        return _Arrangement(pieces, pieces[0].before == previous, pieces[0].after == following, exit=0)
    indices = range(len(pieces))

    def length(index: int) -> float:
        return pieces[index].length

    head = max((index for index in indices if pieces[index].before == previous), key=length, default=None)
    tail = max((index for index in indices if pieces[index].after == following), key=length, default=None)
    least_length = _longest(pieces).length / 2
    bodies = [index for index in indices if length(index) > least_length and pieces[index].height > _LEAST_BODY]
    if head is not None:
        opening = head
    elif bodies:
        opening = next((index for index in bodies if index != tail), bodies[0])
    else:
        opening = 0
    order = [opening, *(index for index in indices if index != opening)]
    closing = tail if tail is not None else max(bodies, key=order.index, default=opening)
    return _Arrangement([pieces[index] for index in order], head is not None, tail is not None, order.index(closing))


def _without_dirt(pieces: list[_Piece], char: str) -> list[_Piece]:
    """A letter's pieces, less stray ones. Signs, and letters with a dot or an accent, keep all of theirs."""
    if not char.isalnum() or char not in LATIN.zones or char in LATIN.dotted:
        return pieces
    longest = _longest(pieces)
    return [piece for piece in pieces if piece is longest or not _is_dirt(piece, pieces, char)]


def _is_dirt(piece: _Piece, pieces: list[_Piece], char: str) -> bool:
    """A speck, a neighbour's dot, or the tip of a loop from another line. A bar may stand clear of its stem."""
    may_be_bar = char in LATIN.crossed and piece.height <= np.ptp(piece.points[:, 0])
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
