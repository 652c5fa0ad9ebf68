"""Which forms a word is written with."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import ownhand
from ownhand.engines.spline.fitting.borrowing import LEAST_BARS
from ownhand.engines.spline.synthesis.choosing import Chooser
from ownhand.engines.words import WordOptions, is_code

TEXT = "nothing better than walking home\nthe morning was bright and they were singing\nanother letter from mother"


@pytest.fixture(scope="module")
def model():
    return ownhand.learn(ownhand.write(TEXT, "school", seed=1).pages[0].ink, text=TEXT).model.spline


def chooser_of(model, seed=0, for_codes=False):
    return Chooser(model, WordOptions(np.random.default_rng(seed)), for_codes)


def test_letters_that_were_neighbours_tend_to_stay_so(model):
    words = [chooser_of(model, seed).choose("thing").forms for seed in range(20)]
    runs = [
        (second.line, second.letter) == (first.line, first.letter + 1)
        for word in words
        for first, second in pairwise(word)
    ]
    assert np.mean(runs) > 0.4


def test_a_word_is_not_repeated_stroke_for_stroke(model):
    chooser = chooser_of(model)
    words = [tuple(chooser.choose("then").forms) for _ in range(6)]
    assert all(first != second for first, second in pairwise(words))


def test_each_borrowed_capital_and_digit_has_one_form(model):
    assert {len(model.forms_of(char)) for char in "ABIJZ0147"} == {1}
    assert model.forms_of("I")[0].width >= LEAST_BARS
    zero, oh = (np.divide(*np.ptp(model.forms_of(char)[0].ink.points, axis=0)) for char in "0O")
    assert zero < 0.65 < 0.78 < oh


def test_an_obscure_letter_is_written_in_prose_but_not_in_a_code(model):
    forms = [replace(form, legibility=0.1) if form.char == "t" and form.own else form for form in model.forms]
    obscure = replace(model, forms=forms)
    assert chooser_of(obscure).choose("the").forms[0].own
    assert [form.own for form in chooser_of(obscure, for_codes=True).choose("4th").forms] == [False, False, True]
    assert list(map(is_code, ["4th", "USA", "PhD", "The", "I", "O'Brien"])) == [True] * 3 + [False] * 3


def test_a_joined_letter_tends_to_follow_the_kind_of_letter_that_it_was_cut_from(model):
    def share_from_low_exits(word):
        forms = [chooser_of(model, seed).choose(word).forms[1] for seed in range(30)]
        return np.mean([form.follows not in "bovw" for form in forms])

    assert share_from_low_exits("ute") > share_from_low_exits("vte") + 0.3


def test_a_sample_that_was_misread_is_shunned(model):
    first = [chooser_of(model, seed).choose("ten").forms[1] for seed in range(20)]
    again = [
        Chooser(model, WordOptions(np.random.default_rng(seed), shunned=frozenset([(form.line, form.letter)])))
        for seed, form in enumerate(first)
    ]
    assert np.mean([chooser.choose("ten").forms[1] is form for chooser, form in zip(again, first)]) < 0.3


def test_a_looped_capital_is_written_in_a_name_but_not_in_a_postcode(model):
    borrowed, looped = model.forms_of("L")[0], model.forms_of("B")[0]
    with_own = replace(model, forms=[*model.forms, replace(looped, char="L", own=True, cost=borrowed.cost - 50)])
    assert chooser_of(with_own).choose("Leeds").forms[0].own
    assert not chooser_of(with_own, for_codes=True).choose("LS1").forms[0].own


@pytest.mark.parametrize("name", ownhand.built_in_hands())
def test_a_built_in_hand_tells_zero_from_oh(name):
    spline = ownhand.Hand.load(name).model.spline
    zeros, ohs = ([np.divide(*np.ptp(form.ink.points, axis=0)) for form in spline.forms_of(char)] for char in "0O")
    assert max(zeros) + 0.1 < min(ohs)


@pytest.mark.parametrize("engine", ["spline", "neural"])
def test_an_opening_bracket_stands_clear_of_its_word(engine):
    ink = ownhand.write("(twice)", "neat", seed=1, engine=engine, size=1, neatness=1).pages[0].ink
    bracket, letter = (ink.points[ink.letters == index] for index in (0, 1))
    assert np.linalg.norm(bracket[:, None] - letter, axis=2).min() > 0.5
