"""Bringing the hand files of earlier releases to the present format."""

import math
from typing import Any

import numpy as np

from ownhand.engines.arrays import Arrays, nested, unnested
from ownhand.engines.neural.engine import NeuralEngine
from ownhand.engines.spline.model import SplineModel
from ownhand.ink import Array
from ownhand.letters.line import Maker
from ownhand.scripts.text import letters_of

# Format 1 saved these by position.
_METRICS = "slant", "letter_gap", "word_gap", "word_scatter", "drift"
_PROPORTIONS = "width", "ascender", "descender", "capital", "digit"
_FORM_ARRAYS = "char exit head tail before after cost style own line letter points ends strokes modes pull".split()

# What every model of the `research` set that makes ink or cuts descends from.
_RESEARCH_DATA = frozenset({"IAM-OnDB", "ImadocSen-OnDB", "UNIPEN train_r01_v07"})


def unrecorded_maker(name: str) -> Maker:
    """A file that does not say which model of that name made a part is from when `research` was the only set."""
    return Maker(name, _RESEARCH_DATA)


def from_format_1(manifest: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """The manifest and arrays of format 2. The model is kept only where there are no lines to fit one to."""
    lines = []
    migrated: Arrays = {}
    for index, text in enumerate(manifest["texts"]):
        sample = {name: arrays.get(f"samples/{index}/{name}") for name in ("picture", "pen")}
        fields = _photo_fields(sample["pen"]) | {"text": text, "letter_numbers": None}
        fields["medium"] = "pen" if sample["picture"] is None else "photo"
        fields["corrected"] = index in manifest["corrected"]
        letters = range(len(letters_of(text)))  # any number could be dropped, and did nothing if it was no letter's
        fields["dropped"] = [letter for letter in arrays[f"samples/{index}/dropped"].tolist() if letter in letters]
        lines.append(fields)

        names = {"points": "points", "ends": "ends", "letters": "letters", "belief": "confidence", "picture": "crop"}
        for old, new in names.items():
            if (array := arrays.get(f"samples/{index}/{old}")) is not None:
                migrated[f"lines/{index}/{new}"] = array
    if not lines:
        migrated = nested("model", model_from_format_1(unnested("model", arrays)))
    return {"format": 2, "name": manifest["name"], "fitted_with": "format 1", "lines": lines}, migrated


def _photo_fields(pen: Array | None) -> dict[str, Any]:
    if pen is None:
        return {"pen": None, "core_height_mm": None}
    red, green, blue, width, millimetres = pen.tolist()
    size = None if math.isnan(millimetres) else millimetres
    return {"pen": {"colour": [red, green, blue], "width": width}, "core_height_mm": size}


def model_from_format_1(old: Arrays) -> Arrays:
    *numbers, x_height_mm, pen_width, red, green, blue = old["manner"]
    metrics = dict(zip(_METRICS, numbers[:5], strict=True)) | {"x_height_mm": x_height_mm}
    if pen_width:
        metrics |= {"pen/colour": np.array([red, green, blue]), "pen/width": pen_width}
    spline = (
        nested("forms", {name: old[name] for name in _FORM_ARRAYS} | {"flexibility": old["give"]})
        | nested("joins", {name: old[name] for name in ("odds", "means", "covariance")})
        | nested("metrics", metrics)
        | nested("proportions", dict(zip(_PROPORTIONS, numbers[5:], strict=True)))
    )
    if len(old.get("rows", [])):
        neural = {"rows": old["rows"], "codes": old["codes"], "confidence": old["belief"]}
    else:  # it is from before the neural engine
        neural = NeuralEngine(SplineModel.from_arrays(spline)).fit_to_forms().to_arrays()
    return nested("spline", spline) | nested("neural", neural)
