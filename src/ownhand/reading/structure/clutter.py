"""Dropping what the recogniser made of things that are not writing: bindings, doodles, and ink from the other side.

Such words are both unclear and out of place. An unclear word among others is kept, since it may only be hard to read.
"""

from dataclasses import replace

import numpy as np

from ownhand.ink import Array
from ownhand.reading.lines import PhotoLine
from ownhand.reading.structure.words import Lines, Phrase, cut, words_of
from ownhand.vision.strips import strip_of

_APART = 1.0  # a wider space may part a line from some clutter beside it
_CLEAR = 0.78  # the clarity from which a phrase is writing, wherever it is
_LEAST_CLEAR_SHORT = 0.4  # and below which a short one is clutter anywhere
_SHORT = 3  # characters
_FEWEST_DISTINCT = 3  # characters in a note that runs down the page; a binding's rings repeat one or two
_SPECK = 0.6  # the height below which a short, unclear phrase is a stray quotation mark or the like
_BESIDE = 0.5  # from all the clear writing, past which a short phrase is out of place
_PALE = 0.6  # of the darkness of the page's ink; what shows through from the back is paler
_LEAST_CLEAR_PALE = 0.72  # clarity; that ink is mirrored, and reads worse than pencil does
_FULL_INK = 99  # the percentile of a phrase's darkness that stands for its ink
_STRIP_HEIGHT = 32  # pixels, at which that is measured
_LINES_MEASURED = 9  # the longest, for the page's ink
_CUT_THROUGH = 0.42  # from the middle of a phrase to the picture's edge, within which part of it is missing


def without_clutter(phrases: list[Phrase], lines: Lines) -> list[Phrase]:
    """`phrases` are the `lines` as they lie on the level page."""
    clarities = {part: _clarity(part, lines) for phrase in phrases for part in cut(phrase, _APART)}
    level = {part: clarity for part, clarity in clarities.items() if not part.words[0].is_aslant}
    writing = [part for part, clarity in level.items() if len(part.text) > _SHORT and clarity > _CLEAR]
    unclear = [part for part, clarity in clarities.items() if clarity < _CLEAR and any(map(str.isalnum, part.text))]
    patterns = [
        part for part in clarities if part.words[0].is_aslant and len(set(part.text) - {" "}) < _FEWEST_DISTINCT
    ]
    if not writing or not (unclear or patterns):
        return phrases
    left, right = min(part.left for part in writing), max(part.right for part in writing)
    longest = sorted(writing, key=lambda part: -len(part.text))[:_LINES_MEASURED]
    ink = np.median([_darkness(part, lines) for part in longest])

    def is_clutter(part: Phrase) -> bool:
        is_short = len(part.text) <= _SHORT
        is_outside = part.right < left - _BESIDE or part.left > right + _BESIDE
        is_odd = part.words[0].is_aslant or (is_short and not any(map(str.isdigit, part.text)))
        if is_odd and is_outside and not _is_sure(part):
            return True
        if is_short and (clarities[part] < _LEAST_CLEAR_SHORT or part.height < _SPECK):
            return True
        shows_through = clarities[part] < _LEAST_CLEAR_PALE and _darkness(part, lines) < _PALE * ink
        return not _is_sure(part) and (shows_through or _is_cut_through(part, lines))

    dropped = set(words_of([*patterns, *filter(is_clutter, unclear)]))
    kept = (tuple(word for word in phrase.words if word not in dropped) for phrase in phrases)
    return [Phrase(words) for words in kept if words]


def _is_sure(phrase: Phrase) -> bool:
    return min(word.confidence for word in phrase.words) > _CLEAR


def _span(phrase: Phrase, lines: Lines) -> Array:
    """Where it starts and ends, as shares of its line."""
    _, words = lines[phrase.words[0].line]
    return np.clip([words[phrase.words[0].index].start, words[phrase.words[-1].index].end], 0, 1)


def _clarity(phrase: Phrase, lines: Lines) -> float:
    ctc = lines[phrase.words[0].line][0].ctc
    start, end = (_span(phrase, lines) / ctc.pitch).astype(int)
    return replace(ctc, scores=ctc.scores[start : end + 1]).clarity


def _darkness(phrase: Phrase, lines: Lines) -> float:
    line, _ = lines[phrase.words[0].line]
    if not isinstance(line, PhotoLine):
        return 1.0
    strip = strip_of(line.darkness, line.line_path, line.line_path.height, _STRIP_HEIGHT)
    start, end = (_span(phrase, lines) * (strip.shape[1] - 1)).astype(int)
    return float(np.percentile(strip[:, start : end + 1], _FULL_INK))


def _is_cut_through(phrase: Phrase, lines: Lines) -> bool:
    line, _ = lines[phrase.words[0].line]
    if not isinstance(line, PhotoLine):
        return False
    middle = np.vstack([word.outline for word in phrase.words]).mean(0) / line.scale
    room = np.minimum(middle, line.darkness.shape[::-1] - middle).min()
    return bool(room < _CUT_THROUGH * line.line_path.height)
