"""Forms of the characters that a writer wrote in the boxes of a sheet. Lengths are in x-heights."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ownhand.engines.spline.forms.form import MODES, Form, form_of
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.engines.spline.forms.penning import bends, in_hands_proportions, side_gap
from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import lean, resample
from ownhand.letters.extraction import Letter
from ownhand.letters.line import LabelledLine, LetterStatus
from ownhand.scripts.repertoire import can_be_taught
from ownhand.scripts.text import letters_of

_RELUCTANCE = 6.0  # the cost of a borrowed form of a character that has been taught
_LEAST_HEIGHT = 0.6  # of a character that says how large the writer wrote, as a minus does not
_SCALES = (0.5, 2.0)  # the range of the correction for a writer who did not keep to the guides
_FURTHEST = 5  # from a box's baseline, or across it; no ink in a box lies further


def with_taught(model: SplineModel, lines: dict[int, LabelledLine]) -> SplineModel:
    """`model` with the forms in `lines`, which are keyed by their indices in the hand. These forms join nothing."""
    letters = [letter for number, line in lines.items() for letter in _letters_in(line, number, model)]
    if not letters:
        return model
    scale, drop = _correction(letters, model)
    middles = defaultdict(list)
    for letter in letters:
        middles[letter.char].append(_middle_of(letter.ink))
    taught = []
    for letter in letters:
        to_usual_height = np.median(middles[letter.char]) - _middle_of(letter.ink)
        points = scale * letter.ink.points + [0, scale * to_usual_height + drop]
        taught.append(_form_of(replace(letter, ink=letter.ink.at(points)), model))
    earlier = [
        replace(form, cost=form.cost + _RELUCTANCE) if form.char in middles and not form.own else form
        for form in model.forms
    ]
    return replace(model, forms=unpack(pack(earlier + taught)))


def _letters_in(line: LabelledLine, number: int, model: SplineModel) -> list[Letter]:
    """The samples that are to be used, upright and in the hand's proportions."""
    letters = []
    for index, (char, status) in enumerate(zip(letters_of(line.text), line.statuses)):
        is_its_ink = np.asarray(line.ink.letters) == index
        if status != LetterStatus.SURE or not is_its_ink.any() or not can_be_taught(char):
            continue
        ink = line.ink.only(is_its_ink)
        if max(np.ptp(ink.points[:, 0]), np.abs(ink.points[:, 1]).max()) < _FURTHEST:
            upright = lean(ink.points, -model.metrics.slant)
            ink = Ink(in_hands_proportions(upright, char, False, replace(model.proportions, width=1)), ink.ends)
            letters.append(Letter(char, ink, exit=len(ink) - 1, place=(number, index)))
    return letters


def _middle_of(ink: Ink) -> float:
    return float(ink.points[:, 1].min() + ink.points[:, 1].max()) / 2


def _correction(letters: list[Letter], model: SplineModel) -> tuple[float, float]:
    """The scale, and then the drop, that bring the writing to the hand's own size and baseline.

    People keep to a box's guides only roughly. So the characters that the hand could already write are compared with
    its forms, and the guides count as one character more.
    """
    heights = defaultdict(list)
    for letter in letters:
        heights[letter.char].append((np.ptp(letter.ink.points[:, 1]), _middle_of(letter.ink)))
    compared = []
    for char, samples in heights.items():
        known = model.forms_of(char)
        if known and (known_height := np.ptp(known[0].ink.points[:, 1])) > _LEAST_HEIGHT:
            compared.append((known_height, _middle_of(known[0].ink), *np.median(samples, axis=0)))
    known_heights, known_middles, written_heights, written_middles = np.reshape(compared, (-1, 4)).T
    ratios = known_heights / np.maximum(written_heights, LETTER_STEP)
    scale = float(np.clip(np.median([*ratios, 1]), *_SCALES))
    return scale, float(np.median([*(known_middles - scale * written_middles), 0]))


def _form_of(letter: Letter, model: SplineModel) -> Form:
    as_sign = replace(letter, char="?", ink=resample(letter.ink, LETTER_STEP))  # so that neither end may be joined
    form = form_of(as_sign)
    modes = bends(form.controls, MODES, np.random.default_rng(letter.place))
    gap = side_gap(letter.char, model.metrics.letter_gap)
    return replace(form, char=letter.char, modes=modes, before=gap, after=gap, own=True)
