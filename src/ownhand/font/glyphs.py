"""The glyphs of a hand, as centre lines in x-heights.

A letter has a glyph for each level that it may be entered at and left at, and each of those has its alternates.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.composition import compose
from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis import costs
from ownhand.engines.spline.synthesis.advances import CLIMB, SNUG
from ownhand.engines.spline.synthesis.costs import Candidates, Tips
from ownhand.engines.spline.synthesis.sampling import sample_shapes, trim_loose_ends
from ownhand.font.joining import SLOPES, Joining, Level
from ownhand.font.line_box import LineBox
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import lean, unchained
from ownhand.letters.extraction import sides_of
from ownhand.scripts import LATIN
from ownhand.scripts.constructions import Accented
from ownhand.scripts.repertoire import CONSTRUCTIONS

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
    plans = _plan_glyphs(model, characters, joining)
    forms = [plan.form for plan in plans]
    lifted_before = np.array([plan.entry == Level.LIFTED for plan in plans])
    lifted_after = np.array([plan.exit == Level.LIFTED for plan in plans])
    shapes = sample_shapes(forms, np.random.default_rng(0), _NEATNESS)
    shapes = trim_loose_ends(shapes, forms, lifted_before, lifted_after)
    samples = [form.at(points) for form, points in zip(forms, np.split(shapes.points, shapes.heads[1:]))]
    placed = [
        _placed(plan, sample, sides_of(ink.points), joining, tracking)
        for plan, sample, ink in zip(plans, samples, _curves_of(samples))
    ]
    glyphs = []
    slant = model.metrics.slant
    for plan, (form, advance), ink in zip(plans, placed, _curves_of([form for form, _ in placed])):
        slanted = lean(line_box.fitted(ink.points), slant) - [slant / 2, 0]  # about the middle of the x-height
        glyphs.append(Glyph(form.char, plan.alternate, plan.entry, plan.exit, form, advance, ink.at(slanted)))
    return glyphs


def _curves_of(forms: list[Form]) -> list[Ink]:
    controls = [Ink(form.controls.points, form.controls.ends) for form in forms]
    return unchained(splines.curves(Ink.chain(controls), _POINT_SPACING), [*map(len, controls)])


def _plan_glyphs(model: SplineModel, characters: str, joining: Joining) -> list[_Plan]:
    """For each way in and out of each character, its cheapest forms.

    An accented letter is chosen as its plain one is, so accents are put only on the forms that are chosen.
    """

    @cache
    def candidates_of(char: str) -> Candidates:
        candidates = Candidates.of(model.forms_of(char))
        if char.isupper():
            return candidates
        return replace(candidates, costs=costs.plain_costs(candidates, _LEAST_LEGIBILITY))

    @cache
    def alternates(char: str, entry: Level, exit: Level) -> list[Form]:
        """One may be used again if the rest cost much more."""
        totals = _glyph_costs(candidates_of(char), entry, exit, joining)
        forms = []
        for _ in range(ALTERNATES):
            best = int(totals.argmin())
            forms.append(model.forms_of(char)[best])
            totals[best] += _REUSED
        return forms

    plans = []
    with_own_forms = {form.char for form in model.forms}
    for char in characters:
        how = CONSTRUCTIONS.get(char)
        base = how.base if isinstance(how, Accented) and char not in with_own_forms else char
        wanted = list(product(joining.entries(char), joining.exits(char), range(alternates_of(char))))
        forms = [alternates(base, entry, exit)[alternate] for entry, exit, alternate in wanted]
        if base != char:
            forms = _accented(char, base, forms, model)
        plans += [_Plan(form, alternate, entry, exit) for form, (entry, exit, alternate) in zip(forms, wanted)]
    return plans


def _accented(char: str, base: str, bodies: list[Form], model: SplineModel) -> list[Form]:
    """Forms of the letter `base`, made into `char`."""
    return compose(
        char, lambda part: bodies if part == base else model.forms_of(part), model.proportions, model.metrics
    )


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


def _placed(
    plan: _Plan, form: Form, sides: tuple[float, float], joining: Joining, tracking: float
) -> tuple[Form, float]:
    """A sample of the plan's form, bent to meet its neighbours and moved to its origin; and its advance."""
    is_entered = plan.entry != Level.LIFTED
    is_left = plan.exit != Level.LIFTED
    points = form.controls.points.copy()
    if is_entered:
        points = _bend(points, form.flexibility, 0, -1, joining.heights[plan.entry], SLOPES[plan.entry], tracking)
    if is_left:
        points = _bend(points, form.flexibility, form.tip, 1, joining.heights[plan.exit], SLOPES[plan.exit], tracking)

    left = points[0, 0] if is_entered else sides[0] - max(form.before, 0) - tracking / 2
    right = points[form.tip, 0] if is_left else sides[1] + max(form.after, 0) + tracking / 2
    if right < left + _LEAST_ADVANCE:
        if is_left:  # a tail that ends behind its head is drawn on
            points[form.tip, 0] += left + _LEAST_ADVANCE - right
        right = left + _LEAST_ADVANCE

    return form.at(points - [left, 0]), float(right - left)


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
