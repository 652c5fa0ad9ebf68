"""How far right of the letter before it each letter stands. Lengths are in x-heights."""

import numpy as np

from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.synthesis.sampling import Shapes
from ownhand.ink import Array
from ownhand.scripts import LATIN

CLIMB = 0.25  # across that a join takes for each x-height that it must rise or fall
SNUG = 0.04  # taken from each gap, since clearances and climbs only ever widen it
_USUAL_GAP = 0.2  # between letters, which letter spacing stretches along with their widths
# The least room between the ink of two unjoined characters.
_CLOSEST = -0.15  # small letters may touch
_AFTER_CAPITAL = 0.05  # a small letter after a capital or a digit
_CLEAR = 0.4  # anything else, where no word helps the reader; the pen's width and the slant take up half of it
_CLEAR_IN_CODE = 0.5  # between digits and capitals
AFTER_OPENER = 0.75  # any closer, and `(t` reads as `Ch`, or `$4` as `44`
# The least gap between their sides.
_LEAST_BEFORE_LETTER = -0.18
_LEAST_BEFORE_SIGN = 0.2
STOPS = ".,;:"
_BEFORE_STOP = 0.12  # more after a word; a sample has few stops, so their fitted gaps stay too near a letter's
_WIDEST_IN_CODE = 0.5  # a wider gap would split a number in two


def advances_of(forms: list[Form], shapes: Shapes, joined: Array, letter_spacing: float) -> Array:
    """The advance to each letter from the one before. Joined letters meet tip to tip, with room to climb."""
    current = np.arange(len(forms))
    previous = np.roll(current, 1)
    if_lifted = lifted_advances(forms, shapes.sides, previous, current, shapes.nudges)
    across, down = (shapes.points[shapes.tails[previous]] - shapes.points[shapes.heads]).T
    if_joined = across + CLIMB * np.abs(down) - SNUG + shapes.nudges / 2
    widths = shapes.sides[:, 1] - shapes.sides[:, 0]
    pitches = _USUAL_GAP + (widths + widths[previous]) / 2
    return np.where(joined, if_joined, if_lifted) + (letter_spacing - 1) * pitches


def lifted_advances(forms: list[Form], sides: Array, first: Array, second: Array, nudges: Array | float) -> Array:
    """The advance from each form in `first` to that in `second`, when the pen lifts. Both index `forms`.

    It is what the writer's gaps ask for, or more if the ink would otherwise come too close.
    """
    shares = np.array([(form.before, form.after) for form in forms])
    is_loose = np.array([(form.head, form.tail) for form in forms]) == End.JOINED
    before, after = np.where(is_loose, np.minimum(shares, 0), shares).T  # a stroke that led on already spans its gap
    is_small, is_alnum = np.array([(form.char.islower(), form.char.isalnum()) for form in forms]).T

    gaps = after[first] + before[second] + nudges - np.where(is_small[second], SNUG, 0)
    gaps = np.maximum(gaps, np.where(is_alnum[second], _LEAST_BEFORE_LETTER, _LEAST_BEFORE_SIGN))
    is_stop = np.array([form.char in STOPS for form in forms])
    gaps = gaps + _BEFORE_STOP * (is_small[first] & is_stop[second])
    is_large = is_alnum & ~is_small
    in_code = is_large[first] & is_large[second]
    gaps = np.where(in_code, np.minimum(gaps, _WIDEST_IN_CODE), gaps)
    by_gaps = sides[first, 1] + gaps - sides[second, 0]

    contours = np.array([form.contours for form in forms])
    touching = (contours[first, 1] - contours[second, 0]).max(-1)
    inside_word = np.where(is_small[first], _CLOSEST, _AFTER_CAPITAL)
    clearance = np.where(is_small[second] & is_alnum[first], inside_word, _CLEAR)
    is_opener, is_hyphen = np.array([(form.char in LATIN.openers, form.char == "-") for form in forms]).T
    is_in_code = is_large | is_hyphen
    clearance = np.where(is_in_code[first] & is_in_code[second], _CLEAR_IN_CODE, clearance)
    clearance = np.where(is_opener[first], AFTER_OPENER, clearance)
    return np.maximum(by_gaps, touching + clearance)
