"""From a writer's sound letters to forms: accents taken off, sizes evened, costs set and lost dots given back.

No letter is left out for being odd. One that is doubtful or unlike the rest only costs more, so it is written if there
is no other.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.fitting.borrowing import LEAST_BARS
from ownhand.engines.spline.forms import accents
from ownhand.engines.spline.forms.form import Form, form_of
from ownhand.ink import Array, Ink
from ownhand.letters.extraction import Letter, floating
from ownhand.letters.line import LabelledLine
from ownhand.letters.measuring import MeasuredLines
from ownhand.letters.outliers import oddities_of
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of

MOST_FORMS = 32  # of one character; more only slow the choosing
_EVENED = 0.3  # of a letter's departure from the usual height and foot, taken out of it
_PRESSURE_EVENED = 0.6  # the same for the logarithm of its mean width and tone
_LEAST_LEGIBILITY = 0.01  # so that its logarithm is finite
_BARE_I = 0.5  # the most legibility of an `I` without bars
_DOT_REACH = 0.3  # x-heights beyond a letter's sides that its dot may stand

# Costs, chosen by trial.
_UNSOUND = 10.0  # for each nat by which a letter's soundness falls short of 1
_ILLEGIBLE = 1.5  # the same for the labeller's confidence in it
_MISFIT = 12.0  # for each unit of log-height, or each x-height of foot, beyond those that are usual
_ODD = 14.0  # for each x-height by which its shape is further from the rest than is usual
_GIVEN_DOT = 0.5  # for a dot that is not the writer's own

# How far a sample may depart from its character's others before it is a misfit, and is brought back that far.
_USUAL_LOG_HEIGHT = 0.33
_USUAL_FOOT = 0.3  # x-heights, for a letter that stands on the baseline
_USUAL_DESCENT = 0.9  # and for one that falls below it

# The bounds of a well-shaped accent or sign, chosen by trial. Lengths are in x-heights.
_ACCENT_SIZES = (0.25, 1.3)  # the diagonal of its box
_LEAST_TILT = 0.5  # the correlation of x and y along an acute or a grave
_LEAST_HANG = 0.35  # of a cedilla or an ogonek, below the baseline
_SIGN_OFFSET = 0.8  # between the middle of a sign and the middle of its zone


class Candidate(NamedTuple):
    """A sample of a character, and the form that was fitted to it."""

    letter: Letter
    form: Form


class _Sample(NamedTuple):
    """A letter without its accent, and how far it is from the usual size."""

    letter: Letter
    misfit: float = 0.0


def candidates_of(letters: list[Letter], lines: MeasuredLines) -> list[Candidate]:
    """The best of one character's samples with their forms, cheapest first."""
    char = letters[0].char
    samples = [*map(_Sample, letters)]
    if char in LATIN.zones:
        samples = _evened(samples) if char.isalnum() else [*filter(_is_in_its_zone, samples)]
    samples = _at_usual_pressure(samples)
    oddities = oddities_of([sample.letter.ink for sample in samples]).tolist()
    costs = [_cost_of(sample, lines) + _ODD * oddity for sample, oddity in zip(samples, oddities)]
    cheapest = np.argsort(costs, kind="stable")[:MOST_FORMS].tolist()
    return [_candidate(samples[index].letter, costs[index] - costs[cheapest[0]], lines) for index in cheapest]


def _legibility_of(letter: Letter, lines: MeasuredLines) -> float:
    """The labeller takes `I`, `l` and `1` for one another, so it cannot tell that a bare `I` is unclear."""
    line, index = letter.place
    is_bare_i = letter.char == "I" and np.ptp(letter.ink.points[:, 0]) < LEAST_BARS
    return min(max(float(lines.legibilities[line][index]), _LEAST_LEGIBILITY), _BARE_I if is_bare_i else 1.0)


def _cost_of(sample: _Sample, lines: MeasuredLines) -> float:
    doubt = -_UNSOUND * np.log(sample.letter.confidence) - _ILLEGIBLE * np.log(_legibility_of(sample.letter, lines))
    return float(doubt + _MISFIT * sample.misfit)


def _candidate(letter: Letter, cost: float, lines: MeasuredLines) -> Candidate:
    follows, precedes = _neighbours_of(lines.lines[letter.place[0]], letter.place[1])
    form = replace(
        form_of(letter),
        cost=cost,
        own=True,
        legibility=_legibility_of(letter, lines),
        opens_word=not follows,
        closes_word=not precedes,
        follows=follows,
        precedes=precedes,
    )
    return Candidate(letter, form)


def _neighbours_of(line: LabelledLine, index: int) -> tuple[str, str]:
    """The letters before and after one in its word, or "" at an end. Punctuation is no part of the word."""
    for word, (start, stop) in zip(line.words, line.word_spans):
        if index < stop:
            offset = index - start
            before, after = word[:offset][-1:], word[offset + 1 :][:1]
            return before * before.isalnum(), after * after.isalnum()
    return "", ""


def samples_by_char(lines: MeasuredLines) -> dict[str, list[Letter]]:
    """A letter with an accent above it is a sample of its plain letter. Any other, such as `ç` or `£`, stays whole."""
    by_char = defaultdict(list)
    for letter in lines.sure_letters:
        body = letter
        accent = accents_of(letter.char)
        if accent and LATIN.is_above(accent):
            parts = accents.split_off_marks(letter)
            if parts is None:
                continue
            body = replace(parts[0], char=LATIN.base_of(letter.char) or "")
        elif accent and not _hangs_below(letter):  # its mark was lost
            continue
        elif letter.char in LATIN.learned_as_plain:
            body = replace(letter, char=LATIN.lookalikes[letter.char])
        elif letter.char in LATIN.lookalikes:  # a typist's dash or quotation mark says little about the ink
            continue
        if body.char:
            by_char[body.char].append(body)
    return by_char


