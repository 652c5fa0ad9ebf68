"""Which of a writer's letters are fit to keep, and mending those that nearly are."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.fitting.legibility import legibility
from ownhand.engines.spline.forms import accents
from ownhand.engines.spline.forms.form import Form, form_of
from ownhand.ink import Array, Ink
from ownhand.letters.extraction import Letter, floating
from ownhand.letters.spacing import Gaps
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

MOST_FORMS = 32  # of one character; more only slow the choosing
_MOST_CANDIDATES = 48  # of one character, which leaves room for those that are rejected
_LEGIBLE = 0.4  # the least confidence in a small letter away from its word, where nothing helps the reader
_LEGIBLE_OTHER = 1.4 * _LEGIBLE  # and in a capital, digit or sign, which a reader cannot guess even in a word
_READINGS = 3  # of each form, among different neighbours
_DOUBT = 4.0  # cost for each unit of log-confidence lost
_EVENED = 0.4  # of a letter's departure from the usual height and foot, taken out of it
_NARROWEST = 0.88  # the least factor on the widths of small letters
_DOT_REACH = 0.3  # x-heights beyond a letter's sides that its dot may stand
_GIVEN_DOT = 0.5  # the cost of a dot that is not the writer's own

# The bounds of a well-shaped sample, chosen by trial. Lengths are in x-heights.
_ACCENT_SIZES = (0.25, 1.3)  # the diagonal of its box
_LEAST_TILT = 0.5  # the correlation of x and y along an acute or a grave
_SIGN_OFFSET = 0.8  # between the middle of a sign and the middle of its zone
_PATH_RATIOS = (0.5, 1.9)  # a letter's path for its height, against the usual
_TALLEST = 0.55  # the usual height over a letter's
_TALLEST_SHORT = 0.64  # the same for a letter of the x-height, which would look like an ascender
_SHORTEST = 1.8
_FOOT_OFFSET = 0.55  # from the usual foot, for a letter that stands on the baseline
_DESCENDER_OFFSET = 1.3  # and for one that falls below it


class Candidate(NamedTuple):
    """A sample of a plain character, and the form that was fitted to it."""

    letter: Letter
    form: Form


class _Sample(NamedTuple):
    """A plain letter, and the shares of a gap that it asks for."""

    letter: Letter
    before: float
    after: float


def plain_forms(letters: list[Letter], gaps: Gaps) -> tuple[list[Candidate], list[Form], int]:
    """The best samples of each plain character, the accents taken off them, and how many were misshapen."""
    by_char, marks = _plain_samples(letters, gaps)
    candidates = []
    misshapen = 0
    for char, samples in by_char.items():
        surest = sorted(samples, key=lambda sample: -sample.letter.confidence)[:_MOST_CANDIDATES]
        check = _even_out if char.isalnum() else _check_signs
        for sample, letter in zip(surest, check([sample.letter for sample in surest])):
            if letter is None:
                misshapen += 1
            else:
                form = replace(form_of(letter), before=sample.before, after=sample.after, own=True)
                candidates.append(Candidate(letter, form))
    return candidates, marks, misshapen


def _plain_samples(letters: list[Letter], gaps: Gaps) -> tuple[dict[str, list[_Sample]], list[Form]]:
    """The samples of each plain character, with accented letters among them; and the forms of their accents."""
    by_char = defaultdict(list)
    marks = []
    for letter in letters:
        body = letter
        if accent := accents_of(letter.char):
            parts = accents.split_off_marks(letter) if LATIN.is_above(accent) else None
            if parts is None:
                continue
            body, mark = parts
            if _is_accent(mark, accent):
                marks.append(replace(form_of(Letter(accent, mark)), own=True))
        elif letter.char not in LATIN.zones and letter.char not in LATIN.learned_as_plain:
            continue
        if base := LATIN.base_of(letter.char):
            by_char[base].append(_Sample(replace(body, char=base), *gaps.around(letter)))
    return by_char, marks


def _is_accent(ink: Ink, char: str) -> bool:
    """Whether `ink` is as whole and as clear as the accent `char` has to be."""
    accent = LATIN.accents[char]
    x, y = (ink.points - ink.points.mean(0)).T
    is_tilted = not accent.tilt or accent.tilt * (x @ y) > _LEAST_TILT * np.sqrt((x @ x) * (y @ y))
    size = np.hypot(np.ptp(x), np.ptp(y))
    return bool(is_tilted and len(ink) == len(accent.strokes) and _ACCENT_SIZES[0] < size < _ACCENT_SIZES[1])


def _check_signs(letters: list[Letter]) -> list[Letter | None]:
    """Samples of one sign, with None for one that is joined to a neighbour, or is far from the sign's zone."""
    zone = LATIN.zones[letters[0].char]
    zone_height = zone.top - zone.bottom

    def is_well_shaped(letter: Letter) -> bool:
        left, top = letter.ink.points.min(0)
        right, bottom = letter.ink.points.max(0)
        offset = (top + bottom + zone.top + zone.bottom) / 2  # y runs downward, and a zone upward
        # The sizes may be about half as much again as the zone's, with a little more for the smallest signs.
        has_width = right - left < 1.5 * zone.widest + 0.2
        has_height = 0.4 * zone_height - 0.1 < bottom - top < 1.6 * zone_height + 0.15
        return abs(offset) < _SIGN_OFFSET and has_width and has_height and not (letter.entered or letter.left)

    return [letter if is_well_shaped(letter) else None for letter in letters]


