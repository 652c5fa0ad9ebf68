"""Which point of one letter answers to which of another, by way of a template (Wang et al., section 3.2)."""

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.gabor import SCALES, responses
from ownhand.ink.geometry import evenly_picked

POINTS = 40  # along a letter
_RESPONSE_WEIGHT = 2.2  # of the Gabor responses against position in x-heights, chosen by trial
_STRIDES = np.array([0.004, 0, 0.004, 0.015])  # the cost of moving 0 to 3 points along a letter for one of the template


def outline_of(ink: Ink, counts: list[int] | None = None) -> Array:
    """A letter whose points are `gabor.LETTER_STEP` apart as (POINTS, 6): centred position, then both Gabor responses.

    With `counts`, each stroke gets that many of the points.
    """
    parts = [np.c_[stroke, _RESPONSE_WEIGHT * np.hstack(responses(stroke, SCALES[1]))] for stroke in ink.strokes]
    if counts is None:
        outline = evenly_picked(np.vstack(parts), POINTS)
    else:
        outline = np.vstack([evenly_picked(part, count) for part, count in zip(parts, counts)])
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

    # The least total cost of reaching each point of the outline, with columns in front that cannot be reached.
    pad = len(_STRIDES) - 1
    totals = np.full((pairs, pad + count), np.inf)
    totals[:, pad] = costs[:, 0, 0]
    strides = np.zeros((count, pairs, count), np.int8)
    for index in range(1, count):
        options = np.stack([totals[:, pad - stride :][:, :count] + cost for stride, cost in enumerate(_STRIDES)])
        strides[index] = options.argmin(0)
        totals[:, pad:] = options.min(0) + costs[:, index]

    path = np.full((pairs, count), count - 1)
    for index in range(count - 1, 0, -1):
        path[:, index - 1] = path[:, index] - strides[index, np.arange(pairs), path[:, index]]
    return path, np.sqrt(np.maximum(totals[:, -1], 0) / count)


def align_to(template: Array, outlines: Array) -> Array:
    """`outlines` with their points put in the order and number of the template's."""
    paths, _ = match(template[None], outlines)
    return np.take_along_axis(outlines, paths[:, :, None], axis=1)


def distances(these: Array, those: Array) -> Array:
    """How unlike each of `these` outlines is to each of `those`, in x-heights."""
    _, of_pairs = match(np.repeat(these, len(those), axis=0), np.tile(those, (len(these), 1, 1)))
    return of_pairs.reshape(len(these), len(those))
