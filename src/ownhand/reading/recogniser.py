"""Reading the picture of one line, and asking how well a given text fits it."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level
from ownhand.ink.raster import rasterise
from ownhand.models import session

HEIGHT = 48  # pixels
_FLOOR = -12.0  # the log-probability of a character that the recogniser lacks or rules out


@cache
def _alphabet() -> tuple[str, Array]:
    """The Latin characters among the recogniser's classes, after the blank, and their columns in its output."""
    classes = ["\0", *session("recogniser").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    kept = [i for i, char in enumerate(classes) if len(char) == 1 and (char < "ſ" or char in "‘’“”–—…€")]
    return "".join(classes[i] for i in kept), np.array(kept)


@dataclass(frozen=True, eq=False)
class Frames:
    """The recogniser's log-probabilities (frames, classes) from left to right. Class 0 is the CTC blank."""

    scores: Array

    @cached_property
    def words(self) -> list[tuple[str, float]]:
        """The likeliest words, each with the probability of its least sure character."""
        best, alphabet = self.scores.argmax(1), _alphabet()[0]
        firsts = np.flatnonzero(np.diff(best, prepend=-1))
        odds = np.exp(np.maximum.reduceat(self.scores.max(1), firsts))
        words = [("", 1.0)]
        for index, sure in zip(best[firsts].tolist(), odds.tolist()):
            if alphabet[index].isspace():
                words.append(("", 1.0))
            elif index:
                words[-1] = words[-1][0] + alphabet[index], min(words[-1][1], sure)
        return [word for word in words if word[0]]

    @property
    def text(self) -> str:
        return " ".join(word for word, _ in self.words)

    @property
    def evidence(self) -> float:
        """Letters read, each counted by how sure it is: low for noise and for writing upside down."""
        return sum(sum(map(str.isalpha, word)) * sure**2 for word, sure in self.words)

    def align(self, text: str) -> Array:
        """Forced alignment: how much less likely each character of `text` is than the best reading of its frames."""
        alphabet = _alphabet()[0]
        regret = np.maximum(self.scores - self.scores.max(1, keepdims=True), _FLOOR)
        states = np.tile(np.maximum(regret[:, 0], regret[:, alphabet.index(" ")])[:, None], 2 * len(text) + 1)
        for index, char in enumerate(text):
            if char != " ":  # case and accents are often misread, and are no sign of a slip
                forms = {char, char.swapcase(), unicodedata.normalize("NFD", char)[0]}
                columns = [alphabet.index(form) for form in forms if form in alphabet]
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


def prepared(strip: Array) -> Array:
    """`strip` at full contrast, with paper at both ends and a whole number of frames."""
    strip = np.minimum(strip / max(float(np.percentile(strip, 99.5)), 0.1), 1).astype(np.float32)
    return np.pad(strip, ((0, 0), (4, 4 + max(64 - strip.shape[1], -strip.shape[1] % 8))))


def recognise(strip: Array) -> Frames:
    """Reads a strip of darkness HEIGHT pixels high."""
    strip = prepared(strip)
    picture = np.broadcast_to(1 - 1.8 * strip, (1, 3, *strip.shape)).astype(np.float32)
    odds = session("recogniser").run(None, {"x": picture})[0][0][:, _alphabet()[1]] + 1e-9
    return Frames(np.log(odds / odds.sum(1, keepdims=True)))


def picture_of(line: Ink) -> Array:
    """A line of pen ink as a strip for `recognise`."""
    import cv2

    points = level(line).points
    top, bottom = np.clip(np.percentile(points[:, 1], [0.1, 99.9]), [-4, 0.7], [-0.7, 4])
    points = (points - [points[:, 0].min(), top]) * (2 * HEIGHT - 12) / (bottom - top) + 6
    large = rasterise(line.at(points), 2 * HEIGHT, int(points[:, 0].max()) // 2 * 2 + 8, 3)
    return cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
