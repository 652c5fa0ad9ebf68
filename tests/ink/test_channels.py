"""Every operation on ink keeps its letters, width and tone."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownhand.ink import Ink, splines
from ownhand.ink.geometry import despike, level, resample, smooth
from ownhand.ink.knots import knots_of, through
from ownhand.ink.lines import closed_up

coordinate = st.integers(-40, 40).map(lambda quarters: quarters / 4)
strokes = st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=8)
inks = st.lists(strokes, min_size=1, max_size=5).map(Ink.of)

OPERATIONS = {
    "at": lambda ink: ink.at(2 * ink.points),
    "chain": lambda ink: Ink.chain([ink]),
    "only_strokes": lambda ink: ink.only_strokes(np.arange(len(ink))),
    "only": lambda ink: ink.only(np.isin(np.arange(len(ink.points)), ink.starts)),
    "resample": lambda ink: resample(ink, 0.7),
    "smooth": smooth,
    "despike": despike,
    "level": level,
    "knots_of": knots_of,
    "through": lambda ink: through(ink, 0.7),
    "curves": lambda ink: splines.curves(ink, 0.7),
    "closed_up": closed_up,
}


def numbered_by_stroke(ink):
    stroke = ink.stroke_of_point
    return replace(ink, letters=stroke, width=1 + stroke.astype(np.float32), tone=1 / (1 + stroke.astype(np.float32)))


def assert_numbered_by_stroke(ink):
    for name, expected in numbered_by_stroke(ink).channels.items():
        np.testing.assert_allclose(getattr(ink, name), expected, atol=1e-4)


@pytest.mark.filterwarnings("ignore:Polyfit may be poorly conditioned")
@pytest.mark.parametrize("name", OPERATIONS)
@given(inks)
def test_channels_stay_with_their_strokes_and_move_no_point(name, ink):
    plain = OPERATIONS[name](ink)
    result = OPERATIONS[name](numbered_by_stroke(ink))
    assert not plain.channels
    assert np.array_equal(result.points, plain.points)
    assert_numbered_by_stroke(result)


def test_channels_outlast_a_stray_point_and_a_vast_gap():
    wave = np.c_[np.arange(60), np.sin(np.arange(60))]
    ink = numbered_by_stroke(Ink.of([np.vstack([wave, (0, 900)]), np.add(wave, [5000, 0])]))
    result = closed_up(despike(ink))
    assert len(result.points) == 120 and result.points[:, 0].max() < 200
    assert_numbered_by_stroke(result)


def test_resampling_takes_the_nearest_letter_and_interpolates_the_rest():
    ink = replace(Ink.of([[(0, 0), (3, 0)]]), letters=np.array([4, 7]), width=np.array([1.0, 4.0]))
    result = resample(ink, 1)
    assert result.letters.tolist() == [4, 4, 7, 7]
    assert result.width.tolist() == [1, 2, 3, 4]
    assert result.tone is None


@pytest.mark.parametrize("draw", [through, splines.curves])
def test_width_changes_gradually_along_a_curve(draw):
    ink = replace(Ink.of([[(0, 0), (3, 0)]]), width=np.array([1.0, 4.0]))
    result = draw(ink, 0.4)
    np.testing.assert_allclose(result.width, np.linspace(1, 4, 9), atol=1e-4)


def test_chaining_fills_in_a_missing_channel_and_does_not_renumber_letters():
    dot = Ink.of([[(0, 0)]])
    lettered = replace(dot, letters=np.array([0], np.uint8))
    result = Ink.chain([lettered, replace(dot, tone=np.array([0.5])), lettered])
    assert result.letters.tolist() == [0, -1, 0]
    np.testing.assert_equal(result.tone, [np.nan, 0.5, np.nan])
    assert result.width is None


def test_strokes_are_picked_in_the_order_asked_for():
    ink = numbered_by_stroke(Ink.of([[(0, 0), (1, 0)], [(2, 0)], [(3, 0), (4, 0), (5, 0)]]))
    result = ink.only_strokes(np.array([2, 0]))
    assert [stroke[:, 0].tolist() for stroke in result.strokes] == [[3, 4, 5], [0, 1]]
    assert result.letters.tolist() == [2, 2, 2, 0, 0]
