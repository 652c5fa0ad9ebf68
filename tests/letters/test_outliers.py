import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ownhand.ink import Ink
from ownhand.letters.outliers import oddities_of


def arcs(turns, seed):
    """Letters that are parts of a ring, anywhere along a line."""
    rng = np.random.default_rng(seed)
    angles = [np.linspace(0, 2 * np.pi * turn, 40) for turn in turns]
    rings = [np.c_[np.cos(angle), np.sin(angle)] * rng.normal(0.5, 0.01) for angle in angles]
    return [Ink.of([ring + np.array([rng.uniform(0, 50), -0.5])]) for ring in rings]


@given(st.integers(3, 60), st.integers(0, 100))
def test_a_letter_that_has_lost_half_stands_out(count, seed):
    *whole, broken = oddities_of(arcs([1] * count + [0.5], seed))
    assert max(whole) < 0.1 and broken > 0.2


def test_a_second_way_of_writing_a_letter_does_not():
    assert oddities_of(arcs([1] * 5 + [0.5] * 2, 0)).max() < 0.1


def test_of_two_samples_neither_is_the_odd_one():
    assert not oddities_of(arcs([1, 0.5], 0)).any()
