"""The glyphs of a hand, as centre lines in x-heights.

A letter has a glyph for each level that it may be entered at and left at, and each of those has its alternates.
"""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis import costs
from ownhand.engines.spline.synthesis.advances import CLIMB, SNUG
from ownhand.engines.spline.synthesis.costs import Candidates, Tips
from ownhand.engines.spline.synthesis.sampling import sample_shapes, trim_loose_ends
from ownhand.font.joining import SLOPES, Joining, Level
from ownhand.font.line_box import LineBox
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import lean
from ownhand.scripts import LATIN

ALTERNATES = 3
_NEATNESS = 0.6  # on the scale of `write`'s option
_CLOSED_END = 100  # the cost of joining where a form has no stroke for it: a glyph is needed even if none has
_LEAST_LEGIBILITY = 0.6  # of a writer's small letter or digit, since no check reads a font's words back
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
    """Vietnamese letters, rare letters and rare signs have one glyph each, which keeps a font near 600 kB at most."""
    is_european_small = char.islower() and (char <= LATIN.last_european or "α" <= char <= "ω" or "а" <= char <= "я")
    is_frequent = char <= LATIN.last_western or is_european_small or char in LATIN.prose_signs
    return ALTERNATES if is_frequent else 1


def glyphs_of(model: SplineModel, characters: str, joining: Joining, line_box: LineBox, tracking: float) -> list[Glyph]:
    """Every glyph, with each character's plain one first. `tracking` is added to each advance."""
    plans = [plan for char in characters for plan in _plan_glyphs(char, model.forms_of(char), joining)]
    forms = [plan.form for plan in plans]
    lifted_before = np.array([plan.entry == Level.LIFTED for plan in plans])
    lifted_after = np.array([plan.exit == Level.LIFTED for plan in plans])
    shapes = sample_shapes(forms, np.random.default_rng(0), _NEATNESS)
    shapes = trim_loose_ends(shapes, forms, lifted_before, lifted_after)
    return [
        _make_glyph(plan, plan.form.at(points), joining, model.metrics.slant, line_box, tracking)
        for plan, points in zip(plans, np.split(shapes.points, shapes.heads[1:]))
    ]


def _plan_glyphs(char: str, forms: list[Form], joining: Joining) -> list[_Plan]:
    """For each way in and out of `char`, its cheapest forms. One may be used again if the rest cost much more."""
    candidates = Candidates.of(forms)
    if not char.isupper():
        candidates = replace(candidates, costs=costs.plain_costs(candidates, _LEAST_LEGIBILITY))
    plans = []
    for entry, exit in product(joining.entries(char), joining.exits(char)):
        totals = _glyph_costs(candidates, entry, exit, joining)
        for alternate in range(alternates_of(char)):
            best = int(totals.argmin())
            plans.append(_Plan(forms[best], alternate, entry, exit))
            totals[best] += _REUSED
    return plans


def _glyph_costs(forms: Candidates, entry: Level, exit: Level, joining: Joining) -> Array:
    """The engine's cost for each form inside a word, between neighbours that meet it at those levels."""
    previous = _neighbour_at(entry, joining)
    following = _neighbour_at(exit, joining)
    if entry == Level.LIFTED:
        entering = costs.lift_costs(previous, forms.heads)
    else:
        entering = costs.join_costs(previous, forms.heads, _CLOSED_END)
    if exit == Level.LIFTED:
        leaving = costs.lift_costs(forms.tails, following)
    else:
        leaving = costs.join_costs(forms.tails, following, _CLOSED_END)
    # Every long tail counts, even one that led to a neighbour, since a glyph brings its width into every word.
    return forms.costs + costs.width_costs(forms) + entering.ravel() + leaving.ravel()


def _neighbour_at(level: Level, joining: Joining) -> Tips:
    """The tip that any neighbouring glyph offers at `level`."""
    if level == Level.LIFTED:
        return Tips(ends=np.array([End.CLOSED]), heights=np.zeros(1), headings=np.zeros(1))
    heading = -SLOPES[level]  # y runs downward
    return Tips(ends=np.array([End.JOINED]), heights=np.array([joining.heights[level]]), headings=np.array([heading]))


def _make_glyph(plan: _Plan, form: Form, joining: Joining, slant: float, line_box: LineBox, tracking: float) -> Glyph:
    """The glyph of `form`, which is a sample of the plan's form."""
    is_entered = plan.entry != Level.LIFTED
    is_left = plan.exit != Level.LIFTED
    points = form.controls.points.copy()
    if is_entered:
        points = _bend(points, form.flexibility, 0, -1, joining.heights[plan.entry], SLOPES[plan.entry], tracking)
    if is_left:
        points = _bend(points, form.flexibility, form.tip, 1, joining.heights[plan.exit], SLOPES[plan.exit], tracking)

    left = points[0, 0] if is_entered else form.sides[0] - max(form.before, 0) - tracking / 2
    right = points[form.tip, 0] if is_left else form.sides[1] + max(form.after, 0) + tracking / 2
    if right < left + _LEAST_ADVANCE:
        if is_left:  # a tail that ends behind its head is drawn on
            points[form.tip, 0] += left + _LEAST_ADVANCE - right
        right = left + _LEAST_ADVANCE

    form = form.at(points - [left, 0])
    ink = splines.curves(form.controls, _POINT_SPACING)
    slanted = lean(line_box.fitted(ink.points), slant) - [slant / 2, 0]  # about the middle of the x-height
    return Glyph(form.char, plan.alternate, plan.entry, plan.exit, form, float(right - left), ink.at(slanted))


def _bend(
    points: Array, flexibility: Array, tip: int, side: int, height: float, slope: float, tracking: float
) -> Array:
    """The head (`side` -1) or tail (1) that ends at point `tip`, bent to reach `height` at `slope`."""
    inward = side * (tip - np.arange(len(flexibility)))  # each point's steps from the tip, toward the body
    to_body = inward[(flexibility == 0) & (inward > 0)]
    reach = to_body.min() if len(to_body) else max(len(flexibility) // 2, 1)
    shares = np.where((inward >= 0) & (inward < reach), flexibility, 0)
    shares[tip] = 1
    rise = height - points[tip, 1]
    run = side * (CLIMB * abs(rise) - SNUG + tracking / 2)
    points = points + np.outer(shares, [run, rise])
    if reach > 1:
        neighbour = tip - side
        span = min(float(np.hypot(*(points[tip] - points[neighbour]))), _LONGEST_SPAN)
        points[neighbour] = points[tip] - side * span * np.array([np.cos(slope), -np.sin(slope)])
    return points
