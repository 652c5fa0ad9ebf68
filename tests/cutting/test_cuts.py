from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.cutting.alignment import divide, word_ends
from ownhand.cutting.cuts import cut, label
from ownhand.cutting.labeller import confidence_in
from ownhand.cutting.readback import read_back
from ownhand.cutting.view import OTHER, PITCH, classes_of
from ownhand.ink import Ink
from ownhand.ink.geometry import level, resample
from ownhand.scripts.text import word_spans


def written_line(text, hand="neat"):
    """A levelled, evenly sampled line with its true letters."""
    words = ownhand.write(text, hand, seed=1).pages[0].lines[0].words
    spans = word_spans(text.split())
    inks = [replace(word.ink, letters=word.ink.letters + first) for word, (first, _) in zip(words, spans)]
    return resample(level(Ink.chain(inks)), 0.07)


def test_points_are_divided_where_the_fit_changes():
    fit = np.array([[0.0] * 4 + [-3.0] * 6, [-3.0] * 4 + [0.0] * 6])
    assert divide(fit, np.arange(11), np.zeros((2, 11)), "ao").tolist() == [0] * 4 + [1] * 6


@given(st.text("aim.W", min_size=1, max_size=6), st.integers(1, 30), st.integers(0, 1000))
def test_every_letter_gets_points_in_order_unless_there_are_too_few(letters, count, seed):
    fit = np.random.default_rng(seed).normal(size=(len(letters), count))
    found = divide(fit, np.arange(count + 1), np.zeros((len(letters), count + 1)), letters)
    if count < len(letters):
        assert found is None
    else:
        assert len(found) == count and (np.diff(found) >= 0).all()
        assert set(found) == set(range(len(letters)))


def test_word_ends_skip_the_spaces():
    assert word_ends(" to  a be").tolist() == [False, True, True, False, True]


def test_an_accented_letter_is_cut_as_its_base():
    assert classes_of("é’漢").tolist() == [*classes_of("e'"), OTHER]


def test_one_stray_vote_does_not_cut_a_stroke():
    x = np.arange(0.5, 2 * PITCH)
    truth = (x > PITCH).astype(int)
    voted = truth.copy()
    voted[4] = 1
    log_probs = np.full((len(x), OTHER + 1), -9.0)
    log_probs[np.arange(len(x)), classes_of("no")[voted]] = 0
    offsets = voted + 0.5 - x / PITCH
    assert label(Ink.of([np.c_[x, 0 * x]]), "no", log_probs, offsets).tolist() == truth.tolist()


@pytest.mark.parametrize("hand", ["neat", "flowing"])
def test_cuts_give_points_their_true_letters_and_late_dots_too(hand):
    text = "little kittens joining in the fight"
    line = written_line(text, hand)
    found, confidence = cut(replace(line, letters=None), text)
    is_right = found.letters == line.letters
    in_dot = ((line.ends - line.starts) < 6)[line.stroke_of_point]
    assert is_right.mean() > 0.9 and confidence.mean() > 0.8
    assert in_dot.any() and is_right[in_dot].all()


def test_a_line_with_less_ink_than_letters_is_not_cut():
    assert cut(Ink.of([[(0, 0), (0.07, 0)]]), "garden") is None


def test_the_wrong_letter_is_the_least_trusted():
    line = written_line("the garden")
    assert confidence_in(line, "the garmen").argmin() == 6
    assert read_back(line, "thegarmen", 10, two_letters=0.5).argmin() == 6
