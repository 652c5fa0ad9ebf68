"""Which point of one letter answers to which of another, by way of a template (Wang et al., section 3.2)."""

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.gabor import SCALES, responses

POINTS = 40  # along a letter
_STRIDES = np.array([0.004, 0, 0.004, 0.015])  # the cost of moving 0 to 3 points along a letter for one of the template


def outline_of(ink: Ink, counts: list[int] | None = None) -> Array:
    """A letter whose points are `gabor.LETTER_STEP` apart as (POINTS, 6): centred position, then both Gabor responses.

    With `counts`, each stroke gets that many of the points.
    """
    parts = [np.c_[stroke, 2.2 * np.hstack(responses(stroke, SCALES[1]))] for stroke in ink.strokes]
    if counts is None:
        parts, counts = [np.vstack(parts)], [POINTS]
    outline = np.vstack([part[np.rint(np.linspace(0, len(part) - 1, n)).astype(int)] for part, n in zip(parts, counts)])
    outline[:, 0] -= outline[:, 0].mean()
    return outline.astype(np.float32)


def match(templates: Array, outlines: Array) -> tuple[Array, Array]:
    """For each pair, the point of the outline (pairs, points) that answers to each of the template, and their distance.

    Eqs. 6 and 7 allow only a shift. Letters also gain and lose points, so this is the best monotonic alignment.
    """
    templates, outlines = np.broadcast_arrays(templates, outlines)
    pairs, count = outlines.shape[:2]
    costs = np.square(templates).sum(2)[:, :, None] + np.square(outlines).sum(2)[:, None]
    costs -= 2 * templates @ outlines.transpose(0, 2, 1)
    padded, moves = np.full((pairs, count + 3), np.inf), np.zeros((count, pairs, count), np.int8)
    padded[:, 3] = costs[:, 0, 0]
    for index in range(1, count):
        options = np.stack([padded[:, 3 - stride : count + 3 - stride] + cost for stride, cost in enumerate(_STRIDES)])
        moves[index] = options.argmin(0)
        padded[:, 3:] = options.min(0) + costs[:, index]
    path = np.full((pairs, count), count - 1)
    for index in range(count - 1, 0, -1):
        path[:, index - 1] = path[:, index] - moves[index, np.arange(pairs), path[:, index]]
    return path, np.sqrt(np.maximum(padded[:, -1], 0) / count)


def matched(template: Array, outlines: Array) -> Array:
    """`outlines` with their points put in the order and number of the template's."""
    return np.take_along_axis(outlines, match(template[None], outlines)[0][:, :, None], 1)


def distances(these: Array, those: Array) -> Array:
    """How unlike each of `these` outlines is to each of `those`, in x-heights."""
    pairs = np.repeat(these, len(those), 0), np.tile(those, (len(these), 1, 1))
    return match(*pairs)[1].reshape(len(these), len(those))
