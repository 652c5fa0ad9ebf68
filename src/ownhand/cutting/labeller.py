"""Running the labeller, which says of each point which character it is part of, and where that one's centre lies."""

import numpy as np

from ownhand import models
from ownhand.cutting.view import classes_of, inputs_of, view_of, width_of
from ownhand.ink import Array, Ink
from ownhand.scripts.text import letters_of


def run_labeller(view: Ink, asked: Array | slice = slice(None)) -> tuple[Array, Array]:
    """For the points of `view` that are `asked`: log-probabilities (n, classes), and offsets (n,) in letter widths."""
    image, points = inputs_of(view, width_of(view))
    log_probs, offsets = models.session("labeller").run(None, {"image": image[None], "points": points[asked][None]})
    return log_probs[0], offsets[0]


def calibrated(confidence: Array) -> Array:
    """The current labeller's confidence, on the scale that the product's thresholds are set for."""
    return confidence ** models.current().setting("labeller", "confidence_exponent")


def letter_confidence(text: str, letter_of_point: Array, log_probs: Array) -> Array:
    """The mean probability, over each letter's points, that they are that letter."""
    classes = classes_of(letters_of(text))
    probabilities = np.exp(log_probs[np.arange(len(letter_of_point)), classes[letter_of_point]])
    totals = np.bincount(letter_of_point, probabilities, len(classes))
    counts = np.bincount(letter_of_point, minlength=len(classes))
    return calibrated(totals / np.maximum(counts, 1))


def confidence_in(line: Ink, text: str) -> Array:
    """The confidence in each letter of a levelled `line` whose cuts are known."""
    log_probs, _ = run_labeller(view_of(line, len(text)))
    return letter_confidence(text, np.asarray(line.letters), log_probs)
