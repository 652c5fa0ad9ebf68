"""Every character beyond plain ASCII, built from the hand's own plain forms."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle

import numpy as np

from ownhand.alphabet import accents_of
from ownhand.hand.accents import ABOVE, BELOW, beside, drawn, marked, undotted
from ownhand.hand.forms import End, Form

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
    "‘": [[(0.16, -2), (0, -1.78), (0.06, -1.48)]],
    "“": [[(0.16, -2), (0, -1.78), (0.06, -1.5)], [(0.46, -2.02), (0.3, -1.8), (0.35, -1.5)]],
}  # fmt: skip
_SAME = dict(zip("’”‚‐‑−´′″", "'\",---''\""))
# A plain character, fitted into a box: its width as a factor, and its bottom and top above the baseline.
_RESHAPED = {
    "–": ("-", 1.6, None),
    "—": ("-", 2.8, None),
    "°": ("o", 0.5, (1.4, 1.9)),
    "º": ("o", 0.6, (1.2, 1.85)),
    "ª": ("a", 0.6, (1.2, 1.85)),
    "¹": ("1", 0.55, (1.2, 2.1)),
    "²": ("2", 0.55, (1.2, 2.1)),
    "³": ("3", 0.55, (1.2, 2.1)),
    "·": (".", 1, (0.55, 0.62)),
    "•": ("o", 0.2, (0.45, 0.68)),
    "×": ("x", 0.85, (0.2, 1.0)),
    "‹": ("<", 0.42, (0.12, 0.92)),
    "›": (">", 0.42, (0.12, 0.92)),
    "¿": ("?", -1, (1.15, -0.8)),
    "¡": ("!", -1, (1.15, -0.8)),
}
# Two characters run together, and the gap between them.
_PAIRS = {
    "æ": ("a", "e", -0.2),
    "œ": ("o", "e", -0.08),
    "Æ": ("A", "E", -0.28),
    "Œ": ("O", "E", -0.2),
    "«": ("‹", "‹", -0.08),
    "»": ("›", "›", -0.08),
    "„": (",", ",", 0.14),
    "‥": (".", ".", 0.36),
    "…": ("‥", ".", 0.36),
}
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
}
_RARE = "ĈĉĔĕĜĝĤĥĨĩĬĭĴĵŎŏŜŝŨũŬŭ"  # left out to keep fonts small
ACCENTED = "".join(
    char for char in [*map(chr, range(0xC0, 0x180)), *"ȘșȚț"] if accents_of(char) in ABOVE | BELOW and char not in _RARE
)
COMPOSED = "".join([*_DRAWN, *_SAME, *_RESHAPED, *_PAIRS, *_CROSSED, *ACCENTED])


def composed(char: str, forms_of: FormsOf, capital: float) -> list[Form]:
    """The forms of `char`, or none if it cannot be built. `capital` is the hand's factor on tall characters."""
    return [replace(form, char=char) for form in _built(char, forms_of, capital)]


def _built(char: str, forms_of: FormsOf, capital: float) -> list[Form]:
    if char in _SAME:
        return forms_of(_SAME[char])
    if char in _DRAWN:
        form = drawn(char, _DRAWN[char])
        return [form.at(form.controls.points * capital)]
    if char in ABOVE or char in BELOW:
        return [drawn(char, (ABOVE | BELOW)[char])]
    if char in _RESHAPED:
        plain, width, box = _RESHAPED[char]
        return [_reshaped(form, width, box) for form in _plainest(forms_of(plain))]
    if char in _PAIRS:
        first, second, gap = _PAIRS[char]
        firsts = sorted(forms_of(first), key=lambda form: form.cost + 6 * (form.tail == End.JOINED))[:3]
        seconds = sorted(forms_of(second), key=lambda form: form.cost + 6 * (form.head == End.JOINED))[:3]
        return [_run_together(a, b, gap) for a, b in zip(firsts, cycle(seconds))]
    if char in _CROSSED:
        plain, lines = _CROSSED[char]
        return [replace(_crossed(form, lines), own=False) for form in _plainest(forms_of(plain))]
    if char not in ACCENTED:
        return []
    base, mark = unicodedata.normalize("NFD", char)[0], accents_of(char)
    forms = [undotted(form) if base in "ij" and mark in ABOVE else form for form in forms_of(base)]
    return [
        replace(marked(form, shape), own=form.own and shape.own) for form, shape in zip(forms, cycle(forms_of(mark)))
    ]


def _plainest(forms: list[Form]) -> list[Form]:
    """The few best forms that have no strokes leading in or out."""
    ranked = sorted(forms, key=lambda form: form.cost + 6 * ((form.head == End.JOINED) + (form.tail == End.JOINED)))
    return [form for form in ranked[:3] if form is ranked[0] or End.JOINED not in (form.head, form.tail)]


def _reshaped(form: Form, width: float, box: tuple[float, float] | None) -> Form:
    low, high = form.ink.points[:, 1].min(), form.ink.points[:, 1].max()
    tall = (box[1] - box[0]) / max(high - low, 0.1) if box else 1.0
    scale, lift = np.array([width, tall], np.float32), -box[0] - high * tall if box else 0
    resized = form.at(form.controls.points * scale + [0, lift])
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
    give = np.r_[
        first.give * (np.arange(len(first.give)) < first.tip / 2),
        second.give * (np.arange(len(second.give)) > second.tip / 2),
    ]
    return replace(
        both, give=give, exit=len(first.controls) + second.exit, tail=second.tail, after=second.after, own=False
    )


def _crossed(form: Form, lines: list[list[tuple[float, float]]]) -> Form:
    size = np.maximum(np.ptp(form.ink.points, axis=0), 0.4)
    low = (form.ink.points.min(0) + form.ink.points.max(0) - size) / 2
    points = low + np.array(lines) * size
    bars = drawn(form.char, points.tolist())
    return beside(form, bars, (points[0, 0, 0] - bars.controls.points[0, 0], 0))
