"""Running the text detector over a picture of any size, in bounded memory."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ownhand.ink import Array
from ownhand.models.published import detector

BORDER = 16  # pixels of paper that are added before the first row and column
_STRIDE = 32  # pixels; the network takes sides that are multiples of this
_MOST_AT_ONCE = 1100**2  # pixels, which take the network about 250 MB
_TILE = 896  # pixels a side, without the overlap
_OVERLAP = 64  # pixels that a tile sees past each edge: over two line heights, so that marks meet across it
_FAINTEST = 0.1  # of full contrast; a tile with nothing darker is bare paper
_LEAST_CONTRAST = 0.12  # darkness that is taken for full ink on a paler page, whose grain must not be made black
_INK_DEPTH = 1.8  # below paper, which is 1 to the network; black would be 2 below


def writing_heatmap(darkness: Array) -> Array:
    """For each pixel of `darkness`, inside a border, the probability that it lies on the core of a line."""
    contrast = max(float(np.percentile(darkness, 99.7)), _LEAST_CONTRAST)
    padded = np.pad(darkness, [(BORDER, BORDER + -side % _STRIDE) for side in darkness.shape])
    padded /= contrast
    if padded.size <= _MOST_AT_ONCE:
        return _detected(padded)
    heatmap = np.zeros(padded.shape, np.float16)
    for (rows, seen_rows), (columns, seen_columns) in product(*map(_spans, padded.shape)):
        tile = padded[seen_rows, seen_columns]
        if tile.max() > _FAINTEST:
            inner = _detected(tile)[rows.start - seen_rows.start :, columns.start - seen_columns.start :]
            heatmap[rows, columns] = inner[:_TILE, :_TILE]
    return heatmap


def _spans(length: int) -> Iterator[tuple[slice, slice]]:
    """Along one side, the stretch that each tile decides, and the longer one that it sees."""
    for start in range(0, length, _TILE):
        yield slice(start, start + _TILE), slice(max(start - _OVERLAP, 0), start + _TILE + _OVERLAP)


def _detected(darkness: Array) -> Array:
    picture = np.broadcast_to(1 - _INK_DEPTH * np.minimum(darkness, 1), (1, 3, *darkness.shape)).astype(np.float32)
    return detector().run(None, {"x": picture})[0][0, 0]
