"""Which letters are kept, and that no letter's fate depends on another line."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ownhand
from ownhand import Hand
from ownhand.letters.soundness import judge, letters_of_line
from ownhand.vision.sheet import SENTENCES


@pytest.fixture(scope="module")
def hand():
    text = "\n".join(SENTENCES[:5])
    return ownhand.learn(ownhand.write(text, "everyday", seed=1).pages[0].ink, text=text)


def kept(hand):
    forms = hand.model.spline.forms
    return {hand.samples[form.line].letter_ids[form.letter] for form in forms if form.own and form.line >= 0}


def test_the_judge_passes_whole_letters_and_not_halves_or_pairs(hand):
    letters = [letter for letter in letters_of_line(hand.samples[0]) if letter.char in "abdghkmpqw"]
    halves = [replace(one, ink=one.ink.only(one.ink.points[:, 0] < one.ink.points[:, 0].mean())) for one in letters]
    pairs = [
        replace(one, ink=ownhand.Ink.chain([one.ink, one.ink.at(one.ink.points + 1.1 * np.eye(2)[0])]))
        for one in letters
    ]
    assert (judge(letters) > 0).mean() > 0.85
    assert (judge(halves) < 0).mean() > 0.7
    assert (judge(pairs) < 0).mean() > 0.7


def test_adding_lines_loses_no_letter(hand):
    assert kept(Hand.fit("", list(hand.samples[:2]))) <= kept(hand)


@settings(max_examples=3)
@given(st.data())
def test_dropping_a_letter_changes_no_other(hand, data):
    letter = data.draw(st.sampled_from(sorted(kept(hand))))
    line = next(line for line in hand.samples if letter in line.letter_ids)
    assert kept(ownhand.drop_letter(hand, line.key, letter)) == kept(hand) - {letter}


def test_a_letter_that_the_bank_lacks_is_learned():
    text = "Die Straße am Fluß kostet £ 20\nle garçon a reçu une leçon"
    hand = ownhand.learn(ownhand.write(text, "neat", seed=1).pages[0].ink, text=text)
    for char in "ßç£":
        assert all(form.line >= 0 and form.own for form in hand.model.spline.forms if form.char == char)
        assert char in {form.char for form in hand.model.spline.forms}
    assert ownhand.read(ownhand.write("Grüße", hand, seed=1).pages[0].ink).text.startswith("Gr")
