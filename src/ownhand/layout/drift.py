"""A row as a person writes it: a little off the margin, climbing and waving. Lengths are in millimetres.

The amounts below were chosen by trial. Those of the start and the drift are for a looseness of 1.
"""

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Array, Ink
from ownhand.ink.page import Line, Word
from ownhand.layout.page_setup import EDGE, PageSetup
from ownhand.layout.rows import Row
from ownhand.layout.text import Piece

_START_SCATTER = 0.35  # x-heights; the standard deviation of a row's distance from the margin
_DRIFT_GAIN = 1.6  # a factor on the drift that was measured in the sample
_DRIFT_RANGE = (0.05, 0.25)  # x-heights; less looks typeset, and more looks careless
_DRIFT_ON_RULES = 0.35  # the share of the drift that is left when there are rules to follow
_CLIMB_SCATTER = 1.5  # drifts; the standard deviation of a row's rise over _CLIMB_RUN
_MOST_CLIMB = 3  # drifts
_CLIMB_RUN = 70  # x-heights, about one line of A4
_LONGEST_CLIMB = 90  # x-heights, after which a row runs level, so that a long one does not meet the next
_LONG_WAVE = 6.5  # x-heights for each radian
_SHORT_WAVE = 2.7  # x-heights for each radian; no simple fraction of the long wave, so the sum does not repeat
_SHORT_WAVE_SHARE = 0.5  # of the long wave's height
_WAVE_HEIGHT = 0.8  # drifts
_UNDERLINE_DEPTH = 0.52  # x-heights below the baseline
_UNDERLINE_SAG = (-0.5, 0.2)  # x-heights, of which a quarter shows at the middle; most underlines arch upward
_UNDERLINE_TILT = 0.08  # x-heights; the standard deviation of the fall from end to end
_LEAST_UNDERLINE_POINTS = 4  # enough for a curve; each x-height of length adds one


def line_of(row: Row, baseline: float, setup: PageSetup, rng: np.random.Generator) -> Line:
    """The row in its place on the page."""
    scatter = setup.looseness * setup.x_height
    start = _start_of(row, scatter, setup, rng)
    drift = np.clip(_DRIFT_GAIN * setup.metrics.drift, *_DRIFT_RANGE) * scatter
    if setup.is_ruled:
        drift *= _DRIFT_ON_RULES
    rise = np.clip(rng.normal(0, _CLIMB_SCATTER), -_MOST_CLIMB, _MOST_CLIMB) * drift
    slope = rise / (_CLIMB_RUN * setup.x_height)
    phases = rng.uniform(0, 2 * np.pi, 2)

    words = _words_of(row, setup.x_height, rng)
    points = np.concatenate([ink.points for _, ink in words])
    x = points[:, 0]
    y = baseline + slope * _from_middle(x, setup) + _WAVE_HEIGHT * drift * _waves(x, setup.x_height, phases)
    points += np.column_stack([np.full(len(points), start), y])
    points += _shift_onto_paper(points, setup)

    word_ends = np.cumsum([len(ink.points) for _, ink in words])
    placed = []
    for (pieces, ink), word_points in zip(words, np.split(points, word_ends[:-1])):
        text = "".join(piece.text for piece in pieces)
        placed.append(Word(text, ink.at(word_points), pieces=tuple(piece.number for piece in pieces)))
    return Line(" ".join(word.text for word in placed), tuple(placed), baseline)


def _start_of(row: Row, scatter: float, setup: PageSetup, rng: np.random.Generator) -> float:
    """The x at which the row starts. It strays from the margin only as far as it has room."""
    slack = max(setup.right - setup.left - row.right, 0)
    stray = min(abs(rng.normal(0, _START_SCATTER)) * scatter, slack)
    return setup.left + row.indent + row.align * slack + (1 - row.align) * stray


def _from_middle(x: Array, setup: PageSetup) -> Array:
    """How far each x is from the middle of the stretch that climbs, where the row crosses its baseline."""
    longest = _LONGEST_CLIMB * setup.x_height
    return np.minimum(x, longest) - min(setup.right - setup.left, longest) / 2


def _waves(x: Array, x_height: float, phases: Array) -> Array:
    long_wave = np.sin(x / (_LONG_WAVE * x_height) + phases[0])
    short_wave = np.sin(x / (_SHORT_WAVE * x_height) + phases[1])
    return long_wave + _SHORT_WAVE_SHARE * short_wave


def _shift_onto_paper(points: Array, setup: PageSetup) -> Array:
    """The least move in x and y that keeps all `points` clear of the paper's edge."""
    least = EDGE - points.min(0)
    most = np.array([setup.width, setup.height]) - EDGE - points.max(0)
    if (least > most).any():
        raise OptionError("the writing is too large for the paper; use a smaller size or larger paper")
    return np.clip(0, least, most)


def _words_of(row: Row, x_height: float, rng: np.random.Generator) -> list[tuple[list[Piece], Ink]]:
    """The pieces and the ink of each word along the row. An underline belongs to the word where it ends."""
    underlines = _underlines(row, x_height, rng)
    words: list[tuple[list[Piece], list[Ink]]] = []
    for index, (x, sized) in enumerate(row.pieces):
        if sized.piece.spaces or not words:
            words.append(([], []))
        pieces, inks = words[-1]
        pieces.append(sized.piece)
        inks.append(sized.ink.at(sized.ink.points + np.array([x, 0], np.float32)))
        if index in underlines:
            inks[-1] = Ink.chain([inks[-1], underlines[index]])
    return [(pieces, inks[0] if len(inks) == 1 else Ink.chain(inks)) for pieces, inks in words]


def _underlines(row: Row, x_height: float, rng: np.random.Generator) -> dict[int, Ink]:
    """One stroke under each run of underlined pieces, by the index of the run's last piece."""
    underlines = {}
    start = None
    for index, (x, sized) in enumerate(row.pieces):
        if not sized.piece.underlined:
            continue
        if start is None:
            start = x
        goes_on = index + 1 < len(row.pieces) and row.pieces[index + 1].sized.piece.underlined
        if not goes_on:
            underlines[index] = _underline(start, x + sized.width - start, x_height, rng)
            start = None
    return underlines


def _underline(start: float, length: float, x_height: float, rng: np.random.Generator) -> Ink:
    along = np.linspace(0, 1, _LEAST_UNDERLINE_POINTS + int(length / x_height))
    sag = rng.uniform(*_UNDERLINE_SAG)
    tilt = rng.normal(0, _UNDERLINE_TILT)
    depth = x_height * (_UNDERLINE_DEPTH + sag * along * (1 - along) + tilt * (along - 0.5))
    return Ink.of([np.column_stack([start + along * length, depth])])
