"""From a writer's letters to the spline model (Wang et al., figure 3)."""

import numpy as np

from ownhand.engines.spline.fitting.bank import bank
from ownhand.engines.spline.fitting.borrowing import borrow_forms, in_proportion, proportions_of, style_embedding_of
from ownhand.engines.spline.fitting.correspondence import outline_of
from ownhand.engines.spline.fitting.filtering import restore_dots, writers_forms
from ownhand.engines.spline.fitting.styles import fit_variation
from ownhand.engines.spline.forms.accents import with_simple_variation
from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import Joins, fit_joins
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.engines.spline.model import SplineModel
from ownhand.letters.measuring import MeasuredLines
from ownhand.progress import Progress, counted

_NEVER_JOINED = -12  # logits added to the odds of each join, for a sample that shows only single letters


def fit(lines: MeasuredLines, progress: Progress | None = None) -> SplineModel:
    candidates, accents = writers_forms(lines)
    plain: list[Form] = []
    others: list[Form] = []
    nearest_in_bank: list[int] = []
    for char, kept in counted(list(candidates.items()), "Fitting", progress):
        forms = [candidate.form for candidate in kept]
        if char in bank().of_char:
            outlines = np.stack([outline_of(candidate.letter.ink) for candidate in kept])
            nearest = bank().nearest(char, outlines)
            plain += fit_variation(forms, outlines, [bank().forms[index] for index in nearest])
            nearest_in_bank += nearest
        else:
            others += map(with_simple_variation, forms)

    proportions = proportions_of(plain, nearest_in_bank)
    plain = [in_proportion(form, proportions) for form in restore_dots(plain)]
    joins = _joins_of(lines)
    style_embedding = style_embedding_of(nearest_in_bank)
    from_bank = borrow_forms(proportions, lines.metrics.letter_gap, style_embedding, joins.share, nearest_in_bank)
    forms = [*plain, *others, *accents, *from_bank]
    forms = unpack(pack(forms))  # at the precision of a file, so that a saved hand writes just what this one does
    return SplineModel(forms, joins, lines.metrics, proportions, _count_unsound(lines))


def _count_unsound(lines: MeasuredLines) -> int:
    trusted = sum(np.count_nonzero(np.delete(line.confidence, line.dropped)) for line in lines.lines)
    return int(trusted) - len(lines.sure_letters)


def _joins_of(lines: MeasuredLines) -> Joins:
    inside_words = [pair for pair in lines.pairs if not pair.spaced]
    return fit_joins(inside_words, bank().joins) if inside_words else bank().joins.shifted(_NEVER_JOINED)
