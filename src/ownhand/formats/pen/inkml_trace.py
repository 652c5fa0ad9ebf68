"""The values inside an InkML trace."""

import re

import numpy as np

from ownhand.errors import FileError
from ownhand.ink import Array

_VALUE = re.compile(r"""\s*([!'"]?)\s*(-?\s*#[0-9A-Fa-f]+|[-+]?\s*(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])""")
_ABSOLUTE = "!"  # a value's prefix
_FIRST_DIFFERENCE = "'"  # the only other is `"`, for a second difference
_MOST_HEX_DIGITS = 17  # with a sign; many more would overflow a float


def values_of(text: str, channels: list[int], optional: int | None = None) -> Array:
    """The absolute values (points, channels) of the wanted `channels`. One that is unknown (`?`) is NaN.

    A prefix says whether a value is absolute or a first or second difference, and holds for its channel until another.
    An `optional` channel is added as the last. It is unknown at a point that lacks it.
    """
    if stray := _VALUE.sub("", text).replace(",", "").strip():
        raise FileError(f"a trace holds “{stray[:12]}”, which is no InkML value; export the ink again")
    points = tokens_of(text)
    if any(len(point) <= max(channels) for point in points):
        raise FileError("a point has fewer values than its trace format; export the ink again")
    columns = [[point[channel] for point in points] for channel in channels]
    if optional is not None:
        columns.append([point[optional] if optional < len(point) else ("", "?") for point in points])
    return np.array([_channel(column) for column in columns]).T


def switch_of(text: str, channel: int) -> Array:
    """Whether a switch is on at each point. It may be intermittent: where it is not given, it stays as it was."""
    states = []
    state = False
    for point in tokens_of(text):
        token = point[channel][1] if channel < len(point) else "*"
        if token not in "*?":
            state = _number(token) != 0
        states.append(state)
    return np.array(states)


def tokens_of(text: str) -> list[list[tuple[str, str]]]:
    """The prefix and the text of each value of each point."""
    return [_VALUE.findall(point) for point in text.split(",") if point.strip()]


def _channel(tokens: list[tuple[str, str]]) -> list[float]:
    """One channel's absolute values. `*` repeats the last value, or the last difference of the current kind."""
    values: list[float] = []
    mode = _ABSOLUTE
    value = velocity = acceleration = 0.0
    for prefix, token in tokens:
        mode = prefix or mode
        if token == "?":
            values.append(np.nan)
            continue
        if mode == _ABSOLUTE:
            step = 0.0 if token == "*" else _number(token) - value
        elif mode == _FIRST_DIFFERENCE:
            step = velocity if token == "*" else _number(token)
        else:
            step = velocity + (acceleration if token == "*" else _number(token))
        value += step
        if values:  # the first point is a place, not a move
            acceleration = step - velocity
            velocity = step
        values.append(value)
    return values


def _number(token: str) -> float:
    token = "".join(token.split())
    if "#" in token:
        return float(int(token.replace("#", "")[:_MOST_HEX_DIGITS], 16))
    return float(token == "T") if token in "TF" else float(token)
