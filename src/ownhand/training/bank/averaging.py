"""Clustering the samples of one character by shape, and averaging each cluster into a form."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.vq import kmeans2

from ownhand.corpora.corpus import group_by
from ownhand.engines.spline.fitting.congealing import congeal
from ownhand.engines.spline.fitting.correspondence import align_to, outline_of
from ownhand.engines.spline.fitting.styles import centred_controls, interpolate_moves, modes_of
from ownhand.engines.spline.forms.form import Form, form_of
from ownhand.ink import Array, Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample, smooth
from ownhand.letters.extraction import Letter
from ownhand.scripts import LATIN

LEAST_WRITERS = 6  # behind any form, so that none is one person's ink
_SAMPLES_EACH = 8  # of one character by one writer
_MOST_CLUSTERS = 9  # of samples with the same strokes and joins
_SAMPLES_FOR_A_CLUSTER = 12  # on average, at least: its odd third is left out, and LEAST_WRITERS must remain
_MOST_AVERAGED = 40  # samples; more only blur the form
_POINTS_IN_A_STROKE = 2, 64  # the fewest and the most
_WITHIN_WRITER = 0.6  # one writer's letters vary this much, against those of a cluster's many writers


@dataclass(frozen=True, eq=False)
class WrittenLetter:
    writer: str
    letter: Letter


@dataclass(frozen=True, eq=False)
class Cluster:
    """An average form, and the writer of every sample that it stands for."""

    form: Form
    writers: list[str]


def _aligned_strokes(outlines: Array, counts: list[int]) -> Array:
    """The points (samples, n, 2) of each outline that correspond to those of a mean template, stroke by stroke."""
    strokes = []
    for stroke in np.split(outlines, np.cumsum(counts)[:-1], axis=1):
        template = stroke[np.square(stroke - stroke.mean(0)).sum((1, 2)).argmin()]
        for _ in range(2):
            template = align_to(template, stroke).mean(0)
        strokes.append(align_to(template, stroke)[..., :2])
    return np.concatenate(strokes, 1)


def _average(example: Letter, outlines: Array, counts: list[int]) -> Form:
    """The congealed mean of `outlines`, with their covariance. It is entered and left as `example` is."""
    shapes = congeal(_aligned_strokes(outlines, counts))
    mean = shapes.mean(0)
    usual_size = np.median(np.ptp(outlines[..., :2], axis=1), axis=0)
    growth = np.clip(usual_size / np.maximum(np.ptp(mean, axis=0), 1e-3), 1, 1.1)  # averaging rounds off the extremes
    points = (mean - mean.mean(0)) * growth + mean.mean(0)
    ink = smooth(resample(Ink(points.astype(np.float32), np.cumsum(counts)), LETTER_STEP), 2)

    form = form_of(replace(example, ink=ink, place=(-1, -1)))
    deviations = _WITHIN_WRITER * (shapes - mean) / np.sqrt(len(shapes))
    return replace(form, modes=modes_of(interpolate_moves(deviations, mean, centred_controls(form))))


def _clusters_of_kind(samples: list[WrittenLetter], rng: np.random.Generator) -> list[Cluster]:
    """`samples` all have the same number of strokes and the same joins."""
    stroke_lengths = [sample.letter.ink.ends - sample.letter.ink.starts for sample in samples]
    counts = np.clip(np.median(stroke_lengths, 0), *_POINTS_IN_A_STROKE).astype(int).tolist()
    outlines = np.stack([outline_of(sample.letter.ink, counts) for sample in samples])
    vectors = outlines.reshape(len(samples), -1).astype(float)
    wanted = min(int(np.sqrt(len(samples) / 9)) + 1, _MOST_CLUSTERS, max(len(samples) // _SAMPLES_FOR_A_CLUSTER, 1))
    with warnings.catch_warnings(action="ignore"):  # an empty cluster is simply no form
        labels = kmeans2(vectors, wanted, 20, minit="++", seed=rng)[1]

    clusters = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        oddness = np.square(vectors[members] - np.median(vectors[members], 0)).sum(1)
        typical = members[np.argsort(oddness)][: min(len(members) * 2 // 3, _MOST_AVERAGED)]
        if len({samples[index].writer for index in typical}) >= LEAST_WRITERS:
            form = _average(samples[typical[0]].letter, outlines[typical], counts)
            clusters.append(Cluster(form, [samples[index].writer for index in members]))
    return clusters


def clusters_of(samples: list[WrittenLetter], rng: np.random.Generator) -> list[Cluster]:
    """The ways that many people write one character. Only a small letter may be joined."""
    shuffled = [samples[index] for index in rng.permutation(len(samples))]
    chosen = [
        sample for written in group_by(shuffled, lambda sample: sample.writer) for sample in written[:_SAMPLES_EACH]
    ]
    usable = [
        sample
        for sample in chosen
        if sample.letter.char in LATIN.small_letters or not (sample.letter.entered or sample.letter.left)
    ]

    def kind_of(sample: WrittenLetter) -> tuple[bool, bool, int, int]:
        return sample.letter.entered, sample.letter.left, len(sample.letter.ink), sample.letter.exit

    kinds = [kind for kind in group_by(usable, kind_of) if len(kind) >= LEAST_WRITERS]
    return [cluster for kind in kinds for cluster in _clusters_of_kind(kind, rng)]
