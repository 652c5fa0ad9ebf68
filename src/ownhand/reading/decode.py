"""From frames to words, by a CTC beam search that weighs the ink against the language."""

import math
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from ownhand.ink import Array
from ownhand.reading.ctc import BLANK, CtcOutput
from ownhand.reading.lexicon import Lexicon
from ownhand.scripts.text import word_spans

# Scores are natural logarithms of probabilities. The weights and thresholds were chosen by trial.
_CERTAIN_SPACE = math.log(0.97)  # the line is cut at such a frame, and the stretches are searched apart
_MAYBE_INKED = -0.05  # a frame whose score for being empty is lower than this (95%) may hold a character
_CODE_DIGITS = 2  # digits that make a stretch a number or a code, which the language must not correct

_BEAM = 16  # texts that are kept after each frame
_UNLIKELY = -7.0  # a character with a lower score is not tried, so what is plainly written is never changed
_NEGLIGIBLE = 3e-4  # of the likeliest text's probability by the ink alone; a text with less is dropped
_LANGUAGE_WEIGHT = 0.6  # of the language's score against the ink's
_CHARACTER_BONUS = 1.5  # for each character, or the language would favour leaving some out
_SPACE_PENALTY = 2.0  # for each doubtful space, or it would break a rare word into common ones
_OTHER_ACCENT_COST = 1.0  # for taking an accent that the language lacks as one of its own

# A word's confidence is a logistic function of three things. It is fitted on held-out lines, and errs toward doubt.
_LOG_ODDS_WEIGHT = 0.65  # of the best text's log-odds against the others in the beam
_INK_WEIGHT = 0.15  # of its score by the ink alone
_LISTED_BIAS = 0.1  # if the lexicon has it
_UNLISTED_BIAS = -0.6
_LEAST_DOUBT = 2e-3  # the share that is always left to the others, since the beam may have dropped them

# CTC marks a character in one frame near its middle, so a word reaches past its first and last.
_FRAMES_BEFORE = 1.2
_FRAMES_AFTER = 1.4

Beam = dict[str, list[float]]
"""For each text, the probabilities of its paths that end in a blank, and of those that end in its last character."""
_IN_BLANK, _IN_CHARACTER = 0, 1


@dataclass(frozen=True)
class Decoded:
    """A word, the chance that it is right, and where it starts and ends as shares of the line."""

    text: str
    confidence: float
    start: float
    end: float


def decode(frames: CtcOutput, lexicon: Lexicon | None) -> list[Decoded]:
    """The words of a line. It is searched one stretch at a time, between the spaces that are certain."""
    certain_spaces = np.flatnonzero(frames.scores[:, frames.space] > _CERTAIN_SPACE).tolist()
    accented = _with_accents_of(lexicon.letters, frames) if lexicon else frames.scores
    words = []
    for space, end in pairwise([-1, *certain_spaces, len(frames.scores)]):
        start = space + 1
        scores = frames.scores[start:end]
        if not (scores[:, BLANK] < _MAYBE_INKED).any():
            continue
        if lexicon is None or _is_code(replace(frames, scores=scores).text):
            text, confidence = _search(scores, frames.alphabet, None)
        else:
            text, confidence = _search(accented[start:end], frames.alphabet, lexicon)
            if not text.isascii() and not lexicon.knows(text):  # a foreign name keeps its own accents
                text, confidence = _search(scores, frames.alphabet, lexicon)
        empty_scores = np.logaddexp(scores[:, BLANK], scores[:, frames.space])
        inked = start + np.flatnonzero(empty_scores < _MAYBE_INKED)
        if text and len(inked):
            words += _placed(text, confidence, inked, frames.pitch)
    return words


def _with_accents_of(letters: str, frames: CtcOutput) -> Array:
    """Scores in which an accent that a language lacks also counts for those that it has on that letter.

    Accents are small and written carelessly, and the recogniser has seen far more French ones than any others.
    """
    scores = frames.scores.copy()
    for own, foreign in _accent_classes(letters, frames.alphabet):
        lent = scores[:, foreign].max(1, keepdims=True) - _OTHER_ACCENT_COST
        scores[:, own] = np.maximum(scores[:, own], lent)
    return scores


@cache
def _accent_classes(letters: str, alphabet: str) -> list[tuple[list[int], list[int]]]:
    """For each plain letter, the classes of its accented forms that are among `letters`, and of those that are not."""
    forms: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index, char in enumerate(alphabet):
        base, *accents = list(unicodedata.normalize("NFD", char))
        if accents:
            forms[base][char.lower() not in letters].append(index)
    return [(own, foreign) for own, foreign in forms.values() if own and foreign]


