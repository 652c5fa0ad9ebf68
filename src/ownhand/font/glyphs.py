"""The glyphs of a hand, as centre lines in x-heights.

A font cannot bend letters to meet, so every join is made at one of two fixed heights: a letter has a glyph for
each height that it may be entered at, and for being left or not.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.joins import kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis.advances import CLIMB, SNUG
from ownhand.engines.spline.synthesis.sampling import sample_shapes, trim_loose_ends
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import lean
from ownhand.scripts import LATIN

ALTERNATES = 3
_NEATNESS = 0.6
_LOOSE_END = 2.0  # the cost of a stroke that led to a neighbour, in a glyph that has none
_REUSED = 1.5  # and of making another alternate from the same form
_STEP_SIGMA = 0.25  # x-heights between a form's tip and the height that it must meet at
_SLOPES = (0, 0.6, 0.15)  # radians at which a low and a high join climb where the glyphs meet


@dataclass(frozen=True, eq=False)
class Glyph:
    """`entry` and `exit` are 0 where the pen lifts, 1 for a low join and 2 for a high one.

    `form` is upright with its origin at x = 0, and `ink` is the same at the hand's slant.
    """

    char: str
    alternate: int
    entry: int
    exit: int
    form: Form
    advance: float
    ink: Ink

    @property
    def name(self) -> str:
        return name_of(self.char, self.alternate, self.entry, self.exit)


def name_of(char: str, alternate: int = 0, entry: int = 0, exit: int = 0) -> str:
    return f"uni{ord(char):04X}" + f".a{alternate}_{entry}{exit}" * bool(alternate or entry or exit)


@dataclass(frozen=True)
class Joining:
    """For each letter, the `followers` that it joins on to and the `level` that it leaves at; and each level's y."""

    followers: dict[str, str]
    level: dict[str, int]
    heights: tuple[float, float, float]

    def entries(self, char: str) -> list[int]:
        return [
            0,
            *sorted({self.level[first] for first, own in self.followers.items() if LATIN.base_of(char) in set(own)}),
        ]

    def exits(self, char: str) -> list[int]:
        base = LATIN.base_of(char) or char
        return [0, self.level[base]] if self.followers.get(base) else [0]


def joining_of(model: SplineModel) -> Joining:
    """A pair is joined if the writer joins it more often than not."""
    tails = {}
    for char in LATIN.small_letters:
        if forms := [form for form in model.forms_of(char) if form.tail]:
            weights = [np.exp(-form.cost) * form.tail**2 for form in forms]
            tails[char] = float(np.average([form.controls.points[form.tip, 1] for form in forms], weights=weights))
    heads = [char for char in LATIN.small_letters if any(form.head for form in model.forms_of(char))]
    followers = {a: "".join(b for b in heads if model.joins.odds[kind_of(a), kind_of(b)] > 0.5) for a in tails}
    low = float(np.median([y for char, y in tails.items() if char not in LATIN.high_exits] or [-0.3]))
    level = {char: 1 + (y < low - 0.25) for char, y in tails.items()}
    high = float(np.median([y for char, y in tails.items() if level[char] == 2] or [-0.8]))
    return Joining(followers, level, (0, low, high))


def glyphs_of(model: SplineModel, characters: str, joining: Joining) -> list[Glyph]:
    """Every glyph, with each character's plain one first."""
    wanted = [
        (form, alternate, entry, exit)
        for char in characters
        for entry, exit in product(
            *((joining.entries(char), joining.exits(char)) if joins(model, char) else ([0], [0]))
        )
        for alternate, form in enumerate(_best(model.forms_of(char), entry, exit, joining)[: alternates_of(char)])
    ]
    forms = [form for form, *_ in wanted]
    entries, exits = np.array([ends for _, _, *ends in wanted]).T
    shapes = sample_shapes(forms, np.random.default_rng(0), _NEATNESS)
    shapes = trim_loose_ends(shapes, forms, entries == 0, exits == 0)
    parts = np.split(shapes.points, shapes.heads[1:])
    return [
        _glyph(form.at(part), alternate, entry, exit, joining, model)
        for part, (form, alternate, entry, exit) in zip(parts, wanted)
    ]


