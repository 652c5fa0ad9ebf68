"""Every character beyond plain ASCII, built from the hand's own plain forms."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle

import numpy as np

from ownhand.engines.spline.forms.accents import MARKS, beside, drawn, loses_its_dot, marked, marks_of, undotted
from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.letters.metrics import MeasuredPen
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

FormsOf = Callable[[str], list[Form]]

# Control points, in x-heights with y downward, of the few shapes that no plain character supplies.
_DRAWN = {
    "ß": [[(0, 0.55), (0.03, -0.5), (0, -1.6), (0.4, -2.1), (0.85, -1.7), (0.6, -1.2), (0.32, -1.1), (0.32, -1.1),
           (0.8, -1.0), (1.08, -0.45), (0.7, 0.08), (0.3, -0.06)]],
    "£": [[(1.1, -1.55), (0.85, -1.95), (0.35, -1.75), (0.42, -0.9), (0.35, -0.3), (0, 0), (0, 0), (0.35, -0.14),
           (0.8, 0.06), (1.2, -0.1)], [(0, -0.88), (0.45, -0.92), (0.85, -0.93)]],
    "þ": [[(0, -2), (0.02, -0.5), (0, 0.9)], [(0.02, -0.75), (0.45, -1.12), (0.95, -0.6), (0.55, 0.08), (0.02, -0.1)]],
    "Þ": [[(0, -1.9), (0.02, -1), (0, 0)], [(0, -1.48), (0.7, -1.55), (1.2, -1.0), (0.7, -0.42), (0, -0.48)]],
    "ð": [[(0.15, -1.95), (0.7, -1.55), (1.0, -0.6), (0.6, 0.1), (-0.05, -0.1), (0.05, -0.9), (0.6, -1.02),
           (0.9, -0.7)], [(0.2, -1.38), (0.55, -1.6), (0.92, -1.78)]],
    "Ŋ": [[(0, -1.9), (0.02, -1), (0, 0)], [(0.02, -1.4), (0.6, -2), (1.25, -1.6), (1.2, -0.3), (1.1, 0.45),
           (0.6, 0.45)]],
    "§": [[(0.8, -1.85), (0.4, -2.05), (0, -1.65), (0.5, -1.25), (1, -0.8), (0.55, -0.42)],
          [(0.35, -1.32), (-0.1, -0.95), (0.4, -0.5), (0.9, -0.1), (0.5, 0.32), (0.05, 0.1)]],
    "⁄": [[(0.8, -1.95), (0.42, -0.9), (0, 0.15)]],
    "‘": [[(0.16, -2), (0, -1.78), (0.06, -1.48)]],
}  # fmt: skip
# The same for shapes about the x-height, which do not grow with the hand's capitals.
_DRAWN_SHORT = {
    "µ": [[(0.08, -1), (0.05, 0), (0, 0.85)], [(0.07, -0.45), (0.2, 0.1), (0.7, -0.05), (0.85, -1), (0.85, -1),
           (0.85, -0.15), (1.1, 0.02)]],
    "ŋ": [[(0, -1), (0.02, -0.5), (0, 0)], [(0.02, -0.6), (0.45, -1.12), (0.88, -0.8), (0.85, 0.3), (0.7, 0.9),
           (0.25, 0.8)]],
    "ĸ": [[(0, -1), (0.02, -0.5), (0, 0)], [(0.7, -1), (0.04, -0.48), (0.04, -0.48), (0.04, -0.48), (0.78, 0)]],
    "×": [[(0, -1.1), (0.4, -0.68), (0.82, -0.25)], [(0.82, -1.12), (0.4, -0.66), (0, -0.25)]],
    "÷": [[(0, -0.68), (0.5, -0.7), (1.05, -0.7)], [(0.5, -1.2), (0.55, -1.24)], [(0.5, -0.16), (0.55, -0.2)]],
    "±": [[(0, -0.98), (0.5, -1), (1, -1)], [(0.5, -1.48), (0.51, -1), (0.5, -0.52)],
          [(0, -0.03), (0.5, -0.05), (1, -0.05)]],
    "‹": [[(0.38, -0.95), (0, -0.53), (0, -0.53), (0, -0.53), (0.38, -0.1)]],
    "›": [[(0, -0.95), (0.38, -0.53), (0.38, -0.53), (0.38, -0.53), (0, -0.1)]],
}  # fmt: skip
# Characters that a pen does not tell apart. docs/text.md lists them.
_SAME = dict(zip("’”‚‐‑−´′″ʹʺμĐ", "'\",---''\"'\"µÐ"))
# A plain character, fitted into a box: its width as a factor, and its bottom and top above the baseline.
_RESHAPED = {
    "–": ("-", 1.6, None),
    "—": ("-", 2.8, None),
    "°": ("o", 0.5, (1.4, 1.9)),
    "·": (".", 1, (0.55, 0.62)),
    "•": ("o", 0.2, (0.45, 0.68)),
    "¿": ("?", -1, (1.15, -0.8)),
    "¡": ("!", -1, (1.15, -0.8)),
}
# Two characters run together, and the gap between them in x-heights.
_PAIRS = {
    "æ": ("a", "e", -0.2),
    "œ": ("o", "e", -0.08),
    "Æ": ("A", "E", -0.28),
    "Œ": ("O", "E", -0.2),
    "ŀ": ("l", "·", 0.25),
    "Ŀ": ("L", "·", -0.3),
    "™": ("ᵀ", "ᴹ", 0.2),
    "№": ("N", "º", 0.25),
    "‴": ('"', "'", 0.3),
    "‥": (".", ".", 0.36),
    "…": ("‥", ".", 0.36),
}
# A mark that is written twice, side by side.
_DOUBLED = {"«": "‹", "»": "›", "„": ",", "“": "‘"}
_DOUBLED_GAP = 0.24  # x-heights of paper between the two, so that they do not blot into one
_USUAL_PEN = 0.16  # x-heights across a ballpoint's line, for a hand whose pen is not known
_CIRCLED = {"©": "C", "®": "R"}
_CIRCLE = [[(0.3, -1.95), (-0.55, -1.9), (-1.08, -0.9), (-0.55, 0.08), (0.55, 0.08), (1.08, -0.9), (0.6, -1.85),
            (0, -1.92)]]  # fmt: skip
# The plain character in each superscript and subscript.
_RAISED = {char: unicodedata.normalize("NFKC", char).replace("−", "-") for char in "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ªºᵃᵈᵉʰⁱˡᵐⁿᵒʳˢᵗˣᴹᵀ"}
_LOWERED = {char: unicodedata.normalize("NFKC", char).replace("−", "-") for char in "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢₙₓ"}
_SMALL = 0.58  # of full size: a small digit is then about as tall as an `x`, and its loops stay open
_RAISED_BASELINE = 1.15  # x-heights above the baseline, in a hand whose digits are of the usual height
_LOWERED_BASELINE = -0.5  # x-heights above the baseline
_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞⅟↉"
_FRACTION_GAP = 0.36  # x-heights between a fraction's slash and the nearest ink of a digit
# A plain character and the lines through it, from (0, 0) at its top left to (1, 1) at its bottom right.
_CROSSED = {
    "ø": ("o", [[(1.05, -0.2), (-0.05, 1.22)]]),
    "Ø": ("O", [[(1.02, -0.1), (-0.02, 1.12)]]),
    "€": ("C", [[(-0.25, 0.42), (0.7, 0.39)], [(-0.25, 0.61), (0.62, 0.59)]]),
    "¢": ("c", [[(0.6, -0.35), (0.48, 1.35)]]),
    "¥": ("Y", [[(0.1, 0.6), (0.95, 0.58)], [(0.1, 0.77), (0.95, 0.76)]]),
    "Ð": ("D", [[(-0.2, 0.52), (0.5, 0.5)]]),
    "ł": ("l", [[(-0.3, 0.62), (1.3, 0.38)]]),
    "Ł": ("L", [[(-0.25, 0.65), (0.55, 0.38)]]),
    "Ħ": ("H", [[(-0.15, 0.24), (1.15, 0.22)]]),
    "Ŧ": ("T", [[(0.2, 0.55), (0.8, 0.53)]]),
}
# A small letter with a bar across its stem, and how far down the letter the bar lies. These still join.
_BARRED = {"đ": ("d", 0.17), "ħ": ("h", 0.17), "ŧ": ("t", 0.68)}
_LATIN = [*range(0xC0, 0x180), *range(0x1CD, 0x1DD), *range(0x1EA0, 0x1EFA)]  # to Extended-A; Pinyin; Vietnamese
ACCENTED = "".join(
    char
    for char in [*map(chr, _LATIN), *"ƠơƯưȘșȚțẀẁẂẃẄẅ"]
    if accents_of(char) and MARKS.keys() >= set(accents_of(char))
)
_TABLES = _DRAWN, _DRAWN_SHORT, _SAME, _RESHAPED, _PAIRS, _DOUBLED, _CIRCLED, _RAISED, _LOWERED, _CROSSED, _BARRED
COMPOSED = "".join(char for table in _TABLES for char in table) + "ı" + _FRACTIONS + ACCENTED


def composed(char: str, forms_of: FormsOf, proportions: Proportions, pen: MeasuredPen | None) -> list[Form]:
    """The forms of `char`, or none if it cannot be built."""
    forms = _letter(char, forms_of) or _sign(char, forms_of, proportions, pen)
    return [replace(form, char=char) for form in forms]


def _letter(char: str, forms_of: FormsOf) -> list[Form]:
    """The forms of a character that keeps its plain one's ways in and out."""
    if char in _SAME:
        return forms_of(_SAME[char])
    if char == "ı":
        return [undotted(form) for form in forms_of("i")]
    if char in _BARRED:
        plain, depth = _BARRED[char]
        return [replace(_barred(form, depth), own=False) for form in forms_of(plain)]
    if char not in ACCENTED:
        return []
    base, marks = unicodedata.normalize("NFD", char)[0], marks_of(char)
    bodies = [undotted(form) if loses_its_dot(base, marks) else form for form in forms_of(base)]
    shapes = zip(*(cycle(forms_of(mark)) for mark in marks))
    return [
        replace(marked(body, *added), own=body.own and all(mark.own for mark in added))
        for body, added in zip(bodies, shapes)
    ]


