from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from ownhand import Ink
from ownhand.engines.neural.tokens import PenState, codes_of, tokens_of
from ownhand.ink.geometry import resample
from ownhand.ink.knots import knots_of, through
from ownhand.letters.extraction import Letter, letters_in


@given(st.floats(0.25, 1.2), st.floats(0.25, 1.2), st.floats(0, 0.5))
def test_a_few_knots_rebuild_loops_and_cusps(width, height, advance):
    angles = np.linspace(0, 12, 400)
    ink = resample(Ink.of([np.c_[width * np.cos(angles) + advance * angles, height * np.sin(angles)], [(0, -2)]]), 0.05)
    drawn = through(knots := knots_of(ink), 0.02)
    assert len(knots.points) < 35 and len(drawn) == 2
    assert KDTree(drawn.points).query(ink.points)[0].max() < 0.08


def test_codes_name_the_neighbours_inside_a_word():
    a, b, c = codes_of(["abc"])[:, 1]
    assert codes_of(["áb", "c"]).tolist() == [[0, a, b, 0], [a, b, 0, 0], [0, c, 0, 0]]


def test_a_join_is_held_while_the_dot_is_added():
    def letter(char, at, strokes, **ends):
        return Letter(char, resample(Ink.of(strokes), 0.05), place=(0, at), **ends)

    first = letter("i", 0, [[(5, -1), (5.5, 0)], [(5, -1.6)]], left=True)
    second, third = letter("l", 1, [[(5.5, 0), (6, -0.7)]], entered=True), letter("-", 2, [[(6.25, -0.5), (7, -0.5)]])
    rows = [own[own[:, 2] >= 0] for own in tokens_of([first, second, third], "il-").rows]
    assert np.allclose(
        rows[0],
        [(0, -0.5, PenState.END), (0, -1, PenState.DOWN), (0.5, 0, PenState.HOLD), (0, -1.6, PenState.END)],
        atol=0.01,
    )
    assert np.allclose(rows[1], [(0, 0, PenState.JOIN), (0.5, -0.7, PenState.END)], atol=0.01)
    assert rows[2][1:, 0].tolist() == [0.25, 1]


def test_a_comma_that_was_cut_into_the_letter_before_is_left_out():
    ink = Ink.of([[(0, -2), (0, -1), (0, 0)], [(0.2, -0.2), (0.15, 0.3), (0.1, 0.7)], [(0.3, -0.8)]])
    line = replace(ink, letters=np.array([0] * 6 + [1]))
    assert [len(letter.ink) for letter in letters_in(line, "l;", np.ones(2))[0]] == [1, 1]
