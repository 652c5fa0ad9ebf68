"""A correction refits only what it touches, and gives the hand that a whole fitting would."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ownhand
from ownhand import Hand
from ownhand.engines.spline.fitting import characters
from ownhand.letters import measuring


def assert_as_fitted_afresh(hand):
    expected = Hand.fit("", list(hand.samples)).model.to_arrays()
    for name, array in hand.model.to_arrays().items():
        assert np.array_equal(array, expected[name]), name


@pytest.fixture(scope="module")
def reopened(note, tmp_path_factory):
    path = tmp_path_factory.mktemp("hand") / "a.hand"
    ownhand.learn(note[1], text=note[0]).save(path)
    return Hand.load(path)


def test_dropping_a_letter_fits_its_character_alone_and_runs_no_network(reopened, monkeypatch):
    fitted, fit = [], characters._fit_character
    monkeypatch.setattr(characters, "_fit_character", lambda *given: fitted.append(given[0][0].char) or fit(*given))
    monkeypatch.setattr(measuring, "_judgement_of", None)
    ownhand.drop_letter(reopened, reopened.samples[0].key, 2)
    assert fitted == ["e"]


@settings(max_examples=4)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 19)), min_size=1, max_size=2))
def test_the_result_is_that_of_a_whole_fitting(reopened, places):
    hand = reopened
    for line, letter in places:
        hand = ownhand.drop_letter(hand, hand.samples[line].key, letter)
    assert_as_fitted_afresh(hand)


def test_so_it_is_after_other_corrections(reopened):
    first, second, _ = (line.key for line in reopened.samples)
    assert_as_fitted_afresh(ownhand.retype(reopened, second, "and seven plate s on Friday"))
    assert_as_fitted_afresh(ownhand.drop_line(reopened, first))


def test_damaged_workings_are_not_used(reopened):
    workings = reopened.model.workings | {"forms/points": reopened.model.workings["forms/points"] + 1}
    damaged = replace(reopened, model=replace(reopened.model, workings=workings))
    assert_as_fitted_afresh(damaged.with_lines(list(damaged.samples)))
