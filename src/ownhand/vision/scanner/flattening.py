"""Undoing a photo's perspective, and the curl of its paper.

The result is a mesh (rows, columns, 2): the places in the photo where an even grid over the flat sheet lies.
A homography sets the sheet's four sides square. Its printed rules and its edges are straight on the paper, so whatever
bend they still have is the curl, which a smooth displacement takes out. A writer's sloping lines stay sloping.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.polynomial import polynomial

from ownhand.ink import Array
from ownhand.vision.rules import rules_in
from ownhand.vision.scanner.outline import OUTWARD, Outline, line_through, outline_of
from ownhand.vision.strips import sampled

_MESH_POINTS = 13  # along each side; enough for the curl beside a book's spine
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_FOCAL_LENGTH = 0.8  # of a photo's longer side, as a phone's main camera has
_STANDARD_SHAPES = (2**0.5, 11 / 8.5)  # the A sizes, and US letter
_SHAPE_TOLERANCE = 0.035  # the share by which a whole sheet may miss one of those, since the focal length is a guess
_MOST_GROWTH = 2.0  # of the photo's area; a larger sheet comes from sides that were found wrongly
_ASKEW = 0.05  # the log-ratio of opposite sides from which letters are visibly leant or squashed

_CURL_DEGREES = (4, 2)  # of the displacement, along the rules and across them
_STIFFNESS = 1e-3  # a ridge penalty, which keeps the paper flat where no line says otherwise
_ON_CURVE = 0.006  # of the sheet's side; a point that is further from its fitted curve counts for little
_MOST_CURL = 0.12  # of the sheet's side, which bounds the displacement far from any line
_NEAR_EDGE = 0.03  # of the sheet's side; writing that is further out is on another sheet
_BAND = 512  # rows that are warped at a time, which bounds memory


def sheet_in(pixels: Array, writing: Array, upright: Array) -> tuple[Array, tuple[int, int]]:
    """The mesh of the sheet that holds the points `writing`, and the width and height in pixels that suit it.

    The picture's pixels times the matrix `upright` have the writing level and the right way round.
    """
    outline = outline_of(pixels, writing, upright)
    corners = _corners(outline)
    if not _is_plausible(corners, pixels.shape[0] * pixels.shape[1]):
        outline = Outline([None] * 4, outline.hull)
        corners = _corners(outline)
    to_square = cv2.getPerspectiveTransform(corners.astype(np.float32), _SQUARE)

    top, right, bottom, left = (None if side is None else _mapped(side, to_square) for side in outline.sides)
    rules = [_mapped(rule @ upright, to_square) for rule in _rules(pixels, upright)]
    hull, written = _mapped(outline.hull, to_square), _mapped(writing @ upright, to_square)
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, _MESH_POINTS)] * 2), 2)
    down = _bent(grid, [top, bottom], rules, hull, written)
    upright_edges = [None if side is None else side[:, ::-1] for side in (left, right)]
    across = _bent(grid[..., ::-1], upright_edges, [], hull[:, ::-1], written[:, ::-1])
    mesh = _mapped(np.stack([across, down], 2), np.linalg.inv(to_square)) @ upright.T

    centre = np.array(pixels.shape[1::-1]) / 2 @ upright
    is_whole = all(side is not None for side in outline.sides)
    return mesh, _size_of(corners - centre, _FOCAL_LENGTH * max(pixels.shape[:2]), is_whole)


def is_seen_askew(pixels: Array, middle: Array) -> bool:
    """Whether the points `middle` lie on a whole sheet whose shape the photo's perspective has changed."""
    outline = outline_of(pixels, middle, np.eye(2))
    if any(side is None for side in outline.sides):
        return False
    corners = _corners(outline)
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    return bool(np.abs(np.log(lengths[:2] / lengths[2:])).max() > _ASKEW)


def _mapped(points: Array, homography: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(float), homography).reshape(points.shape)


def _rules(pixels: Array, upright: Array) -> list[Array]:
    """The printed rules that run along the writing, in the picture's pixels."""
    is_sideways = abs(upright[0, 1]) > abs(upright[0, 0])
    found = rules_in(np.ascontiguousarray(pixels.transpose(1, 0, 2)) if is_sideways else pixels)
    return [] if found is None else list(found.points[..., ::-1] if is_sideways else found.points)


def _corners(outline: Outline) -> Array:
    """Clockwise from the top left. A side that is not seen is put square to the writing, just past all of the sheet."""
    lines = []
    for side, outward in zip(outline.sides, OUTWARD):
        if side is None:
            lines.append(np.r_[outward, -(outline.hull @ outward).max()])
        else:
            start, direction = line_through(side)
            lines.append(np.cross(np.r_[start, 1], np.r_[start + direction, 1]))
    crossings = np.cross(np.roll(lines, 1, axis=0), lines)
    return crossings[:, :2] / crossings[:, 2:]


def _is_plausible(corners: Array, photo_area: int) -> bool:
    contour = corners.astype(np.float32)
    return cv2.isContourConvex(contour) and 0 < cv2.contourArea(contour, oriented=True) < _MOST_GROWTH * photo_area


