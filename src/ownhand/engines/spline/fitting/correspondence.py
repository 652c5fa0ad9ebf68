"""Which point of one letter answers to which of another, by way of a template (Wang et al., section 3.2)."""

from collections.abc import Iterator

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.gabor import SCALES, responses
from ownhand.ink.geometry import evenly_picked

POINTS = 40  # along a letter
_RESPONSE_WEIGHT = 2.2  # of the Gabor responses against position in x-heights, chosen by trial
# The cost of moving 0 to 3 points along a letter for one point of the template.
_STRIDES = np.array([0.004, 0, 0.004, 0.015], np.float32)
_PAD = len(_STRIDES) - 1  # places before an outline's first point, which cannot be reached


def outline_of(ink: Ink, counts: list[int] | None = None) -> Array:
    """A letter whose points are `gabor.LETTER_STEP` apart as (POINTS, 6): centred position, then both Gabor responses.

    With `counts`, each stroke gets that many of the points.
    """
    if counts is None:
        return outlines_of([ink])[0]
    picks = [evenly_picked(indices, count) for indices, count in zip(ink.split(np.arange(len(ink.points))), counts)]
    return _outlines_at(ink, np.concatenate(picks)[None])[0]


def outlines_of(inks: list[Ink]) -> Array:
    """(letters, POINTS, 6) The same for many letters at once."""
    counts = np.array([len(ink.points) for ink in inks])
    picks = np.rint(np.linspace(0, counts - 1, POINTS, axis=1)).astype(int) + (np.cumsum(counts) - counts)[:, None]
    return _outlines_at(Ink.chain(inks), picks)


def _outlines_at(ink: Ink, picks: Array) -> Array:
    """`picks` (letters, points) are indices of the points of `ink`."""
    bends = _RESPONSE_WEIGHT * responses(ink, picks.ravel(), SCALES[1]).reshape(*picks.shape, 4)
    outlines = np.concatenate([ink.points[picks], bends], 2)
    outlines[..., 0] -= outlines[..., 0].mean(1, keepdims=True)
    return outlines.astype(np.float32)


def match(templates: Array, outlines: Array) -> tuple[Array, Array]:
    """For each pair, the point of the outline (pairs, points) that answers to each of the template, and their distance.

    Eqs. 6 and 7 allow only a shift. Letters also gain and lose points, so this is the best monotonic alignment.
    """
    templates, outlines = np.broadcast_arrays(templates, outlines)
    pairs, count = outlines.shape[:2]
    costs = np.square(templates).sum(2)[:, :, None] + np.square(outlines).sum(2)[:, None]
    costs -= 2 * templates @ outlines.transpose(0, 2, 1)
    totals = np.array([row.copy() for row in _least_totals(iter(costs.transpose(1, 2, 0)), count, pairs)])

    path = np.full((count, pairs), count - 1)
    strides = np.arange(len(_STRIDES))[:, None]
    for index in range(count - 1, 0, -1):
        options = totals[index - 1, _PAD + path[index] - strides, np.arange(pairs)] + _STRIDES[:, None]
        path[index - 1] = path[index] - options.argmin(0)
    return path.T, np.sqrt(np.maximum(totals[-1, -1], 0) / count)


def _least_totals(costs: Iterator[Array], count: int, pairs: int) -> Iterator[Array]:
    """For each point of the templates in turn, the least cost (_PAD + count, pairs) of reaching each of the outlines'.

    `costs` gives (count, pairs) for each point of the templates. The one array is yielded each time.
    """
    totals = np.full((_PAD + count, pairs), np.inf, np.float32)
    totals[_PAD] = next(costs)[0]
    yield totals
    stay, step, skip, leap = (totals[_PAD - stride :][:count] for stride in range(len(_STRIDES)))
    best, option = np.empty((2, count, pairs), np.float32)
    for row in costs:
        np.minimum(stay, skip, out=best)  # these two cost the same
        best += _STRIDES[0]
        np.minimum(best, step, out=best)
        np.minimum(best, np.add(leap, _STRIDES[3], out=option), out=best)
        np.add(best, row, out=stay)
        yield totals


def align_to(template: Array, outlines: Array) -> Array:
    """`outlines` with their points put in the order and number of the template's. Each may have its own template."""
    paths, _ = match(template, outlines)
    return np.take_along_axis(outlines, paths[:, :, None], axis=1)


def distances(these: Array, those: Array) -> Array:
    """How unlike each of `these` outlines is to each of `those`, in x-heights."""
    count = these.shape[1]
    # With two more columns, one product gives the squared distance between two points.
    left = np.dstack([-2 * those, np.square(those).sum(2), np.ones(those.shape[:2], those.dtype)])
    right = np.dstack([these, np.ones(these.shape[:2], these.dtype), np.square(these).sum(2)])
    all_points = left.transpose(1, 0, 2).reshape(count * len(those), -1)
    costs = ((all_points @ points).reshape(count, -1) for points in right.transpose(1, 2, 0).copy())
    *_, totals = _least_totals(costs, count, len(those) * len(these))
    return np.sqrt(np.maximum(totals[-1], 0) / count).reshape(len(those), len(these)).T