def _even_out(letters: list[Letter]) -> list[Letter | None]:
    """Samples of one letter or digit brought nearer to their usual height and foot; None for one far from either."""
    char = letters[0].char
    on_baseline = LATIN.zones[char].bottom == 0
    tallest = _TALLEST_SHORT if char in LATIN.short else _TALLEST
    furthest = _FOOT_OFFSET if on_baseline else _DESCENDER_OFFSET

    bodies = [letter.ink.points[~floating(letter.ink)[letter.ink.stroke_of_point], 1] for letter in letters]
    feet, heights = np.array([(body.max(), max(np.ptp(body), 0.05)) for body in bodies]).T
    paths = np.array([len(letter.ink.points) for letter in letters]) / heights
    drops = np.median(np.r_[feet, -LATIN.zones[char].bottom]) - feet
    scales = np.median(heights) / heights

    evened: list[Letter | None] = []
    for letter, drop, scale, path in zip(letters, drops, scales, paths / np.median(paths)):
        if _PATH_RATIOS[0] < path < _PATH_RATIOS[1] and tallest < scale < _SHORTEST and abs(drop) < furthest:
            points = letter.ink.points * np.clip(scale, 0.6, 1.6) ** _EVENED
            if on_baseline:
                points[:, 1] += _EVENED * drop
            evened.append(replace(letter, ink=letter.ink.at(points)))
        else:
            evened.append(None)
    return evened


def legible_forms(candidates: list[Candidate]) -> tuple[dict[str, list[Candidate]], int]:
    """Those that can be read when shuffled, by character and with the cost of the doubt; and how many cannot."""
    if not candidates:
        return {}, 0
    confidences = _read_shuffled(restore_dots([candidate.form for candidate in candidates]))
    kept: dict[str, list[Candidate]] = defaultdict(list)
    illegible = 0
    for index in np.argsort(-confidences):
        letter, form = candidates[index]
        least = _LEGIBLE if form.char in LATIN.small_letters else _LEGIBLE_OTHER
        if not confidences[index] > least:
            illegible += 1
        elif len(kept[form.char]) < MOST_FORMS:
            cost = -_DOUBT * float(np.log(confidences[index] * np.sqrt(letter.confidence)))
            kept[form.char].append(Candidate(letter, replace(form, cost=cost)))
    return kept, illegible


def _read_shuffled(forms: list[Form]) -> Array:
    """The confidence in each form. Digits are read among digits, since one among letters would be taken for one."""
    is_digit = np.array([form.char.isdigit() for form in forms])
    digits = [form for form in forms if form.char.isdigit()]
    others = [form for form in forms if not form.char.isdigit()]
    confidences = np.zeros(len(forms))
    if others:
        small_letters = [form for form in others if form.char in LATIN.small_letters]
        confidences[~is_digit] = legibility(others, small_letters, _READINGS)
    if digits:
        confidences[is_digit] = legibility(digits, digits, _READINGS)
    return confidences


def restore_widths(forms: list[Form], letters: list[Letter]) -> list[Form]:
    """`forms` narrowed to the usual width of `letters`. Those that read best are the widest, and would sprawl."""
    widths = defaultdict(list)
    for letter in letters:
        widths[letter.char].append(letter.sides[1] - letter.sides[0])
    small = [form for form in forms if form.char in LATIN.small_letters and widths[form.char]]
    if not small:
        return forms
    chances = np.exp([-form.cost for form in small])
    usual, kept = np.array([(np.mean(widths[form.char]), form.width) for form in small]).T
    factor = np.clip((chances @ usual + 1) / (chances @ kept + 1), _NARROWEST, 1)
    return [form.at(form.controls.points * [factor, 1]) if form.char in LATIN.small_letters else form for form in forms]


def restore_dots(forms: list[Form]) -> list[Form]:
    """`forms`, with a new dot over any `i` or `j` whose dot is lost or has strayed."""
    dot = accents.form_from_strokes(accents.DOT, LATIN.accents[accents.DOT].strokes)

    def with_new_dot(form: Form) -> Form:
        return replace(accents.add_marks(accents.remove_dot(form), dot), cost=form.cost + _GIVEN_DOT)

    return [with_new_dot(form) if form.char in LATIN.dotted and not _has_its_dot(form) else form for form in forms]


def _has_its_dot(form: Form) -> bool:
    boxes = form.controls.boxes[floating(form.controls)]
    if len(boxes) != 1:
        return False
    left, _, right, _ = boxes[0]
    return bool(form.sides[0] - _DOT_REACH < (left + right) / 2 < form.sides[1] + _DOT_REACH)
