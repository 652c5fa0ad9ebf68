"""Pictures of made-up lines, which have the accents, signs and rare words that the corpora lack."""

import cv2
import numpy as np

from ownhand.corpora.made_up.texts import random_words
from ownhand.ink import Array
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.reading.recogniser import HEIGHT
from ownhand.training.recogniser.lettering import X_HEIGHT, Lettering

_SYNTHETIC = Origin(Medium.PHOTO, "synthetic")
_WORD_GAPS = 0.7, 2.0  # x-heights of bare paper between words
_LEAST_HEIGHT = 2 * X_HEIGHT  # of a crop, so that small letters stay small
_MARGIN = 4  # pixels around the ink


def synthetic_lines(letterings: list[Lettering], count: int, rng: np.random.Generator) -> list[LabelledLine]:
    """Up to `count` lines with their crops, each in one of the letterings."""
    lines = []
    for _ in range(count if letterings else 0):
        lettering = letterings[rng.integers(len(letterings))]
        words = [word for word in random_words(rng) if all(map(lettering.has, word))]
        pictures = lettering.draw(words, rng)
        if words and all(picture.any() for picture in pictures):
            lines.append(LabelledLine(" ".join(words), _SYNTHETIC, crop=_in_a_row(pictures, rng)))
    return lines


def _in_a_row(words: list[Array], rng: np.random.Generator) -> Array:
    """The pictures side by side, cropped to their ink and HEIGHT high."""
    usual_gap = X_HEIGHT * rng.uniform(*_WORD_GAPS)
    parts = []
    for word in words:
        left, _, width, _ = cv2.boundingRect(word)
        gap = int(usual_gap * rng.uniform(0.7, 1.4))
        parts += [np.zeros((len(word), gap), np.uint8), word[:, left : left + width]]
    row = np.hstack(parts[1:])
    _, top, _, height = cv2.boundingRect(row)
    above = _MARGIN + max(_LEAST_HEIGHT - height, 0) // 2
    crop = np.pad(row[top : top + height], ((above, above), (_MARGIN, _MARGIN)))
    width = max(crop.shape[1] * HEIGHT // len(crop), 1)
    return cv2.resize(crop, (width, HEIGHT), interpolation=cv2.INTER_AREA)
