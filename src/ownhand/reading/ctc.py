"""What the recogniser makes of a line, and how well a given text fits that."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ownhand.ink import Array
from ownhand.scripts import LATIN

CROSSED_OUT = "▒"
BULLET = "•"
"""The classes of marks that are not text: a word that is struck through, and a bullet, tick or box before an item."""

_CZECH_AND_POLISH = "ČčĎďĚěŇňŘřŤťŮůĄąĆćĘęŁłŃńŚśŹźŻż"

ALPHABET = "\0 " + LATIN.plain + LATIN.readable + _CZECH_AND_POLISH + CROSSED_OUT + BULLET
"""The classes that training gives a new recogniser. A trained one has its alphabet in its model set's manifest."""

BLANK = 0
"""The class of the CTC blank, which is the first in every alphabet."""

_FLOOR = -12.0  # nats below a frame's best class, for a character that the recogniser rules out
_UNREADABLE = _FLOOR / 4  # for a character that is not in the alphabet, and so is neither confirmed nor ruled out
_CLARITY_PRIOR = 0.3  # characters of no probability that each line is taken to have, so that one mark is never clear


class Mark(NamedTuple):
    """Ink that is no text. `kind` is CROSSED_OUT or BULLET, and `frame` is one that lies in it."""

    kind: str
    frame: int


@dataclass(frozen=True, eq=False)
class CtcOutput:
    """Log-probabilities (frames, classes) from left to right. Each frame covers `pitch` of the line's length.

    `alphabet` has the character of each class, and begins with the blank. The scores have a space for each of `marks`.
    """

    scores: Array
    pitch: float
    alphabet: str
    marks: tuple[Mark, ...] = ()

    @classmethod
    def with_marks_apart(cls, scores: Array, pitch: float, alphabet: str) -> "CtcOutput":
        """From the network's scores, which have a class for each kind of mark."""
        scores = scores.copy()
        marks = []
        for index in [alphabet.index(kind) for kind in (CROSSED_OUT, BULLET) if kind in alphabet]:
            is_mark = scores.argmax(1) == index
            starts = np.flatnonzero(is_mark & ~np.r_[False, is_mark[:-1]])
            marks += [Mark(alphabet[index], frame) for frame in starts.tolist()]
            heirs = np.arange(len(scores)), np.where(is_mark, alphabet.index(" "), BLANK)
            scores[heirs] = np.logaddexp(scores[heirs], scores[:, index])
            scores[:, index] = -np.inf
        return cls(scores, pitch, alphabet, tuple(sorted(marks, key=lambda mark: mark.frame)))

    @property
    def space(self) -> int:
        """The class of the space between words."""
        return self.alphabet.index(" ")

    @cached_property
    def words(self) -> list[tuple[str, float]]:
        """The words by best-path decoding, each with the probability of its least sure character."""
        best = self.scores.argmax(1)
        run_starts = np.flatnonzero(np.diff(best, prepend=-1))
        peaks = np.exp(np.maximum.reduceat(self.scores.max(1), run_starts))
        words = [("", 1.0)]
        for index, probability in zip(best[run_starts].tolist(), peaks.tolist()):
            char = self.alphabet[index]
            if char.isspace():
                words.append(("", 1.0))
            elif index != BLANK:
                text, confidence = words[-1]
                words[-1] = text + char, min(confidence, probability)
        return [(text, confidence) for text, confidence in words if text]

    @property
    def text(self) -> str:
        return " ".join(word for word, _ in self.words)

    @property
    def letter_frames(self) -> Array:
        """The first frame of each character of `words`."""
        best = self.scores.argmax(1)
        return np.flatnonzero((np.diff(best, prepend=-1) != 0) & (best != BLANK) & (best != self.space))

    @property
    def clarity(self) -> float:
        """The mean probability of the letters and digits read: low for a stain, a fold or the desk."""
        best = self.scores.argmax(1)
        probabilities = [np.exp(row[index]) for row, index in zip(self.scores, best) if self.alphabet[index].isalnum()]
        return float(sum(probabilities) / (len(probabilities) + _CLARITY_PRIOR))

    def align(self, text: str) -> Array:
        """Forced alignment: by how many nats each character of `text` falls short of the best reading of its frames."""
        state_scores = self._state_scores(text)
        path = _viterbi(state_scores)
        if path is None:
            return np.full(len(text), -_FLOOR)
        losses = np.zeros(len(text))
        for scores, state in zip(state_scores[::-1], path[::-1]):
            losses[min(state // 2, len(text) - 1)] -= scores[state]  # a blank counts for the character after it
        return losses

    def _state_scores(self, text: str) -> Array:
        """Scores (frames, states) against each frame's best. Odd states are the characters, and even ones blanks.

        A space and a blank stand for each other.
        """
        relative = np.maximum(self.scores - self.scores.max(1, keepdims=True), _FLOOR)
        no_ink = np.maximum(relative[:, BLANK], relative[:, self.space])
        scores = np.tile(no_ink[:, None], 2 * len(text) + 1)
        for index, char in enumerate(text):
            if char == " ":
                continue
            # Case and accents are often misread, and are no sign of a slip.
            forms = {char, char.swapcase(), LATIN.base_of(char) or char}
            classes = [self.alphabet.index(form) for form in forms if form in self.alphabet]
            scores[:, 2 * index + 1] = relative[:, classes].max(1) if classes else _UNREADABLE
        return scores


def _viterbi(state_scores: Array) -> list[int] | None:
    """The state of each frame on the best path through all the characters; None if there are too few frames."""
    frame_count, state_count = state_scores.shape
    best = np.r_[0.0, np.full(state_count - 1, -np.inf)]
    moves = np.zeros(state_scores.shape, np.int8)  # 0 stays, 1 steps on, and 2 skips a blank
    skip_scores = np.where(np.arange(state_count) % 2, 0, -np.inf)
    for frame, scores in enumerate(state_scores):
        shifted = np.r_[-np.inf, -np.inf, best]
        options = np.stack([best, shifted[1:-1], shifted[:-2] + skip_scores])
        moves[frame] = options.argmax(0)
        best = options.max(0) + scores

    ends_on_character = best[-2] > best[-1]
    state = state_count - 2 if ends_on_character else state_count - 1
    if not np.isfinite(best[state]):
        return None
    path = []
    for frame in reversed(range(frame_count)):
        path.append(state)
        state -= int(moves[frame, state])
    return path[::-1]
