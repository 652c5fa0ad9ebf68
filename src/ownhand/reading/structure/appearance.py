"""What the ink of a row shows that its text does not: a bullet or box before it, a line under it, or print.

Each row is looked at in a level window, which is cut from a photo or drawn from pen strokes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.raster import rasterise
from ownhand.reading.ctc import BULLET
from ownhand.reading.lines import PhotoLine
from ownhand.reading.structure.words import Lines, Phrase, Word, course_of
from ownhand.vision.strips import LinePath, strip_of

_HEIGHT = 40  # pixels of the window for a line height
_BESIDE = 3.2  # that the window shows before and after the words
_REACH = 1.0  # above and below their middle
_LONGEST = 16  # of a row that is looked at; its start tells enough
_INKED = 0.45  # of the darkness of the words' own ink; rules are mostly paler
_PEN_WIDTH = 2  # pixels

# Bullets and boxes
_MARKED = 0.33  # of the darkness of the words' ink; a quick dash is pale
_DARK_MARK = 0.55  # that its darkest part reaches, as a speck's does not
_LEVEL = (0.33, 0.55)  # between the middles of a row and of a small mark, or of a tall one
_LEAST_SPACE = 0.14  # after a mark
_WORD_SPACE = 0.3  # of a box's width, or of a line height after a ring, which is more than lies between two letters
_FURTHEST_MARK = 1.8  # from its row
_LEAST_RULE = 1.6  # the length of a level line that is no dash
_CLEAN = 0.12  # the darkness of three quarters of the paper around a mark; a binding or a stain is darker
_DOT_SIZES = (0.09, 0.36)  # a smaller one is a speck, and a larger one a punched hole
_DASH_LENGTHS = (0.24, 1.2)
_DASH_THICKNESS = 0.28
_ROUND = 1.9  # the most that a ring's or a box's longer side is over its shorter
_RING_SIZES = (0.12, 0.55)
_BOX_SIZES = (0.36, 1.7)
_TALLEST_DOT = 1.5  # of its width; a taller one may be an i
_SOLID = 0.85  # of its convex hull that a dot fills
_SQUARE = 0.83  # of its bounding rectangle that a box fills. A circle fills 0.785
_INSIDE = 0.3  # of a box's side, from its outline to where a tick is looked for
_TICK = 0.06  # of the inside of a box that a tick covers

# Underlines
_UNDER = (0.16, 0.85)  # below the middle
_BROKEN = 20  # the percentage of the words' length that an underline may miss
_WAVER = 4  # pixels by which a drawn line may stray from a straight one
_DROPS = np.linspace(-0.3, 0.3, 13)  # from one end of the words to the other

# Print
_FEWEST_LETTERS = 6
_SAMPLE = 7  # of the start of a row, since a form's label is followed by its answer
_MARKER_ROOM = 32  # pixels that are passed over, since a drawn box has parallel sides too
_STEM_ANGLES = np.linspace(-0.125, 0.125, 11)  # radians from upright; perspective leans type by no more
_PARALLEL = 5  # steps between those angles
_STEEP = 1.1  # radians from upright, within which an edge counts
_PRINT = 0.33  # the least share of the steep edges that are upright and parallel
_PRINT_OVER_HAND = 1.7  # and how many times that of the page's handwriting it must be, since some hands are neat
_HAND = 25  # the percentile of the lines that stands for the handwriting, since most of a form may be print


class Shape(Enum):
    DASH = auto()
    DOT = auto()
    RING = auto()
    BOX = auto()
    TICKED_BOX = auto()


_BOXES = (Shape.BOX, Shape.TICKED_BOX)


class Drawn(NamedTuple):
    """A mark from `left` to `right` on the level page. The recogniser may have read it as the row's first word."""

    shape: Shape
    left: float
    right: float
    is_first_word: bool


