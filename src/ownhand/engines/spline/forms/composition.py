"""Building a character from a hand's plain forms, as its construction in `scripts/` says. Lengths are in x-heights."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import assert_never

import numpy as np

from ownhand.engines.spline.forms.accents import add_marks, combine, form_from_strokes, remove_dot
from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.penning import pen_forms, side_gap
from ownhand.engines.spline.forms.printing import printed_forms
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.letters.metrics import StyleMetrics
from ownhand.scripts import LATIN, constructions
from ownhand.scripts.block_letters import BLOCK_LETTERS
from ownhand.scripts.constructions import Box, Strokes
from ownhand.scripts.repertoire import CONSTRUCTIONS

FormsOf = Callable[[str], list[Form]]


_MOST_FORMS = 3  # of a sign: enough that it does not repeat itself at once
_JOINED_END = 6  # the cost of a stroke that led to a neighbour, in a part that has none
_DOUBLED_GAP = 0.24  # of paper between a mark and its double, so that they do not blot into one
_USUAL_PEN = 0.16  # across a ballpoint's line, for a hand whose pen is not known
_SMALL = 0.58  # of full size: a small digit is then about as tall as an `x`, and its loops stay open
_SMALL_SIGN = 0.75  # of full size, since a minus must not shrink to a dot
_RAISED_BASELINE = 1.15  # above the baseline, in a hand whose digits are of the usual height
_LOWERED_BASELINE = -0.5  # above the baseline
_NUMERATOR_BASELINE = 0.6  # of a digit's height
_DENOMINATOR_BASELINE = -0.1  # above the baseline
_FRACTION_GAP = 0.36  # between a fraction's slash and the nearest ink of a digit
_BEFORE_FRACTION = 0.25  # so that the numerator stays clear of a whole number
_LEAST_SIDE_GAP = 0.12  # on each side of a form that has been scaled
_LEAST_SIZE = 0.1  # that a form is taken to have when it is scaled, so that a dot is not blown up
_LEAST_CROSSED_SIZE = 0.4  # that a form is taken to have when it is crossed, so that a bare stem gets a whole line
_BAR_OVERHANG = 0.42  # on each side of a stem
_WIDEST_STEM = 0.5  # so that a bar crosses a loop, but not a bowl
_BAR_RISE = 0.02  # from a bar's middle to its right end
_SMALL_CAPITAL_WIDENING = 1.3  # since small letters are wider for their height than capitals are
_BEFORE_CAPITAL = 0.3  # between a Greek capital and its accent
_WIDEST_ENCLOSED = 0.8  # so that a letter stays clear of its frame


def compose(char: str, forms_of: FormsOf, proportions: Proportions, metrics: StyleMetrics) -> list[Form]:
    """The forms of `char`, or none if it cannot be built. `forms_of` gives those of its parts."""
    if char in LATIN.accents:
        return [form_from_strokes(char, LATIN.accents[char].strokes)]
    if char not in CONSTRUCTIONS:
        return []
    forms = _build(char, forms_of, proportions, metrics)
    return [replace(form, char=char) for form in forms]


def _build(char: str, forms_of: FormsOf, proportions: Proportions, metrics: StyleMetrics) -> list[Form]:
    how = CONSTRUCTIONS[char]
    match how:
        # These keep their plain letter's ways in and out.
        case constructions.Same(other):
            return forms_of(other)
        case constructions.Dotless(base):
            return [remove_dot(form) for form in forms_of(base)]
        case constructions.Barred(base, depth):
            return [_add_bar(form, depth) for form in forms_of(base)]
        case constructions.Accented(base, marks):
            return _with_accents(base, marks, forms_of)
        # These are drawn, or made of whole plain characters.
        case constructions.Penned(path, tall):
            return pen_forms(char, path, tall, proportions, metrics.letter_gap)
        case constructions.Printed():
            return _printed(char, how, forms_of, proportions, metrics.letter_gap)
        case constructions.SmallCapital(base):
            return [_as_tall_as_an_x(form, _SMALL_CAPITAL_WIDENING) for form in forms_of(base)]
        case constructions.AccentedBefore(base, mark):
            return [_accent_before(form, accent) for form, accent in zip(forms_of(base), cycle(forms_of(mark)))]
        case constructions.Reshaped(base, widening, box):
            return [_reshape(form, widening, box) for form in _plainest(forms_of(base))]
        case constructions.Raised(base):
            return [_shrink(form, _RAISED_BASELINE * proportions.digit) for form in _plainest(forms_of(base))]
        case constructions.Lowered(base):
            return [_shrink(form, _LOWERED_BASELINE) for form in _plainest(forms_of(base))]
        case constructions.Fraction():
            return [_fraction(how, forms_of, proportions)]
        case constructions.RunTogether(first, second, gap):
            firsts = sorted(forms_of(first), key=lambda form: _cost_with_loose(form, form.tail))[:_MOST_FORMS]
            seconds = sorted(forms_of(second), key=lambda form: _cost_with_loose(form, form.head))[:_MOST_FORMS]
            return [_run_together(left, right, gap) for left, right in zip(firsts, cycle(seconds))]
        case constructions.Doubled(base):
            gap = _DOUBLED_GAP + max(metrics.pen.width if metrics.pen else 0, _USUAL_PEN)
            return [_set_clear_of(form, form, gap) for form in _plainest(forms_of(base))]
        case constructions.Enclosed(base, frame):
            return [_enclose(form, frame) for form in _plainest(forms_of(base))]
        case constructions.Crossed(base, lines):
            return [_cross(form, lines) for form in _plainest(forms_of(base))]
    assert_never(how)


def _with_accents(base: str, marks: str, forms_of: FormsOf) -> list[Form]:
    """Each form of `base` with accents on it. The forms of each accent are used in turn."""
    bodies = forms_of(base)
    if LATIN.loses_its_dot(base, marks):
        bodies = [remove_dot(form) for form in bodies]
    forms = []
    for body, *accents in zip(bodies, *(cycle(forms_of(mark)) for mark in marks)):
        is_own = body.own and all(accent.own for accent in accents)
        forms.append(replace(add_marks(body, *accents), own=is_own))
    return forms


def _printed(
    char: str, how: constructions.Printed, forms_of: FormsOf, proportions: Proportions, letter_gap: float
) -> list[Form]:
    forms = printed_forms(forms_of(how.letter), how.letter)
    forms = forms or pen_forms(how.letter, BLOCK_LETTERS[how.letter], False, proportions, letter_gap)
    if char.isupper():
        height = LATIN.zones["H"].top * proportions.capital
        box = Box(bottom=height, top=0) if how.upside_down else Box(bottom=0, top=height)
        forms = [_reshape(form, 1, box) for form in forms]
    elif how.letter in LATIN.short:
        forms = [_as_tall_as_an_x(form, widening=1) for form in forms]
    gap = side_gap(char, letter_gap)
    return [replace(form, head=End.CLOSED, tail=End.CLOSED, before=gap, after=gap, own=False) for form in forms]


def _as_tall_as_an_x(form: Form, widening: float) -> Form:
    height = max(float(np.ptp(form.ink.points[:, 1])), _LEAST_SIZE)
    return _reshape(form, widening / height, Box(bottom=0, top=1))


def _accent_before(form: Form, accent: Form) -> Form:
    """The capital `form` with `accent` to the left of its top."""
    letter, mark = form.ink.points, accent.ink.points
    top = letter[:, 1].min()
    beside_mark = letter[letter[:, 1] < top + np.ptp(mark[:, 1])]
    across = beside_mark[:, 0].min() - _BEFORE_CAPITAL - mark[:, 0].max()
    return combine(form, accent, (across, top - mark[:, 1].min()))


def _cost_with_loose(form: Form, *ends: int) -> float:
    return form.cost + _JOINED_END * ends.count(End.JOINED)


def _plainest(forms: list[Form]) -> list[Form]:
    """The best form, and those of the next few that have no strokes leading in or out."""
    ranked = sorted(forms, key=lambda form: _cost_with_loose(form, form.head, form.tail))
    return ranked[:1] + [form for form in ranked[1:_MOST_FORMS] if not form.is_joined]


def _reshape(form: Form, widening: float, box: Box | None) -> Form:
    if box is None:
        return _transform(form, (widening, 1.0), drop=0)
    y = form.ink.points[:, 1]
    heightening = (box.top - box.bottom) / max(y.max() - y.min(), _LEAST_SIZE)
    return _transform(form, (widening, heightening), drop=-box.bottom - y.max() * heightening)


def _shrink(form: Form, baseline: float) -> Form:
    """`form` at the size of a superscript, on a baseline that far above the line's."""
    scale = _SMALL if form.char.isalnum() or form.char in "()" else _SMALL_SIGN
    return _transform(form, (scale, scale), drop=-baseline)


