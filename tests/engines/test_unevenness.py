from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownhand import Ink
from ownhand.engines import mixes
from ownhand.engines.mixes import ENGINES, by_spline, first_writings
from ownhand.engines.unevenness import made_uneven, unevenness_of
from ownhand.engines.words import WordOptions
from ownhand.hand.builtin import built_in

WORDS = "minimum lemonade SW1A 4th , x".split()


def before_and_after(name, words, neatness=0.5):
    options = WordOptions(np.random.default_rng(0), neatness)
    written = by_spline(built_in(name), words, options)
    return written, made_uneven(built_in(name).spline, words, written, options)


def test_codes_signs_and_the_neatest_writing_stay_as_they_were_checked():
    for neatness, changed in (0.5, 2), (1, 0):
        pairs = zip(*before_and_after("flowing", WORDS, neatness), strict=True)
        assert [before is not after for before, after in pairs] == [index < changed for index in range(len(WORDS))]


@pytest.mark.parametrize("name", ["neat", "flowing"])
def test_every_stroke_and_letter_stays_whole_and_near_its_place(name):
    for before, after in zip(*before_and_after(name, WORDS * 5, neatness=0)):
        assert len(after.ink) == len(before.ink) and set(after.ink.letters) == set(before.ink.letters)
        assert np.abs(after.ink.boxes - before.ink.boxes).max() < 0.35 and after.ink.steps.max() < 0.3


def with_stems(*strokes):
    """A hand whose only own letter is `n`, with one form for each of `strokes`."""
    model = built_in("neat").spline
    pattern = replace(model.forms_of("n")[0], own=True, head=0, tail=0, exit=0)
    others = [replace(form, own=False) for form in model.forms]
    return replace(model, forms=[*others, *(replace(pattern, controls=Ink.of([stroke])) for stroke in strokes)])


def test_a_writer_is_as_uneven_as_their_own_letters():
    stem = np.array([(0, -1), (0, -0.5), (0, 0)])
    steady = unevenness_of(with_stems(*[stem] * 30))
    shaky = unevenness_of(with_stems(*(stem + np.array([0, drop]) for drop in np.linspace(-0.2, 0.2, 30))))
    assert shaky.scatter > 2 * steady.scatter and steady.landings == steady.liftings == 0


def test_only_the_end_that_the_writer_hooks_is_hooked():
    hooked = unevenness_of(with_stems([(0, -1), (0, -0.5), (0, -0.05), (0, 0), (0.03, 0), (0.12, -0.08)]))
    assert hooked.liftings > 0 == hooked.landings


@given(st.lists(st.sampled_from(["the", "of", "and", "A1"]), max_size=40), st.integers(1, 8))
def test_a_writing_returns_only_far_off_and_never_for_a_code(words, distance):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mixes, "_REUSE_DISTANCE", distance)
        firsts = first_writings(words)
    assert [words[first] for first in firsts] == words
    for first in set(firsts):
        uses = np.flatnonzero(np.equal(firsts, first))
        assert uses[0] == first and (np.diff(uses) >= distance).all() and (words[first] != "A1" or len(uses) == 1)


def test_a_word_that_is_used_again_is_no_copy(monkeypatch):
    monkeypatch.setattr(mixes, "_REUSE_DISTANCE", 1)
    first, again = ENGINES["auto"](built_in("school"), ["letter"] * 2, WordOptions(np.random.default_rng(0)))
    assert first.width == again.width and np.abs(first.ink.boxes - again.ink.boxes).max() > 0.02