def _sign(char: str, forms_of: FormsOf, proportions: Proportions, pen: MeasuredPen | None) -> list[Form]:
    """The forms of a character that is drawn, or made of whole plain ones."""
    if char in _DRAWN:
        form = drawn(char, _DRAWN[char])
        return [form.at(form.controls.points * proportions.capital)]
    if char in _DRAWN_SHORT or char in MARKS:
        return [drawn(char, (_DRAWN_SHORT | MARKS)[char])]
    if char in _RESHAPED:
        plain, width, box = _RESHAPED[char]
        return [_reshaped(form, width, box) for form in _plainest(forms_of(plain))]
    if char in _RAISED:
        return [_small(form, _RAISED_BASELINE * proportions.digit) for form in _plainest(forms_of(_RAISED[char]))]
    if char in _LOWERED:
        return [_small(form, _LOWERED_BASELINE) for form in _plainest(forms_of(_LOWERED[char]))]
    if char in _FRACTIONS:
        return [_fraction(char, forms_of, proportions)]
    if char in _PAIRS:
        first, second, gap = _PAIRS[char]
        firsts = sorted(forms_of(first), key=lambda form: form.cost + 6 * (form.tail == End.JOINED))[:3]
        seconds = sorted(forms_of(second), key=lambda form: form.cost + 6 * (form.head == End.JOINED))[:3]
        return [_run_together(a, b, gap) for a, b in zip(firsts, cycle(seconds))]
    if char in _DOUBLED:
        gap = _DOUBLED_GAP + max(pen.width if pen else 0, _USUAL_PEN)
        return [_clear_of(form, form, gap) for form in _plainest(forms_of(_DOUBLED[char]))]
    if char in _CIRCLED:
        return [_circled(form) for form in _plainest(forms_of(_CIRCLED[char]))]
    if char in _CROSSED:
        plain, lines = _CROSSED[char]
        return [replace(_crossed(form, lines), own=False) for form in _plainest(forms_of(plain))]
    return []


