"""The writer's own forms of each character, which are fitted apart from those of every other.

So when a letter is dropped, only its character has to be fitted again.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ownhand.engines.spline.fitting.bank import bank
from ownhand.engines.spline.fitting.borrowing import size_ratios
from ownhand.engines.spline.fitting.correspondence import outlines_of
from ownhand.engines.spline.fitting.filtering import candidates_of, restore_dots, samples_by_char
from ownhand.engines.spline.fitting.styles import fit_variation
from ownhand.engines.spline.forms.accents import with_simple_variation
from ownhand.engines.spline.forms.form import Form
from ownhand.ink import Array
from ownhand.letters.extraction import Letter
from ownhand.letters.measuring import MeasuredLines
from ownhand.progress import Progress, counted

NOT_IN_BANK = -1


@dataclass(frozen=True, eq=False)
class Character:
    """One character's forms, cheapest first, before they are given the whole hand's gaps and proportions.

    `nearest` (forms,) is the index of the bank's likest form, or NOT_IN_BANK. `ratios` (forms, 2) are the
    `size_ratios` against that form.
    """

    forms: list[Form]
    nearest: Array
    ratios: Array


Characters = Mapping[str, Character]
"""Each by a hash of all that it was fitted to."""


def fit_characters(lines: MeasuredLines, earlier: Characters, progress: Progress | None = None) -> Characters:
    """Every character that has a form. Those of `earlier` whose samples have not changed are used again."""
    characters = {}
    for samples in counted(list(samples_by_char(lines).values()), "Fitting", progress):
        sources = [(sample.char, lines.digests[sample.place[0]], sample.place) for sample in samples]
        digest = hashlib.sha256(repr(sources).encode()).hexdigest()[:32]
        if character := earlier.get(digest) or _fit_character(samples, lines):
            characters[digest] = character
    return characters


def _fit_character(samples: list[Letter], lines: MeasuredLines) -> Character | None:
    kept = candidates_of(samples, lines)
    if not kept:
        return None
    forms = [candidate.form for candidate in kept]
    char = forms[0].char
    if char not in bank().of_char:
        nearest_of_none = np.full(len(forms), NOT_IN_BANK)
        return Character([*map(with_simple_variation, forms)], nearest_of_none, np.ones((len(forms), 2)))
    outlines = outlines_of([candidate.letter.ink for candidate in kept])
    nearest = bank().nearest(char, outlines)
    priors = [bank().forms[index] for index in nearest]
    ratios = np.array([*map(size_ratios, forms, priors)])
    return Character(restore_dots(fit_variation(forms, outlines, priors)), np.array(nearest), ratios)
