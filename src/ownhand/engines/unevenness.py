"""Giving words back the unevenness that writing them takes out. Lengths are in x-heights.

Both engines favour a writer's clearest letters and draw them smoothly, so their letters vary in foot, height, width
and slant only about two thirds as much as real ones, and their strokes begin and end too cleanly.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.words import POINT_SPACING, WordOptions, WrittenWord, is_code
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import headings, neighbours, resample, unchained
from ownhand.scripts import LATIN
from ownhand.scripts.text import first_letters

# Deviations, in units of the writer's scatter. With more, a hand would be as uneven as its owner, but less like them.
_GROWTH = 0.4  # of a letter's size, as a share
_DROP = 0.3  # of its foot
_TREMOR = 0.25  # of each point, before smoothing halves it
_SMOOTHING_PASSES = 2
_MOST_NOISE = 2  # standard deviations, so that no letter is a freak
_MOST_STRENGTH = 1.3  # times the writer's own unevenness, at no neatness

_FEWEST_SAMPLES = 3  # of a character, for its median to mean something
_USUAL_SCATTER = 0.08
_USUAL_SCATTER_WEIGHT = 20  # measurements that it counts as
_MOST_SCATTER = 0.12  # more comes of bad cuts

_HOOK_STEP = 0.08  # between the points at which a stroke's end is measured
_HOOK_STEPS = 3  # from the end, within which a hook turns
_HOOK_COSINE = 0.5  # of the least turn that is a hook
_SHORTEST_HOOKED = 0.8  # a shorter stroke is a dot or an accent, which a hook would turn into a tick
_HOOKS_LOST = 1.5  # for each that a form keeps
_MOST_HOOKED = 0.25  # a greater share comes of the turns that belong to cursive letters
_HOOK_LENGTHS = 0.04, 0.13
_SPACE = 1.5  # that the pen is taken to fly between words


@dataclass(frozen=True)
class Unevenness:
    """One writer's. `scatter` is the deviation of short letters' feet and tops, each about its character's median.

    `landings` and `liftings` are the shares of the starts and the ends of strokes that are to be given a hook.
    """

    scatter: float
    landings: float
    liftings: float


@lru_cache(4)
def unevenness_of(model: SplineModel) -> Unevenness:
    own = [form for form in model.forms if form.own]
    hooked = _hooked_shares(own) if own else np.zeros(2)
    landings, liftings = (_HOOKS_LOST * hooked).clip(0, _MOST_HOOKED).tolist()
    return Unevenness(_scatter_of(model), landings, liftings)


def _scatter_of(model: SplineModel) -> float:
    departures = [np.full(_USUAL_SCATTER_WEIGHT, _USUAL_SCATTER)]
    for char in LATIN.short:
        heights = [form.controls.points[:, 1] for form in model.forms_of(char) if form.own]
        if len(heights) >= _FEWEST_SAMPLES:
            extremes = np.array([(y.min(), y.max()) for y in heights])
            departures.append((extremes - np.median(extremes, 0)).ravel())
    return min(float(np.sqrt(np.square(np.concatenate(departures)).mean())), _MOST_SCATTER)


def _hooked_shares(forms: list[Form]) -> Array:
    """The shares of the places where the pen lands, and where it lifts, at which the stroke turns sharply."""
    ink = resample(splines.curves(Ink.chain([form.controls for form in forms]), _HOOK_STEP), _HOOK_STEP)
    heading = headings(ink)
    strokes = [(form, index) for form in forms for index in range(len(form.controls))]
    is_long = (ink.ends - ink.starts) * _HOOK_STEP > _SHORTEST_HOOKED
    lands = is_long & [index > 0 or form.head != End.JOINED for form, index in strokes]
    lifts = is_long & [index != form.exit or form.tail != End.JOINED for form, index in strokes]

    def share(tips: Array, inward: int) -> float:
        cosines = (heading[tips] * heading[tips + inward * _HOOK_STEPS]).sum(1)
        return np.count_nonzero(cosines < _HOOK_COSINE) / max(len(tips), 1)

    return np.array([share(ink.starts[lands], 1), share(ink.ends[lifts] - 1, -1)])


def may_be_uneven(word: str) -> bool:
    """Codes and lone signs stay just as they were checked."""
    return any(map(str.islower, word)) and not is_code(word)


def made_uneven(
    model: SplineModel, words: list[str], written: list[WrittenWord], options: WordOptions
) -> list[WrittenWord]:
    """In full at the usual neatness, and not at all at the most."""
    strength = min(2 * (1 - options.neatness), _MOST_STRENGTH)
    chosen = [index for index, word in enumerate(words) if may_be_uneven(word)]
    if not chosen or not strength:
        return written
    unevenness = unevenness_of(model)
    ink = Ink.chain([written[index].ink for index in chosen])
    point_counts = [len(written[index].ink.points) for index in chosen]
    letters = np.asarray(ink.letters) + first_letters([len(words[index]) for index in chosen]).repeat(point_counts)
    ink = ink.at(ink.points + strength * unevenness.scatter * _moves(ink, letters, options.rng))
    stroke_counts = [len(written[index].ink) for index in chosen]
    origins = np.cumsum([0, *(written[index].width + _SPACE for index in chosen[:-1])])
    chances = strength * np.array([unevenness.liftings, unevenness.landings])
    ink = _with_hooks(ink, origins.repeat(stroke_counts), chances, options.rng)

    uneven = list(written)
    for index, of_word in zip(chosen, unchained(ink, stroke_counts)):
        uneven[index] = replace(written[index], ink=of_word)
    return uneven


def _moves(ink: Ink, letters: Array, rng: np.random.Generator) -> Array:
    """(points, 2) Each letter grows and sinks as a whole, since its shape is the writer's, and its line trembles."""
    x, y = np.ascontiguousarray(ink.points.T)
    middles = (np.bincount(letters, x) / np.maximum(np.bincount(letters), 1)).astype(np.float32)
    growths, drops = rng.standard_normal((2, len(middles)), np.float32).clip(-_MOST_NOISE, _MOST_NOISE).take(letters, 1)
    moves = _TREMOR * rng.standard_normal(ink.points.shape, np.float32)
    moves[:, 0] += _GROWTH * growths * (x - middles.take(letters))
    moves[:, 1] += _GROWTH * growths * y.clip(-1, 0) + _DROP * drops  # loops keep their length, and so their room
    before, after = neighbours(ink)
    for _ in range(_SMOOTHING_PASSES):  # a join takes up the difference between its two letters
        moves = (moves.take(before, 0) + moves + moves.take(after, 0)) / 3
    return moves


