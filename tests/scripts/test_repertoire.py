"""Greek, Cyrillic and signs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import words_of

from ownhand import Hand, write
from ownhand.engines.spline.forms.form import End
from ownhand.engines.spline.forms.penning import controls_along
from ownhand.engines.spline.forms.printing import printed_forms
from ownhand.scripts import LATIN
from ownhand.scripts.cyrillic import CYRILLIC
from ownhand.scripts.greek import GREEK
from ownhand.scripts.repertoire import CONSTRUCTIONS, REPERTOIRE
from ownhand.scripts.signs import SIGNS
from ownhand.scripts.text import clean

UNJOINED = "".join(GREEK | CYRILLIC | SIGNS)
ALPHABETS = {
    "Greek": "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋ",
    "Russian": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "Ukrainian, Serbian and Bulgarian": "ґєіїђјљњћџѝ",
    "Romanian": "ăâîșțşţ",
}


@pytest.mark.parametrize("language", ALPHABETS)
def test_an_alphabet_is_whole(language):
    assert set(ALPHABETS[language] + ALPHABETS[language].upper()) <= set(REPERTOIRE)


def test_each_character_is_built_in_one_way_and_survives_cleaning():
    assert len(REPERTOIRE) == len(set(REPERTOIRE)) == len(LATIN.plain + LATIN.composed + UNJOINED)
    assert [char for char in REPERTOIRE if clean(char) != char] == []


@pytest.mark.parametrize("name", ["neat", "vintage"])
def test_every_form_is_sound_and_closed_at_both_ends(name):
    model = Hand.load(name).model.spline
    for char in UNJOINED:
        forms = model.forms_of(char)
        assert forms and all(form.is_valid and form.char == char for form in forms), char
        assert {end for form in forms for end in (form.head, form.tail)} == {End.CLOSED}, char


@given(st.text(UNJOINED, min_size=1, max_size=5), st.sampled_from(["spline", "neural"]))
def test_no_stroke_runs_from_one_character_into_the_next(word, engine):
    (written,) = words_of(write(word, "school", engine=engine, seed=1))
    letters = written.ink.split(written.ink.letters)
    assert all(np.ptp(stroke) == 0 for stroke in letters)
    assert {stroke[0] for stroke in letters} == set(range(len(word)))


def test_a_path_has_its_strokes_corners_and_dots():
    corner, dot = controls_along("0,0 1,2! 2,0 | 3,1 3.05,1.05").strokes
    assert corner[[0, -1]] == pytest.approx(np.array([[0, 0], [2, 0]]), abs=1e-3)
    assert np.isclose(corner, [1, -2], atol=1e-3).all(1).sum() == 2
    assert len(dot) == 2


def test_a_shape_follows_the_hand_and_is_built_only_when_asked_for():
    model = Hand.load("neat").model.spline
    tall = replace(model, proportions=replace(model.proportions, capital=1.5 * model.proportions.capital))
    assert CONSTRUCTIONS.keys().isdisjoint(tall._forms_by_char)
    usual_height, tall_height = (np.ptp(one.forms_of("Ж")[0].ink.points[:, 1]) for one in (model, tall))
    assert tall_height == pytest.approx(1.5 * usual_height, rel=0.1)
    assert np.array_equal(replace(model).forms_of("ξ")[0].controls.points, model.forms_of("ξ")[0].controls.points)


def test_a_latin_letter_is_shared_only_if_it_looks_printed():
    model = Hand.load("neat").model.spline
    assert printed_forms(model.forms_of("H"), "H") and not printed_forms(model.forms_of("O"), "H")
    assert not printed_forms(model.forms_of("c"), "o")
    shared = [form.controls.ends.tolist() for form in model.forms_of("Н")]
    assert shared == [form.controls.ends.tolist() for form in printed_forms(model.forms_of("H"), "H")]


def test_the_tonos_stands_over_a_small_letter_and_before_a_capital():
    model = Hand.load("neat").model.spline
    *small, over = model.forms_of("έ")[0].ink.strokes
    *capital, before = model.forms_of("Έ")[0].ink.strokes
    assert over[:, 1].max() < np.vstack(small)[:, 1].min()
    assert before[:, 0].max() < np.vstack(capital)[:, 0].min()
