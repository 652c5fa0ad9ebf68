"""The gaps that a writer leaves between letters and between words, in x-heights."""

from collections import defaultdict

import numpy as np

from ownhand.letters.extraction import Letter, Pair

_PRIOR = 3.0  # pairs that the hand's usual gap counts as, against one character's own
_OVERHANGS = 0.1  # of a usual space, which the engines give back by counting loops and bars at the ends of words
_KEPT = 0.35  # of one letter's own odd gap, which goes with it when it is written again


class Gaps:
    """gap = usual + something for the letter on the left + something for the letter on the right."""

    def __init__(self, pairs: list[Pair], prior: float) -> None:
        lifted = [pair for pair in pairs if not pair.spaced and not pair.joined]
        between_letters = [pair.gap for pair in lifted if pair.first.char.isalnum() and pair.second.char.isalnum()]
        self.usual = float(np.median([*between_letters, prior]))
        misses = np.clip([pair.gap - self.usual for pair in lifted], -0.7, 0.7)
        self._sides: list[dict[str, float]] = []
        for chars in ([pair.first.char for pair in lifted], [pair.second.char for pair in lifted]):
            groups = defaultdict(list)
            for char, miss in zip(chars, misses):
                groups[char].append(miss)
            self._sides.append({char: sum(own) / (len(own) + _PRIOR) for char, own in groups.items()})
            misses = misses - [self._sides[-1][char] for char in chars]
        self._after = {pair.first: _KEPT * miss for pair, miss in zip(lifted, misses)}
        self._before = {pair.second: _KEPT * miss for pair, miss in zip(lifted, misses)}

    def around(self, letter: Letter) -> tuple[float, float]:
        """The shares of a gap that `letter` asks for before and after it."""
        before = self._sides[1].get(letter.char, 0) + self._before.get(letter, 0)
        after = self._sides[0].get(letter.char, 0) + self._after.get(letter, 0)
        return float(self.usual / 2 + before), float(self.usual / 2 + after)


def word_gaps(pairs: list[Pair], prior: float) -> tuple[float, float]:
    """The usual gap between words, and its scatter as a share of it."""
    gaps = [pair.gap for pair in pairs if pair.spaced and pair.first.char.isalnum() and pair.second.char.isalnum()]
    low, usual, high = np.percentile([*gaps, 0.8 * prior, 1.2 * prior], [25, 50, 75])
    usual = np.clip(usual - _OVERHANGS, 0.6, 6)
    return float(usual), float(np.clip((high - low) / 1.35 / usual, 0.08, 0.3))
