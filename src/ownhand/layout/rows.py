"""Written pieces at their size, and rows of them. Lengths are in millimetres."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ownhand.engines.words import WrittenWord, is_code
from ownhand.ink import Array, Ink
from ownhand.layout.blocks.pieces import Piece
from ownhand.layout.page_setup import PageSetup

# Standard deviations from word to word at a looseness of 1, chosen by trial.
_WANDER_RANGE = (0.02, 0.08)  # of a writer's size, as a share, and slant, as a tangent; more looks like two writers
_TIDY_WANDER = 0.035  # the most of either on a card or an envelope
_BASELINE_SCATTER = 0.04  # x-heights
_MOST_LIFT = 0.22  # x-heights by which its tilt may take the end of a word off the line
_MOST_LIFT_ON_RULES = 0.08
_TAPER_RANGE = (-0.2, 0.05)  # beyond this, a word's last letters look like another size of writing
_SHORTEST_SHAPED = 3  # letters in a word that tilts and tapers
_MOST_JITTER = 2  # standard deviations; a word that is further out looks like a mistake
_PLAIN_SLANTS = (-0.1, 0.2)  # tangents; digits that lean further crowd each other, and a `1` becomes a `/`
_STRAIGHTENED = 0.6  # of the slant beyond those, that a number loses
_MOST_SLANT = 1.1  # radians; the shear grows without bound towards a right angle
_LEAST_LETTER_GAP = 0.1  # x-heights that a gap inside a word counts as, even where the letters overlap
_LEAST_SPACE = 0.7  # x-heights by which a space is wider than the gaps inside words, however cramped the writer
_EXTRA_SPACE = 0.4  # of that least space, for each of a word's first two characters that is not lower-case
_LEAST_PIECE_GAP = 0.25  # x-heights between the pieces of one word, so that they do not touch


class Jitter(NamedTuple):
    """How one piece differs from the hand's mean, in standard deviations."""

    size: float = 0.0
    slant: float = 0.0
    baseline: float = 0.0
    space: float = 0.0
    tilt: float = 0.0


class WrittenPiece(NamedTuple):
    """A piece as the engine wrote it, and its jitter. Neither depends on the page, so a `Draft` can keep them."""

    word: WrittenWord
    jitter: Jitter


@dataclass(frozen=True, eq=False)
class SizedPiece:
    """A piece at its size and slant, with its baseline at y = 0.

    `gap` lies before it, `width` is its advance, and `right` is the x of its rightmost ink.
    `numbers` are the places of what the engine wrote for it, among all that it wrote for the text.
    """

    piece: Piece
    ink: Ink
    width: float
    gap: float
    right: float
    numbers: range

    def scaled(self, factor: float) -> "SizedPiece":
        ink = self.ink.at(self.ink.points * factor)
        return replace(self, ink=ink, width=self.width * factor, gap=self.gap * factor, right=self.right * factor)


class PlacedPiece(NamedTuple):
    """A piece, and how far along its row it starts."""

    x: float
    sized: SizedPiece


@dataclass(frozen=True, eq=False)
class Row:
    """The pieces of one written line of a paragraph, measured from `indent`.

    It lies between `start` and `end`, which are a cell's walls in a table. These and `indent` are measured from the
    margin. `align` runs from 0 for left to 1 for right.
    """

    pieces: list[PlacedPiece]
    indent: float
    align: float
    start: float = 0.0
    end: float = np.inf

    @cached_property
    def right(self) -> float:
        """How far the ink reaches from the margin."""
        return self.indent + max(x + sized.right for x, sized in self.pieces)

    @cached_property
    def points(self) -> Array:
        """All the points of its ink, measured from `indent` and the baseline."""
        points = np.concatenate([sized.ink.points for _, sized in self.pieces])
        points[:, 0] += np.repeat([x for x, _ in self.pieces], [len(sized.ink.points) for _, sized in self.pieces])
        return points

    @cached_property
    def in_maths(self) -> Array:
        """For each of its points, whether it belongs to a formula."""
        counts = [len(sized.ink.points) for _, sized in self.pieces]
        return np.repeat([sized.piece.style.maths for _, sized in self.pieces], counts)

    def slack(self, setup: PageSetup) -> float:
        """The width that it leaves unused."""
        return max(min(self.end, setup.right - setup.left) - self.right, 0)


