"""The features of Shah et al., section 3.2, for batches of characters (n, 40, 30) with ink at 1."""

import cv2
import numpy as np

from ownhand.ink import Array

HEIGHT, WIDTH = 40, 30
_AROUND = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]  # anticlockwise from the east
_FAINTEST_INK = 0.2  # of full darkness, that counts towards a character's box
_BATCH = 500  # characters thinned at once; more would leave the cache


def framed(image: Array) -> Array:
    """The ink of `image` scaled to fill 40 x 30. A thin character is widened only partly, or `1` would be a block."""
    x, y, width, height = cv2.boundingRect((image > _FAINTEST_INK).astype(np.uint8))
    frame = np.zeros((HEIGHT, WIDTH), np.float32)
    if not width:
        return frame
    aspect = np.sqrt(width / WIDTH * HEIGHT / height)  # 1 is the frame's; the root goes half way towards that
    new_width = max(round(WIDTH * min(aspect, 1)), 1)
    new_height = max(round(HEIGHT / max(aspect, 1)), 1)
    interpolation = cv2.INTER_AREA if height > new_height else cv2.INTER_LINEAR
    resized = cv2.resize(image[y : y + height, x : x + width], (new_width, new_height), interpolation=interpolation)
    top = (HEIGHT - new_height) // 2
    left = (WIDTH - new_width) // 2
    frame[top : top + new_height, left : left + new_width] = resized
    return frame


def _zones(images: Array, side: int) -> Array:
    """The sum over each square zone of `side` pixels, row by row: (n, zones)."""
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
    in_one_column = padded.reshape(-1, WIDTH + 2)  # one call for them all; the padding keeps them apart
    skeletons = skeletonize(in_one_column).reshape(padded.shape)
    neighbours = [skeletons[:, 1 + dy : 1 + dy + HEIGHT, 1 + dx : 1 + dx + WIDTH] for dy, dx in _AROUND]
    return skeletons[:, 1:-1, 1:-1], neighbours


def direction(images: Array) -> Array:
    """96 values: in twelve 10 x 10 zones, how many pixels of the skeleton have a neighbour in each direction."""
    parts = []
    for start in range(0, len(images), _BATCH):
        skeletons, neighbours = _neighbours(images[start : start + _BATCH])
        counts = np.stack([_zones(skeletons & neighbour, 10) for neighbour in neighbours], 2)
        parts.append(counts.reshape(len(skeletons), -1))
    return np.vstack(parts)


def hybrid(images: Array) -> Array:
    """Both: 144 values."""
    return np.hstack([diagonal(images), direction(images)])


def endpoints(images: Array) -> Array:
    """The share of `images` whose skeleton ends at each pixel: (40, 30)."""
    skeletons, neighbours = _neighbours(images)
    has_one_neighbour = np.sum(neighbours, 0, np.uint8) == 1
    return (skeletons & has_one_neighbour).mean(0)
