"""Forms as plain arrays, for a file."""

from dataclasses import fields

import numpy as np

from ownhand.engines.arrays import Arrays
from ownhand.engines.spline.forms.form import Form
from ownhand.ink import Ink

_PER_POINT = ("controls", "flexibility", "modes", "pull")
_CHANNELS = ("width", "tone")  # of the control points; in a file, 0 stands for unknown
_SCALARS = [field.name for field in fields(Form) if field.name not in _PER_POINT]


def pack(forms: list[Form]) -> Arrays:
    """One array for each field, in which the forms follow one another."""
    controls = Ink.chain([form.controls for form in forms])
    scalars = {name: np.array([getattr(form, name) for form in forms]) for name in _SCALARS}
    known = [name for name in _CHANNELS if name in controls.channels]
    channels = {name: np.nan_to_num(controls.channels[name]).astype(np.float16) for name in known}
    return {
        **scalars,
        **channels,
        "points": controls.points,
        "ends": controls.ends,
        "strokes": np.array([len(form.controls) for form in forms]),
        "flexibility": np.concatenate([form.flexibility for form in forms]).astype(np.float16),
        "modes": np.concatenate([form.modes for form in forms], axis=1).astype(np.float16),
        "pull": np.concatenate([form.pull for form in forms]).astype(np.float16),
    }


def unpack(arrays: Arrays) -> list[Form]:
    flexibility = arrays["flexibility"].astype(np.float32)
    modes = arrays["modes"].astype(np.float32)
    pull = arrays["pull"].astype(np.float32)
    saved = {name: arrays[name].astype(np.float32) for name in _CHANNELS if name in arrays}
    channels = {name: np.where(values == 0, np.float32(np.nan), values) for name, values in saved.items()}
    stroke_ends = np.split(arrays["ends"], np.cumsum(arrays["strokes"])[:-1])
    names = [name for name in _SCALARS if name in arrays]  # forms that no one wrote need not have every field
    columns = [arrays[name].tolist() for name in names]
    forms = []
    start = 0
    for ends, *scalars in zip(stroke_ends, *columns, strict=True):
        span = slice(start, int(ends[-1]))
        known = {name: values[span] for name, values in channels.items() if saved[name][span].any()}
        form = Form(
            controls=Ink(arrays["points"][span], ends - start, **known),
            flexibility=flexibility[span],
            modes=modes[:, span],
            pull=pull[span],
            **dict(zip(names, scalars)),
        )
        forms.append(form)
        start = span.stop
    return forms
