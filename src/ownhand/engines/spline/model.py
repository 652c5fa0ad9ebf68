"""The spline engine's model of a hand."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ownhand.engines.arrays import Arrays, fields_as_arrays, nested, numbers_in, unnested
from ownhand.engines.spline.forms.composition import compose
from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import Joins
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.letters.metrics import MeasuredPen, PageHabits, StyleMetrics
from ownhand.scripts import LATIN

_LONG_LOOPS = 80  # the percentile of a writer's loops that lines are spaced by
_LEAST_DESCENT = 0.6  # x-heights, for commas and brackets


@dataclass(frozen=True, eq=False)
class SplineModel:
    """`forms` are those of the plain characters and the accents. All others are composed when first asked for."""

    forms: list[Form]
    joins: Joins
    metrics: StyleMetrics = field(default_factory=StyleMetrics)
    proportions: Proportions = field(default_factory=Proportions)
    unsound: int = 0
    """How many letters of trusted words were left out because they were badly traced or cut."""
    picked: str = ""
    """The characters whose borrowed kind the writer chose."""

    @cached_property
    def _forms_by_char(self) -> dict[str, list[Form]]:
        by_char = defaultdict(list)
        for form in self.forms:
            by_char[form.char].append(form)
        return dict(by_char)

    def forms_of(self, char: str) -> list[Form]:
        """The ways to write `char`; none if it cannot be written."""
        if char not in self._forms_by_char:
            self._forms_by_char[char] = compose(char, self.forms_of, self.proportions, self.metrics)
        return self._forms_by_char[char]

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far the taller of the writer's loops rise above the baseline, and the longer fall below it."""

        def long_loop(chars: str, direction: int) -> float:
            forms = [form for char in chars for form in self.forms_of(char)]
            shown = [form for form in forms if form.own] or forms
            return float(np.percentile([(direction * form.controls.points[:, 1]).max() for form in shown], _LONG_LOOPS))

        ascent = max(long_loop(LATIN.rising_loops, -1), 2 * self.proportions.capital)
        return ascent, max(long_loop(LATIN.falling_loops, 1), _LEAST_DESCENT)

    def to_arrays(self) -> Arrays:
        arrays = nested("forms", pack(self.forms)) | {
            "unsound": np.array(self.unsound),
            "picked": np.array(self.picked),
        }
        for name in ("joins", "metrics", "proportions"):
            arrays |= nested(name, fields_as_arrays(getattr(self, name)))
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> SplineModel:
        metrics = unnested("metrics", arrays)
        pen = None
        if "pen/colour" in metrics:
            red, green, blue = metrics["pen/colour"].tolist()
            pen = MeasuredPen((red, green, blue), float(metrics["pen/width"].item()))
        model = cls(
            unpack(unnested("forms", arrays)),
            Joins(**unnested("joins", arrays)),
            StyleMetrics(**numbers_in(metrics), page=PageHabits(**numbers_in(unnested("page", metrics))), pen=pen),
            Proportions(**numbers_in(unnested("proportions", arrays))),
            int(arrays.get("unsound", 0)),
            str(arrays.get("picked", "")),
        )
        parts: list[StyleMetrics | Proportions | Joins | Form] = [model.metrics, model.proportions, model.joins]
        parts += model.forms
        if not all(part.is_valid for part in parts) or not set(LATIN.plain) <= model._forms_by_char.keys():
            raise ValueError("a spline model's arrays disagree")
        return model
