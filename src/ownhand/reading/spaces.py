"""Settling the spaces that are beyond doubt, so that each word is decoded, placed and trusted on its own."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ownhand.reading.ctc import CtcOutput

_GAP_FRAMES = 11  # between two letters, or nearly two line heights, which no letter is as wide as
_RULED_OUT = -30.0  # the log-probability of any other class in such a frame
_MOST_DOUBT = 0.02  # the chance that none of the frames between two letters is a space


def with_sure_spaces(line: CtcOutput) -> CtcOutput:
    """`line` with one certain frame for each such space. A wide space is often shared among several frames."""
    scores = line.scores.copy()
    chances = np.exp(scores[:, line.space])
    for letter, following in pairwise(line.letter_frames.tolist()):
        between = chances[letter + 1 : following]
        if np.prod(1 - between) < _MOST_DOUBT:
            frame = letter + 1 + int(between.argmax())
        elif following - letter > _GAP_FRAMES:
            frame = (letter + following) // 2
        else:
            continue
        scores[frame] = np.minimum(scores[frame], _RULED_OUT)
        scores[frame, line.space] = 0
    return replace(line, scores=scores)
