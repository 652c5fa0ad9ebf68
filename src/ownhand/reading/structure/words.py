"""Recognised words on a level page, where rows run straight across and margins straight down."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ownhand.ink import Array
from ownhand.ink.rows import Fragment, chains_of, tilt_of, turning, weighted_quantile
from ownhand.reading.decode import Decoded
from ownhand.reading.lines import PhotoLine, RecognisedLine
from ownhand.reading.page import quarter_turns
from ownhand.vision.strips import LinePath

Lines = list[tuple[RecognisedLine, list[Decoded]]]

_CORE_PERCENTILES = (20, 50, 80)  # of the heights of a pen line's points
_CORE_TO_HEIGHT = 2.8  # which gives the height that the detector would find in a picture of it
_LEAST_HEIGHT = 0.7  # of the height of all its ink, for a flat hand with long loops
_STEEP = np.radians(15)  # from the page's other lines; a line that is steeper was written aslant on purpose
_SHOWS_SLOPE = 4  # the least length of a line whose slope tells of the page's
_STIFFNESS = 0.01  # a ridge penalty on the change of slope over the page
_LEANS = np.linspace(-0.16, 0.16, 33)  # of the margins, in x for each y, as perspective makes them
_IN_LINE = 0.25  # the deviation of the starts of lines that share a margin
_LEAN_COST = 12.0  # pairs of aligned starts that a lean of 1 must gain
_NEIGHBOURS = 12  # rows below a line whose starts are compared with its own
_WORD_MARGINS = 0.2  # that a word's span has besides its letters
_SAME_ROW = 0.55  # by which the heights of two parts of a row may differ
_TALLEST = 1.3  # of the lines whose own height widens that
_GAP_COST = 0.15  # against that of such a difference, so that a row takes in its cells one by one
_STACKED = 0.6  # overlap along a row, past which two words lie one above the other


@dataclass(frozen=True, eq=False)
class Word:
    """The word at `index` in the recognised line with the index `line`.

    `outline` is points around it in the page's units. The rest is on the level page, in the page's usual line heights,
    and `across` is one of those to the right, in the page's units.
    """

    text: str
    confidence: float
    line: int
    index: int
    outline: Array
    left: float
    right: float
    y: float
    height: float
    is_aslant: bool
    across: Array

    def moved(self, text: str, left: float, right: float) -> "Word":
        """Another word on the same line, such as a part of this one."""
        x = self.outline @ self.across / (self.across @ self.across)
        new_x = left - self.left + (x - x.min()) * (right - left) / max(np.ptp(x), 1e-9)
        outline = self.outline + np.outer(new_x - (x - x.min()), self.across)
        return replace(self, text=text, outline=outline, left=left, right=right)


@dataclass(frozen=True, eq=False)
class Phrase:
    """Words that follow each other from left to right, at about one height."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def y(self) -> float:
        return sum(word.y for word in self.words) / len(self.words)

    @property
    def height(self) -> float:
        return sum(word.height for word in self.words) / len(self.words)


def course_of(line: RecognisedLine) -> LinePath:
    """A line's middle and height, in its page's units. Those of pen ink do not depend on which loops it has."""
    top, _, bottom = line.guides()
    height = max(float(np.hypot(*(bottom[0] - top[0]))), 1e-9)
    if isinstance(line, PhotoLine):
        return LinePath((top + bottom) / 2, height)
    down = (bottom[0] - top[0]) / height
    core_top, middle, core_bottom = np.percentile((line.ink.points - top[0]) @ down, _CORE_PERCENTILES)
    return LinePath(top + middle * down, max(_CORE_TO_HEIGHT * float(core_bottom - core_top), _LEAST_HEIGHT * height))


def placed(lines: Lines) -> list[Phrase]:
    """Each line as one phrase. Those that are written aslant come last, each after any that is above it."""
    courses = [course_of(line) for line, _ in lines]
    heights = np.array([course.height for course in courses])
    middles = [course.middle for course in courses]
    unit = weighted_quantile(heights, [course.length + 1e-9 for course in courses])
    turn = turning(quarter_turns(line for line, _ in lines) * np.pi / 2).round()
    turn = turn @ turning(tilt_of([Fragment(middle @ turn, height) for middle, height in zip(middles, heights)])) / unit
    middles = [middle @ turn for middle in middles]
    is_aslant = [bool(abs(np.arctan2(*(middle[-1] - middle[0])[::-1])) > _STEEP) for middle in middles]
    levelling = _Levelling.of([middle for middle, is_so in zip(middles, is_aslant) if not is_so] or middles)

    across = np.linalg.inv(turn)[0]
    phrases = []
    for index, ((line, decoded), middle) in enumerate(zip(lines, middles)):
        words = []
        for number, word in enumerate(decoded):
            outline = line.outline(word.start, word.end)
            x, y = (outline @ turn).T
            ends = np.array([x.min(), x.max()])
            levels = np.full(2, y.mean()) if is_aslant[index] else np.interp(ends, *middle.T)
            (left, first_y), (right, last_y) = levelling.apply(np.c_[ends, levels]).tolist()
            place = left, right, (first_y + last_y) / 2, heights[index] / unit
            words.append(Word(word.text, word.confidence, index, number, outline, *place, is_aslant[index], across))
        phrases.append(Phrase(tuple(words)))

    aslant = [index for index, is_so in enumerate(is_aslant) if is_so]
    dx, dy = sum((middles[index][-1] - middles[index][0] for index in aslant), np.zeros(2))
    aslant.sort(key=lambda index: middles[index].mean(0) @ [-dy, dx])
    return [phrase for phrase, is_so in zip(phrases, is_aslant) if not is_so] + [phrases[index] for index in aslant]


