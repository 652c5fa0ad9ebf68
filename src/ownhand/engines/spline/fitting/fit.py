"""From a writer's letters to the spline model (Wang et al., figure 3)."""

from dataclasses import replace

import numpy as np

from ownhand.engines.spline.fitting.bank import bank
from ownhand.engines.spline.fitting.borrowing import borrow_forms, in_proportion, proportions_of, style_embedding_of
from ownhand.engines.spline.fitting.characters import NOT_IN_BANK, Characters, fit_characters
from ownhand.engines.spline.fitting.filtering import accent_forms
from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import Joins, fit_joins
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.engines.spline.model import SplineModel
from ownhand.letters.measuring import MeasuredLines
from ownhand.progress import Progress

_NEVER_JOINED = -12  # logits added to the odds of each join, for a sample that shows only single letters


def fit(lines: MeasuredLines, progress: Progress | None = None) -> SplineModel:
    return model_of(fit_characters(lines, {}, progress), lines)


def model_of(characters: Characters, lines: MeasuredLines) -> SplineModel:
    """The writer's own `characters` with the gaps and proportions of the whole hand, and the bank's for the rest."""
    plain = [character for character in characters.values() if character.nearest[0] != NOT_IN_BANK]
    others = [character for character in characters.values() if character.nearest[0] == NOT_IN_BANK]
    proportions = proportions_of({character.forms[0].char: character.ratios for character in plain})
    own = [in_proportion(form, proportions) for character in plain for form in character.forms]
    own += [form for character in others for form in character.forms]

    joins = _joins_of(lines)
    nearest = [index for character in plain for index in character.nearest.tolist()]
    from_bank = borrow_forms(proportions, lines.metrics.letter_gap, style_embedding_of(nearest), joins.share, nearest)
    forms = [*_with_gaps(own, lines), *accent_forms(lines), *from_bank]
    forms = unpack(pack(forms))  # at the precision of a file, so that a saved hand writes just what this one does
    return SplineModel(forms, joins, lines.metrics, proportions, _count_unsound(lines))


def _with_gaps(forms: list[Form], lines: MeasuredLines) -> list[Form]:
    letter_at = {letter.place: letter for line in lines.letters for letter in line}
    gaps = [lines.gaps.around(letter_at[form.line, form.letter]) for form in forms]
    return [replace(form, before=before, after=after) for form, (before, after) in zip(forms, gaps)]


def _count_unsound(lines: MeasuredLines) -> int:
    trusted = sum(np.count_nonzero(np.delete(line.confidence, line.dropped)) for line in lines.lines)
    return int(trusted) - len(lines.sure_letters)


def _joins_of(lines: MeasuredLines) -> Joins:
    inside_words = [pair for pair in lines.pairs if not pair.spaced]
    return fit_joins(inside_words, bank().joins) if inside_words else bank().joins.shifted(_NEVER_JOINED)
