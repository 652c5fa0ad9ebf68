"""Which of a writer's letters are fit to keep, and mending those that nearly are."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ownhand.engines.spline.fitting.legibility import legibility
from ownhand.engines.spline.forms import accents
from ownhand.engines.spline.forms.form import Form, form_of
from ownhand.ink import Ink
from ownhand.letters.extraction import Letter, floating
from ownhand.letters.spacing import Gaps
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

MOST_FORMS = 32  # of one character; more only slow the choosing
_LEGIBLE = 0.4  # the least confidence in a letter away from its word, where nothing helps the reader
_DOUBT = 4.0  # cost for each unit of log-confidence lost
_EVENED = 0.4  # of a letter's departure from the usual height and foot, taken out of it


def plain_forms(letters: list[Letter], gaps: Gaps) -> tuple[list[tuple[Letter, Form]], list[Form], int]:
    """The best samples of each plain character, the accents taken off them, and how many were misshapen."""
    by_char, marks = defaultdict(list), []
    for letter in letters:
        base, accent, (before, after) = LATIN.base_of(letter.char), accents_of(letter.char), gaps.around(letter)
        if accent:
            if not LATIN.is_above(accent) or not (parts := accents.split_off_marks(letter)):
                continue
            letter = parts[0]
            if _is_accent(parts[1], accent):
                marks.append(replace(form_of(Letter(accent, parts[1])), own=True))
        if base and (accent or letter.char in LATIN.zones or letter.char in LATIN.learned_as_plain):
            by_char[base].append((replace(letter, char=base), before, after))
    plain, misshapen = [], 0
    for own in by_char.values():
        own = sorted(own, key=lambda item: -item[0].confidence)[: MOST_FORMS * 3 // 2]
        for even, (_, before, after) in zip(_evened([letter for letter, _, _ in own]), own):
            misshapen += even is None
            if even:
                plain.append((even, replace(form_of(even), before=before, after=after, own=True)))
    return plain, marks, misshapen


def _is_accent(ink: Ink, accent: str) -> bool:
    """Whether `ink` is as whole and as clear as that accent has to be."""
    x, y = (ink.points - ink.points.mean(0)).T
    slope = LATIN.accents[accent].tilt
    sloped = not slope or slope * (x @ y) > 0.5 * np.sqrt((x @ x) * (y @ y))
    return (
        len(ink) == len(LATIN.accents[accent].strokes) and 0.25 < np.hypot(np.ptp(x), np.ptp(y)) < 1.3 and bool(sloped)
    )


def _evened(letters: list[Letter]) -> list[Letter | None]:
    """Samples of one character brought nearer to their usual height and foot; None for one far from either."""
    char = letters[0].char
    if not char.isalnum():
        zone, boxes = LATIN.zones[char], [(letter.ink.points.min(0), letter.ink.points.max(0)) for letter in letters]
        fits = [
            abs((low[1] + high[1] + zone.top + zone.bottom) / 2) < 0.8
            and high[0] - low[0] < 1.5 * zone.widest + 0.2
            and 0.4 * (zone.top - zone.bottom) - 0.1 < high[1] - low[1] < 1.6 * (zone.top - zone.bottom) + 0.15
            for low, high in boxes
        ]
        return [
            letter if fit and not letter.entered and not letter.left else None for letter, fit in zip(letters, fits)
        ]
    bodies = [letter.ink.points[~floating(letter.ink)[letter.ink.stroke_of_point], 1] for letter in letters]
    feet, heights = np.array([(body.max(), max(np.ptp(body), 0.05)) for body in bodies]).T
    usual_foot = np.median(np.r_[feet, -LATIN.zones[char].bottom])
    lengths = np.array([len(letter.ink.points) for letter in letters]) / heights
    out: list[Letter | None] = []
    for letter, foot, odd, long in zip(letters, feet, np.median(heights) / heights, lengths / np.median(lengths)):
        points = letter.ink.points * np.clip(odd, 0.6, 1.6) ** _EVENED
        points[:, 1] += _EVENED * (usual_foot - foot) * (LATIN.zones[char].bottom == 0)
        is_valid = (
            0.5 < long < 1.9
            and (0.64 if char in LATIN.short else 0.55) < odd < 1.8
            and abs(foot - usual_foot) < (0.55 if LATIN.zones[char].bottom == 0 else 1.3)
        )
        out.append(replace(letter, ink=letter.ink.at(points)) if is_valid else None)
    return out


def legible_forms(plain: list[tuple[Letter, Form]]) -> tuple[dict[str, tuple[list[Letter], list[Form]]], int]:
    """Those that can be read when shuffled, by character and with the cost of the doubt; and how many cannot."""
    if not plain:
        return {}, 0
    forms = with_dots([form for _, form in plain])
    reads = np.zeros(len(forms))
    for numbers in (False, True):  # a digit among letters would be taken for one
        if group := [at for at, form in enumerate(forms) if form.char.isdigit() == numbers]:
            company = [form for form in forms if (form.char.isdigit() if numbers else form.char in LATIN.small_letters)]
            reads[group] = legibility([forms[at] for at in group], company, readings=3)
    clear = reads > [_LEGIBLE if form.char in LATIN.small_letters else 1.4 * _LEGIBLE for form in forms]
    kept: dict[str, tuple[list[Letter], list[Form]]] = defaultdict(lambda: ([], []))
    for at in np.argsort(-reads):
        letter, form = plain[at]
        if clear[at] and len(kept[form.char][0]) < MOST_FORMS:
            kept[form.char][0].append(letter)
            kept[form.char][1].append(
                replace(form, cost=-_DOUBT * float(np.log(reads[at] * np.sqrt(letter.confidence))))
            )
    return kept, int((~clear).sum())


def narrowed(forms: list[Form], letters: list[Letter]) -> list[Form]:
    """The letters that read best are the widest, and a hand made of them would sprawl. This undoes that."""
    widths = defaultdict(list)
    for letter in letters:
        widths[letter.char].append(letter.sides[1] - letter.sides[0])
    small = [form for form in forms if form.char in LATIN.small_letters and widths[form.char]]
    if not small:
        return forms
    weights = np.exp([-form.cost for form in small])
    usual, ours = np.array([(np.mean(widths[form.char]), form.sides[1] - form.sides[0]) for form in small]).T
    factor = np.clip((weights @ usual + 1) / (weights @ ours + 1), 0.88, 1)
    return [form.at(form.controls.points * [factor, 1]) if form.char in LATIN.small_letters else form for form in forms]


def with_dots(forms: list[Form]) -> list[Form]:
    """`forms`, with a dot over any `i` or `j` whose own is lost or has strayed."""
    dot = accents.form_from_strokes(accents.DOT, LATIN.accents[accents.DOT].strokes)

    def dotted(form: Form) -> Form:
        above = form.controls.boxes[floating(form.controls)]
        if len(above) == 1 and form.sides[0] - 0.3 < above[0, ::2].mean() < form.sides[1] + 0.3:
            return form
        return replace(accents.add_marks(accents.remove_dot(form), dot), cost=form.cost + 0.5)

    return [dotted(form) if form.char in LATIN.dotted else form for form in forms]
