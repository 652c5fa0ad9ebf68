"""Finding the edges of the sheet that some writing is on.

The paper is grown outward from the writing until it meets an edge. Where an edge is too faint, it spreads to the
picture's frame and nothing is cut off there, which is the safe way to fail.
Lengths are in pixels of the reduced picture, and the tuned numbers were chosen by trial on phone photos.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.ink import Array
from ownhand.vision.paper import rescaled

_LONGEST_SIDE = 480
_WIDEST_STROKE = 7  # narrower dark marks, such as writing, rules and a desk's grain, are wiped out
_DARK_OFFSET = 12  # of 255, added before the logarithm so that noise in the dark is no edge
_COLOUR_WEIGHT = 2.5  # of a change in hue against one in brightness, which may be only a shadow
_EDGE_STRENGTHS = (0.06, 0.035, 0.02, 0.012)  # changes in log brightness for each pixel, each tried as a barrier
_NARROWEST_PAPER = 15  # a narrower neck is a leak through a gap in an edge
_EDGE_WIDTH = 2  # by which the grown paper stops short of an edge's middle
_LEAST_HELD = 0.93  # of the writing. The rest may be the ends of lines on a neighbouring page
_LEAST_PART = 0.02  # of the writing, that a patch of paper must hold to be part of the sheet
_FRAME_WIDTH = 3  # an outline as near as this to the picture's frame is no edge of the sheet
_ON_HULL = 0.02  # of the longest side: a point further inside the convex hull is on a thumb, a pen or a binding
_LEAST_SIDE = 0.3  # of the sheet's extent, that must be seen of a side
_CLEAR_EDGE = 0.03  # the median strength of a side that is an edge. The border of a soft shadow is weaker
_MOST_BOW = 0.02  # of a side's length, by which most of its points may miss a straight line
_MOST_LEAN = np.radians(25)  # of a side from the way that the writing says it should run

_NEIGHBOURS = np.ones((3, 3), np.uint8)
OUTWARD = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])
"""The direction out of each side of an upright sheet: top, right, bottom and left."""


@dataclass(frozen=True, eq=False)
class Outline:
    """Points (n, 2) on each side, in the order of OUTWARD, and the `hull` of all that is seen of the sheet.

    A side that lies outside the picture, or cannot be made out, is None.
    """

    sides: list[Array | None]
    hull: Array


def outline_of(pixels: Array, writing: Array, upright: Array) -> Outline:
    """The sheet that holds the points `writing` (n, 2) of an RGB picture.

    The result is in the picture's pixels times the matrix `upright`, which makes the writing level.
    """
    scale = min(_LONGEST_SIDE / max(pixels.shape[:2]), 1)
    strength = _edge_strength(rescaled(pixels, scale))
    last = np.array(strength.shape[::-1]) - 1
    seeds = (writing * scale).astype(int).clip(0, last)

    def length_seen(outline: Outline) -> int:
        return sum(len(side) for side in outline.sides if side is not None)

    papers = (_paper_around(seeds, strength < barrier) for barrier in _EDGE_STRENGTHS)
    outlines = [_outline(paper, strength, upright) for paper in papers if paper is not None]
    best = max(outlines, key=length_seen, default=None)
    if best is None or not length_seen(best):
        height, width = pixels.shape[:2]
        return Outline([None] * 4, (np.array([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5) @ upright)
    # A side that is not seen may be only the edge of a shadow, so there the paper that spread furthest counts.
    return Outline([None if side is None else side / scale for side in best.sides], outlines[0].hull / scale)


def _edge_strength(small: Array) -> Array:
    """How fast the colour changes at each pixel, once the writing is wiped out."""
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_WIDEST_STROKE, _WIDEST_STROKE))
    bare = cv2.medianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, reach, borderType=cv2.BORDER_REPLICATE), 5)
    logs = cv2.GaussianBlur(np.log(bare.astype(np.float32) + _DARK_OFFSET), (0, 0), 1)
    brightness = logs.mean(2, keepdims=True)
    channels = np.dstack([brightness, _COLOUR_WEIGHT * (logs - brightness)])
    across, down = (cv2.Sobel(channels, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    return np.sqrt((across**2 + down**2).sum(2))


def _paper_around(seeds: Array, is_smooth: Array) -> Array | None:
    """A mask of the smooth patches that the writing is on; None if they miss much of it."""
    neck = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_NARROWEST_PAPER, _NARROWEST_PAPER))
    patches: Array = cv2.connectedComponents(cv2.erode(is_smooth.astype(np.uint8), neck), connectivity=4)[1]
    shares = np.bincount(patches[seeds[:, 1], seeds[:, 0]], minlength=patches.max() + 1) / len(seeds)
    is_kept = shares > _LEAST_PART
    is_kept[0] = False
    if not is_kept.any():
        return None
    paper = cv2.dilate(is_kept[patches].astype(np.uint8), neck)
    for _ in range(_NARROWEST_PAPER // 2):  # into the corners, which the erosion rounded
        paper = cv2.dilate(paper, _NEIGHBOURS) & is_smooth
    paper = cv2.dilate(paper, _NEIGHBOURS, iterations=_EDGE_WIDTH - 1)
    within = cv2.fillConvexPoly(np.zeros_like(paper), cv2.convexHull(_border_of(paper)), 1)
    return paper if within[seeds[:, 1], seeds[:, 0]].mean() >= _LEAST_HELD else None


def _border_of(paper: Array) -> Array:
    """The points (n, 2) around the outside of a mask."""
    contours, _ = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return np.vstack(contours)[:, 0]


def _outline(paper: Array, strength: Array, upright: Array) -> Outline:
    border = _border_of(paper)
    hull = cv2.convexHull(border)[:, 0]
    depths = cv2.distanceTransform(cv2.fillConvexPoly(np.zeros_like(paper), hull, 1), cv2.DIST_L2, 3)
    is_inside_frame = ((border >= _FRAME_WIDTH) & (border < np.array(paper.shape[::-1]) - _FRAME_WIDTH)).all(1)
    x, y = border[is_inside_frame & (depths[border[:, 1], border[:, 0]] < _ON_HULL * max(paper.shape))].T

    # The depth rises inward, so its gradient tells which side a point is on.
    smooth = cv2.GaussianBlur(depths, (0, 0), _NARROWEST_PAPER / 3)
    inward = np.c_[cv2.Sobel(smooth, -1, 1, 0)[y, x], cv2.Sobel(smooth, -1, 0, 1)[y, x]] @ upright
    side_of_point = (inward @ OUTWARD.T).argmin(1)
    strengths = cv2.dilate(strength, _NEIGHBOURS, iterations=_EDGE_WIDTH)[y, x]
    points, upright_hull = (np.c_[x, y] + 0.5) @ upright, (hull + 0.5) @ upright
    extents = np.ptp(upright_hull, axis=0)
    sides = [
        _as_side(points[side_of_point == side], strengths[side_of_point == side], side % 2, extents[side % 2])
        for side in range(4)
    ]
    return Outline(sides, upright_hull)


def _as_side(points: Array, strengths: Array, axis: int, extent: float) -> Array | None:
    """`points`, if they make a clear and nearly straight edge along `axis`."""
    if len(points) < max(_LEAST_SIDE * extent, 2) or np.median(strengths) < _CLEAR_EDGE:
        return None
    start, direction = line_through(points)
    misses = np.abs((points - start) @ [-direction[1], direction[0]])
    is_straight = np.percentile(misses, 75) < _MOST_BOW * extent
    return points if is_straight and abs(direction[axis]) > np.cos(_MOST_LEAN) else None


def line_through(points: Array) -> tuple[Array, Array]:
    """A point on the straight line that most of `points` lie along, and its direction."""
    direction, start = cv2.fitLine(points.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).reshape(2, 2)
    return start.astype(float), direction.astype(float)
