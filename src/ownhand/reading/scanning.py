"""Making a scan of a photo. Its writing says which sheet is meant, and which way up that is."""

from typing import NamedTuple

import numpy as np

from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.rows import Fragment, tilt_of, turning
from ownhand.reading.page import MirroredError, paths_of_writing, quarter_turns, unmirrored
from ownhand.vision.scanner.flattening import flattened, is_seen_askew, sheet_in
from ownhand.vision.scanner.whitening import whitened
from ownhand.vision.strips import LinePath, on_page

_LEAST_TILT = np.radians(0.7)  # a smaller one does not show, and may be the writer's own
_LETTER_REACH = 0.35  # line heights above and below a line's middle, which are surely on the paper
_CHARACTERS = 2  # in a line height of length
_RIM = 0.005  # of the shorter side, that is made white, since a sliver of the desk may show there
_MIDDLE = (0.4, 0.5, 0.6)  # shares of a picture's sides at which a sheet with no writing is taken to lie


class Sheet(NamedTuple):
    """`mesh` is (rows, columns, 2) in the pixels of the photo's file. `size` is the flat sheet's width and height."""

    mesh: Array
    size: tuple[int, int]


def sheet_of(picture: Picture) -> Sheet:
    try:
        seen, paths = picture, paths_of_writing(picture)
    except MirroredError:
        seen = unmirrored(picture)
        paths = paths_of_writing(seen)
    mesh, size = sheet_in(seen.pixels, _places_of(paths) if paths else _middle_of(seen), _upright(paths))
    if seen is not picture:
        mesh[..., 0] = picture.pixels.shape[1] - 1 - mesh[..., 0]
    return Sheet((mesh * picture.scale / picture.stretch).round(1), size)


def cleaned(picture: Picture, sheet: Sheet) -> Picture:
    """The sheet alone, upright and flat, on white."""
    flat, is_outside = _flattened(picture, sheet)
    pixels = whitened(flat)
    pixels[is_outside] = 255
    rim = round(_RIM * min(sheet.size))
    pixels[:rim] = pixels[:, :rim] = pixels[len(pixels) - rim :] = pixels[:, pixels.shape[1] - rim :] = 255
    return Picture(pixels, dpi=picture.dpi and picture.dpi / picture.scale)


def squared_up(page: Ink | Picture) -> Ink | Picture:
    """A photo of a whole sheet that is seen askew, as if it were seen from straight above. Any other page as it is.

    Perspective changes the slant and the width of letters, which a hand would keep. The light is left as it is.
    """
    if isinstance(page, Ink) or page.dpi or not is_seen_askew(page.pixels, _middle_of(page)):
        return page
    return Picture(_flattened(page, sheet_of(page))[0])


def _flattened(picture: Picture, sheet: Sheet) -> tuple[Array, Array]:
    return flattened(picture.pixels, sheet.mesh * picture.stretch / picture.scale, sheet.size)


def _middle_of(picture: Picture) -> Array:
    return np.array([(x, y) for x in _MIDDLE for y in _MIDDLE]) * picture.pixels.shape[1::-1]


def _places_of(paths: list[LinePath]) -> Array:
    """Points (n, 2) above and below the lines, about one pair for each character."""
    places = []
    for path in paths:
        along = np.linspace(0, 1, round(_CHARACTERS * path.length / path.height) + 3)[1:-1]
        places.append(on_page(path, along.repeat(2), np.tile([-1, 1], len(along)) * _LETTER_REACH * path.height))
    return np.vstack(places)


def _upright(paths: list[LinePath]) -> Array:
    """The matrix that makes the lines level."""
    turn = turning(quarter_turns(paths) * np.pi / 2).round()
    tilt = tilt_of([Fragment(path.middle @ turn, path.height) for path in paths])
    return turn @ turning(tilt) if abs(tilt) > _LEAST_TILT else turn
