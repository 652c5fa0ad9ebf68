"""The paper's figures 3 and 6, as PNG."""

import io
import math

import numpy as np
from matplotlib.figure import Figure

from ownhand.ink import Array
from ownhand.papers.classic import features
from ownhand.papers.classic.classifiers import FEATURES, PAPER, Score

_BAR_PITCH = 0.17  # of the distance between classifiers, so that each has room for five bars
_MAPS_IN_A_ROW = 10


def _png(figure: Figure) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format="png", dpi=110, metadata={"Software": "Ownhand"})
    return out.getvalue()


def accuracies(scores: list[Score]) -> bytes:
    """Errors, since the accuracies are all too near 100 to tell apart."""
    figure = Figure((8, 4), layout="constrained")
    axes = figure.subplots()
    series = {"the paper": list(PAPER.values())}
    for kind in FEATURES:
        series[kind] = [score["accuracy"] for score in scores if score["features"] == kind]
    for index, (label, percents) in enumerate(series.items()):
        places = np.arange(len(percents)) + _BAR_PITCH * (index - len(series) // 2)
        colour = "0.6" if label == "the paper" else None  # grey, or the next of the usual colours
        bars = axes.bar(places, 100 - np.array(percents), width=0.16, label=label, color=colour)
        axes.bar_label(bars, fmt="%.1f", fontsize=8)
    axes.set(xticks=range(len(PAPER)), xticklabels=list(PAPER), ylabel="errors, %")
    axes.legend()
    return _png(figure)


def endpoint_maps(characters: Array, labels: Array) -> bytes:
    """Where the strokes of each class end."""
    classes = np.unique(labels)
    rows = math.ceil(len(classes) / _MAPS_IN_A_ROW)
    figure = Figure((_MAPS_IN_A_ROW, 1.6 * rows), layout="constrained")
    for number, label in enumerate(classes, 1):
        axes = figure.add_subplot(rows, _MAPS_IN_A_ROW, number, xticks=[], yticks=[])
        axes.set_title(str(label), parse_math=False)
        axes.imshow(features.endpoints(characters[labels == label]), cmap="Blues")
    return _png(figure)
