"""Fine-tunes the recogniser on scanned lines and drawn pen lines, spoiled toward phone photos."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand.alphabet import clean
from ownhand.ink import Array, Ink
from ownhand.models import path_of
from ownhand.reading.frames import ALPHABET
from ownhand.reading.recogniser import HEIGHT, picture_of, prepared
from ownhand.training import corpus, spoil
from ownhand.training.invented import LINES_EACH, invented_lines
from ownhand.training.loop import DEVICE, Run, Signature, optimise
from ownhand.training.recogniser_net import Recogniser, start_from

SHARES = {
    "iam": 0.28,
    "copiste": 0.19,
    "gnhk": 0.1,
    "iam_ondb": 0.19,
    "imadoc": 0.04,
    "unipen_words": 0.12,
    "invented": 0.08,
}
SIGNATURE = Signature({"strip": torch.zeros(1, 1, HEIGHT, 64)}, ["scores"], {"strip": 3, "scores": 1})
COLUMNS = 3600  # pixels of line in a batch
_PLAINLY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})


@dataclass(frozen=True, eq=False)
class Lesson:
    """A scanned line as bytes of darkness, or a pen line."""

    source: str
    text: str
    line: Array | Ink


def _typed(text: str) -> str:
    """`text` with punctuation spaced as people type it. Some corpora set every mark apart."""
    text = " ".join(clean(text).translate(_PLAINLY).split())
    text = re.sub(r"(?<=[a-z]) ' (?=(s|t|ll|d|ve|re|m)\b)", "'", text)
    text = re.sub(r"(?<=\() | (?=[.,)]|'(s|t|ll|d|ve|re|m)\b)|(?<=^\") |(?<=[.,!?]) (?=\"( |$))| (?=\"$)", "", text)
    return re.sub(r'(?<![^ ])" ([^"]+?) ?"', r'"\1"', text)


def lessons(data: Path) -> list[Lesson]:
    found = [
        Lesson(scan.source, _typed(scan.text), (255 * scan.darkness).astype(np.uint8)) for scan in corpus.scans(data)
    ]
    pen = list(corpus.pen_lines(data))
    pen += invented_lines(len(found) // 2 + LINES_EACH, np.random.default_rng(0))
    found += [Lesson(line.source, _typed(line.text), line.ink) for line in pen]
    return [lesson for lesson in found if set(lesson.text) <= set(ALPHABET)]


def _warped(strip: Array, characters: int, rng: np.random.Generator) -> Array:
    """Stretched, leaned, rippled, and cropped more or less tightly."""
    height, width = strip.shape
    zoom = height / HEIGHT * np.exp(rng.normal(0.07, 0.11))
    across = min(zoom * np.exp(rng.normal(-0.03, 0.14)), width / characters / 11)  # each needs a frame and a half
    y, x = np.indices((HEIGHT, int(width / across) + 16), np.float32)
    y -= HEIGHT / 2
    ripple = rng.uniform(0, 1.3)
    from_x = (x - 8 + rng.normal(0, 0.17) * y + ripple * spoil.clouds(x.shape, 13, rng)) * across
    from_y = (y + rng.normal(0, 1.3) + ripple * spoil.clouds(x.shape, 13, rng) + spoil.clouds(x.shape, 90, rng)) * zoom
    return cv2.remap(strip, from_x.astype(np.float32), (from_y + height / 2).astype(np.float32), cv2.INTER_LINEAR)


def _spoiled(lesson: Lesson, rng: np.random.Generator) -> Array:
    pen = isinstance(lesson.line, Ink)
    strip = picture_of(lesson.line) if isinstance(lesson.line, Ink) else lesson.line.astype(np.float32) / 255
    strip = _warped(cv2.GaussianBlur(strip, (3, 3), 0.3 if pen else 0.5), len(lesson.text), rng)
    strip /= max(float(np.percentile(strip, 99.5)), 0.05)
    if rng.random() < (0.55 if pen else 0.3):
        return strip
    strip = np.minimum(strip * rng.uniform(0.9, 1.7), 1.2) ** rng.uniform(0.7, 1.6)
    if rng.random() < 0.5:  # the lines above and below
        pitch, own = int(HEIGHT * rng.uniform(0.66, 0.95)), strip.copy()
        strip[:-pitch] += np.roll(own, rng.integers(1000), 1)[pitch:]
        strip[pitch:] += np.roll(own, rng.integers(1000), 1)[:-pitch]
    if rng.random() < 0.4:
        strip += 0.6 * spoil.ruled(strip.shape, 0.7 * HEIGHT, HEIGHT * rng.uniform(0.7, 1.1), rng)
    return spoil.photographed(strip, rng, softness=0.7)


def _batches(pool: list[Lesson], rng: np.random.Generator) -> Iterator[list[tuple[str, Array]]]:
    """A sentence that many writers copied is drawn less often, so that it is not learned by heart."""
    repeats = Counter(lesson.text[:18] for lesson in pool)
    odds, sources = (
        np.array([repeats[lesson.text[:18]] ** -0.6 for lesson in pool]),
        np.array([lesson.source for lesson in pool]),
    )
    for name in np.unique(sources):
        odds[sources == name] *= SHARES.get(name, 0.3) / odds[sources == name].sum()
    while True:
        drawn = rng.choice(len(pool), min(400, len(pool)), replace=False, p=odds / odds.sum())
        lines = [(pool[at].text, prepared(_spoiled(pool[at], rng))) for at in drawn]
        batches: list[list[tuple[str, Array]]] = [[]]
        for line in sorted(lines, key=lambda line: line[1].shape[1]):
            batches += [[]] if batches[-1] and (len(batches[-1]) + 1) * line[1].shape[1] > COLUMNS else []
            batches[-1].append(line)
        yield from (batches[at] for at in rng.permutation(len(batches)))


def train(pool: list[Lesson], run: Run) -> None:
    net = Recogniser()
    start_from(net, path_of("published recogniser"))

    def loss_of(batch: list[tuple[str, Array]]) -> Tensor:
        width = -(-batch[-1][1].shape[1] // 32) * 32  # few shapes, so that kernels are reused
        strips = np.stack([np.pad(strip, ((0, 0), (0, width - strip.shape[1]))) for _, strip in batch])
        scores = net(torch.from_numpy(strips)[:, None].to(DEVICE)).transpose(0, 1)
        targets = torch.tensor([ALPHABET.index(char) for text, _ in batch for char in text])
        lengths, frames = torch.tensor([len(text) for text, _ in batch]), torch.full([len(batch)], len(scores))
        losses = functional.ctc_loss(scores, targets, frames, lengths, reduction="sum", zero_infinity=True)
        return losses / len(targets)

    optimise(net, SIGNATURE, _batches(pool, np.random.default_rng()), loss_of, 3e-4, run)
