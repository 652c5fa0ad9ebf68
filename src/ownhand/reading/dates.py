"""Giving dates back their slashes, which people write just as they write a 1."""

import re
from dataclasses import replace
from itertools import combinations

from ownhand.reading.ctc import CtcOutput
from ownhand.reading.decode import Decoded

_FIGURES = re.compile(r"(?P<before>[^\d/]*)(?P<figures>[\d/]{6,10})(?P<after>[^\d/]*)")
_DAY, _MONTH, _YEAR = r"(0?[1-9]|[12]\d|3[01])", r"(0?[1-9]|1[0-2])", r"(19|20)?\d\d"
_DATE = re.compile(rf"({_DAY}/{_MONTH}|{_MONTH}/{_DAY})/{_YEAR}")
_MOST_LOSS = 3.5  # nats by which the ink may favour a 1 over each slash, in a number that shows no slash at all
_MOST_LOSS_BESIDE_SLASH = 9.0  # and in one that does


def with_slashes(word: Decoded, line: CtcOutput) -> Decoded:
    """`word` as a date, if that is what it would be with slashes for some 1s, and its ink allows them."""
    match = _FIGURES.fullmatch(word.text)
    if not match or _DATE.fullmatch(match["figures"]) or set(match["before"]) - set("(:"):
        return word
    figures = match["figures"]
    frames = replace(line, scores=line.scores[max(int(word.start / line.pitch), 0) : int(word.end / line.pitch) + 1])
    loss_as_read = frames.align(word.text).sum()
    losses = {}
    for first, second in combinations([index for index, char in enumerate(figures) if char in "1/"], 2):
        date = f"{figures[:first]}/{figures[first + 1 : second]}/{figures[second + 1 :]}"
        if _DATE.fullmatch(date):
            text = match["before"] + date + match["after"]
            losses[text] = (frames.align(text).sum() - loss_as_read) / (2 - figures.count("/"))
    best = min(losses, key=losses.__getitem__, default=None)
    if best is None or losses[best] > (_MOST_LOSS_BESIDE_SLASH if "/" in figures else _MOST_LOSS):
        return word
    return replace(word, text=best)
