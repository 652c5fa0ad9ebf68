"""Fine-tunes PP-OCRv6 on photographed lines, drawn pen lines and synthetic lines."""

from functools import partial
from operator import attrgetter

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ownhand.corpora.corpus import evenly, group_by
from ownhand.evaluation.reading import line_error_rates
from ownhand.ink import Array
from ownhand.letters.line import LabelledLine
from ownhand.models.published import PP_OCR, recogniser_weights
from ownhand.reading.ctc import ALPHABET
from ownhand.reading.recogniser import HEIGHT, prepared
from ownhand.training.data import TrainingData
from ownhand.training.lexicon import WORDFREQ
from ownhand.training.loop import DEVICE, optimise
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.recogniser.examples import Example, augment, example_of
from ownhand.training.recogniser.lettering import lettering_of_font, letterings_of_writers
from ownhand.training.recogniser.network import SIGNATURE, Recogniser, blend, load_earlier, load_published
from ownhand.training.recogniser.synthetic import synthetic_lines
from ownhand.training.sampling import LengthBuckets, balanced_weights, repeat_discounts
from ownhand.training.weights import export

_FILE = "recogniser.onnx"
_SETTINGS = {"alphabet": ALPHABET}
# Shares of training. Most readings are of photos, and real lines teach more than synthetic ones.
_PHOTO_SHARE, _PEN_SHARE, _FONT_SHARE, _PRINT_SHARE = 0.64, 0.15, 0.13, 0.08
_SYNTHETIC_LINES = 0.35  # of each kind, for each real line: enough that few are seen twice
_LINES_TRIED = 60  # of each corpus, to see how well it is read at the start
_DIFFICULTY_EXPONENT = 0.5  # a corpus with four times the loss is drawn twice as often
# Pixels of line in a batch; the multiple that its width is padded to, so that kernels are reused; and a rate to suit.
_BATCH_WIDTH, _WIDTH_STEP, _LEARNING_RATE = (64_000, 96, 6e-4) if DEVICE == "cuda" else (3600, 32, 3e-4)
_RESUMED_RATE = 0.5  # of that rate, for a network that reads handwriting already
_EARLIER_SHARE = 0.25  # of the weights that it went on from, in the result: the mix reads better than either
_MISLABELLED = 4.0  # nats for each character, above which a line does not say what its label does

Batch = tuple[Tensor, Tensor, Tensor]
"""Strips (lines, HEIGHT, width), the classes of all their characters in a row, and each line's number of them."""


def published_recogniser() -> Trained:
    """PP-OCRv6 as it is before any fine-tuning."""
    network = Recogniser()
    load_published(network, recogniser_weights())
    return Trained({_FILE: export(network, SIGNATURE)}, settings=_SETTINGS, parents=([PP_OCR],))


def _examples_of(lines: list[LabelledLine]) -> list[Example]:
    return [example for example in map(example_of, lines) if example]


def _weights_of(examples: list[Example], network: Recogniser) -> Array:
    """Weights that sum to 1. A corpus is drawn more often the worse `network` reads it, since it has more to teach."""
    texts = [example.text for example in examples]
    corpora = [example.corpus for example in examples]
    weights = balanced_weights(corpora, repeat_discounts(texts) * [len(text) for text in texts])
    losses = {corpus[0].corpus: _mean_loss(network, corpus) for corpus in group_by(examples, attrgetter("corpus"))}
    weights *= np.array([losses[corpus] for corpus in corpora]) ** _DIFFICULTY_EXPONENT
    return weights / weights.sum()


@torch.no_grad()
def _mean_loss(network: Recogniser, examples: list[Example]) -> float:
    rng = np.random.default_rng(0)
    tried = evenly(examples, _LINES_TRIED)
    losses = [float(_loss(network, _batch_of([augment(example, 1, rng)]))) for example in tried]
    return float(np.average(losses, weights=[len(example.text) for example in tried]))