def with_jitter(words: list[WrittenWord], rng: np.random.Generator) -> list[WrittenPiece]:
    draws = rng.standard_normal((len(words), len(Jitter._fields)))
    jitters = map(Jitter._make, np.clip(draws, -_MOST_JITTER, _MOST_JITTER).tolist())
    return list(map(WrittenPiece, words, jitters))


def slant_of(setup: PageSetup) -> float:
    """The writer's slant and the user's together, as a tangent."""
    angle = math.atan(setup.metrics.slant) + math.radians(setup.options.slant)
    return math.tan(min(max(angle, -_MOST_SLANT), _MOST_SLANT))


def sized_piece(piece: Piece, written: WrittenPiece, numbers: range, x_height: float, setup: PageSetup) -> SizedPiece:
    """Scales and shears a piece, which the engine wrote upright and in x-heights."""
    word, jitter = written
    scale = x_height * (1 + _wander(setup.metrics.size_scatter, setup) * jitter.size)
    slant = slant_of(setup) + _wander(setup.metrics.slant_scatter, setup) * jitter.slant
    if any(map(str.isdigit, piece.text)) and len(piece.text) > 1:
        slant -= _STRAIGHTENED * (setup.metrics.slant - _clipped(setup.metrics.slant, *_PLAIN_SLANTS))
    points = _shaped(word, piece.text, jitter, setup) @ np.array([[scale, 0], [-slant * scale, scale]], np.float32)
    points[:, 1] += _BASELINE_SCATTER * setup.looseness * jitter.baseline * x_height
    gap = x_height * gap_before(piece, jitter, setup)
    return SizedPiece(piece, word.ink.at(points), word.width * scale, gap, float(points[:, 0].max()), numbers)


def _shaped(word: WrittenWord, text: str, jitter: Jitter, setup: PageSetup) -> Array:
    """A word's points as it tilts and dwindles. A number or a code keeps its full height to the end."""
    if len(text) < _SHORTEST_SHAPED or word.width <= 0:
        return word.ink.points
    metrics = setup.metrics
    strength = setup.habit_strength
    x, y = word.ink.points.T
    from_middle = (x / word.width).clip(0, 1) - 0.5

    taper = 0 if is_code(text) else strength * _clipped(metrics.taper, *_TAPER_RANGE)
    most = _MOST_LIFT_ON_RULES if setup.is_ruled or setup.is_tidy else _MOST_LIFT
    fall = strength * _clipped((metrics.tilt + metrics.tilt_scatter * jitter.tilt) * word.width, -2 * most, 2 * most)
    stretched = x + taper * word.width * (from_middle**2 - 0.25) / 2
    return np.stack([stretched, y * (1 + taper * from_middle) + fall * from_middle], 1)


def _wander(measured: float, setup: PageSetup) -> float:
    """The deviation to write with, for one that was `measured` in the sample."""
    least, most = _WANDER_RANGE
    return _clipped(measured, least, _TIDY_WANDER if setup.is_tidy else most) * setup.looseness


def _clipped(value: float, least: float, most: float) -> float:
    """NumPy's `clip` takes fifty times as long for one number, and every word needs several."""
    return min(max(value, least), most)


def gap_before(piece: Piece, jitter: Jitter, setup: PageSetup) -> float:
    """In x-heights. The width of a space is log-normal about the writer's own."""
    metrics = setup.metrics
    if not piece.spaces:
        return max(metrics.letter_gap, _LEAST_PIECE_GAP)
    not_lower_case = sum(not char.islower() for char in piece.text[:2])
    least = max(metrics.letter_gap, _LEAST_LETTER_GAP) + _LEAST_SPACE * (1 + _EXTRA_SPACE * not_lower_case)
    drawn = metrics.word_gap * math.exp(metrics.word_scatter * setup.looseness * jitter.space)
    space = max(drawn, least) * setup.options.word_spacing
    return piece.spaces * space
