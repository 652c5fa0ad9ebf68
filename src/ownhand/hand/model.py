"""All that is fitted to a hand's samples."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, astuple
from functools import cached_property

import numpy as np

from ownhand.alphabet import FALLING, PLAIN, RISING
from ownhand.hand.compose import composed
from ownhand.hand.forms import Form, pack, unpack
from ownhand.hand.joins import Joins
from ownhand.hand.manner import Manner
from ownhand.hand.tracks import Tracks
from ownhand.ink import Array

VERSION = 2
"""Raise this with any change to fitting or to the bank. A hand saved with another is refitted as it is loaded."""


class Model:
    """The forms of the plain characters and accents, from which all others are composed when first asked for."""

    def __init__(
        self,
        forms: list[Form],
        joins: Joins,
        manner: Manner,
        dropped: dict[str, int] | None = None,
        references: Tracks | None = None,
    ) -> None:
        """`dropped` counts the letters that were not learned, by the reason. `references` are shown to the network."""
        self.references = references or Tracks.chain([])
        self.forms, self.joins, self.manner, self.dropped = forms, joins, manner, dropped or {}
        self._of_char: dict[str, list[Form]] = defaultdict(list)
        for form in forms:
            self._of_char[form.char].append(form)

    def forms_of(self, char: str) -> list[Form]:
        """The ways to write `char`; none if it cannot be written."""
        if char not in self._of_char:
            self._of_char[char] = composed(char, self.forms_of, self.manner)
        return self._of_char[char]

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far the taller of the writer's loops rise above the baseline, and the longer fall below it."""

        def usual(chars: str, side: int) -> float:
            forms = [form for char in chars for form in self._of_char[char]]
            own = [form for form in forms if form.own] or forms
            return float(np.percentile([(side * form.controls.points[:, 1]).max() for form in own], 80))

        return max(usual(RISING + "f", -1), 2 * self.manner.capital), max(usual(FALLING + "j", 1), 0.6)

    def arrays(self) -> dict[str, Array]:
        dropped = {"reasons": np.array(list(self.dropped), str), "dropped": np.array(list(self.dropped.values()))}
        manner = {"manner": np.array(astuple(self.manner))}
        return pack(self.forms) | asdict(self.joins) | asdict(self.references) | dropped | manner

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> Model:
        joins = Joins(arrays["odds"], arrays["means"], arrays["covariance"])
        dropped = dict(zip(arrays["reasons"].tolist(), arrays["dropped"].tolist()))
        references = Tracks(arrays["rows"], arrays["codes"], arrays["belief"]) if "rows" in arrays else None
        model = cls(unpack(arrays), joins, Manner(*arrays["manner"].tolist()), dropped, references)
        numbers = all(float(np.abs(own).max(initial=0)) < 1e7 for own in arrays.values() if own.dtype.kind != "U")
        parts: list[Manner | Joins | Tracks | Form] = [model.manner, joins, model.references, *model.forms]
        if not (numbers and all(part.sound for part in parts) and set(PLAIN) <= model._of_char.keys()):
            raise ValueError("a model's arrays disagree")
        return model
