"""The features as scikit-learn transformers. They take (n, 40, 30) or (n, 1200). Needs the extra `classic`."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from ownhand.ink import Array
from ownhand.papers.classic import features


class _Features(TransformerMixin, BaseEstimator):
    def fit(self, images: ArrayLike, labels: object = None) -> "_Features":
        return self

    def transform(self, images: ArrayLike) -> Array:
        return self._of(np.reshape(images, (-1, features.HEIGHT, features.WIDTH)))

    @staticmethod
    def _of(images: Array) -> Array:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class DiagonalFeatures(_Features):
    _of = staticmethod(features.diagonal)


class DirectionFeatures(_Features):
    _of = staticmethod(features.direction)


class HybridFeatures(_Features):
    _of = staticmethod(features.hybrid)
