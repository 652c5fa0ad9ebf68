"""Whether each letter of a line was cut out whole, and with nothing that is not its own.

The labeller's confidence cannot say, since it is as low for an odd letter as for a broken one. The judge is a small
network that is told which letter it is looking at, and has learned only what goes wrong in tracing and cutting.
A line is judged by itself, so no other line of a hand can change which of its letters are kept.
"""

import cv2
import numpy as np

from ownhand import models
from ownhand.cutting.view import classes_of
from ownhand.ink import Array
from ownhand.letters.extraction import Letter, letters_in
from ownhand.letters.line import VOUCHED, LabelledLine
from ownhand.letters.normalising import normalise
from ownhand.scripts import LATIN
from ownhand.scripts.text import accents_of, letters_of

SIDE = 32  # pixels of the picture that the judge sees
FEATURES = 6
_FILLED = 27  # of those pixels, that the letter's longer side spans
_LEAST_SPAN = 0.9  # x-heights; a smaller letter is not enlarged further, or a dot would look like an `o`
_SUBPIXEL_BITS = 3
# The weights of the evidence in the log-odds of being sound, chosen by looking at the letters of eight pages.
_JUDGE = 0.8
_CONFIDENCE = 2.0
_NEIGHBOURS = 1.0
_UNCUT = 1.0
_BIAS = -1.0
_BY_ELIMINATION = 0.9  # of the confidence in its neighbours, that counts as confidence in an initial capital


def inputs_of(letters: list[Letter]) -> dict[str, Array]:
    """What the judge is shown: pictures (n, 1, SIDE, SIDE), features (n, FEATURES) and classes (n,)."""
    pictures = np.zeros((len(letters), SIDE, SIDE), np.uint8)
    features = np.zeros((len(letters), FEATURES), np.float32)
    for index, letter in enumerate(letters):
        corner = letter.ink.points.min(0)
        size = letter.ink.points.max(0) - corner
        scale = _FILLED / max(size.max(), _LEAST_SPAN)
        pixels = (letter.ink.points - corner - size / 2) * scale + (SIDE - 1) / 2
        strokes = letter.ink.split(np.rint(pixels * 2**_SUBPIXEL_BITS).astype(np.int32))
        drawable = [stroke if len(stroke) > 1 else stroke.repeat(2, 0) for stroke in strokes]
        cv2.polylines(pictures[index], drawable, False, 255, 1, cv2.LINE_AA, _SUBPIXEL_BITS)
        top = corner[1]
        features[index] = top, top + size[1], size[0], letter.entered, letter.left, bool(accents_of(letter.char))
    classes = classes_of("".join(letter.char for letter in letters))
    return {"pictures": pictures[:, None] / np.float32(255), "features": features, "classes": classes}


def judge(letters: list[Letter]) -> Array:
    """The log-odds that each letter is sound, by its ink and its label alone."""
    return models.session("judge").run(None, inputs_of(letters))[0]


def letters_of_line(line: LabelledLine) -> list[Letter]:
    """A cut line's letters, normalised without regard to any other line."""
    return letters_in(normalise([line]).inks[0], line.text, line.confidence)[0]


def soundness_of(line: LabelledLine) -> Array:
    """For each letter of a cut line, the probability that it is sound. It is 0 in a word that is not trusted."""
    soundness = np.zeros(len(line.confidence))
    if letters := letters_of_line(line):
        places = [letter.place[1] for letter in letters]
        log_odds = _log_odds(letters, line)
        soundness[places] = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    soundness[line.confidence == 0] = 0
    soundness[line.is_vouched_for] = VOUCHED
    return soundness


def _log_odds(letters: list[Letter], line: LabelledLine) -> Array:
    """The judge's view, weighed with three signs of a good cut.

    The labeller knows the letter; it knows both neighbours, which leaves this ink to this letter; no stroke was cut.
    It seldom knows a cursive capital, so at the start of a word the neighbours speak for the letter too.
    """
    places = np.array([letter.place[1] for letter in letters])
    is_sign = np.array([not char.isalnum() for char in letters_of(line.text)])
    lenient = np.where(is_sign, np.sqrt(line.confidence), line.confidence)  # the labeller is seldom sure of a sign
    padded = np.pad(lenient, 1, constant_values=1)
    in_neighbours = np.minimum(padded[places], padded[places + 2])
    is_uncut = np.array([not (letter.entered or letter.left) for letter in letters])
    word_starts = [start for start, _ in line.word_spans]
    is_initial = np.isin(places, word_starts) & [letter.char.isupper() for letter in letters]
    in_letter = np.maximum(line.confidence[places], _BY_ELIMINATION * in_neighbours * is_initial)
    from_labeller = _CONFIDENCE * in_letter + _NEIGHBOURS * in_neighbours
    from_judge = _JUDGE * judge(letters) * [_has_plain_body(letter.char) for letter in letters]
    return from_judge + from_labeller + _UNCUT * is_uncut + _BIAS


def _has_plain_body(char: str) -> bool:
    """The judge knows no others, and would take the slash of an `ø` for a neighbour's."""
    accent = accents_of(char)
    return char in LATIN.plain or char in LATIN.lookalikes or bool(accent and LATIN.is_above(accent))
