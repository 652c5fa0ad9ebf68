"""All that is fitted to a hand's lines: its measurements, and each engine's model."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ownhand.engines.arrays import Arrays, fields_as_arrays, nested, unnested
from ownhand.engines.neural.engine import NeuralEngine
from ownhand.engines.neural.model import NeuralModel
from ownhand.engines.spline.engine import SplineEngine
from ownhand.engines.spline.model import SplineModel
from ownhand.ink.pressure import PressureModel
from ownhand.letters.boxed import is_boxed, running_lines
from ownhand.letters.measuring import MeasuredLines, measure_lines
from ownhand.letters.metrics import StyleMetrics
from ownhand.letters.spacing import Gaps

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ownhand.engines.protocol import Engine
    from ownhand.ink import Array
    from ownhand.letters.line import LabelledLine
    from ownhand.progress import Progress

_LARGEST_NUMBER = 1e7  # in any array of a sound model


@dataclass(frozen=True, eq=False)
class HandModel:
    spline: SplineModel
    neural: NeuralModel
    pressure: PressureModel | None = None
    workings: Arrays = field(default_factory=dict, repr=False)
    """What the next fitting can use again, if it is with the same models and code. Writing needs none of it."""

    @property
    def metrics(self) -> StyleMetrics:
        return self.spline.metrics

    @property
    def spline_engine(self) -> Engine[SplineModel]:
        return SplineEngine()

    @property
    def neural_engine(self) -> Engine[NeuralModel]:
        return NeuralEngine(self.spline)

    @classmethod
    def fit(
        cls,
        lines: list[LabelledLine],
        progress: Progress | None = None,
        picks: Mapping[str, Array] | None = None,
        workings: Arrays | None = None,
    ) -> HandModel:
        """Any boxed `lines` must come last, since a form names its line by its index. `picks` are as in a `Hand`.

        The `workings` of an earlier fitting only save time.
        """
        from ownhand.engines.spline.fitting.characters import fit_characters  # writing alone need not import these
        from ownhand.engines.spline.fitting.fit import model_of
        from ownhand.engines.spline.fitting.picking import with_picks
        from ownhand.engines.spline.fitting.teaching import with_taught
        from ownhand.engines.spline.fitting.workings import Workings

        earlier = Workings.from_arrays(workings or {})
        running = running_lines(lines)
        measured = measure_lines(running, earlier.judgements) if running else _nothing_measured()
        characters = fit_characters(measured, earlier.characters, progress)
        spline = model_of(characters, measured)
        boxed = {index: line for index, line in enumerate(lines) if is_boxed(line)}
        return cls(
            spline=with_taught(with_picks(spline, picks or {}), boxed),
            neural=NeuralEngine(spline).fit(measured, progress),
            pressure=measured.pressure,
            workings=Workings(measured.judgements, characters).to_arrays(),
        )

    @classmethod
    def fit_measured(cls, measured: MeasuredLines, progress: Progress | None = None) -> HandModel:
        spline = SplineEngine().fit(measured, progress)
        return cls(spline, NeuralEngine(spline).fit(measured, progress), measured.pressure)

    def to_arrays(self) -> Arrays:
        arrays = nested("spline", self.spline.to_arrays()) | nested("neural", self.neural.to_arrays())
        return arrays | (nested("pressure", fields_as_arrays(self.pressure)) if self.pressure else {})

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> HandModel:
        """Raises ValueError, LookupError or TypeError if they are no sound model."""
        numeric = (array for array in arrays.values() if array.dtype.kind != "U")
        if not all(float(np.abs(array).max(initial=0)) < _LARGEST_NUMBER for array in numeric):
            raise ValueError("a model holds a number that is out of range")
        spline = SplineModel.from_arrays(unnested("spline", arrays))
        pressure_arrays = unnested("pressure", arrays)
        pressure = PressureModel(**pressure_arrays) if pressure_arrays else None
        if pressure and not pressure.is_valid:
            raise ValueError("a pressure model's arrays disagree")
        return cls(spline, NeuralModel.from_arrays(unnested("neural", arrays)), pressure)


def _nothing_measured() -> MeasuredLines:
    """For a hand that has only boxed characters, and so is an average writer in all else."""
    usual = StyleMetrics()
    no_gaps = Gaps([], usual.letter_gap)
    return MeasuredLines(
        lines=[], inks=[], letters=[], legibilities=[], pairs=[], gaps=no_gaps, metrics=usual, judgements={}, digests=[]
    )
