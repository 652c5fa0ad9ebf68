"""Setting written pieces side by side, and wrapping them into rows. Lengths are in millimetres."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ownhand.engines.words import WrittenWord
from ownhand.ink import Ink
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.text import Piece

# Standard deviations from word to word at a looseness of 1, chosen by trial.
_SIZE_SCATTER = 0.035  # as a share of the size
_SLANT_SCATTER = 0.035  # as a tangent
_BASELINE_SCATTER = 0.06  # x-heights
_MOST_JITTER = 2  # standard deviations; a word that is further out looks like a mistake
_MOST_SLANT = 1.1  # radians; the shear grows without bound towards a right angle
_LEAST_LETTER_GAP = 0.1  # x-heights that a gap inside a word counts as, even where the letters overlap
_LEAST_SPACE = 0.7  # x-heights by which a space is wider than the gaps inside words, however cramped the writer
_EXTRA_SPACE = 0.4  # of that least space, for each of a word's first two characters that is not lower-case
_LEAST_PIECE_GAP = 0.25  # x-heights between the pieces of one word, so that they do not touch


class Jitter(NamedTuple):
    """How one piece differs from the hand's mean, in standard deviations."""

    size: float
    slant: float
    baseline: float
    space: float


class WrittenPiece(NamedTuple):
    """A piece as the engine wrote it, and its jitter. Neither depends on the page, so a `Draft` can keep them."""

    word: WrittenWord
    jitter: Jitter


@dataclass(frozen=True, eq=False)
class SizedPiece:
    """A piece at its size and slant, with its baseline at y = 0.

    `gap` lies before it, `width` is its advance, and `right` is the x of its rightmost ink.
    """

    piece: Piece
    ink: Ink
    width: float
    gap: float
    right: float


class PlacedPiece(NamedTuple):
    """A piece, and how far along its row it starts."""

    x: float
    sized: SizedPiece


@dataclass(frozen=True, eq=False)
class Row:
    """The pieces of one written line, measured from `indent`. A row with none is a blank line.

    `align` runs from 0 for left to 1 for right. `scale` is over 1 in a heading.
    """

    pieces: list[PlacedPiece]
    indent: float
    align: float
    scale: float

    @property
    def right(self) -> float:
        """How far the ink reaches from the margin."""
        return self.indent + max((x + sized.right for x, sized in self.pieces), default=0)


def with_jitter(words: list[WrittenWord], rng: np.random.Generator) -> list[WrittenPiece]:
    draws = rng.standard_normal((len(words), len(Jitter._fields)))
    jitters = map(Jitter._make, np.clip(draws, -_MOST_JITTER, _MOST_JITTER).tolist())
    return list(map(WrittenPiece, words, jitters))


def sized_piece(piece: Piece, written: WrittenPiece, x_height: float, setup: PageSetup) -> SizedPiece:
    """Scales and shears a piece, which the engine wrote upright and in x-heights."""
    word, jitter = written
    scale = x_height * (1 + _SIZE_SCATTER * setup.looseness * jitter.size)
    angle = np.arctan(setup.metrics.slant) + np.radians(setup.options.slant)
    slant = float(np.tan(np.clip(angle, -_MOST_SLANT, _MOST_SLANT))) + _SLANT_SCATTER * setup.looseness * jitter.slant
    points = word.ink.points @ np.array([[scale, 0], [-slant * scale, scale]], np.float32)
    points[:, 1] += _BASELINE_SCATTER * setup.looseness * jitter.baseline * x_height
    gap = x_height * _gap_before(piece, jitter, setup)
    return SizedPiece(piece, word.ink.at(points), word.width * scale, gap, float(points[:, 0].max()))


def _gap_before(piece: Piece, jitter: Jitter, setup: PageSetup) -> float:
    """In x-heights. The width of a space is log-normal about the writer's own."""
    metrics = setup.metrics
    if not piece.spaces:
        return max(metrics.letter_gap, _LEAST_PIECE_GAP)
    not_lower_case = sum(not char.islower() for char in piece.text[:2])
    least = max(metrics.letter_gap, _LEAST_LETTER_GAP) + _LEAST_SPACE * (1 + _EXTRA_SPACE * not_lower_case)
    drawn = metrics.word_gap * np.exp(metrics.word_scatter * setup.looseness * jitter.space)
    space = max(drawn, least) * setup.options.word_spacing
    return piece.spaces * space


def wrapped(pieces: list[SizedPiece], room: float) -> Iterator[list[PlacedPiece]]:
    """Rows no wider than `room`, filled greedily. A run that fits no row is broken between letters."""
    row: list[PlacedPiece] = []
    is_indented = pieces[0].piece.spaces > 0
    x = min(pieces[0].gap, room / 2) if is_indented else 0.0
    waiting = pieces[::-1]  # a stack, with the next piece on top
    while waiting:
        sized = waiting[-1]
        left = x + sized.gap if row else x
        is_lone_letter = not row and not left and len(sized.piece.text) == 1  # it can neither move nor break
        if left + sized.right <= room or is_lone_letter:
            row.append(PlacedPiece(left, waiting.pop()))
            x = left + sized.width
            continue
        _back_up_to_break(row, waiting)
        ends_at_break = bool(row) and waiting[-1].piece.may_start_line
        halves = None if ends_at_break else _broken(sized, room - left, forced=not left)
        if halves:
            row.append(PlacedPiece(left, halves[0]))
            waiting[-1] = halves[1]
        if row:
            yield row
        row = []
        x = 0.0
    if row:
        yield row


def _back_up_to_break(row: list[PlacedPiece], waiting: list[SizedPiece]) -> None:
    """Moves pieces from the end of `row` back onto `waiting`, until the next may start a line, if any in it may."""
    if not any(sized.piece.may_start_line for _, sized in row[1:]):
        return
    while not waiting[-1].piece.may_start_line:
        waiting.append(row.pop().sized)


def _broken(sized: SizedPiece, room: float, forced: bool) -> tuple[SizedPiece, SizedPiece] | None:
    """As many letters as fit `room`, and the rest, which starts with no punctuation if that can be helped.

    If not one letter fits, the result is None, unless the break is `forced`.
    """
    text = sized.piece.text
    letters = np.asarray(sized.ink.letters)
    overflowing = letters[sized.ink.points[:, 0] > room]
    fitting = min(int(overflowing.min(initial=len(text))), len(text) - 1)
    if not fitting and not forced:
        return None
    cut = next((index for index in range(fitting, 0, -1) if text[index].isalnum()), max(fitting, 1))

    head_ink = sized.ink.only(letters < cut)
    head_right = float(head_ink.points[:, 0].max())
    head = SizedPiece(replace(sized.piece, text=text[:cut]), head_ink, head_right, sized.gap, head_right)

    rest_ink = sized.ink.only(letters >= cut)
    shift = float(rest_ink.points[:, 0].min())
    rest_points = rest_ink.points - np.array([shift, 0], np.float32)
    rest_ink = replace(rest_ink, points=rest_points, letters=np.asarray(rest_ink.letters) - cut)
    rest_piece = replace(sized.piece, text=text[cut:], spaces=0, may_start_line=True)
    return head, SizedPiece(rest_piece, rest_ink, sized.width - shift, 0, sized.right - shift)
