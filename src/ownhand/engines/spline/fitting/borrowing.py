"""Letters from the bank for those that a sample lacks, chosen by the writer's taste and cut to their proportions."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from ownhand.engines.spline.fitting.bank import bank
from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.ink import Array
from ownhand.scripts import LATIN

_RELUCTANCE = 4.0  # the cost of a borrowed form when the writer has shown their own
_HIGH = -0.6  # the y above which a letter is entered from the top of an `o` or `w`
_TASTE = 3.0  # how much suiting the writer counts, against being common and clear


def proportions_of(own: list[Form], nearest: list[int]) -> Proportions:
    """The proportions of `own` forms against the bank's forms that are most like them."""
    ratios = defaultdict(list)
    for form, index in zip(own, nearest):
        ours, theirs, char = form.ink.points, bank().forms[index].ink.points, form.char
        if char in LATIN.even_width:
            ratios["width"].append(ours[:, 0].std() / theirs[:, 0].std())
        if char in LATIN.rising:
            ratios["ascender"].append((ours[:, 1].min() + 1) / min(theirs[:, 1].min() + 1, -0.3))
        elif char in LATIN.falling:
            ratios["descender"].append(ours[:, 1].max() / max(theirs[:, 1].max(), 0.3))
        elif char.isupper() or char.isdigit():
            ratios["digit" if char.isdigit() else "capital"].append(np.ptp(ours[:, 1]) / np.ptp(theirs[:, 1]))

    def measured(name: str, prior: float, low: float, high: float) -> float:
        return float(np.clip(np.median([*ratios[name], prior]), low, high))

    ascender = measured("ascender", 1, 0.45, 2.5)
    capital = measured("capital", (1 + ascender) / 2, 0.7, 1.8)
    digit = measured("digit", (1 + 2 * capital) / 3, 0.75, 1.5)
    width, descender = measured("width", 1, 0.6, 1.7), measured("descender", ascender, 0.5, 2.5)
    return Proportions(width=width, ascender=ascender, descender=descender, capital=capital, digit=digit)


def style_embedding_of(nearest: list[int]) -> Array:
    """Where a writer who uses these forms of the bank stands among its writers. Each character has one vote."""
    counts = Counter(bank().forms[index].char for index in nearest)
    style_embedding = np.zeros(bank().style_embeddings.shape[1])
    for index in nearest:
        style_embedding += bank().style_embeddings[index] / (counts[bank().forms[index].char] + 1)
    return style_embedding / (np.linalg.norm(style_embedding) + 0.5)


def in_proportion(form: Form, proportions: Proportions) -> Form:
    """A capital or digit brought near the hand's height for them, so that own and borrowed ones can stand together."""
    if not (form.char.isupper() or form.char.isdigit()):
        return form
    wanted = LATIN.zones[form.char].top * (proportions.digit if form.char.isdigit() else proportions.capital)
    factor = np.clip(wanted / max(-form.ink.points[:, 1].min(), 0.1), 0.6, 1.6) ** 0.75
    return form.at(form.controls.points * factor)


def _cut_to(form: Form, letter_gap: float, proportions: Proportions) -> Form:
    x, y = form.controls.points.T
    if form.char in LATIN.small_letters:
        rise = proportions.ascender if form.char not in LATIN.dotted else np.sqrt(proportions.ascender)
        x, y = (
            x * proportions.width,
            np.clip(y, -1, 0) + np.minimum(y + 1, 0) * rise + np.maximum(y, 0) * proportions.descender,
        )
    elif form.char in LATIN.tailed_stops:
        y = np.where(y > 0, y * min(0.5 / y.max(), 1), y)
    elif form.char not in LATIN.unscaled_signs:
        size = proportions.digit if form.char.isdigit() else proportions.capital
        x, y = x * np.sqrt(size * proportions.width), y * size
    half = max(letter_gap, 0.14 if form.char in LATIN.small_letters else 0.36) / 2
    before = half + 0.08 * (form.char in LATIN.stops + LATIN.bare_stems)  # a bare stem or a stop needs air
    return replace(
        in_proportion(form.at(np.c_[x, y]), proportions),
        before=before,
        after=half + 0.08 * (form.char in LATIN.bare_stems),
    )


def borrowed(
    proportions: Proportions, letter_gap: float, style_embedding: Array, share_joined: float, nearest: list[int]
) -> list[Form]:
    """One form of every plain character, and of a small letter one for each way that this writer might join it."""
    used, forms = Counter(nearest), []
    for indices in bank().of_char.values():
        shown = sum(used[index] for index in indices)
        best: dict[tuple[bool, bool, bool], tuple[float, Form]] = {}
        for index in indices:
            form = bank().forms[index]
            entered = form.head == End.JOINED
            ends = entered, entered and bool(form.controls.points[0, 1] < _HIGH), form.tail == End.JOINED
            cost = (
                form.cost
                - _TASTE * float(style_embedding @ bank().style_embeddings[index])
                - 3 * used[index] / (shown + 1)
            )
            if (share_joined > 0.08 or not any(ends)) and cost < best.get(ends, (np.inf,))[0]:
                best[ends] = cost, form
        least = min(cost for cost, _ in best.values())
        for cost, form in best.values():
            forms.append(
                replace(_cut_to(form, letter_gap, proportions), cost=0.3 * (cost - least) + _RELUCTANCE * (shown > 0))
            )
    return forms