def alternates_of(char: str) -> int:
    """Vietnamese letters, rare capitals and rare signs have one glyph each, which keeps a font near 500 kB at most."""
    is_frequent = char <= "ÿ" or (char <= "ț" and char.islower()) or char in "‘’“”–—"
    return ALTERNATES if is_frequent else 1


def joins(model: SplineModel, char: str) -> bool:
    """Whether `char` has joining glyphs: the small letters of Western European languages do."""
    return char <= "ÿ" and char.islower() and LATIN.base_of(char) is not None and bool(model.forms_of(char))


def _best(forms: list[Form], entry: int, exit: int, joining: Joining) -> list[Form]:
    usual = np.percentile([form.sides[1] for form in forms], 25)

    def cost(form: Form) -> float:
        total = form.cost + 5 * max(form.sides[1] - usual - 0.3, 0)  # a flourish would come inside words too
        for level, end, at in ((entry, form.head, 0), (exit, form.tail, form.tip)):
            if level:
                dx, dy = np.diff(form.controls.points[max(at - 1, 0) :][:2], axis=0).sum(0)
                total += (100, 0.8, 0)[end] + (np.arctan2(-dy, dx) - _SLOPES[level]) ** 2
                total += ((form.controls.points[at, 1] - joining.heights[level]) / _STEP_SIGMA) ** 2 / 2
            else:
                total += _LOOSE_END * (end == End.JOINED) * (1.5 if at == 0 else 1)
        return total

    costs, chosen = np.array([cost(form) for form in forms]), []
    for _ in range(ALTERNATES):
        chosen.append(forms[best := int(costs.argmin())])
        costs[best] += _REUSED
    return chosen


def _bent(points: Array, flexibility: Array, tip: int, side: int, height: float, slope: float) -> Array:
    """The head (`side` -1) or tail (1) that ends at point `tip`, bent to reach `height` at `slope`."""
    rise, index = height - points[tip, 1], np.arange(len(flexibility))
    body = np.flatnonzero((flexibility == 0) & (side * (tip - index) > 0))
    reach = np.abs(body - tip).min() if len(body) else max(len(flexibility) // 2, 1)
    unit = np.where((side * (tip - index) >= 0) & (np.abs(tip - index) < reach), flexibility, 0)
    unit[tip] = 1
    points = points + np.outer(unit, [side * (CLIMB * abs(rise) - SNUG), rise])
    if reach > 1:
        span = min(float(np.hypot(*(points[tip] - points[tip - side]))), 0.2)
        points[tip - side] = points[tip] - side * span * np.array([np.cos(slope), -np.sin(slope)])
    return points


def _glyph(form: Form, alternate: int, entry: int, exit: int, joining: Joining, model: SplineModel) -> Glyph:
    points = form.controls.points
    if entry:
        points = _bent(points, form.flexibility, 0, -1, joining.heights[entry], _SLOPES[entry])
    if exit:
        points = _bent(points, form.flexibility, form.tip, 1, joining.heights[exit], _SLOPES[exit])
    left = points[0, 0] if entry else form.sides[0] - max(form.before, 0)
    right = points[form.tip, 0] if exit else form.sides[1] + max(form.after, 0)
    if right < left + 0.2:  # a tail that ends behind its head is drawn on
        points = points.copy()
        points[form.tip, 0] += bool(exit) * (left + 0.2 - right)
        right = left + 0.2
    form = form.at(points - [left, 0])
    ink = splines.curves(form.controls, 0.06)
    slanted = lean(ink.points, model.metrics.slant) - [model.metrics.slant / 2, 0]  # about the middle of the x-height
    return Glyph(form.char, alternate, entry, exit, form, float(right - left), ink.at(slanted))
