"""The slow steps of fitting a hand, which are kept with it so that the next fitting redoes only what has changed.

Each result is named by a hash of its inputs, so a hand is the same whether or not any was used again.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ownhand.engines.arrays import Arrays, nested, unnested
from ownhand.engines.spline.fitting.characters import Character, Characters
from ownhand.engines.spline.forms.packing import pack, unpack
from ownhand.ink import Array
from ownhand.letters.measuring import Judgements


@dataclass(frozen=True, eq=False)
class Workings:
    judgements: Judgements = field(default_factory=dict)
    characters: Characters = field(default_factory=dict)

    def to_arrays(self) -> Arrays:
        if not self.characters:
            return {}
        characters = self.characters.values()
        arrays = nested("forms", pack([form for character in characters for form in character.forms])) | {
            "lines": np.array([*self.judgements]),
            "letter_counts": np.array([len(judgement) for judgement in self.judgements.values()]),
            "judgements": np.concatenate([*self.judgements.values()]),
            "characters": np.array([*self.characters]),
            "form_counts": np.array([len(character.forms) for character in characters]),
            "nearest": np.concatenate([character.nearest for character in characters]),
            "ratios": np.concatenate([character.ratios for character in characters]),
        }
        return arrays | {"checksum": np.array(_checksum(arrays))}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Workings:
        """Empty ones if the arrays are missing or damaged, since all can be worked out again."""
        if str(arrays.get("checksum")) != _checksum(arrays):
            return cls()
        forms = unpack(unnested("forms", arrays))
        judgements, nearest, ratios = arrays["judgements"], arrays["nearest"], arrays["ratios"]
        of_lines = [judgements[span] for span in _spans(arrays["letter_counts"])]
        fitted = [Character(forms[span], nearest[span], ratios[span]) for span in _spans(arrays["form_counts"])]
        return cls(dict(zip(arrays["lines"].tolist(), of_lines)), dict(zip(arrays["characters"].tolist(), fitted)))


def _checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays.keys() - {"checksum"}):
        digest.update(f"{name} {arrays[name].dtype} {arrays[name].shape}".encode() + arrays[name].tobytes())
    return digest.hexdigest()


def _spans(counts: Array) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise([0, *np.cumsum(counts).tolist()])]
