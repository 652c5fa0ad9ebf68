"""Running the network: all the words at once, one knot at a time, with a pointer that only ever moves on a letter."""

from functools import lru_cache

import numpy as np

from ownhand.engines.neural.mixture import drawn
from ownhand.engines.neural.tokens import EDGE, REST, ROWS, LetterTokens, PenState, codes_of
from ownhand.hand.builtin import anyone
from ownhand.ink import Array, Ink
from ownhand.models import session
from ownhand.scripts import LATIN

_BIAS, _SHARPNESS, _CLARITY = (0.6, 1.8), (0.0, 1.0), (0.4, 0.95)  # each from no neatness to the most
_GUIDANCE = 0.28  # the network hedges toward the average writer, and this undoes that
_SMALL = codes_of([LATIN.small_letters])[
    :, 1
]  # all else is always written clearly, since no word helps the reader with it
_PLANNED = 192  # letters at a time, which bounds the memory that attention takes
_JOINING = 50.0 * np.isin(list(PenState), [PenState.HOLD, PenState.JOIN]).astype(np.float32)


@lru_cache(8)
def encode_references(references: LetterTokens) -> Array:
    """What the network makes of each of a writer's letters: (letters, width)."""
    rows, codes = references.rows.astype(np.float32), references.codes.astype(np.int64)
    return session("writer-study").run(None, {"rows": rows[None], "codes": codes[None]})[0][0]


def _plans(references: LetterTokens, codes: Array, clarity: float) -> Array:
    """How this writer would form each letter, taken a little further from how anyone would."""

    def planned(shown: LetterTokens, part: Array) -> Array:
        inputs = {"codes": part, "memory": encode_references(shown)}
        inputs["clarity"] = np.where(np.isin(part[:, 1], _SMALL), clarity, _CLARITY[1]).astype(np.float32)
        inputs |= {"known": shown.codes.astype(np.int64), "seen": np.ones(len(shown.codes), np.float32)}
        return session("writer-plan").run(None, {name: own[None] for name, own in inputs.items()})[0][0]

    distinct, back = np.unique(codes.astype(np.int64), axis=0, return_inverse=True)
    parts = np.array_split(distinct, -(-len(distinct) // _PLANNED))
    own, usual = (np.concatenate([planned(shown, part) for part in parts]) for shown in (references, anyone()))
    return (own + _GUIDANCE * (own - usual))[back.ravel()]


def knots_for(references: LetterTokens, codes: Array, rng: np.random.Generator, neatness: float, extra: float) -> Ink:
    """Words, each from x = 0, in the order that a pen would take. `letters` counts the rows of `codes`.

    `extra` is added between letters, in x-heights.
    """
    bias, sharpness, clarity = (low + neatness * (high - low) for low, high in (_BIAS, _SHARPNESS, _CLARITY))
    network, plans, last = session("writer-pen"), _plans(references, codes, clarity), codes[:, 2] == EDGE
    letter = np.flatnonzero(codes[:, 0] == EDGE)
    layers, _, width = network.get_inputs()[2].shape
    hidden = cells = np.zeros((layers, len(letter), width), np.float32)
    pen = np.tile(np.array([0, REST, 0, 0, PenState.DONE, 0], np.float32), (len(letter), 1))
    origins, tips, joined = np.zeros(len(codes) + 1), np.zeros((len(codes), 2)), np.zeros(len(codes) + 1, bool)
    rights, counts, steps = np.full(len(codes), -np.inf), np.zeros(len(codes), int), []
    while len(letter):
        inputs = {"pen": pen[None], "plans": plans[None, letter], "hidden": hidden, "cells": cells}
        outputs, hidden, cells = network.run(None, inputs)
        held = pen[:, 5] > 0
        move, mark = drawn(outputs[0], rng, bias, sharpness, (held | last[letter])[:, None] * _JOINING)
        counts[letter] += 1
        mark[counts[letter] == ROWS] = PenState.DONE  # a letter that rambles is stopped, and then fails its check
        pen[:, :2] += move
        pen[:, 2:4], pen[:, 4], pen[:, 5] = move, mark, held | (mark == PenState.HOLD)
        steps.append((letter, pen[:, 0] + origins[letter], pen[:, 1].copy(), mark, held))
        rights[letter] = np.maximum(rights[letter], pen[:, 0])
        leaving = _JOINING[mark] > 0
        tips[letter[leaving]], joined[letter[leaving] + 1] = pen[leaving, :2], True
        if (done := mark >= PenState.DONE).any():
            own, going = letter[done], ~(done & last[letter])
            joins = joined[own + 1]
            origins[own + 1] = (origins[own] + np.where(joins, tips[own, 0], rights[own]) + extra) * ~last[own]
            pen[done, 0] = pen[done, 5] = 0
            pen[done, 1], pen[done, 4] = np.where(joins, tips[own, 1], REST), PenState.DONE + joins
            letter = letter + done
            if not going.all():
                letter, pen, hidden, cells = letter[going], pen[going], hidden[:, going], cells[:, going]
    letters, x, y, marks, late = map(np.concatenate, zip(*steps))
    order = np.lexsort((letters, late, np.cumsum(~joined)[letters]))  # dots and bars wait for a lift
    ends = np.flatnonzero((marks[order] == PenState.LIFT) | (marks[order] == PenState.DONE)) + 1
    return Ink(np.c_[x, y][order].astype(np.float32), ends, letters[order])