def _is_code(text: str) -> bool:
    """Whether `text` looks like a number, a code or an address. One digit is enough if it is half of the text."""
    digits = sum(char.isdigit() for char in text)
    return digits >= min(_CODE_DIGITS, len(text) / 2) or "@" in text


def _search(scores: Array, alphabet: str, lexicon: Lexicon | None) -> tuple[str, float]:
    """The best text of a stretch by prefix beam search, and the confidence in it."""

    @cache
    def prior(text: str, is_whole: bool) -> float:
        if not lexicon:
            return 1.0
        language = _LANGUAGE_WEIGHT * lexicon.of_text(text, is_whole)
        return math.exp(language + _CHARACTER_BONUS * len(text) - _SPACE_PENALTY * text.strip().count(" "))

    beam: Beam = {"": [1.0, 0.0]}
    for probabilities, is_likely in zip(np.exp(scores).tolist(), scores > _UNLIKELY):
        beam = _extended(beam, np.flatnonzero(is_likely).tolist(), probabilities, alphabet)
        if len(beam) > _BEAM:
            ranks = {text: sum(paths) * prior(text, False) for text, paths in beam.items()}
            beam = {text: beam[text] for text in sorted(ranks, key=ranks.__getitem__, reverse=True)[:_BEAM]}

    by_ink: dict[str, float] = defaultdict(float)
    for text, paths in beam.items():
        by_ink[text.strip()] += sum(paths)
    overall = {text: probability * prior(text, True) for text, probability in by_ink.items()}
    best = max(overall, key=overall.__getitem__)
    share = overall[best] / (sum(overall.values()) + 1e-300)
    is_listed = lexicon is not None and lexicon.knows(best)
    return best, _calibrated(share, by_ink[best], is_listed)


def _extended(beam: Beam, classes: list[int], probabilities: list[float], alphabet: str) -> Beam:
    """The beam after one more frame, which may be any of `classes`."""
    extended: Beam = defaultdict(lambda: [0.0, 0.0])
    for index in classes:
        char = alphabet[index]
        probability = probabilities[index]
        for text, (in_blank, in_character) in beam.items():
            is_spare_space = char == " " and text[-1:] in ("", " ")
            if index == BLANK or is_spare_space:
                extended[text][_IN_BLANK] += (in_blank + in_character) * probability
            elif text[-1:] == char:  # it is doubled only if a blank lies between
                extended[text][_IN_CHARACTER] += in_character * probability
                extended[text + char][_IN_CHARACTER] += in_blank * probability
            else:
                extended[text + char][_IN_CHARACTER] += (in_blank + in_character) * probability
    least = _NEGLIGIBLE * max(map(sum, extended.values()))
    return {text: paths for text, paths in extended.items() if paths[_IN_BLANK] + paths[_IN_CHARACTER] > least}


def _calibrated(share: float, by_ink: float, is_listed: bool) -> float:
    """The chance that a text is right, from its share of the beam and its probability by the ink alone.

    Both figures are overconfident, the more so for a word that is not in the lexicon.
    """
    log_odds = math.log(max(share, 1e-9) / max(1 - share, _LEAST_DOUBT))
    bias = _LISTED_BIAS if is_listed else _UNLISTED_BIAS
    logit = _LOG_ODDS_WEIGHT * log_odds + _INK_WEIGHT * math.log(by_ink + 1e-9) + bias
    return 1 / (1 + math.exp(-logit))


def _placed(text: str, confidence: float, inked: Array, pitch: float) -> list[Decoded]:
    """The words of one stretch, which share its `inked` frames by their lengths."""
    words = text.split()
    letter_count = sum(map(len, words))
    placed = []
    for word, (first_letter, past_letters) in zip(words, word_spans(words)):
        first = min(math.ceil(first_letter / letter_count * len(inked)), len(inked) - 1)
        last = max(int(past_letters / letter_count * len(inked)) - 1, 0)
        first_frame, last_frame = sorted(inked[[first, last]])  # they cross if the word has less than a frame
        start = (first_frame - _FRAMES_BEFORE) * pitch
        end = (last_frame + _FRAMES_AFTER) * pitch
        placed.append(Decoded(word, confidence, start, end))
    return placed