def _plainest(forms: list[Form]) -> list[Form]:
    """The few best forms that have no strokes leading in or out."""
    ranked = sorted(forms, key=lambda form: form.cost + 6 * ((form.head == End.JOINED) + (form.tail == End.JOINED)))
    return [form for form in ranked[:3] if form is ranked[0] or End.JOINED not in (form.head, form.tail)]


def _reshaped(form: Form, width: float, box: tuple[float, float] | None) -> Form:
    low, high = form.ink.points[:, 1].min(), form.ink.points[:, 1].max()
    tall = (box[1] - box[0]) / max(high - low, 0.1) if box else 1.0
    return _transformed(form, (width, tall), -box[0] - high * tall if box else 0)


def _small(form: Form, baseline: float) -> Form:
    """`form` at the size of a superscript, on a baseline that many x-heights above the line's."""
    scale = _SMALL if form.char.isalnum() or form.char in "()" else 0.75  # a minus must not shrink to a dot
    return _transformed(form, (scale, scale), -baseline)


def _transformed(form: Form, factors: tuple[float, float], drop: float) -> Form:
    """`form` scaled across and down, then moved down by `drop` x-heights. It joins nothing."""
    scale = np.array(factors, np.float32)
    resized = form.at(form.controls.points * scale + [0, drop])
    return replace(
        resized,
        modes=form.modes * scale,
        pull=form.pull * scale,
        head=End.CLOSED,
        tail=End.CLOSED,
        own=False,
        before=max(form.before, 0.12),
        after=max(form.after, 0.12),
    )


