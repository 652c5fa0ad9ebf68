"""The paper's figures 3 and 6, as PNG."""

import io

import numpy as np
from matplotlib.figure import Figure

from ownhand.ink import Array
from ownhand.papers.classic import features
from ownhand.papers.classic.classifiers import FEATURES, PAPER, Score


def _png(figure: Figure) -> bytes:
    figure.savefig(out := io.BytesIO(), format="png", dpi=110, metadata={"Software": "Ownhand"})
    return out.getvalue()


def accuracies(scores: list[Score]) -> bytes:
    """Errors, since the accuracies are all too near 100 to tell apart."""
    figure = Figure((8, 4), layout="constrained")
    axes, series = figure.subplots(), {"the paper": list(PAPER.values())}
    series |= {kind: [score["accuracy"] for score in scores if score["features"] == kind] for kind in FEATURES}
    for at, (label, own) in enumerate(series.items()):
        bars = axes.bar(
            np.arange(len(own)) + 0.17 * (at - 2), 100 - np.array(own), 0.16, label=label, color=None if at else "0.6"
        )
        axes.bar_label(bars, fmt="%.1f", fontsize=8)
    axes.set(xticks=range(len(PAPER)), xticklabels=list(PAPER), ylabel="errors, %")
    axes.legend()
    return _png(figure)


def endpoint_maps(characters: Array, labels: Array) -> bytes:
    """Where the strokes of each class end."""
    classes = np.unique(labels)
    rows = -(-len(classes) // 10)
    figure = Figure((10, 1.6 * rows), layout="constrained")
    for at, label in enumerate(classes, 1):
        axes = figure.add_subplot(rows, 10, at, xticks=[], yticks=[])
        axes.set_title(str(label), parse_math=False)
        axes.imshow(features.endpoints(characters[labels == label]), cmap="Blues")
    return _png(figure)
