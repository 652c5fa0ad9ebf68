import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownhand.ink import Ink, gabor, splines
from ownhand.ink.geometry import despike, lean, level, resample, slant_of

coordinate = st.floats(-50, 50, width=32)
inks = st.lists(st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=8), min_size=1, max_size=5).map(Ink.of)


def test_resampling_spaces_points_evenly_and_keeps_a_dot():
    ink = resample(Ink.of([[(0, 0), (3, 0)], [(9, 9)]]), 1)
    assert [stroke.tolist() for stroke in ink.strokes] == [[[0, 0], [1, 0], [2, 0], [3, 0]], [[9, 9]]]


@given(inks)
def test_resampling_keeps_every_stroke_and_where_it_starts(ink):
    again = resample(ink, 0.5)
    assert np.allclose(again.points[again.starts], ink.points[ink.starts], atol=1e-3)
    assert again.steps.max() <= 0.751


@given(inks)
def test_a_spline_runs_from_its_first_control_point_to_its_last(ink):
    drawn = splines.curves(ink, 1)
    assert np.allclose(drawn.points[drawn.starts], ink.points[ink.starts], atol=1e-3)
    assert np.allclose(drawn.points[drawn.ends - 1], ink.points[ink.ends - 1], atol=1e-3)


def test_only_lifts_the_pen_over_what_is_left_out():
    ink = Ink.of([[(0, 0), (1, 0), (2, 0), (3, 0)]]).only(np.array([True, False, True, True]))
    assert ink.ends.tolist() == [1, 3]


def test_slant_is_recovered():
    stems = resample(Ink.of([(x, 0), (x, -2)] for x in range(9)), 0.1)
    assert slant_of(stems.at(lean(stems.points, 0.4))) == pytest.approx(0.4, abs=0.01)


def test_a_tilted_line_is_levelled():
    x = np.linspace(0, 40, 800)
    points = level(Ink.of([np.c_[x, np.sin(5 * x) + 0.2 * x]])).points
    assert abs(np.polyfit(*points.T, 1)[0]) < 0.01


def test_a_stray_point_is_dropped():
    stroke = np.c_[np.arange(80.0), np.zeros(80)]
    stroke[40] = 500, 500
    assert despike(Ink.of([stroke])).points.max() == 79


def test_gabor_filters_find_the_corner_of_a_v():
    stroke = resample(Ink.of([[(0, -1), (0.5, 0), (1, -1)]]), gabor.LETTER_STEP).points
    first, corner, last = gabor.main_points(stroke)
    assert (first, last) == (0, len(stroke) - 1)
    assert np.allclose(stroke[corner], [0.5, 0], atol=0.05)


@pytest.mark.parametrize("cusped", [False, True])
def test_a_few_control_points_rebuild_a_stroke(cusped):
    t = np.linspace(0, 4 * np.pi, 400)
    shape = np.c_[t - np.sin(t), np.cos(t) * 2] / 4 if cusped else np.c_[t / 8 + np.sin(t) / 3, np.cos(t) / 2]
    stroke = resample(Ink.of([shape]), gabor.LETTER_STEP).points
    controls, _ = splines.fit(stroke)
    rebuilt = splines.curves(Ink.of([controls]), 0.01).points
    assert len(controls) < len(stroke) / 3
    assert np.linalg.norm(stroke[:, None] - rebuilt, axis=2).min(1).max() < 0.03
