"""Samples and measures that several tests share."""

import difflib
import io
from dataclasses import replace

import numpy as np
from PIL import Image

import ownhand

PROSE = (
    "When the weather turned in the autumn we walked down to the harbour every morning and watched the boats "
    "come home. My brother kept a journal of their names, and he would quiz us about them over breakfast. "
    "The oldest skipper, a quiet man with six dogs, always gave us a few fresh fish for the kitchen. "
    "I have never been happier than I was during those bright, cold weeks before the first heavy snow fell."
)


def picture_of(document):
    return Image.open(io.BytesIO(document.encode("png")[0])).convert("RGB")


def saved(image, kind, **options):
    image.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


def words_of(document):
    return [word for page in document.pages for line in page.lines for word in line.words]


def likeness(first, second):
    """From 0 to 1, whatever the line breaks."""
    return difflib.SequenceMatcher(None, " ".join(first.split()), " ".join(second.split()), False).ratio()


def joined_share(document):
    """The share of neighbouring letters that one stroke runs through."""
    joins = pairs = 0
    for word in words_of(document):
        if word.text.isalpha() and word.text.islower():
            pairs += len(word.text) - 1
            joins += sum(np.count_nonzero(np.diff(own)) for own in word.ink.split(word.ink.letters))
    return joins / pairs


def with_metrics(name, **changes):
    """A built-in hand with other measurements."""
    model = ownhand.Hand.load(name).model
    spline = replace(model.spline, metrics=replace(model.metrics, **changes))
    return ownhand.Hand(name, (), replace(model, spline=spline))