class _Window(NamedTuple):
    """Darkness as a share of the ink's, and the columns at which the words start and end."""

    darkness: Array
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Appearance:
    """Of the `rows` that are made of a page's `lines`. `ink` is the whole page, if it is of pen strokes."""

    lines: Lines
    rows: list[Phrase]
    ink: Ink | None

    def has_bullet(self, row: Phrase) -> bool:
        """Whether the recogniser saw a bullet just before the row."""
        first = row.words[0]
        line, words = self.lines[first.line]
        bullets = [mark.frame * line.ctc.pitch for mark in line.ctc.marks if mark.kind == BULLET]
        before = words[first.index - 1].end if first.index else -np.inf
        return any(before < bullet < words[first.index].end for bullet in bullets)

    def mark_before(self, row: Phrase) -> Drawn | None:
        first = row.words[0]
        darkness, start, _ = self._window(row.words[0], _last_within(row, _SAMPLE))
        darkness = darkness - _rules_in(darkness)
        count, marks, boxes, centres = cv2.connectedComponentsWithStats((darkness > _MARKED).astype(np.uint8))
        left, _, width, height, area = boxes.T
        is_level = np.abs(centres[:, 1] - _REACH * _HEIGHT) < np.clip(height / 2, *_HEIGHT * np.array(_LEVEL))
        is_near = left + width > start - _FURTHEST_MARK * _HEIGHT
        is_dark = np.bincount(marks[darkness > _DARK_MARK], minlength=count) > 0
        is_of_size = (area > (_DOT_SIZES[0] * _HEIGHT) ** 2 / 2) & (height < _BOX_SIZES[1] * _HEIGHT)
        is_seen = is_level & is_near & is_dark & is_of_size & (left > 0)
        seen = sorted((mark for mark in range(1, count) if is_seen[mark]), key=lambda mark: left[mark])
        if len(seen) < 2:
            return None
        mark, end = (marks == seen[0]).astype(np.uint8), left[seen[0]] + width[seen[0]]
        following = min((left[other] for other in seen if left[other] >= end), default=0)
        middle_of_word = start + _HEIGHT * (first.right - first.left) / first.height / 2
        is_first_word = len(first.text) <= 2 and bool(end > start and following > middle_of_word)
        shape = _shape_of(mark, marks > 0)
        is_box = shape in _BOXES
        after = [other for other in seen if left[other] >= end][:1]
        if is_box and any(_shape_of((marks == other).astype(np.uint8), marks > 0) in _BOXES for other in after):
            return None  # a form with a box for each letter
        # A word's span may take in a mark that was not read, but there a box or a ring may also be its first letter.
        may_be_letter = not is_first_word and end > start and shape in (Shape.BOX, Shape.RING)
        if may_be_letter and following - end < _WORD_SPACE * max(width[seen[0]], _HEIGHT * (shape is Shape.RING)):
            return None
        if not is_box and (left[seen[1]] - end < _LEAST_SPACE * _HEIGHT or _darkness_around(mark, darkness) > _CLEAN):
            return None
        span = first.left + (np.array([left[seen[0]], end]) - start) / _HEIGHT * first.height
        return shape and Drawn(shape, span[0], span[1], is_first_word)

    def is_underlined(self, row: Phrase) -> bool:
        """Whether a line runs under the words that is darker there than on both sides, as a rule is not."""
        darkness, start, end = self._window(row.words[0], _last_within(row, _LONGEST))
        darkness = cv2.dilate(darkness, np.ones((_WAVER, 1)))
        x = np.arange(darkness.shape[1])
        levels = np.arange(*(_HEIGHT * (_REACH + np.array(_UNDER))))
        drops = _HEIGHT * np.outer(_DROPS, (x - (start + end) / 2) / max(end - start, _HEIGHT))
        along = darkness[(levels[:, None, None] + drops).astype(int).clip(0, len(darkness) - 1), x]
        under = np.percentile(along[..., start:end], _BROKEN, axis=2)
        beside = np.maximum(np.median(along[..., :start], axis=2), np.median(along[..., end:], axis=2))
        return bool((under - cv2.dilate(beside, np.ones((2 * _WAVER + 1, 3)))).max() > _INKED)

    def is_printed(self, row: Phrase) -> bool:
        """Whether it starts with type, on a page that also has handwriting."""
        share = self._parallel_share(row)
        return share > _PRINT and share > self._least_share_of_print

    @cached_property
    def _least_share_of_print(self) -> float:
        """A form has several lines of print, while a single neat line may be a title that was written with care."""
        shares = np.array([share for row in self.rows if (share := self._parallel_share(row))])
        least = max(_PRINT, _PRINT_OVER_HAND * float(np.percentile(shares, _HAND))) if len(shares) else np.inf
        return least if (shares > least).sum() > 1 else np.inf

    def _parallel_share(self, row: Phrase) -> float:
        """Of the steep edges at the start of `row`, by the structure tensor. Type's stems are all upright."""
        if self.ink is not None or sum(map(str.isalpha, row.text)) < _FEWEST_LETTERS:
            return 0.0
        darkness, start, end = self._window(row.words[0], _last_within(row, _SAMPLE))
        words = np.minimum(
            darkness[len(darkness) // 4 : -len(darkness) // 4, start + _MARKER_ROOM : end + _MARKER_ROOM], 1
        )
        dx, dy = cv2.Sobel(words, -1, 1, 0), cv2.Sobel(words, -1, 0, 1)
        xx, yy, xy = (cv2.GaussianBlur(product, (0, 0), 1.2) for product in (dx * dx, dy * dy, dx * dy))
        angles, strengths = np.arctan2(2 * xy, xx - yy) / 2, np.hypot(2 * xy, xx - yy)
        at_angle = np.convolve(np.histogram(angles, _STEM_ANGLES, weights=strengths)[0], np.ones(_PARALLEL))
        return float(at_angle.max() / max(strengths[np.abs(angles) < _STEEP].sum(), 1e-9))

    @cached_property
    def _window(self) -> Callable[[Word, Word], _Window]:
        return cache(self._cut)

    def _cut(self, first: Word, last: Word) -> _Window:
        """The window that runs from the start of one word to the end of another."""
        line, _ = self.lines[first.line]
        course = course_of(line)
        height = course.height
        start, end = _middle_at(first, course, np.min), _middle_at(last, course_of(self.lines[last.line][0]), np.max)
        length = max(float(np.hypot(*(end - start))), 1e-9)
        way = (end - start) / length if length > height else _unit(course.middle[-1] - course.middle[0])
        ends = np.array([start - _BESIDE * height * way, start + (length + _BESIDE * height) * way])
        rows = round(2 * _REACH * _HEIGHT)
        if isinstance(line, PhotoLine):
            path = LinePath(ends / line.scale, height / line.scale)
            darkness = strip_of(line.darkness, path, 2 * _REACH * path.height, rows)
        else:
            assert self.ink is not None
            reach = (_BESIDE + _REACH) * height
            boxes = self.ink.boxes
            is_near = ((boxes[:, :2] < ends.max(0) + reach) & (boxes[:, 2:] > ends.min(0) - reach)).all(1)
            near = self.ink.only_strokes(np.flatnonzero(is_near))
            points = (near.points - ends[0]) @ np.array([way, [-way[1], way[0]]]).T * _HEIGHT / height
            columns = round(_HEIGHT * (length / height + 2 * _BESIDE))
            darkness = rasterise(near.at(points + np.array([0, rows / 2])), rows, columns, _PEN_WIDTH) / np.float32(255)
        margin = round(_BESIDE * _HEIGHT)
        words = slice(margin, max(darkness.shape[1] - margin, margin + 1))
        full_ink = max(float(np.percentile(darkness[rows // 4 : -rows // 4, words], 98)), 0.05)
        return _Window(darkness / full_ink, words.start, words.stop)


def _middle_at(word: Word, course: LinePath, end: Callable[[Array], float]) -> Array:
    """The point on the middle of a word's line at one `end` of the word."""
    way = _unit(course.middle[-1] - course.middle[0])
    return np.array([np.interp(end(word.outline @ way), course.middle @ way, values) for values in course.middle.T])


def _unit(vector: Array) -> Array:
    return vector / max(float(np.hypot(*vector)), 1e-9)


def _last_within(row: Phrase, length: float) -> Word:
    """The last word that ends within `length` of the row's start, or else the first."""
    return [row.words[0], *(word for word in row.words if word.right - row.left < length)][-1]


def _rules_in(darkness: Array) -> Array:
    """The part of a window's darkness that is in long, level lines."""
    thickened = cv2.dilate(darkness, np.ones((3, 1)))
    rules = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, round(_LEAST_RULE * _HEIGHT) | 1)))
    return np.minimum(rules, darkness)


def _darkness_around(mark: Array, darkness: Array) -> float:
    near, far = (cv2.dilate(mark, np.ones((side, side))) for side in (7, _HEIGHT // 2))
    return float(np.percentile(darkness[far > near], 75))


def _shape_of(mark: Array, inked: Array) -> Shape | None:
    """Of the mask of one connected `mark`, among all that is `inked`."""
    points = cv2.findNonZero(mark)
    _, _, width, height = (value / _HEIGHT for value in cv2.boundingRect(points))
    size = max(width, height)
    if _DASH_LENGTHS[0] < width < _DASH_LENGTHS[1] and height < min(width / _ROUND, _DASH_THICKNESS):
        return Shape.DASH
    hull = cv2.fillConvexPoly(np.zeros_like(mark), cv2.convexHull(points), 1)
    if mark.sum() > _SOLID * hull.sum():
        return Shape.DOT if _DOT_SIZES[0] < size < _DOT_SIZES[1] and height < _TALLEST_DOT * width else None
    if size > _ROUND * min(width, height):
        return None

    # Filled in and then opened, a box loses the tail of its tick.
    closed = cv2.morphologyEx(mark, cv2.MORPH_CLOSE, np.ones((3, 3)))
    filled = cv2.fillPoly(np.zeros_like(mark), cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], 1)
    body = cv2.morphologyEx(filled, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    if body.any() and _BOX_SIZES[0] < size < _BOX_SIZES[1]:
        sides = np.array(cv2.minAreaRect(cv2.findNonZero(body))[1]) + 1
        is_square = body.sum() > _SQUARE * sides.prod() and sides.max() < _ROUND * sides.min()
        if is_square and sides.min() > _BOX_SIZES[0] * _HEIGHT:
            inside = cv2.distanceTransform(body, cv2.DIST_L2, 3) > _INSIDE * sides.min()
            return Shape.TICKED_BOX if inked[inside].sum() > _TICK * inside.sum() else Shape.BOX
    is_ring = filled.sum() > _SOLID * hull.sum() and _RING_SIZES[0] < size < _RING_SIZES[1]
    return Shape.RING if is_ring else None
