"""From frames to words, by a CTC beam search that weighs the ink against the language."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from ownhand.ink import Array
from ownhand.reading.ctc import ALPHABET, CtcOutput
from ownhand.reading.lexicon import Lexicon

_BEAM = 16
_UNLIKELY = -7.0  # log-probability below which a character is not tried, so what is plainly written is never changed
_WEIGHT = 0.6  # of the language against the ink
_BONUS = 1.2  # for each character, or the language would favour leaving some out
_SPLIT = 2.0  # for each doubtful space, or it would break a rare word into common ones
_NEGLIGIBLE = 3e-4  # of the likeliest text by the ink alone
_SPACE = ALPHABET.index(" ")


@dataclass(frozen=True)
class Decoded:
    """A word, the chance that it is right, and where it starts and ends as shares of the line."""

    text: str
    confidence: float
    start: float
    end: float


def decode(frames: CtcOutput, lexicon: Lexicon | None) -> list[Decoded]:
    """The line is searched one stretch at a time, between the spaces that are certain."""
    scores, words = frames.scores, []
    edges = [-1, *np.flatnonzero(scores[:, _SPACE] > math.log(0.97)).tolist(), len(scores)]
    for before, end in pairwise(edges):
        own = scores[before + 1 : end]
        if (own[:, 0] < -0.05).any():
            best = own.argmax(1)
            seen = "".join(ALPHABET[index] for index in best[np.diff(best, prepend=0) != 0] if index).strip()
            code = sum(map(str.isdigit, seen)) >= min(2, len(seen) / 2) or "@" in seen
            text, confidence = _search(own, None if code else lexicon)
            inked = before + 1 + np.flatnonzero(np.logaddexp(own[:, 0], own[:, _SPACE]) < -0.05)
            if text and len(inked):
                words += _placed(text, confidence, inked, frames.pitch)
    return words


def _search(scores: Array, lexicon: Lexicon | None) -> tuple[str, float]:
    """The best text of a stretch, and the confidence in it."""

    @cache
    def prior(text: str, whole: bool) -> float:
        if not lexicon:
            return 1.0
        return math.exp(_WEIGHT * lexicon.of_text(text, whole) + _BONUS * len(text) - _SPLIT * text.strip().count(" "))

    beam = {"": [1.0, 0.0]}  # the probability of each text, ending in a blank and in its last character
    for frame, likely in zip(np.exp(scores).tolist(), scores > _UNLIKELY):
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for index in np.flatnonzero(likely).tolist():
            char, chance = ALPHABET[index], frame[index]
            for text, (blank, inked) in beam.items():
                if not index or (char == " " and text[-1:] in ("", " ")):
                    grown[text][0] += (blank + inked) * chance
                elif text[-1:] == char:
                    grown[text][1] += inked * chance
                    grown[text + char][1] += blank * chance
                else:
                    grown[text + char][1] += (blank + inked) * chance
        floor = _NEGLIGIBLE * max(map(sum, grown.values()))
        beam = {text: chances for text, chances in grown.items() if chances[0] + chances[1] > floor}
        if len(beam) > _BEAM:
            beam = dict(sorted(beam.items(), key=lambda item: -sum(item[1]) * prior(item[0], False))[:_BEAM])
    by_ink: dict[str, float] = defaultdict(float)
    for text, chances in beam.items():
        by_ink[text.strip()] += sum(chances)
    overall = {text: chance * prior(text, True) for text, chance in by_ink.items()}
    best = max(overall, key=overall.__getitem__)
    share = overall[best] / (sum(overall.values()) + 1e-300)
    listed = lexicon is not None and lexicon.knows(best)
    return best, _calibrated(share, by_ink[best], listed)


def _calibrated(share: float, by_ink: float, listed: bool) -> float:
    """Both figures are too sure of themselves, the more so for a word that no list vouches for."""
    odds = math.log(max(share, 1e-9) / max(1 - share, 2e-3))
    return 1 / (1 + math.exp(-(0.62 * odds + 0.3 * math.log(by_ink + 1e-9) + (0.9 if listed else -0.2))))


def _placed(text: str, confidence: float, inked: Array, pitch: float) -> list[Decoded]:
    """The words of one stretch, which share its inked frames by their lengths."""
    words = text.split()
    edges = np.cumsum([0, *map(len, words)]) / len("".join(words)) * len(inked)
    spans = [(inked[min(math.ceil(a), len(inked) - 1)], inked[max(int(b) - 1, 0)]) for a, b in pairwise(edges)]
    return [
        Decoded(word, confidence, (min(span) - 1.2) * pitch, (max(span) + 1.4) * pitch)
        for word, span in zip(words, spans)
    ]
