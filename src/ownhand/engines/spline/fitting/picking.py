"""The kinds of a character that the bank has, and a hand that borrows the kind which its writer picked."""

from collections.abc import Mapping
from dataclasses import replace

from ownhand.engines.spline.fitting.bank import bank, outline_of_form, outlines_of_forms
from ownhand.engines.spline.fitting.borrowing import ends_of, suited_to_hand
from ownhand.engines.spline.fitting.correspondence import distances
from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Array


def kinds_in_bank(char: str) -> list[Form]:
    """The bank's unjoined forms of `char`, the commonest and clearest first."""
    return sorted((form for form in _in_bank(char) if not form.is_joined), key=lambda form: form.cost)


def kinds_for(model: SplineModel, char: str) -> list[Form]:
    """The same, as the hand would write them."""
    return [suited_to_hand(kind, model.proportions, model.metrics.letter_gap) for kind in kinds_in_bank(char)]


def kind_in_use(model: SplineModel, char: str) -> int:
    """The index among the kinds of `char` of the one that the hand borrows."""
    borrowed = next(form for form in model.forms_of(char) if not form.own and not form.is_joined)
    return _nearest(kinds_for(model, char), outline_of_form(borrowed))


def with_picks(model: SplineModel, picks: Mapping[str, Array]) -> SplineModel:
    """`model` with each borrowed form of a picked character replaced by the bank's likest that joins as it does.

    A pick is an outline and not a place in the bank, so it means the same shape with any model set.
    """
    if not picks:
        return model

    def repicked(form: Form) -> Form:
        if form.own or form.char not in picks:
            return form
        rivals = [rival for rival in _in_bank(form.char) if ends_of(rival) == ends_of(form)]
        if not rivals:  # it is entered at another height in the hand's proportions
            return form
        likest = rivals[_nearest(rivals, picks[form.char])]
        return replace(suited_to_hand(likest, model.proportions, model.metrics.letter_gap), cost=form.cost)

    return replace(model, forms=unpack(pack([*map(repicked, model.forms)])), picked="".join(sorted(picks)))


def _in_bank(char: str) -> list[Form]:
    return [bank().forms[index] for index in bank().of_char.get(char, [])]


def _nearest(forms: list[Form], outline: Array) -> int:
    return int(distances(outline[None], outlines_of_forms(forms)).argmin())
