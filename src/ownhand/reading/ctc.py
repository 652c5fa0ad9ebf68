"""What the recogniser makes of a line, and how well a given text fits that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ownhand.ink import Array
from ownhand.scripts import LATIN

ALPHABET = "\0 " + LATIN.plain + LATIN.readable
"""The recogniser's classes. The first is the CTC blank."""

_FLOOR = -12.0  # the log-probability of a character that the recogniser rules out


@dataclass(frozen=True, eq=False)
class CtcOutput:
    """Log-probabilities (frames, classes) from left to right. Each frame covers `pitch` of the line's length."""

    scores: Array
    pitch: float

    @cached_property
    def words(self) -> list[tuple[str, float]]:
        """The likeliest words, each with the probability of its least sure character."""
        best = self.scores.argmax(1)
        firsts = np.flatnonzero(np.diff(best, prepend=-1))
        odds = np.exp(np.maximum.reduceat(self.scores.max(1), firsts))
        words = [("", 1.0)]
        for index, sure in zip(best[firsts].tolist(), odds.tolist()):
            if ALPHABET[index].isspace():
                words.append(("", 1.0))
            elif index:
                words[-1] = words[-1][0] + ALPHABET[index], min(words[-1][1], sure)
        return [word for word in words if word[0]]

    @property
    def text(self) -> str:
        return " ".join(word for word, _ in self.words)

    @property
    def clarity(self) -> float:
        """The mean probability of the letters and digits read: low for a stain, a fold or the desk."""
        best = self.scores.argmax(1)
        odds = [np.exp(row[index]) for row, index in zip(self.scores, best) if ALPHABET[index].isalnum()]
        return float(sum(odds) / (len(odds) + 0.3))

    def align(self, text: str) -> Array:
        """Forced alignment: how much less likely each character of `text` is than the best reading of its frames."""
        regret = np.maximum(self.scores - self.scores.max(1, keepdims=True), _FLOOR)
        states = np.tile(np.maximum(regret[:, 0], regret[:, ALPHABET.index(" ")])[:, None], 2 * len(text) + 1)
        for index, char in enumerate(text):
            if char != " ":  # case and accents are often misread, and are no sign of a slip
                forms = {char, char.swapcase(), LATIN.base_of(char) or char}
                columns = [ALPHABET.index(form) for form in forms if form in ALPHABET]
                states[:, 2 * index + 1] = regret[:, columns].max(1) if columns else _FLOOR / 4
        count = states.shape[1]
        best, moves = np.r_[0.0, np.full(count - 1, -np.inf)], np.zeros(states.shape, np.int8)
        skip = np.where(np.arange(count) % 2, 0, -np.inf)
        for frame, scores in enumerate(states):
            before = np.r_[-np.inf, -np.inf, best]
            options = np.stack([best, before[1:-1], before[:-2] + skip])
            moves[frame], best = options.argmax(0), options.max(0) + scores
        state, losses = count - 1 - int(best[-2] > best[-1]), np.zeros(len(text))
        if not np.isfinite(best[state]):
            return losses - _FLOOR
        for frame in reversed(range(len(states))):
            losses[min(state // 2, len(text) - 1)] -= states[frame, state]
            state -= int(moves[frame, state])
        return losses
