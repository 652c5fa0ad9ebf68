"""How a writer's words climb and dwindle from their first letter to their last."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine
from ownhand.letters.normalising import letter_boxes
from ownhand.scripts import LATIN
from ownhand.scripts.text import letters_of

_FEWEST_LETTERS = 3  # of a word that can be measured; two give a slope, but not its error
_FEWEST_WORDS = 12
_MOST_DEPARTURE = 0.35  # of one letter, in x-heights of foot or in log-height; more is another shape, or a bad cut


class WordShape(NamedTuple):
    """The slope of a word's baseline against its line's, and the deviation of that from word to word.

    `taper` is the change in the logarithm of its letters' height, from its start to its end.
    """

    tilt: float
    tilt_scatter: float
    taper: float


def word_shape_of(lines: list[LabelledLine], x_heights: list[float]) -> WordShape | None:
    """None if the sample is too short to tell. `x_heights` are in each line's core heights."""
    words = [word for line, size in zip(lines, x_heights) for word in _words_of(line, size)]
    if len(words) < _FEWEST_WORDS:
        return None
    chars = np.concatenate([chars for chars, _ in words])
    x, feet, log_heights, places = np.vstack([measures for _, measures in words]).T
    word_of_letter = np.repeat(np.arange(len(words)), [len(chars) for chars, _ in words])

    def sums(values: Array) -> Array:
        return np.bincount(word_of_letter, values)

    def within_words(values: Array) -> Array:
        return values - (sums(values) / np.bincount(word_of_letter))[word_of_letter]

    x, places = within_words(x), within_words(places)
    feet = within_words(_departures(within_words(feet), chars))
    spreads = sums(x**2) + 1e-6
    slopes = sums(x * feet) / spreads
    tilt = np.average(slopes, weights=spreads)
    # Letters also stand unevenly on their own, which alone would give each word's slope some scatter.
    letter_variance = np.square(feet - slopes[word_of_letter] * x).sum() / (len(x) - 2 * len(words))
    variance = np.average((slopes - tilt) ** 2 - letter_variance / spreads, weights=spreads)
    taper = places @ _departures(log_heights, chars) / (places @ places)
    return WordShape(float(tilt), float(np.sqrt(max(variance, 0))), float(taper))


def _words_of(line: LabelledLine, x_height: float) -> list[tuple[Array, Array]]:
    """For each word, its small letters that stand on the baseline, and (n, 4) their x, foot, log-height and place.

    The first two are in x-heights, and the place runs from 0 to 1 along the word.
    """
    chars = np.array([*letters_of(line.text)])
    x, tops, feet = (letter_boxes(line) / x_height).T
    is_usable = np.isin(chars, [*LATIN.short, *LATIN.rising]) & (line.confidence > LEAST_CONFIDENCE) & (feet > tops)
    words = []
    for start, stop in line.word_spans:
        used = start + np.flatnonzero(is_usable[start:stop])
        if len(used) >= _FEWEST_LETTERS:
            places = (used - start + 0.5) / (stop - start)
            words.append((chars[used], np.c_[x[used], feet[used], np.log((feet - tops)[used]), places]))
    return words


def _departures(values: Array, chars: Array) -> Array:
    """How far each letter's value is from its character's median."""
    members = defaultdict(list)
    for index, char in enumerate(chars.tolist()):
        members[char].append(index)
    departures = np.zeros(len(values))
    for indices in members.values():
        departures[indices] = values[indices] - np.median(values[indices])
    return departures.clip(-_MOST_DEPARTURE, _MOST_DEPARTURE)
