"""Writing a shape that the hand has never shown, along a given path. Lengths are in x-heights.

A path is the same for everyone. It is brought to the hand's proportions, and then bent in two ways: once for the hand,
which is this writer's habit with that character, and anew by the form's modes each time that it is written.
"""

import zlib
from dataclasses import astuple
from functools import cache

import numpy as np

from ownhand.engines.spline.forms.form import MODES, Form
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import resample
from ownhand.ink.knots import through
from ownhand.scripts import LATIN
from ownhand.scripts.constructions import Path

_FINE_STEP = 0.04  # between the points at which a path is measured
_CONTROL_STEP = 0.2  # between control points; a corner is then rounded about as much as a moving pen rounds it
_FORMS = 2  # of each character, so that a font has an alternate
# The deviations of one bend. They were chosen by eye, as the most that leaves the smallest loops open.
_WAVE = 0.027  # of a smooth wave through the whole character, which bows straight lines
_STROKE_SHIFT = 0.012  # of each stroke against the others, so that they do not meet exactly
_WAVE_NUMBER = 1.9  # radians in an x-height
_HABIT = 1.3  # the size of the hand's bend, against that of one mode
_FORM_BEND = 0.8  # the same for the bend that tells its forms apart
_RISES = 0.01, 0.07  # the range of the slope at which writers' level strokes climb to the right
# The least gap between unjoined characters. A reader has no joins to tell which strokes belong together.
_LEAST_LETTER_GAP = 0.3
_LEAST_SIGN_GAP = 0.44


@cache
def controls_along(path: Path) -> Ink:
    """B-spline control points that follow `path`, with y downward. Each corner has two."""
    strokes = []
    for stroke in path.split("|"):
        arcs = Ink.of([np.array(knots) for knots in _arcs_of(stroke)])
        controls = resample(through(arcs, _FINE_STEP), _CONTROL_STEP).points
        is_dot = len(controls) == 1
        strokes.append(arcs.points if is_dot else controls)
    return Ink.of(strokes)


def _arcs_of(stroke: str) -> list[list[tuple[float, float]]]:
    """The points of each smooth part of a stroke. A corner ends one part and begins the next."""
    arcs: list[list[tuple[float, float]]] = [[]]
    for point in stroke.split():
        x, height = map(float, point.removesuffix("!").split(","))
        arcs[-1].append((x, -height))
        if point.endswith("!"):
            arcs.append([(x, -height)])
    return arcs


def side_gap(char: str, letter_gap: float) -> float:
    """The share of a gap that an unjoined `char` asks for on each side, in a hand with that `letter_gap`."""
    return max(letter_gap, _LEAST_LETTER_GAP if char.isalpha() else _LEAST_SIGN_GAP) / 2


def pen_forms(char: str, path: Path, tall: bool, proportions: Proportions, letter_gap: float) -> list[Form]:
    """Forms of `char` along `path`. They join nothing, and are the same whenever this hand is asked for them."""
    controls = controls_along(path)
    hand_seed = zlib.crc32(repr([round(factor, 2) for factor in astuple(proportions)]).encode())
    rise = np.random.default_rng(hand_seed).uniform(*_RISES)
    x, y = in_hands_proportions(controls.points, char, tall, proportions).T
    controls = controls.at(np.c_[x, y - rise * (x - x.mean())])

    rng = np.random.default_rng([hand_seed, ord(char)])
    habitual = controls.points + _HABIT * bends(controls, 1, rng)[0]
    gap = side_gap(char, letter_gap)
    forms = []
    for bend in bends(controls, _FORMS, rng):
        points = habitual + _FORM_BEND * bend
        form = Form(
            char=char,
            controls=controls.at(points - [points[:, 0].min(), 0]),
            flexibility=np.zeros(len(points), np.float32),
            modes=bends(controls, MODES, rng),
            pull=(controls.points - points).astype(np.float32),
            exit=len(controls) - 1,
            before=gap,
            after=gap,
        )
        forms.append(form)
    return forms


def in_hands_proportions(points: Array, char: str, tall: bool, proportions: Proportions) -> Array:
    """The `points` of an average writer's `char`, scaled as the hand scales that kind of character."""
    if char.islower():
        return proportions.of_small_letter(points, dotted=char in LATIN.dotted)
    if tall or char.isalnum():
        return proportions.of_tall_character(points, proportions.capital)
    return points


def bends(controls: Ink, count: int, rng: np.random.Generator) -> Array:
    """(count, n, 2) Random displacements of the control points, each smooth along every stroke."""
    directions = rng.uniform(0, 2 * np.pi, (count, 1, 2))
    phases = rng.uniform(0, 2 * np.pi, (count, 1, 2))
    x, y = controls.points.T[:, None, :, None]
    along_wave = x * np.cos(directions) + y * np.sin(directions)
    waves = np.sqrt(2) * _WAVE * np.sin(_WAVE_NUMBER * along_wave + phases)
    shifts = rng.normal(0, _STROKE_SHIFT, (count, len(controls), 2))
    return (waves + shifts[:, controls.stroke_of_point]).astype(np.float32)