@dataclass(frozen=True)
class _Levelling:
    """Perspective fans out a photo's lines and leans its margins, and a curled page bows its lines.

    The slope at a point (x, y) from the `centre` is `slopes` times (1, x, y).
    """

    centre: Array
    slopes: Array
    lean: float = 0.0

    @classmethod
    def of(cls, middles: list[Array]) -> "_Levelling":
        centre = np.vstack(middles).mean(0)
        long = [middle - centre for middle in middles if middle[-1, 0] - middle[0, 0] > _SHOWS_SLOPE]
        slopes = np.zeros(3)
        if long:
            steps = np.vstack([np.diff(middle, axis=0) for middle in long])
            places = np.vstack([(middle[1:] + middle[:-1]) / 2 for middle in long])
            terms = np.c_[np.ones(len(places)), places]
            penalty = _STIFFNESS * steps[:, 0].sum() * np.diag([0, 1, 1]) * (places**2).sum(1).mean()
            slopes = np.linalg.lstsq(terms.T * steps[:, 0] @ terms + penalty, terms.T @ steps[:, 1])[0]
        starts = cls(centre, slopes).apply(np.array([middle[0] for middle in middles]))
        return cls(centre, slopes, _lean_of(starts))

    def apply(self, points: Array) -> Array:
        x, y = (points - self.centre).T
        constant, by_x, by_y = self.slopes
        y = y - x * (constant + by_x * x / 2 + by_y * y)
        return np.c_[x - self.lean * y, y]


def _lean_of(starts: Array) -> float:
    """The lean at which the most pairs of the `starts` (n, 2) of nearby lines lie one below the other."""
    starts = starts[np.argsort(starts[:, 1])]
    dx, dy = np.vstack([starts[step:] - starts[:-step] for step in range(1, _NEIGHBOURS + 1)]).T
    aligned = np.exp(-(((dx - _LEANS[:, None] * dy) / _IN_LINE) ** 2) / 2).sum(1)
    return float(_LEANS[(aligned - _LEAN_COST * np.abs(_LEANS)).argmax()])


def words_of(phrases: Iterable[Phrase]) -> list[Word]:
    return [word for phrase in phrases for word in phrase.words]


def character_width(phrases: list[Phrase]) -> float:
    words = words_of(phrases)
    width = sum(max(word.right - word.left - _WORD_MARGINS, _WORD_MARGINS) for word in words)
    return width / sum(len(word.text) for word in words)


def cut(phrase: Phrase, gap: float) -> list[Phrase]:
    """The parts of `phrase` between spaces that are wider than `gap`."""
    spaces = [after.left - before.right for before, after in zip(phrase.words, phrase.words[1:])]
    part_of_word = np.cumsum([0, *(space > gap * phrase.height for space in spaces)]).tolist()
    parts = groupby(zip(part_of_word, phrase.words), key=lambda pair: pair[0])
    return [Phrase(tuple(word for _, word in part)) for _, part in parts]


def in_rows(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases of one column as its rows, from the top. Parts of one recognised line stay together."""
    words_of_line: dict[int, list[Word]] = {}
    for word in sorted(words_of(phrases), key=lambda word: word.left):
        words_of_line.setdefault(word.line, []).append(word)
    lines = [Phrase(tuple(words)) for words in words_of_line.values()]
    starts = np.array([(line.left, line.words[0].y) for line in lines])
    ends = np.array([(line.right, line.words[-1].y) for line in lines])
    heights = np.array([line.height for line in lines])
    links = []
    for index, end in enumerate(ends):
        gaps, misses = (starts - end).T
        misses = np.abs(misses) / np.maximum(heights, heights[index]).clip(max=_TALLEST)
        fits = (gaps > -_STACKED) & (starts[:, 0] > starts[index, 0]) & (misses < _SAME_ROW)
        links += [
            (misses[other] + _GAP_COST * abs(gaps[other]), index, other) for other in np.flatnonzero(fits).tolist()
        ]
    rows = [Phrase(tuple(words_of(lines[index] for index in chain))) for chain in chains_of(len(lines), links)]
    return sorted(rows, key=lambda row: row.y)
