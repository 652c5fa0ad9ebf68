"""The gaps that a writer leaves between letters and between words, in x-heights."""

from collections import defaultdict

import numpy as np

from ownhand.ink import Array
from ownhand.letters.extraction import Letter, Pair

_PRIOR = 3.0  # pairs that the hand's usual gap counts as, against one character's own
_OVERHANGS = 0.1  # of a usual space, which the engines give back by counting loops and bars at the ends of words
_KEPT = 0.35  # of one letter's own odd gap, which goes with it when it is written again
_MOST_DEPARTURE = 0.7  # from the usual gap; a gap that departs further counts as this much
_WORD_GAPS = (0.6, 6)  # the least and the most
_WORD_GAP_SCATTERS = (0.08, 0.3)  # the same for its standard deviation, as a share of it
_QUARTILES_APART = 1.35  # standard deviations, in a normal distribution


class Gaps:
    """The gaps between unjoined letters: the usual one, plus an effect of the character on each side."""

    def __init__(self, pairs: list[Pair], prior: float) -> None:
        lifted = [pair for pair in pairs if not pair.spaced and not pair.joined]
        self.usual = float(np.median([*_gaps_between_letters(lifted), prior]))
        departures = np.clip([pair.gap - self.usual for pair in lifted], -_MOST_DEPARTURE, _MOST_DEPARTURE)
        self._after_char, residuals = _fit_effects([pair.first.char for pair in lifted], departures)
        self._before_char, residuals = _fit_effects([pair.second.char for pair in lifted], residuals)
        self._after_letter = {pair.first: _KEPT * residual for pair, residual in zip(lifted, residuals)}
        self._before_letter = {pair.second: _KEPT * residual for pair, residual in zip(lifted, residuals)}

    def around(self, letter: Letter) -> tuple[float, float]:
        """The shares of a gap that `letter` asks for before and after it."""
        before = self._before_char.get(letter.char, 0) + self._before_letter.get(letter, 0)
        after = self._after_char.get(letter.char, 0) + self._after_letter.get(letter, 0)
        return float(self.usual / 2 + before), float(self.usual / 2 + after)


def _gaps_between_letters(pairs: list[Pair]) -> list[float]:
    """Those with no sign on either side, since signs are spaced by other rules."""
    return [pair.gap for pair in pairs if pair.first.char.isalnum() and pair.second.char.isalnum()]


def _fit_effects(chars: list[str], values: Array) -> tuple[dict[str, float], Array]:
    """The mean of each character's values, shrunk toward 0; and what is left of each value."""
    groups = defaultdict(list)
    for char, value in zip(chars, values):
        groups[char].append(value)
    effects = {char: sum(group) / (len(group) + _PRIOR) for char, group in groups.items()}
    return effects, values - [effects[char] for char in chars]


def word_gaps(pairs: list[Pair], prior: float) -> tuple[float, float]:
    """The usual gap between words, and its scatter as a share of it."""
    gaps = _gaps_between_letters([pair for pair in pairs if pair.spaced])
    from_prior = [0.8 * prior, 1.2 * prior]  # two, so that they have a scatter too
    lower, median, upper = np.percentile([*gaps, *from_prior], [25, 50, 75])
    usual = np.clip(median - _OVERHANGS, *_WORD_GAPS)
    scatter = (upper - lower) / _QUARTILES_APART / usual
    return float(usual), float(np.clip(scatter, *_WORD_GAP_SCATTERS))
