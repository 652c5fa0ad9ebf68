"""The features of Shah et al., section 3.2, for batches of characters (n, 40, 30) with ink at 1."""

import cv2
import numpy as np

from ownhand.ink import Array

HEIGHT, WIDTH = 40, 30
_AROUND = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]  # anticlockwise from the east
_BATCH = 500  # characters thinned at once; more would leave the cache


def framed(image: Array) -> Array:
    """The ink of `image` scaled to fill 40 x 30. A thin character is widened only partly, or `1` would be a block."""
    x, y, width, height = cv2.boundingRect((image > 0.2).astype(np.uint8))
    if not width:
        return np.zeros((HEIGHT, WIDTH), np.float32)
    shape = np.sqrt(width / WIDTH * HEIGHT / height)
    across, down = max(round(WIDTH * min(shape, 1)), 1), max(round(HEIGHT / max(shape, 1)), 1)
    how = cv2.INTER_AREA if height > down else cv2.INTER_LINEAR
    out = np.zeros((HEIGHT, WIDTH), np.float32)
    top, left = (HEIGHT - down) // 2, (WIDTH - across) // 2
    out[top : top + down, left : left + across] = cv2.resize(
        image[y : y + height, x : x + width], (across, down), interpolation=how
    )
    return out


def _zones(images: Array, side: int) -> Array:
    count = len(images)
    rows = images.reshape(count, HEIGHT // side, side, WIDTH).sum(2, dtype=np.float32)
    return rows.reshape(count, -1, side).sum(2)


def diagonal(images: Array) -> Array:
    """48 values: the mean of the sums along the nine diagonals of each 5 x 5 zone, which is its ink divided by nine."""
    return _zones(images, 5) / 9


def _neighbours(images: Array) -> tuple[Array, list[Array]]:
    """The skeletons, and the same shifted from each of the eight directions."""
    from skimage.morphology import skeletonize

    padded = np.pad(images > 0.5, ((0, 0), (1, 1), (1, 1)))
    thin = skeletonize(padded.reshape(-1, WIDTH + 2)).reshape(padded.shape)
    return thin[:, 1:-1, 1:-1], [thin[:, 1 + dy : 1 + dy + HEIGHT, 1 + dx : 1 + dx + WIDTH] for dy, dx in _AROUND]


def direction(images: Array) -> Array:
    """96 values: in twelve 10 x 10 zones, how many pixels of the skeleton have a neighbour in each direction."""
    parts = []
    for start in range(0, len(images), _BATCH):
        thin, around = _neighbours(images[start : start + _BATCH])
        parts.append(np.stack([_zones(thin & shifted, 10) for shifted in around], 2).reshape(len(thin), -1))
    return np.vstack(parts)


def hybrid(images: Array) -> Array:
    """Both: 144 values."""
    return np.hstack([diagonal(images), direction(images)])


def endpoints(images: Array) -> Array:
    """The share of `images` whose skeleton ends at each pixel: (40, 30)."""
    thin, around = _neighbours(images)
    return (thin & (np.sum(around, 0, np.uint8) == 1)).mean(0)
