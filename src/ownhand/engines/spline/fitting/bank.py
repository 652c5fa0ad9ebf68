"""The letter bank: a few forms of each plain character, every one an average over many writers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ownhand import models
from ownhand.engines.arrays import as_npz, fields_as_arrays, nested, unnested
from ownhand.engines.spline.fitting.correspondence import distances, outlines_of
from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import Joins
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.ink import Array, Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample, unchained
from ownhand.ink.splines import curves
from ownhand.models import ModelSet

FILE = "bank.npz"
_CURVE_STEP = 0.1  # x-heights between the points of a spline, before they are evenly spaced


@dataclass(frozen=True, eq=False)
class Bank:
    """In `style_embeddings` (forms, k), forms lie close together if the same writers tend to use them."""

    forms: list[Form]
    style_embeddings: Array
    joins: Joins

    @cached_property
    def of_char(self) -> dict[str, list[int]]:
        """The indices of each character's forms."""
        indices: dict[str, list[int]] = {}
        for index, form in enumerate(self.forms):
            indices.setdefault(form.char, []).append(index)
        return indices

    def outlines_of(self, char: str) -> Array:
        return outlines_of_forms([self.forms[index] for index in self.of_char[char]])

    def nearest(self, char: str, outlines: Array) -> list[int]:
        """The index of the form of `char` that each outline is most like."""
        return [self.of_char[char][column] for column in distances(outlines, self.outlines_of(char)).argmin(1)]

    def encode(self) -> bytes:
        arrays = nested("forms", pack(self.forms)) | nested("joins", fields_as_arrays(self.joins))
        return as_npz(arrays | {"style_embeddings": self.style_embeddings.astype(np.float32)})


def outline_of_form(form: Form) -> Array:
    return outlines_of_forms([form])[0]


def outlines_of_forms(forms: list[Form]) -> Array:
    ink = resample(curves(Ink.chain([form.controls for form in forms]), _CURVE_STEP), LETTER_STEP)
    return outlines_of(unchained(ink, [len(form.controls) for form in forms]))


def bank() -> Bank:
    """The current model set's."""
    return bank_of(models.current())


@lru_cache(2)
def bank_of(model_set: ModelSet) -> Bank:
    arrays = model_set.arrays(FILE)
    return Bank(unpack(unnested("forms", arrays)), arrays["style_embeddings"], Joins(**unnested("joins", arrays)))
