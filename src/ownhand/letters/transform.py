"""Where a labelled line lies on the page that it came from."""

from dataclasses import dataclass

import numpy as np

from ownhand.ink import Array


@dataclass(frozen=True, eq=False)
class PageTransform:
    """Takes a line's levelled coordinates to its page's: a pen file's own units, or a picture's pixels.

    `matrix` (3, 2) is the affine map that undoes the levelling. For pen ink that is all. For a photo it leads to the
    line's crop, which was straightened along the line. Each row of `columns` (n, 5) then describes one column of the
    crop: its x, the page position of its y = 0, and the page vector of one pixel down it.
    """

    matrix: Array
    columns: Array | None = None

    def to_crop(self, points: Array) -> Array:
        return points @ self.matrix[:2] + self.matrix[2]

    def to_page(self, points: Array) -> Array:
        unlevelled = self.to_crop(points)
        if self.columns is None:
            return unlevelled
        x, y = unlevelled.T
        known_x, known = self.columns[:, 0], self.columns[:, 1:]
        before = np.clip(np.searchsorted(known_x, x) - 1, 0, len(known_x) - 2)  # beyond its ends, the line runs on
        share = (x - known_x[before]) / (known_x[before + 1] - known_x[before])
        column = known[before] + share[:, None] * (known[before + 1] - known[before])
        return column[:, :2] + y[:, None] * column[:, 2:]

    @property
    def is_valid(self) -> bool:
        """Whether it can be used. One from a file may be anything."""
        if self.matrix.shape != (3, 2) or not np.isfinite(self.matrix).all():
            return False
        if self.columns is None:
            return True
        is_table = self.columns.ndim == 2 and self.columns.shape[1] == 5 and len(self.columns) > 1
        return bool(is_table and np.isfinite(self.columns).all() and (np.diff(self.columns[:, 0]) > 0).all())
