"""Letters from the bank for those that a sample lacks, chosen by the writer's taste and cut to their proportions."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.fitting.bank import bank
from ownhand.engines.spline.forms.form import HIGH_ENTRY, End, Form
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.ink import Array
from ownhand.scripts import LATIN

# Costs, chosen by trial.
_RELUCTANCE = 14.0  # of a borrowed small letter when the writer has shown their own, which may not join as it must
_REFUSAL = 50.0  # the same for any other character, which only a code may need
_TASTE = 3.0  # how much suiting the writer's style counts, against being common and clear
_RESEMBLANCE = 3  # and being the form that the writer's samples of that character are most like
_KEPT_COST = 0.3  # the share of those costs that a form keeps, since the ends that a word needs matter more

_PRINTED = 0.08  # the share of joined pairs below which a hand borrows no joined forms
_LEAST_LOOP = 0.3  # x-heights that a bank's ascender or descender is taken to reach, so that no ratio blows up
_EVENING = 0.85  # the power of the factor that would give a capital or a digit exactly the hand's height
_ASPECTS = {"0": (0, 0.55), "O": (0.8, np.inf)}  # the least and most width for the height, which tell the two apart
# Lengths in x-heights.
LEAST_BARS = 0.55  # the width of an `I` that has bars, and so cannot be taken for a `1` or an `l`
_LONGEST_COMMA = 0.5  # below the baseline
_LEAST_SMALL_GAP = 0.14  # beside a small letter
_LEAST_OTHER_GAP = 0.36  # beside anything else
_AIR = 0.08  # more beside a bare stem, and before a stop


class _Ends(NamedTuple):
    """How a form is joined to its neighbours."""

    entered: bool
    entered_high: bool
    left: bool


def size_ratios(form: Form, likest: Form) -> tuple[float, float]:
    """The width of a writer's form over that of the bank's `likest`, and the same for the height that it shows."""
    x, y = form.ink.points.T
    bank_x, bank_y = likest.ink.points.T
    width = x.std() / bank_x.std() if form.char in LATIN.even_width else 1
    match _height_shown_by(form.char):
        case "ascender":
            height = (y.min() + 1) / min(bank_y.min() + 1, -_LEAST_LOOP)
        case "descender":
            height = y.max() / max(bank_y.max(), _LEAST_LOOP)
        case "digit" | "capital":
            height = np.ptp(y) / np.ptp(bank_y)
        case _:
            height = 1
    return float(width), float(height)


def _height_shown_by(char: str) -> str:
    """The field of `Proportions`, or "" for none."""
    if char in LATIN.rising:
        return "ascender"
    if char in LATIN.falling:
        return "descender"
    return "digit" if char.isdigit() else "capital" if char.isupper() else ""


def proportions_of(ratios_by_char: Mapping[str, Array]) -> Proportions:
    """A hand's proportions, from the `size_ratios` (forms, 2) of each of its own characters."""
    ratios: dict[str, list[float]] = defaultdict(list)
    for char, of_forms in ratios_by_char.items():
        if char in LATIN.even_width:
            ratios["width"] += of_forms[:, 0].tolist()
        ratios[_height_shown_by(char)] += of_forms[:, 1].tolist()

    def estimate(name: str, prior: float, least: float, most: float) -> float:
        return float(np.clip(np.median([*ratios[name], prior]), least, most))

    # A short sample may show no capital or digit, so each height's prior follows those that are better known.
    ascender = estimate("ascender", prior=1, least=0.45, most=2.5)
    capital = estimate("capital", prior=(1 + ascender) / 2, least=0.7, most=1.8)
    return Proportions(
        width=estimate("width", prior=1, least=0.6, most=1.7),
        ascender=ascender,
        descender=estimate("descender", prior=ascender, least=0.5, most=2.5),
        capital=capital,
        digit=estimate("digit", prior=(1 + 2 * capital) / 3, least=0.75, most=1.5),
    )


def style_embedding_of(nearest: list[int]) -> Array:
    """Where a writer who uses these forms of the bank stands among its writers. Each character has one vote."""
    forms = bank().forms
    embeddings = bank().style_embeddings
    counts = Counter(forms[index].char for index in nearest)
    total = np.array([1 / (counts[forms[index].char] + 1) for index in nearest]) @ embeddings[nearest]
    return total / (np.linalg.norm(total) + 0.5)  # short of unit length where the votes are few


