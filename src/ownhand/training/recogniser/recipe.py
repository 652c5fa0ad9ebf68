"""Fine-tunes PP-OCRv6 on photographed lines, drawn pen lines and synthetic lines."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand.evaluation.reading import line_error_rates
from ownhand.letters.line import LabelledLine, Medium
from ownhand.models.published import PP_OCR, recogniser_weights
from ownhand.reading.ctc import ALPHABET
from ownhand.reading.recogniser import HEIGHT, prepared
from ownhand.training.data import TrainingData
from ownhand.training.lexicon import WORDFREQ
from ownhand.training.loop import DEVICE, optimise
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.recogniser.examples import Example, augment, example_of
from ownhand.training.recogniser.network import SIGNATURE, Recogniser, load_published
from ownhand.training.recogniser.synthetic import synthetic_lines
from ownhand.training.sampling import LengthBuckets, balanced_weights, repeat_discounts
from ownhand.training.weights import export, restore
from ownhand.training.writer.examples import examples_of_writers, well_cut_writers

_FILE = "recogniser.onnx"
_SETTINGS = {"alphabet": ALPHABET}
# Shares of training. Most readings are of photos, and real lines teach more than synthetic ones.
_PHOTO_SHARE, _PEN_SHARE, _SYNTHETIC_SHARE = 0.56, 0.24, 0.2
_LINES_FOR_A_STYLE = 8  # of each writer, that synthetic hands are blended from
# Pixels of line in a batch; the multiple that its width is padded to, so that kernels are reused; and a rate to suit.
_BATCH_WIDTH, _WIDTH_STEP, _LEARNING_RATE = (64_000, 96, 6e-4) if DEVICE == "cuda" else (3600, 32, 3e-4)
_MISLABELLED = 4.0  # nats for each character, above which a line does not say what its label does

Batch = tuple[Tensor, Tensor, Tensor]
"""Strips (lines, HEIGHT, width), the classes of all their characters in a row, and each line's number of them."""


def published_recogniser() -> Trained:
    """PP-OCRv6 as it is before any fine-tuning."""
    network = Recogniser()
    load_published(network, recogniser_weights())
    return Trained({_FILE: export(network, SIGNATURE)}, settings=_SETTINGS, parents=([PP_OCR],))


def _weighted_examples(groups: list[tuple[list[LabelledLine], float]]) -> tuple[list[Example], LengthBuckets]:
    """The examples of each group of lines, drawn so that it has its share."""
    pool: list[Example] = []
    weights = []
    for lines, share in groups:
        if examples := [example for example in map(example_of, lines) if example]:
            texts = [example.text for example in examples]
            sizes = repeat_discounts(texts) * [len(text) for text in texts]
            weights.append(share * balanced_weights([example.corpus for example in examples], sizes))
            pool += examples
    return pool, LengthBuckets(np.array([example.width for example in pool]), np.concatenate(weights))


def _make_batch(pool: list[Example], buckets: LengthBuckets, rng: np.random.Generator) -> Batch:
    stretch = np.exp(rng.normal(-0.04, 0.15))  # one for the whole batch, so that its lines stay of one length
    examples = [pool[index] for index in buckets.draw(_BATCH_WIDTH / stretch, rng)]
    strips = [prepared(augment(example, stretch, rng)) for example in examples]
    width = -(-max(strip.shape[1] for strip in strips) // _WIDTH_STEP) * _WIDTH_STEP
    count = min(max(_BATCH_WIDTH // width, 2), len(strips))
    padded = np.zeros((count, HEIGHT, width), np.float16)
    for row, strip in zip(padded, strips):
        row[:, : strip.shape[1]] = strip
    texts = [example.text for example in examples[:count]]
    classes = torch.tensor([ALPHABET.index(char) for text in texts for char in text])
    return torch.from_numpy(padded), classes, torch.tensor([len(text) for text in texts])


def _loss(network: Recogniser, batch: Batch) -> Tensor:
    """CTC's nats for each character."""
    strips, classes, lengths = batch
    log_probs = network(strips[:, None].to(DEVICE).float()).transpose(0, 1)
    frames = torch.full([len(strips)], len(log_probs))
    nats = functional.ctc_loss(log_probs, classes.to(DEVICE), frames, lengths, reduction="none", zero_infinity=True)
    return torch.minimum(nats, _MISLABELLED * (lengths.to(DEVICE) + 2)).sum() / len(classes)


def make(job: Job) -> Trained:
    photos = job.data.photo_lines()
    pen = job.data.pen_lines()
    cut_lines = well_cut_writers(job.data.cut_lines(Medium.PEN, _LINES_FOR_A_STYLE), job.data.word_corpora)
    writers = [example.tokens for example in examples_of_writers(cut_lines) if example.tokens.is_sure.any()]
    synthetic = synthetic_lines(writers, len(photos) + len(pen) // 2, job.run.seed) if writers else []
    pool, buckets = _weighted_examples([(photos, _PHOTO_SHARE), (pen, _PEN_SHARE), (synthetic, _SYNTHETIC_SHARE)])

    network = Recogniser()
    if job.start:
        restore(network, job.start_weights(_FILE))
    else:
        load_published(network, recogniser_weights())
    steps = optimise(network, partial(_make_batch, pool, buckets), partial(_loss, network), _LEARNING_RATE, job.run)
    return Trained({_FILE: export(network, SIGNATURE)}, steps, _SETTINGS, (WORDFREQ,), ([PP_OCR],))


def report(held_out: TrainingData) -> Report:
    return line_error_rates(held_out.photo_lines() + held_out.pen_lines())


RECIPE = Recipe("recogniser", make, report, needs=("lexicon", "writer", "hands"), steps=20_000)
