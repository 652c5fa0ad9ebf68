"""The letter bank: a few forms of each plain character, every one an average over many writers."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ownhand.engines.spline.fitting.correspondence import distances, outline_of
from ownhand.engines.spline.forms.form import Form, pack, unpack
from ownhand.engines.spline.forms.joins import Joins
from ownhand.ink import Array
from ownhand.ink.gabor import STEP
from ownhand.ink.geometry import resample
from ownhand.models import FOLDER

PATH = FOLDER / "bank.npz"


@dataclass(frozen=True, eq=False)
class Bank:
    """`style_embeddings` (forms, k) places each form among the habits of the writers who use it: like goes with like."""

    forms: list[Form]
    style_embeddings: Array
    joins: Joins

    @cached_property
    def of_char(self) -> dict[str, list[int]]:
        indices: dict[str, list[int]] = {}
        for index, form in enumerate(self.forms):
            indices.setdefault(form.char, []).append(index)
        return indices

    def nearest(self, char: str, outlines: Array) -> list[int]:
        """The form of `char` that each outline is most like."""
        candidates = self.of_char[char]
        ours = np.stack([outline_of(resample(self.forms[index].ink, STEP)) for index in candidates])
        return [candidates[at] for at in distances(outlines, ours).argmin(1)]

    def save(self, path: Path) -> None:
        arrays = pack(self.forms) | asdict(self.joins) | {"tastes": self.style_embeddings.astype(np.float32)}
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def bank() -> Bank:
    with np.load(PATH) as file:
        arrays = dict(file)
    return Bank(unpack(arrays), arrays["tastes"], Joins(arrays["odds"], arrays["means"], arrays["covariance"]))