def _run_together(first: Form, second: Form, gap: float) -> Form:
    both = beside(first, second, (first.sides[1] + gap - second.sides[0], 0))
    flexibility = np.r_[
        first.flexibility * (np.arange(len(first.flexibility)) < first.tip / 2),
        second.flexibility * (np.arange(len(second.flexibility)) > second.tip / 2),
    ]
    return replace(
        both,
        flexibility=flexibility,
        exit=len(first.controls) + second.exit,
        tail=second.tail,
        after=second.after,
        own=False,
    )


def _crossed(form: Form, lines: list[list[tuple[float, float]]]) -> Form:
    size = np.maximum(np.ptp(form.ink.points, axis=0), 0.4)
    low = (form.ink.points.min(0) + form.ink.points.max(0) - size) / 2
    points = low + np.array(lines) * size
    bars = drawn(form.char, points.tolist())
    return beside(form, bars, (points[0, 0, 0] - bars.controls.points[0, 0], 0))


def _barred(form: Form, depth: float) -> Form:
    """`form` with a short bar across its ink, at the share `depth` of the way from its top to the baseline."""
    x, y = form.ink.points.T
    height = y.min() * (1 - depth)
    stem = x[np.abs(y - height) <= np.abs(y - height).min() + 0.1]
    left, right = max(stem.min(), stem.max() - 0.5) - 0.42, stem.max() + 0.42  # across a loop too, but not a bowl
    bar = drawn(form.char, [[(left, height + 0.02), (right, height - 0.02)]])
    return beside(form, bar, (left - bar.controls.points[0, 0], 0))


def _clear_of(first: Form, second: Form, gap: float) -> Form:
    """`second` to the right of `first`, and as near as leaves `gap` x-heights between any of their points."""
    offsets = first.ink.points[:, None] - second.ink.points
    across, down = offsets[..., 0], offsets[..., 1]
    level = np.abs(down) < gap
    shift = (across[level] + np.sqrt(gap**2 - down[level] ** 2)).max() if level.any() else across.max() + gap
    return replace(beside(first, second, (shift, 0)), head=End.CLOSED, tail=End.CLOSED, own=False)


def _fraction(char: str, forms_of: FormsOf, proportions: Proportions) -> Form:
    """A raised numerator, a slash, and a small denominator on the baseline."""
    numerator, denominator = unicodedata.normalize("NFKC", char).split("⁄")
    height = LATIN.zones["1"].top * proportions.digit
    top = _small(_plainest(forms_of(numerator))[0], 0.6 * height)
    slash = drawn("⁄", _DRAWN["⁄"])
    gap = _FRACTION_GAP * max(proportions.digit, 1)
    whole = _clear_of(top, slash.at(slash.controls.points * proportions.digit), gap)
    for digit in denominator:
        whole = _clear_of(whole, _small(_plainest(forms_of(digit))[0], -0.1), gap)
    overhang = whole.sides[0] - float(whole.ink.points[:, 0].min())  # the numerator must stay clear of a whole number
    return replace(whole, before=0.25 + overhang)


def _circled(form: Form) -> Form:
    circle = drawn(form.char, _CIRCLE)
    width, height = np.maximum(np.ptp(form.ink.points, axis=0), 0.1)
    letter = _transformed(form, (min(1 / height, 0.8 / width), 1 / height), 0)
    centres = [(part.ink.points.min(0) + part.ink.points.max(0)) / 2 for part in (circle, letter)]
    return beside(circle, letter, tuple(centres[0] - centres[1]))