def _transform(form: Form, factors: tuple[float, float], drop: float) -> Form:
    """`form` scaled across and down, then moved down by `drop`. It joins nothing."""
    scale = np.array(factors, np.float32)
    return replace(
        form.at(form.controls.points * scale + [0, drop]),
        modes=form.modes * scale,
        pull=form.pull * scale,
        head=End.CLOSED,
        tail=End.CLOSED,
        own=False,
        before=max(form.before, _LEAST_SIDE_GAP),
        after=max(form.after, _LEAST_SIDE_GAP),
    )


def _run_together(first: Form, second: Form, gap: float) -> Form:
    """One form with the head of `first` and the tail of `second`. The ends between them no longer bend."""
    in_head = np.arange(len(first.flexibility)) < first.tip / 2
    in_tail = np.arange(len(second.flexibility)) > second.tip / 2
    return replace(
        combine(first, second, (first.sides[1] + gap - second.sides[0], 0)),
        flexibility=np.concatenate([first.flexibility * in_head, second.flexibility * in_tail]),
        exit=len(first.controls) + second.exit,
        tail=second.tail,
        after=second.after,
        own=False,
    )


def _add_strokes(form: Form, strokes: Strokes) -> Form:
    """`form` with more strokes, which are given in its coordinates."""
    added = form_from_strokes(form.char, strokes)
    shift = np.float64(strokes[0][0][0]) - added.controls.points[0, 0]  # fitting moved their left side to x = 0
    return replace(combine(form, added, (shift, 0)), own=False)