def in_proportion(form: Form, proportions: Proportions) -> Form:
    """A capital or digit brought near the hand's height for them, so that own and borrowed ones can stand together."""
    if not (form.char.isupper() or form.char.isdigit()):
        return form
    wanted = LATIN.zones[form.char].top * _size_of(form.char, proportions)
    height = max(-form.ink.points[:, 1].min(), 0.1)
    factor = np.clip(wanted / height, 0.6, 2.2) ** _EVENING
    width, height = np.ptp(form.ink.points, axis=0)
    aspect = (width + 0.01) / (height + 0.01)
    widening = np.clip(aspect, *_ASPECTS.get(form.char, (0, np.inf))) / aspect
    return form.at(form.controls.points * factor * [widening, 1])


def _size_of(char: str, proportions: Proportions) -> float:
    """The factor on the height of a character that is not a small letter."""
    return proportions.digit if char.isdigit() else proportions.capital


def borrow_forms(
    proportions: Proportions, letter_gap: float, style_embedding: Array, share_joined: float, nearest: list[int]
) -> list[Form]:
    """One unjoined form of every plain character, and of a small letter one for each way of joining it too.

    `nearest` has, for each of the writer's own forms, the index of the bank's form that is most like it.
    """
    uses = Counter(nearest)
    affinities = (bank().style_embeddings @ style_embedding).tolist()
    in_bank = bank().forms
    forms = []
    for char, indices in bank().of_char.items():
        samples = sum(uses[index] for index in indices)
        best: dict[_Ends, tuple[float, Form]] = {}
        for index in indices:
            form = in_bank[index]
            if form.is_joined and (share_joined <= _PRINTED or form.char not in LATIN.small_letters):
                continue
            ends = ends_of(form)
            cost = form.cost - _TASTE * affinities[index] - _RESEMBLANCE * uses[index] / (samples + 1)
            if form.char == "I" and form.width < LEAST_BARS:
                cost += _REFUSAL
            if ends not in best or cost < best[ends][0]:
                best[ends] = cost, form
        least = min(cost for cost, _ in best.values())
        reluctance = (_RELUCTANCE if char in LATIN.small_letters else _REFUSAL) if samples else 0.0
        for cost, form in best.values():
            suited = suited_to_hand(form, proportions, letter_gap)
            forms.append(replace(suited, cost=_KEPT_COST * (cost - least) + reluctance))
    return forms


def suited_to_hand(form: Form, proportions: Proportions, letter_gap: float) -> Form:
    """A form of the bank at the hand's size and spacing."""
    before, after = _side_gaps(form.char, letter_gap)
    return replace(in_proportion(_resize(form, proportions), proportions), before=before, after=after)


def ends_of(form: Form) -> _Ends:
    entered = form.head == End.JOINED
    starts_high = bool(form.controls.points[0, 1] < HIGH_ENTRY)
    return _Ends(entered, entered and starts_high, left=form.tail == End.JOINED)


def _resize(form: Form, proportions: Proportions) -> Form:
    """A form of the bank in the writer's proportions. A small letter's three zones are scaled separately."""
    points = form.controls.points
    if form.char in LATIN.small_letters:
        return form.at(proportions.of_small_letter(points, dotted=form.char in LATIN.dotted))
    if form.char in LATIN.tailed_stops:
        x, y = points.T
        return form.at(np.c_[x, np.where(y > 0, y * min(_LONGEST_COMMA / y.max(), 1), y)])
    if form.char in LATIN.unscaled_signs:
        return form
    return form.at(proportions.of_tall_character(points, _size_of(form.char, proportions)))


def _side_gaps(char: str, letter_gap: float) -> tuple[float, float]:
    """The shares of a gap that a borrowed `char` asks for before and after it."""
    least = _LEAST_SMALL_GAP if char in LATIN.small_letters else _LEAST_OTHER_GAP
    half = max(letter_gap, least) / 2
    if char in LATIN.bare_stems:
        return half + _AIR, half + _AIR
    if char in LATIN.stops:
        return half + _AIR, half
    return half, half