def _with_hooks(ink: Ink, origins: Array, chances: Array, rng: np.random.Generator) -> Ink:
    """A hook is a part of the pen's flight between two strokes that marks the paper.

    `origins` are the x of each stroke's word, as if in one row. `chances` are for a lifting and for a landing.
    """
    tips = np.stack([ink.ends[:-1] - 1, ink.ends[:-1]])  # (2, flights) where the pen lifts, and where it lands
    flights = ink.points[tips[1]] - ink.points[tips[0]]
    flights[:, 0] += np.diff(origins)
    flights /= np.hypot(*flights.T)[:, None] + 1e-6
    hooks = np.stack([flights, -flights]) * rng.uniform(*_HOOK_LENGTHS, (*tips.shape, 1))
    is_long = (ink.ends - ink.starts - 1) * POINT_SPACING > _SHORTEST_HOOKED
    is_hooked = np.stack([is_long[:-1], is_long[1:]]) & (rng.random(tips.shape) < chances[:, None])

    copies = np.ones(len(ink.points), int)
    copies[tips[is_hooked]] = 2
    hooked = ink.taken(np.repeat(np.arange(len(copies)), copies), np.cumsum(copies)[ink.ends - 1])
    new_tips = np.stack([hooked.ends[:-1] - 1, hooked.ends[:-1]])
    hooked.points[new_tips[is_hooked]] += hooks[is_hooked]
    return hooked
