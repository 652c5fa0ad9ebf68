"""Trains the labeller by Viterbi re-estimation: cut each line with the network, then learn those cuts."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from ownhand.cutting.cuts import label
from ownhand.cutting.view import HEIGHT, OTHER, PITCH, classes_of, inputs_of, width_of
from ownhand.ink import Array
from ownhand.scripts.text import letters_of
from ownhand.training import labeller_lessons as lessons
from ownhand.training.labeller_lessons import Lesson
from ownhand.training.labeller_net import Labeller
from ownhand.training.loop import DEVICE, Run, optimise
from ownhand.training.weights import Signature

BATCH = 12
SIGNATURE = Signature(
    {"image": torch.zeros(1, 1, HEIGHT, 64), "points": torch.zeros(1, 8, 4)},
    ["classes", "offsets"],
    {"image": 3, "points": 1, "classes": 1, "offsets": 1},
)


def _batches(pool: list[Lesson], rng: np.random.Generator) -> Iterator[list[Lesson]]:
    """Endless batches of distorted lines of about one length."""
    while True:
        for group in np.array_split(rng.permutation(len(pool)), max(len(pool) // (40 * BATCH), 1)):
            drawn = [Lesson(pool[i].text, lessons.distort(pool[i].view, rng), pool[i].traced) for i in group]
            drawn.sort(key=lambda lesson: width_of(lesson.view))
            for start in rng.permutation(range(0, len(drawn), BATCH)):
                yield drawn[start : start + BATCH]


def _tensors(batch: list[Lesson]) -> tuple[torch.Tensor, torch.Tensor]:
    width = -(-max(width_of(lesson.view) for lesson in batch) // 32) * 32  # few shapes, so that kernels are reused
    count = -(-max(len(lesson.view.points) for lesson in batch) // 64) * 64
    images, points = zip(*(inputs_of(lesson.view, width) for lesson in batch))
    padded = [np.pad(part, ((0, count - len(part)), (0, 0))) for part in points]
    return torch.from_numpy(np.stack(images)), torch.from_numpy(np.stack(padded))


def _targets(batch: list[Lesson], beliefs: Array, offsets: Array, prior: Array, worst: float) -> tuple[Array, Array]:
    """Each point's class, -1 for none, and offset. A line that fits worse than `worst` has a wrong transcript."""
    classes, wanted = np.full(offsets.shape, -1), np.zeros(offsets.shape, np.float32)
    for row, lesson in enumerate(batch):
        x = lesson.view.points[:, 0]
        believed, labels = beliefs[row, : len(x)], lesson.view.letters
        likelihoods = believed - 0.7 * np.log(prior) + 0.7 * np.log(prior.mean())  # or common letters would spread
        if lesson.traced:
            labels = label(lesson.view, lesson.text, likelihoods, offsets[row, : len(x)])
        elif labels is None:
            labels = lessons.cut_in_writing_order(lesson, likelihoods)
        if labels is None:
            continue
        own = classes_of(letters_of(lesson.text))[labels]
        if lesson.view.letters is not None or -believed[np.arange(len(x)), own].mean() < worst:
            classes[row, : len(x)] = own
            wanted[row, : len(x)] = (np.bincount(labels, x)[labels] / np.bincount(labels)[labels] - x) / PITCH
    return classes, wanted


def train(pool: list[Lesson], run: Run) -> None:
    net = Labeller()
    prior, usual = np.full(OTHER + 1, 1 / OTHER), 4.0  # running means of the classes and of their loss

    def loss_of(batch: list[Lesson]) -> torch.Tensor:
        nonlocal prior, usual
        beliefs, offsets = net(*(part.to(DEVICE) for part in _tensors(batch)))
        seen = beliefs.detach().cpu().numpy()
        found = _targets(batch, seen, offsets.detach().cpu().numpy(), prior, 1 + 2 * usual)
        classes, wanted = (torch.from_numpy(part).to(DEVICE) for part in found)
        known = classes >= 0
        if not known.any():
            return 0 * offsets.sum()
        naming = functional.nll_loss(beliefs[known], classes[known])
        prior = 0.98 * prior + 0.02 * (np.exp(seen[found[0] >= 0]).mean(0) + 1e-4)
        usual = 0.98 * usual + 0.02 * naming.item()
        return naming + 3 * functional.smooth_l1_loss(offsets[known], wanted[known], beta=0.1)

    optimise(net, [SIGNATURE], _batches(pool, np.random.default_rng()), loss_of, 2e-3, run)