def _make_batch(pool: list[Example], buckets: LengthBuckets, rng: np.random.Generator) -> Batch:
    stretch = np.exp(rng.normal(-0.04, 0.15))  # one for the whole batch, so that its lines stay of one length
    return _batch_of([augment(pool[index], stretch, rng) for index in buckets.draw(_BATCH_WIDTH / stretch, rng)])


def _batch_of(lines: list[tuple[Array, str]]) -> Batch:
    """As many of the strips as fit, with their texts."""
    strips = [prepared(strip) for strip, _ in lines]
    width = -(-max(strip.shape[1] for strip in strips) // _WIDTH_STEP) * _WIDTH_STEP
    count = min(max(_BATCH_WIDTH // width, 2), len(strips))
    padded = np.zeros((count, HEIGHT, width), np.float16)
    for row, strip in zip(padded, strips):
        row[:, : strip.shape[1]] = strip
    texts = [text for _, text in lines[:count]]
    classes = torch.tensor([ALPHABET.index(char) for text in texts for char in text])
    return torch.from_numpy(padded), classes, torch.tensor([len(text) for text in texts])


def _loss(network: Recogniser, batch: Batch) -> Tensor:
    """CTC's nats for each character."""
    strips, classes, lengths = batch
    log_probs = network(strips[:, None].to(DEVICE).float()).transpose(0, 1)
    frames = torch.full([len(strips)], len(log_probs))
    nats = functional.ctc_loss(log_probs, classes.to(DEVICE), frames, lengths, reduction="none", zero_infinity=True)
    return torch.minimum(nats, _MISLABELLED * (lengths.to(DEVICE) + 2)).sum() / len(classes)


def _earlier_alphabet(job: Job) -> str:
    return job.start[0].setting("recogniser", "alphabet")


def _first_network(job: Job) -> Recogniser:
    network = Recogniser()
    if job.start:
        load_earlier(network, job.start_weights(_FILE), _earlier_alphabet(job))
    else:
        load_published(network, recogniser_weights())
    if job.start or DEVICE == "cpu":
        network.freeze_stem()
    return network.to(DEVICE)


def _pool_for(network: Recogniser, job: Job) -> tuple[list[Example], LengthBuckets]:
    """All the examples, drawn so that each kind has its share."""
    photos = job.data.photo_lines()
    pen = job.data.pen_lines()
    fonts = [lettering_of_font(path) for path in job.data.fonts()]
    prints = letterings_of_writers(job.data.characters())
    rng = np.random.default_rng(job.run.seed)
    count = round(_SYNTHETIC_LINES * (len(photos) + len(pen)))
    groups = [
        (photos, _PHOTO_SHARE),
        (pen, _PEN_SHARE),
        (synthetic_lines(fonts, count, rng), _FONT_SHARE),
        (synthetic_lines(prints, count, rng), _PRINT_SHARE),
    ]
    pool: list[Example] = []
    weights = []
    for lines, share in groups:
        if examples := _examples_of(lines):
            weights.append(share * _weights_of(examples, network))
            pool += examples
    return pool, LengthBuckets(np.array([example.width for example in pool]), np.concatenate(weights))


def make(job: Job) -> Trained:
    network = _first_network(job)
    pool, buckets = _pool_for(network, job)
    rate = _LEARNING_RATE * (_RESUMED_RATE if job.start else 1)
    steps = optimise(network, partial(_make_batch, pool, buckets), partial(_loss, network), rate, job.run)
    if job.start:
        blend(network, _first_network(job), _EARLIER_SHARE, _earlier_alphabet(job))
    return Trained({_FILE: export(network, SIGNATURE)}, steps, _SETTINGS, (WORDFREQ,), ([PP_OCR],))


def report(held_out: TrainingData) -> Report:
    return line_error_rates(held_out.photo_lines() + held_out.pen_lines())


RECIPE = Recipe("recogniser", make, report, needs=("lexicon",), steps=20_000)
