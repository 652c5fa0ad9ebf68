"""Path data for the vector formats."""

from functools import cache

import numpy as np

from ownhand.ink import Array

UNITS = 100  # for each millimetre; whole numbers are short and quick to print
_GROUP = 10_000  # numbers are printed four digits at a time, which fill a 32-bit word


def path_data(numbers: Array, needs_move: Array, separators: tuple[str, ...]) -> bytes:
    """Rows of whole `numbers` (n, k) as text. The first two of a row are printed only where it `needs_move` (n,).

    `separators` are the k + 1 strings around a row's numbers, each of up to three characters. The first two are left
    out with the move, and the third is what follows the move.

    A page has some 200,000 numbers, so they are not formatted one by one. Each becomes a few words from a table, padded
    with zero bytes, which are then deleted.
    """
    magnitudes = np.abs(numbers)
    groups = (len(str(magnitudes.max())) + 3) // 4
    words = np.empty((*numbers.shape, 1 + groups), "<u4")
    separator_words = np.array(separators, "S4").view("<u4")
    words[..., 0] = separator_words[:-1] + (numbers < 0) * np.uint32(ord("-") << 24)
    for group in range(groups):
        higher = magnitudes // _GROUP
        digits = magnitudes - higher * _GROUP
        is_leading = higher == 0
        words[..., groups - group] = _digit_words(group > 0).take(digits + _GROUP * is_leading)
        magnitudes = higher
    words[:, :2] *= needs_move[:, None, None]
    words[:, 2, 0] -= separator_words[2] * ~needs_move
    rows = np.c_[words.reshape(len(numbers), -1), np.full(len(numbers), separator_words[-1])]
    return rows.tobytes().translate(None, b"\0")


@cache
def _digit_words(hides_zero: bool) -> Array:
    """The text of each number below _GROUP with leading zeros, and then of each without them."""
    numbers = np.arange(_GROUP)[:, None]
    places = np.array([1000, 100, 10, 1])
    padded = (numbers // places % 10 + ord("0")).astype(np.uint8)
    is_shown = (numbers >= places) | ((places == 1) & (not hides_zero))
    return np.concatenate([padded, padded * is_shown]).view("<u4").ravel()


def polyline(points: Array, template: str, separator: str) -> str:
    """Each of the (n, k) `points` through `template`."""
    return separator.join([template] * len(points)) % tuple(points.ravel().tolist())
