"""Fine-tunes the recogniser on scanned lines and drawn pen lines, spoiled toward phone photos."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from ownhand.ink import Array
from ownhand.models import path_of
from ownhand.reading.ctc import ALPHABET
from ownhand.reading.recogniser import HEIGHT, prepared
from ownhand.training.loop import DEVICE, Run, optimise
from ownhand.training.recogniser_lessons import Lesson, spoiled
from ownhand.training.recogniser_net import Recogniser, start_from
from ownhand.training.weights import Signature
from ownhand.workers import cores

SHARES = {
    "iam": 0.18,
    "copiste": 0.14,
    "gnhk": 0.05,
    "gnhk_pages": 0.04,
    "csafe_pages": 0.04,
    "iam_ondb": 0.14,
    "imadoc": 0.03,
    "unipen_words": 0.1,
    "invented": 0.28,
}
SIGNATURE = Signature({"strip": torch.zeros(1, 1, HEIGHT, 64)}, ["scores"], {"strip": 3, "scores": 1})
# Pixels of line in a batch, the pixels that its width is a multiple of, and the rate that suits a batch of that size.
COLUMNS, _ROUNDED, _RATE = (64_000, 96, 6e-4) if DEVICE == "cuda" else (3600, 32, 3e-4)


class _Batches(IterableDataset):
    """Endless strips, codes and lengths. Batches come in few shapes, so that kernels are reused."""

    def __init__(self, pool: list[Lesson]) -> None:
        """A sentence that many writers copied is drawn less often, so that it is not learned by heart."""
        repeats = Counter(lesson.text[:18] for lesson in pool)
        odds = np.array([repeats[lesson.text[:18]] ** -0.6 for lesson in pool])
        sources = np.array([lesson.source for lesson in pool])
        for name in np.unique(sources):
            odds[sources == name] *= SHARES.get(name, 0.3) / odds[sources == name].sum()
        self._pool, self._odds = pool, odds / odds.sum()

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        cv2.setNumThreads(0)
        rng, waiting = np.random.default_rng(), defaultdict[int, list[tuple[str, Array]]](list)
        while True:
            for at in rng.choice(len(self._pool), 1000, p=self._odds):
                strip = prepared(spoiled(self._pool[at], rng))
                width = -(-strip.shape[1] // _ROUNDED) * _ROUNDED
                waiting[width].append((self._pool[at].text, np.pad(strip, ((0, 0), (0, width - strip.shape[1])))))
                if (len(waiting[width]) + 1) * width > COLUMNS:
                    texts, strips = zip(*waiting.pop(width))
                    codes = torch.tensor([ALPHABET.index(char) for text in texts for char in text])
                    yield torch.from_numpy(np.stack(strips)).half(), codes, torch.tensor([*map(len, texts)])


def train(pool: list[Lesson], run: Run) -> None:
    net = Recogniser()
    if not run.resume:
        start_from(net, path_of("published recogniser"))

    def loss_of(batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        strips, codes, lengths = batch
        scores = net(strips[:, None].to(DEVICE).float()).transpose(0, 1)
        frames = torch.full([len(strips)], len(scores))
        losses = functional.ctc_loss(scores, codes.to(DEVICE), frames, lengths, reduction="sum", zero_infinity=True)
        return losses / len(codes)

    batches = DataLoader(_Batches(pool), None, num_workers=max(cores() - 3, 1) if DEVICE == "cuda" else 0)
    optimise(net, [SIGNATURE], batches, loss_of, _RATE, run)