def accent_forms(lines: MeasuredLines) -> list[Form]:
    """The forms of the accents that the writer set above their letters."""
    marks = []
    for letter in lines.sure_letters:
        accent = accents_of(letter.char)
        parts = accents.split_off_marks(letter) if accent and LATIN.is_above(accent) else None
        if parts and _is_accent(parts[1], accent):
            marks.append(replace(form_of(Letter(accent, parts[1])), own=True))
    return marks


def _hangs_below(letter: Letter) -> bool:
    base = LATIN.base_of(letter.char) or ""
    return base not in LATIN.off_baseline and bool(letter.ink.points[:, 1].max() > _LEAST_HANG)


def _is_accent(ink: Ink, char: str) -> bool:
    """Whether `ink` is as whole and as clear as the accent `char` has to be."""
    accent = LATIN.accents[char]
    x, y = (ink.points - ink.points.mean(0)).T
    is_tilted = not accent.tilt or accent.tilt * (x @ y) > _LEAST_TILT * np.sqrt((x @ x) * (y @ y))
    size = np.hypot(np.ptp(x), np.ptp(y))
    return bool(is_tilted and len(ink) == len(accent.strokes) and _ACCENT_SIZES[0] < size < _ACCENT_SIZES[1])


def _is_in_its_zone(sample: _Sample) -> bool:
    """A sign is known by its size and place alone, so it must have them, and must not be joined to a neighbour."""
    letter = sample.letter
    zone = LATIN.zones[letter.char]
    zone_height = zone.top - zone.bottom
    left, top = letter.ink.points.min(0)
    right, bottom = letter.ink.points.max(0)
    offset = (top + bottom + zone.top + zone.bottom) / 2  # y runs downward, and a zone upward
    # The sizes may be about half as much again as the zone's, with a little more for the smallest signs.
    has_width = right - left < 1.5 * zone.widest + 0.2
    has_height = 0.4 * zone_height - 0.1 < bottom - top < 1.6 * zone_height + 0.15
    return abs(offset) < _SIGN_OFFSET and has_width and has_height and not (letter.entered or letter.left)


def _evened(samples: list[_Sample]) -> list[_Sample]:
    """Samples of one letter or digit brought nearer to their usual height and foot, each with its misfit."""
    zone = LATIN.zones[samples[0].letter.char]
    inks = [sample.letter.ink for sample in samples]
    bodies = [ink.points[~floating(ink)[ink.stroke_of_point] if len(ink) > 1 else slice(None), 1] for ink in inks]
    tops, feet = np.array([(body.min(), body.max()) for body in bodies], float).T
    heights = np.maximum(feet - tops, 0.05)
    growths = np.log(np.median(heights) / heights)
    drops = np.median(np.r_[feet, -zone.bottom]) - feet
    excess_growths = _beyond(growths, _USUAL_LOG_HEIGHT)
    excess_drops = _beyond(drops, _USUAL_DESCENT if zone.bottom else _USUAL_FOOT)

    scales = np.exp(excess_growths + _EVENED * (growths - excess_growths))
    shifts = excess_drops + _EVENED * (drops - excess_drops) * (zone.bottom == 0)
    misfits = np.abs(excess_growths) + np.abs(excess_drops)
    return [
        sample._replace(letter=replace(sample.letter, ink=ink.at(ink.points * scale + [0, shift])), misfit=misfit)
        for sample, ink, scale, shift, misfit in zip(samples, inks, scales, shifts, misfits.tolist())
    ]


def _at_usual_pressure(samples: list[_Sample]) -> list[_Sample]:
    """A hand bears down and eases off over whole words, so letters from different words would look patched together."""
    marks = [(sample.letter.ink.width, sample.letter.ink.tone) for sample in samples]
    means = np.array([[np.nan if values is None else values.mean() for values in mark] for mark in marks])
    usual = np.nanmedian(np.vstack([np.ones(2), *means]), axis=0)
    evened = []
    for sample, (width, tone), mean in zip(samples, marks, means):
        if width is not None and tone is not None and np.isfinite(mean).all():
            wider, darker = ((usual / mean) ** _PRESSURE_EVENED).tolist()
            ink = replace(sample.letter.ink, width=width * wider, tone=tone * darker)
            sample = sample._replace(letter=replace(sample.letter, ink=ink))
        evened.append(sample)
    return evened


def _beyond(values: Array, limit: float) -> Array:
    """How far each value lies outside -limit to limit, with its sign."""
    return values - values.clip(-limit, limit)


def restore_dots(forms: list[Form]) -> list[Form]:
    """`forms`, with a new dot over any `i` or `j` whose dot is lost or has strayed."""

    def with_new_dot(form: Form) -> Form:
        dot = accents.form_from_strokes(accents.DOT, LATIN.accents[accents.DOT].strokes)
        return replace(accents.add_marks(accents.remove_dot(form), dot), cost=form.cost + _GIVEN_DOT)

    return [with_new_dot(form) if form.char in LATIN.dotted and not _has_its_dot(form) else form for form in forms]


def _has_its_dot(form: Form) -> bool:
    boxes = form.controls.boxes[floating(form.controls)]
    if len(boxes) != 1:
        return False
    left, _, right, _ = boxes[0]
    return bool(form.sides[0] - _DOT_REACH < (left + right) / 2 < form.sides[1] + _DOT_REACH)
