from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.ink import Ink
from ownhand.ink.drawing import WIDEST, drawing_of, width_and_tone
from ownhand.ink.pens import EVEN_TIP, PENS, Pen
from ownhand.ink.pressure import Motion, PressureModel

coordinate = st.integers(0, 80).map(lambda quarters: quarters / 4)
strokes = st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=8)
inks = st.lists(strokes, min_size=1, max_size=5).map(Ink.of)
pens = st.sampled_from(list(PENS.values()))


@pytest.fixture(scope="module")
def words():
    return ownhand.write("minimum humming " * 6, "school", seed=1, engine="spline").pages[0].ink


@pytest.mark.parametrize("name", PENS)
def test_every_pen_varies_about_its_usual_line(name, words):
    width, tone = width_and_tone(words, PENS[name])
    assert width.std() > 0.02 and tone.std() > 0.02
    assert (width.mean(), tone.mean()) == pytest.approx((1, 1), abs=0.12)


def test_an_even_tip_leaves_one_mark(words):
    (marks,) = drawing_of(words, Pen((10, 20, 30), 0.2, EVEN_TIP)).marks
    assert (marks.width, marks.colour) == (0.2, (10, 20, 30))


@given(inks, pens)
def test_curves_stay_in_bounds_and_reach_the_ends_of_every_stroke(ink, pen):
    drawing = drawing_of(ink, pen)
    points = np.vstack([marks.curves for marks in drawing.marks]).reshape(-1, 2) @ drawing.nib.T
    assert (points > drawing.bounds[:2]).all() and (points < drawing.bounds[2:]).all()
    assert all(0 < marks.width <= WIDEST * pen.width for marks in drawing.marks)
    ends = ink.points[np.r_[ink.starts, ink.ends - 1]]
    assert np.linalg.norm(ends[:, None] - points, axis=2).min(1).max() < 1e-3


@given(inks, inks, pens)
def test_a_stroke_leaves_the_same_mark_whatever_else_is_on_the_page(other, ink, pen):
    alone = np.stack(width_and_tone(ink, pen))
    together = np.stack(width_and_tone(Ink.chain([other, ink]), pen))
    np.testing.assert_allclose(together[:, len(other.points) :], alone, atol=0.01)


def test_a_corner_stays_sharp_and_a_bend_is_smoothed():
    def reaches(middle):
        drawing = drawing_of(Ink.of([[(0, 0), middle, (2, 0)]]), PENS["marker"])
        return np.isclose(np.vstack([marks.curves for marks in drawing.marks])[:, 2], middle).all(1).any()

    assert reaches((1, 5)) and not reaches((1, 0.2))


def test_a_writers_habit_and_noise_come_back_on_new_ink(words):
    ink = words.at(words.points / 2.5)
    downward = Motion.of(ink).downward
    noise = np.convolve(np.random.default_rng(0).normal(0, 0.3, len(downward)), np.ones(9) / 9, "same")
    model = PressureModel.fit(replace(ink, width=1 + 0.3 * downward, tone=1 + noise))
    width, tone = width_and_tone(words.at(words.points + 7), Pen((0, 0, 0), 0.3, pressure=model))
    assert np.abs(width - 1 - 0.3 * downward).mean() < 0.04
    assert tone.std() == pytest.approx(noise.std(), rel=0.2)
    assert np.corrcoef(tone[1:], tone[:-1])[0, 1] > 0.6


def test_ink_keeps_the_width_that_it_brings_and_the_rest_is_modelled():
    plain = Ink.of([np.c_[np.arange(20), np.zeros(20)]])
    broad = replace(plain, width=np.full(20, 1.8), tone=np.ones(20))
    width, _ = width_and_tone(Ink.chain([broad, plain]), Pen((0, 0, 0), 0.3))
    assert width[:20] == pytest.approx(1.8, abs=0.1) and width[20:].mean() == pytest.approx(1, abs=0.2)


def test_too_little_ink_gives_no_model():
    dot = Ink.of([[(0, 0)]])
    assert PressureModel.fit(dot) is None
    assert PressureModel.fit(replace(dot, width=np.ones(1), tone=np.ones(1))) is None
