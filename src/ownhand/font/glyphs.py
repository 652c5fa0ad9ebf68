"""The glyphs of a hand, as centre lines in x-heights.

A letter has a glyph for each level that it may be entered at and left at, and each of those has its alternates.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis.advances import CLIMB, SNUG
from ownhand.engines.spline.synthesis.sampling import sample_shapes, trim_loose_ends
from ownhand.font.joining import SLOPES, Joining, Level
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import lean
from ownhand.scripts import LATIN

ALTERNATES = 3
_NEATNESS = 0.6  # on the scale of `write`'s option
_LOOSE_END = 2.0  # the cost of a stroke that led to a neighbour, in a glyph that has none
_STEP_SIGMA = 0.25  # x-heights between a form's tip and the height that it must meet at
_REUSED = 1.5  # the cost of making another alternate from the same form
_LEAST_ADVANCE = 0.2  # x-heights
_LONGEST_SPAN = 0.2  # x-heights of a join that are made to follow its slope
_POINT_SPACING = 0.06  # x-heights


@dataclass(frozen=True, eq=False)
class Glyph:
    """`form` is upright with its origin at x = 0, and `ink` is the same at the hand's slant."""

    char: str
    alternate: int
    entry: Level
    exit: Level
    form: Form
    advance: float
    ink: Ink

    @property
    def name(self) -> str:
        return name_of(self.char, self.alternate, self.entry, self.exit)

    @property
    def is_joined(self) -> bool:
        return self.entry != Level.LIFTED or self.exit != Level.LIFTED


class _Plan(NamedTuple):
    """A glyph that is wanted, and the form that it will be made from."""

    form: Form
    alternate: int
    entry: Level
    exit: Level


def name_of(char: str, alternate: int = 0, entry: Level = Level.LIFTED, exit: Level = Level.LIFTED) -> str:
    name = f"uni{ord(char):04X}"
    return f"{name}.a{alternate}_{entry:d}{exit:d}" if alternate or entry or exit else name


def alternates_of(char: str) -> int:
    """Vietnamese letters, rare capitals and rare signs have one glyph each, which keeps a font near 500 kB at most."""
    is_european_small = char <= LATIN.last_european and char.islower()
    is_frequent = char <= LATIN.last_western or is_european_small or char in LATIN.prose_signs
    return ALTERNATES if is_frequent else 1


def glyphs_of(model: SplineModel, characters: str, joining: Joining) -> list[Glyph]:
    """Every glyph, with each character's plain one first."""
    plans = [plan for char in characters for plan in _plan_glyphs(char, model.forms_of(char), joining)]
    forms = [plan.form for plan in plans]
    lifted_before = np.array([plan.entry == Level.LIFTED for plan in plans])
    lifted_after = np.array([plan.exit == Level.LIFTED for plan in plans])
    shapes = sample_shapes(forms, np.random.default_rng(0), _NEATNESS)
    shapes = trim_loose_ends(shapes, forms, lifted_before, lifted_after)
    return [
        _make_glyph(plan, plan.form.at(points), joining, model.metrics.slant)
        for plan, points in zip(plans, np.split(shapes.points, shapes.heads[1:]))
    ]


def _plan_glyphs(char: str, forms: list[Form], joining: Joining) -> list[_Plan]:
    return [
        _Plan(form, alternate, entry, exit)
        for entry, exit in product(joining.entries(char), joining.exits(char))
        for alternate, form in enumerate(_best(forms, entry, exit, joining)[: alternates_of(char)])
    ]


def _best(forms: list[Form], entry: int, exit: int, joining: Joining) -> list[Form]:
    usual = np.percentile([form.sides[1] for form in forms], 25)

    def cost(form: Form) -> float:
        total = form.cost + 5 * max(form.sides[1] - usual - 0.3, 0)  # a flourish would come inside words too
        for level, end, at in ((entry, form.head, 0), (exit, form.tail, form.tip)):
            if level:
                dx, dy = np.diff(form.controls.points[max(at - 1, 0) :][:2], axis=0).sum(0)
                total += (100, 0.8, 0)[end] + (np.arctan2(-dy, dx) - SLOPES[Level(level)]) ** 2
                total += ((form.controls.points[at, 1] - joining.heights[Level(level)]) / _STEP_SIGMA) ** 2 / 2
            else:
                total += _LOOSE_END * (end == End.JOINED) * (1.5 if at == 0 else 1)
        return total

    costs, chosen = np.array([cost(form) for form in forms]), []
    for _ in range(ALTERNATES):
        chosen.append(forms[best := int(costs.argmin())])
        costs[best] += _REUSED
    return chosen


def _make_glyph(plan: _Plan, form: Form, joining: Joining, slant: float) -> Glyph:
    """The glyph of `form`, which is a sample of the plan's form."""
    is_entered = plan.entry != Level.LIFTED
    is_left = plan.exit != Level.LIFTED
    points = form.controls.points.copy()
    if is_entered:
        points = _bend(points, form.flexibility, 0, -1, joining.heights[plan.entry], SLOPES[plan.entry])
    if is_left:
        points = _bend(points, form.flexibility, form.tip, 1, joining.heights[plan.exit], SLOPES[plan.exit])

    left = points[0, 0] if is_entered else form.sides[0] - max(form.before, 0)
    right = points[form.tip, 0] if is_left else form.sides[1] + max(form.after, 0)
    if right < left + _LEAST_ADVANCE:
        if is_left:  # a tail that ends behind its head is drawn on
            points[form.tip, 0] += left + _LEAST_ADVANCE - right
        right = left + _LEAST_ADVANCE

    form = form.at(points - [left, 0])
    ink = splines.curves(form.controls, _POINT_SPACING)
    slanted = lean(ink.points, slant) - [slant / 2, 0]  # about the middle of the x-height
    return Glyph(form.char, plan.alternate, plan.entry, plan.exit, form, float(right - left), ink.at(slanted))


def _bend(points: Array, flexibility: Array, tip: int, side: int, height: float, slope: float) -> Array:
    """The head (`side` -1) or tail (1) that ends at point `tip`, bent to reach `height` at `slope`."""
    inward = side * (tip - np.arange(len(flexibility)))  # each point's steps from the tip, toward the body
    to_body = inward[(flexibility == 0) & (inward > 0)]
    reach = to_body.min() if len(to_body) else max(len(flexibility) // 2, 1)
    shares = np.where((inward >= 0) & (inward < reach), flexibility, 0)
    shares[tip] = 1
    rise = height - points[tip, 1]
    run = side * (CLIMB * abs(rise) - SNUG)
    points = points + np.outer(shares, [run, rise])
    if reach > 1:
        neighbour = tip - side
        span = min(float(np.hypot(*(points[tip] - points[neighbour]))), _LONGEST_SPAN)
        points[neighbour] = points[tip] - side * span * np.array([np.cos(slope), -np.sin(slope)])
    return points
