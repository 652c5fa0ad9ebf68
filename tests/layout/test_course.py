from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import with_metrics

import ownhand
from ownhand.letters.metrics import PageHabits

LOOSE = PageHabits(pitch=6, pitch_scatter=0.5, slope=-0.04, slope_scatter=0.01, bow=0.01, margin_drift=0.07)
TEXT = "mean men are near an arena " * 8


def written(habits, text=TEXT, **options):
    return ownhand.write(text, with_metrics("neat", page=habits), seed=1, engine="spline", **options)


def points_of(line):
    return np.vstack([word.ink.points for word in line.words])


def slope_and_margin_shift(page):
    lines = [points_of(line) for line in page.lines]
    return np.mean([np.polyfit(*line.T, 1)[0] for line in lines[:-1]]), lines[-1][:, 0].min() - lines[0][:, 0].min()


def test_lines_follow_the_habits_until_neatness_straightens_them():
    (page,) = written(LOOSE).pages
    assert np.diff([line.baseline for line in page.lines]) == pytest.approx(15)
    slope, shift = slope_and_margin_shift(page)
    assert slope == pytest.approx(-0.04, abs=0.01) and shift > 2
    slope, shift = slope_and_margin_shift(written(LOOSE, neatness=1).pages[0])
    assert abs(slope) < 0.004 and abs(shift) < 0.6


@pytest.mark.parametrize(
    "options",
    [{"ruling": "lined"}, {"ruling": "college"}, {"paper": "dl"}, {"paper": "postcard"}, {"box": "9,9,90,150"}],
)
def test_rules_cards_and_envelopes_are_as_without_habits(options):
    loose, plain = (written(habits, "Ada Byron\n12 Long Lane", **options) for habits in (LOOSE, PageHabits()))
    assert np.array_equal(loose.pages[0].ink.points, plain.pages[0].ink.points)


def test_a_text_with_a_table_stays_level():
    text = "one two\n\n| a | b |\n|---|---|\n| c | d |"
    loose, level = (written(habits, text, markup=True) for habits in (LOOSE, PageHabits(pitch=6)))
    assert np.array_equal(loose.pages[0].ink.points, level.pages[0].ink.points)


@settings(max_examples=12)
@given(
    st.builds(PageHabits, st.floats(0, 20), st.floats(0, 5), *[st.floats(low, 0.3) for low in (-0.3, 0, -0.3, -0.3)]),
    st.sampled_from([(120, 90), (40, 120)]),
    st.sampled_from(["left", "right"]),
)
def test_any_habits_keep_lines_apart_and_inside_the_margins(habits, paper, align):
    for page in written(habits, "flap by jolly gap " * 7, paper=paper, margin=4, align=align).pages:
        assert (page.ink.points >= 4).all() and (page.ink.points <= np.subtract(paper, 4)).all()
        for upper, lower in pairwise(map(points_of, page.lines)):
            upper, lower = upper[::3], lower[::3]
            is_above = np.abs(upper[:, None, 0] - lower[:, 0]) < 0.5
            assert (upper[:, None, 1] - lower[:, 1])[is_above].max(initial=0) < 1  # mm; the longest loops may touch
