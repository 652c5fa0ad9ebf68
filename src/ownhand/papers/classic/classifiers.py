"""The four classifiers of Shah et al., section 5.2.1, on pixels and on each set of features."""

import warnings
from collections.abc import Callable
from itertools import product
from typing import Any, TypedDict

import numpy as np
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from ownhand.ink import Array
from ownhand.papers.classic import features
from ownhand.papers.classic.mnist import paper_split
from ownhand.progress import Progress, counted

PAPER = {"logistic": 91.6, "forest": 93.6, "network": 96.2, "svm": 98.2}  # the accuracies that it reports, in %
# Each is made for the smaller side of its training matrix, which bounds the components. Settings were chosen by trial.
CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "logistic": lambda _: LogisticRegression(C=0.3, max_iter=100),
    "forest": lambda _: RandomForestClassifier(25, n_jobs=-1, random_state=0),
    "network": lambda _: MLPClassifier((50,), alpha=0.01, learning_rate_init=0.002, max_iter=30, random_state=0),
    "svm": lambda count: make_pipeline(PCA(min(40, count), random_state=0), SVC(C=6, cache_size=600)),
}
FEATURES = ("pixels", "diagonal", "direction", "hybrid")
_DIAGONAL_COUNT = 48
_DIRECTION_COUNT = 96
_FULL_ZONE = 25 / 9  # the diagonal feature of a zone that is all ink
_CROSSED_ZONE = 8  # about the direction feature of a zone that one stroke crosses


class Score(TypedDict):
    classifier: str
    features: str
    accuracy: float


def described(characters: Array) -> Array:
    """The hybrid features, each about 0 to 1."""
    scales = np.r_[np.full(_DIAGONAL_COUNT, _FULL_ZONE), np.full(_DIRECTION_COUNT, _CROSSED_ZONE)]
    return features.hybrid(characters) / scales.astype(np.float32)


def fitted(name: str, inputs: Array, labels: Array, **settings: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):  # more rounds than these gain nothing, whatever the solver says
        return CLASSIFIERS[name](min(inputs.shape)).set_params(**settings).fit(inputs, labels)


def evaluate(images: Array, labels: Array, progress: Progress | None = None) -> list[Score]:
    """The percent right on the last 40%, after fitting on the first 60%."""
    hybrid = described(np.stack([features.framed(image) for image in images]))
    inputs = {
        "pixels": images.reshape(len(images), -1),
        "diagonal": hybrid[:, :_DIAGONAL_COUNT],
        "direction": hybrid[:, _DIAGONAL_COUNT:],
        "hybrid": hybrid,
    }
    train, test = paper_split(len(labels))
    scores = []
    for name, kind in counted(list(product(CLASSIFIERS, FEATURES)), "Fitting", progress):
        classifier = fitted(name, inputs[kind][train], labels[train])
        share_right = classifier.score(inputs[kind][test], labels[test])
        scores.append(Score(classifier=name, features=kind, accuracy=round(100 * share_right, 2)))
    return scores
