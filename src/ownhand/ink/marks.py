"""Telling the strokes of a pen page that could be writing from rules and scattered ticks."""

import numpy as np

from ownhand.ink.strokes import Array, Ink

_THIN = 30  # a stroke's deviation along its axis over that across it, above which it is flatter than any word
_STRAIGHT = 1.3  # a stroke's length over its diagonal, below which it holds no letters
_HAIRLINE = 100  # as _THIN, for a stroke that is flatter than a whole line of writing, however it trembles
_SIMPLE = 1.65  # a stroke's length over its diagonal, up to that of a V
_TINY = 1 / 40  # of the page's extent: 7 mm on A4, and no tick is larger
_SPECK = 1 / 150  # of the page's extent: 2 mm on A4, so that a lonely mark is no letter, whatever its shape
_STREWN = 1 / 3  # the share of a page's strokes that are lonely ticks, far above that of dots in writing
_NEIGHBOURS = 3  # strokes that lie near almost any letter
_NEAR = 4.0  # in diagonals of the stroke itself


def lengths_of(page: Ink) -> Array:
    """The length of each stroke."""
    return np.add.reduceat(page.steps, page.starts)


def _diagonals(page: Ink) -> Array:
    """The diagonal of each stroke's box."""
    boxes = page.boxes
    return np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)


def are_flat(page: Ink) -> Array:
    """For each stroke, whether it is a dash or a rule, level or tilted."""
    counts = page.ends - page.starts

    def means(values: Array) -> Array:
        return np.add.reduceat(values, page.starts) / counts

    x, y = (values - np.repeat(means(values), counts) for values in page.points.astype(float).T)
    xx, xy, yy = means(x * x), means(x * y), means(y * y)
    half_difference = np.hypot((xx - yy) / 2, xy)
    along = (xx + yy) / 2 + half_difference  # these two are the eigenvalues of the covariance
    across = (xx + yy) / 2 - half_difference
    straight = lengths_of(page) < _STRAIGHT * _diagonals(page)
    return (xx > yy) & (along > np.where(straight, _THIN, _HAIRLINE) ** 2 * across)


def are_scattered(page: Ink) -> Array:
    """For each stroke, whether it is a tiny mark on a page that is strewn with ticks.

    On any other page none is, since a dot or a page number is as small and as lonely as a tick.
    """
    from scipy.spatial import KDTree

    lengths = lengths_of(page)
    diagonals = _diagonals(page)
    if not lengths.any():
        return np.zeros(len(page), bool)
    boxes = page.boxes
    extent = np.ptp(boxes[lengths > 0].reshape(-1, 2), axis=0).max()
    tiny = (lengths > 0) & (diagonals < _TINY * extent)
    simple = (lengths < _SIMPLE * diagonals) | (diagonals < _SPECK * extent)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    distinct, place, repeats = np.unique(centres, axis=0, return_inverse=True, return_counts=True)
    distances = KDTree(distinct).query(centres, k=[_NEIGHBOURS + 1])[0][:, 0]  # slow if many points coincided
    lonely = (distances > _NEAR * diagonals) & (repeats[place.ravel()] <= _NEIGHBOURS)
    strewn = (tiny & lonely & simple).sum() > _STREWN * (lengths > 0).sum()
    return tiny & (lonely | simple) & strewn
