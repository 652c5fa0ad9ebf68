"""All that is fitted to a hand's samples."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, astuple
from functools import cached_property

import numpy as np

from ownhand.engines.neural.tokens import LetterTokens
from ownhand.engines.spline.forms.composition import composed
from ownhand.engines.spline.forms.form import Form, pack, unpack
from ownhand.engines.spline.forms.joins import Joins
from ownhand.ink import Array
from ownhand.letters.metrics import StyleMetrics
from ownhand.scripts import LATIN

VERSION = 2
"""Raise this with any change to fitting or to the bank. A hand saved with another is refitted as it is loaded."""


class HandModel:
    """The forms of the plain characters and accents, from which all others are composed when first asked for."""

    def __init__(
        self,
        forms: list[Form],
        joins: Joins,
        metrics: StyleMetrics,
        dropped: dict[str, int] | None = None,
        references: LetterTokens | None = None,
    ) -> None:
        """`dropped` counts the letters that were not learned, by the reason. `references` are shown to the network."""
        self.references = references or LetterTokens.chain([])
        self.forms, self.joins, self.metrics, self.dropped = forms, joins, metrics, dropped or {}
        self._of_char: dict[str, list[Form]] = defaultdict(list)
        for form in forms:
            self._of_char[form.char].append(form)

    def forms_of(self, char: str) -> list[Form]:
        """The ways to write `char`; none if it cannot be written."""
        if char not in self._of_char:
            self._of_char[char] = composed(char, self.forms_of, self.metrics)
        return self._of_char[char]

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far the taller of the writer's loops rise above the baseline, and the longer fall below it."""

        def usual(chars: str, side: int) -> float:
            forms = [form for char in chars for form in self._of_char[char]]
            own = [form for form in forms if form.own] or forms
            return float(np.percentile([(side * form.controls.points[:, 1]).max() for form in own], 80))

        return max(usual(LATIN.rising + "f", -1), 2 * self.metrics.capital), max(usual(LATIN.falling + "j", 1), 0.6)

    def arrays(self) -> dict[str, Array]:
        dropped = {"reasons": np.array(list(self.dropped), str), "dropped": np.array(list(self.dropped.values()))}
        metrics = {"manner": np.array(astuple(self.metrics))}
        return pack(self.forms) | asdict(self.joins) | asdict(self.references) | dropped | metrics

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> HandModel:
        joins = Joins(arrays["odds"], arrays["means"], arrays["covariance"])
        dropped = dict(zip(arrays["reasons"].tolist(), arrays["dropped"].tolist()))
        references = LetterTokens(arrays["rows"], arrays["codes"], arrays["belief"]) if "rows" in arrays else None
        model = cls(unpack(arrays), joins, StyleMetrics(*arrays["manner"].tolist()), dropped, references)
        numbers = all(float(np.abs(own).max(initial=0)) < 1e7 for own in arrays.values() if own.dtype.kind != "U")
        parts: list[StyleMetrics | Joins | LetterTokens | Form] = [model.metrics, joins, model.references, *model.forms]
        if not (numbers and all(part.is_valid for part in parts) and set(LATIN.plain) <= model._of_char.keys()):
            raise ValueError("a model's arrays disagree")
        return model