def _bent(grid: Array, edges: list[Array | None], rules: list[Array], hull: Array, writing: Array) -> Array:
    """The y in the unit square of each point of `grid`, whose rows are to follow the two `edges` and the `rules`.

    Where an edge is not seen, the grid reaches to the `hull`. It takes in any `writing` that lies just past an edge.
    """
    shift = _straightening([edge for edge in edges if edge is not None] + rules)

    def heights(points: Array) -> Array:
        return points[:, 1] + shift(points)

    first, last = edges
    start = heights(hull).min() if first is None else np.median(heights(first))
    end = heights(hull).max() if last is None else np.median(heights(last))
    written = heights(writing)
    near = written[(written > start - _NEAR_EDGE) & (written < end + _NEAR_EDGE)]
    start, end = near.min(initial=start), near.max(initial=end)

    straight = start + grid[..., 1] * (end - start)
    bent = np.stack([grid[..., 0], straight], 2)
    for _ in range(4):  # the displacement is small and smooth, so a fixed-point iteration inverts it
        bent[..., 1] = straight - shift(bent)
    return bent[..., 1]


def _straightening(curves: list[Array]) -> Callable[[Array], Array]:
    """A smooth displacement in y, for points of the unit square, that makes each of `curves` level."""
    degrees = np.add.outer(*(np.arange(degree + 1) for degree in _CURL_DEGREES)).ravel()
    varies_with_x = np.arange(len(degrees)) > _CURL_DEGREES[1]  # other terms would only squeeze the lines together

    def terms(points: Array) -> Array:
        x, y = np.moveaxis((2 * points - 1).clip(-1, 1), -1, 0)
        return polynomial.polyvander2d(x, y, _CURL_DEGREES)[..., varies_with_x]

    coefficients = np.zeros(varies_with_x.sum())
    if curves:
        design = np.vstack([terms(curve) - terms(curve).mean(0) for curve in curves])
        wanted = np.concatenate([curve[:, 1].mean() - curve[:, 1] for curve in curves])
        evenly = np.concatenate([np.full(len(curve), 1 / len(curve)) for curve in curves])
        penalty = np.diag(_STIFFNESS * 3.0 ** degrees[varies_with_x])
        weights = evenly
        for _ in range(4):  # iteratively reweighted least squares, with Cauchy weights
            weighted = design.T * weights
            coefficients = np.linalg.solve(weighted @ design + penalty, weighted @ wanted)
            weights = evenly / (1 + ((design @ coefficients - wanted) / _ON_CURVE) ** 2)
    return lambda points: (terms(points) @ coefficients).clip(-_MOST_CURL, _MOST_CURL)


def _size_of(corners: Array, focal_length: float, is_whole: bool) -> tuple[int, int]:
    """The sheet's true shape, at the photo's resolution. `corners` are measured from the middle of the photo.

    The shape is by Zhang and He, "Whiteboard scanning and image enhancement": with the camera's matrix divided out,
    the first two columns of the homography are the sheet's sides in space.
    """
    homography = cv2.getPerspectiveTransform(_SQUARE, corners.astype(np.float32))
    width, height, _ = np.linalg.norm(homography / [[focal_length], [focal_length], [1]], axis=0)
    shape = width / height
    for standard in (*_STANDARD_SHAPES, *np.reciprocal(_STANDARD_SHAPES)):
        if is_whole and abs(shape / standard - 1) < _SHAPE_TOLERANCE:
            shape = standard
    area = cv2.contourArea(corners.astype(np.float32))
    return max(round((area * shape) ** 0.5), 1), max(round((area / shape) ** 0.5), 1)


def _spline_weights(count: int, length: int) -> Array:
    """(length, count) Of each of some evenly spaced points, in the not-a-knot spline through them, at each pixel."""

    def basis(places: Array) -> Array:
        powers = np.vander(places, min(count, 4))
        return np.c_[powers, np.maximum(places[:, None] - np.linspace(0, 1, count)[2:-2], 0) ** 3]

    return basis((np.arange(length) + 0.5) / length) @ np.linalg.inv(basis(np.linspace(0, 1, count)))


def flattened(pixels: Array, mesh: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """The sheet as a picture of `size`, and a mask of what lies outside the photo, whose edge is repeated there."""
    down, across = _spline_weights(mesh.shape[0], size[1]), _spline_weights(mesh.shape[1], size[0])
    flat = np.empty((size[1], size[0], 3), np.uint8)
    is_outside = np.empty(flat.shape[:2], bool)
    for top in range(0, size[1], _BAND):
        rows = slice(top, top + _BAND)
        x, y = ((down[rows] @ mesh[..., axis] @ across.T).astype(np.float32) for axis in (0, 1))
        flat[rows] = sampled(pixels, x, y, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
        is_outside[rows] = (x < -1) | (y < -1) | (x > pixels.shape[1]) | (y > pixels.shape[0])
    return flat, is_outside