def _cross(form: Form, lines: Strokes) -> Form:
    points = form.ink.points
    size = np.maximum(np.ptp(points, axis=0), _LEAST_CROSSED_SIZE)
    top_left = (points.min(0) + points.max(0) - size) / 2
    return _add_strokes(form, (top_left + np.array(lines) * size).tolist())


def _add_bar(form: Form, depth: float) -> Form:
    """`form` with a short bar across its ink, at the share `depth` of the way from its top to the baseline."""
    x, y = form.ink.points.T
    height = y.min() * (1 - depth)
    distances = np.abs(y - height)
    stem = x[distances <= distances.min() + 0.1]  # the ink within one step of the nearest
    left = max(stem.min(), stem.max() - _WIDEST_STEM) - _BAR_OVERHANG
    right = stem.max() + _BAR_OVERHANG
    return _add_strokes(form, [[(left, height + _BAR_RISE), (right, height - _BAR_RISE)]])


def _set_clear_of(first: Form, second: Form, gap: float) -> Form:
    """`second` to the right of `first`, and as near as leaves `gap` between any of their points."""
    offsets = first.ink.points[:, None] - second.ink.points
    across, down = offsets[..., 0], offsets[..., 1]
    can_touch = np.abs(down) < gap
    if can_touch.any():
        shift = (across[can_touch] + np.sqrt(gap**2 - down[can_touch] ** 2)).max()
    else:
        shift = across.max() + gap
    return replace(combine(first, second, (shift, 0)), head=End.CLOSED, tail=End.CLOSED, own=False)


def _fraction(parts: constructions.Fraction, forms_of: FormsOf, proportions: Proportions) -> Form:
    def small(digit: str, baseline: float) -> Form:
        return _shrink(_plainest(forms_of(digit))[0], baseline)

    digit_height = LATIN.zones["1"].top * proportions.digit
    gap = _FRACTION_GAP * max(proportions.digit, 1)
    slash = form_from_strokes("", parts.slash)
    fraction = small(parts.numerator, _NUMERATOR_BASELINE * digit_height)
    fraction = _set_clear_of(fraction, slash.at(slash.controls.points * proportions.digit), gap)
    for digit in parts.denominator:
        fraction = _set_clear_of(fraction, small(digit, _DENOMINATOR_BASELINE), gap)
    overhang = fraction.sides[0] - float(fraction.ink.points[:, 0].min())
    return replace(fraction, before=_BEFORE_FRACTION + overhang)


def _enclose(form: Form, frame_strokes: Strokes) -> Form:
    """`form`, one x-height tall, in the middle of a frame."""
    frame = form_from_strokes(form.char, frame_strokes)
    width, height = np.maximum(np.ptp(form.ink.points, axis=0), _LEAST_SIZE)
    letter = _transform(form, (min(1 / height, _WIDEST_ENCLOSED / width), 1 / height), drop=0)
    frame_centre, letter_centre = ((part.ink.points.min(0) + part.ink.points.max(0)) / 2 for part in (frame, letter))
    return combine(frame, letter, tuple(frame_centre - letter_centre))
