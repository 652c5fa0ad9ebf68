"""Finding the forms of a hand's Latin letter that another script can use. Lengths are in x-heights."""

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.penning import controls_along
from ownhand.ink import Array
from ownhand.scripts.block_letters import BLOCK_LETTERS

_MOST_FORMS = 5  # enough for the commonest vowels of a page of Russian
_LOOSEST = 0.55  # the flexibility above which a control point is part of a join, and not of the letter
# The furthest that any ink may lie from the printed shape, or the reverse, as a share of the letter's size. By eye,
# plain letters stay below it, while a loop, a flourish or an open bowl does not.
_FURTHEST = 0.24
# The same for letters that soon become others: a small one by a gap or a lead-in, and a round `E`, which reads as `Є`.
_FURTHEST_IF_FRAGILE = 0.16
_NARROWEST = 0.45  # of its height that a letter's width is taken to be, so that the lean of a stem is not blown up
_MOST_STRETCH = 1.55  # between the aspect ratios of a form and the printed shape


def printed_forms(forms: list[Form], letter: str) -> list[Form]:
    """The best of a Latin letter's `forms` that look printed once their joins are cut off. The writer's come first."""
    shape = controls_along(BLOCK_LETTERS[letter])
    tolerance = _FURTHEST_IF_FRAGILE if letter.islower() or letter == "E" else _FURTHEST
    printed = [form for form in map(_without_joins, forms) if _looks_like(form.ink.points, shape.points, tolerance)]
    writers = [form for form in printed if form.own]
    return sorted(writers or printed, key=lambda form: form.cost)[:_MOST_FORMS]


def _without_joins(form: Form) -> Form:
    index = np.arange(len(form.flexibility))
    is_in_joined_half = np.where(index < form.tip / 2, form.head == End.JOINED, form.tail == End.JOINED)
    keep = ~(is_in_joined_half & (form.flexibility > _LOOSEST))
    points_left = np.bincount(form.controls.stroke_of_point[keep], minlength=len(form.controls))
    return form.only(keep) if points_left.min() > 1 else form


def _looks_like(points: Array, shape: Array, tolerance: float) -> bool:
    """Whether they have much the same aspect ratio, and a small Hausdorff distance when each fills a unit square."""
    points, aspect = _in_unit_square(points)
    shape, shape_aspect = _in_unit_square(shape)
    distances = np.linalg.norm(points[:, None] - shape, axis=2)
    furthest = max(distances.min(0).max(), distances.min(1).max())
    return bool(furthest < tolerance and 1 / _MOST_STRETCH < aspect / shape_aspect < _MOST_STRETCH)


def _in_unit_square(points: Array) -> tuple[Array, float]:
    """`points` centred and scaled, and the width that they had for each unit of height."""
    width, height = np.ptp(points, axis=0) + 1e-6
    width = max(width, _NARROWEST * height)
    centre = (points.min(0) + points.max(0)) / 2
    return (points - centre) / [width, height], float(width / height)
